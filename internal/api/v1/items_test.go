package v1_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const nodeTypes = "/api/v1/catalog/node-types"

func definitionOf(c *servertest.Client, typeID string) *value.Object {
	c.T.Helper()
	return c.Get(nodeTypes + "/" + typeID).At("definition").(*value.Object)
}

// importing takes each file's name, and then its text.
func importing(c *servertest.Client, namesAndTexts ...string) *servertest.Reply {
	c.T.Helper()
	var files []any
	for i := 0; i < len(namesAndTexts); i += 2 {
		files = append(files, value.ObjectOf("name", namesAndTexts[i], "text", namesAndTexts[i+1]))
	}
	return c.Do("POST /api/v1/import", value.ObjectOf("files", files)).Is(http.StatusOK)
}

func TestTheLifeOfEachKindOfItem(t *testing.T) {
	testkit.Covers(t, "SCH-42", "SCH-46")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := serverOn(t, db)
		viewer := s.User("viewer", "viewer")
		for _, c := range []struct{ segment, code, builtIn, members, served string }{
			{"node-types", "NODE_TYPE", "delay", `, "enabled": true, "executor_plugin": "` + definitionOf(s.Client, "logger").Text("executor_plugin") + `"`, "/api/v1/node-types"},
			{"categories", "CATEGORY", "logic", `, "enabled": true`, "/api/v1/categories"},
			{"shapes", "SHAPE", "", `, "schema": {"type": "object"}`, "/api/v1/port-config"},
		} {
			all := "/api/v1/catalog/" + c.segment
			body := func(id, label string) string {
				return `{"id": "` + id + `", "label": "` + label + `"` + c.members + `}`
			}
			serves := func(label string, want bool) {
				t.Helper()
				if got := strings.Contains(viewer.Get(c.served).Text, label); got != want {
					t.Errorf("%s has %q: %v", c.served, label, got)
				}
			}
			viewer.Do("POST "+all, body("own", "First label")).Is(http.StatusForbidden)
			s.Do("POST "+all, body("has space", "First label")).Refused(http.StatusBadRequest, "INVALID_ID")
			s.Do("PUT "+all+"/own", body("own", "First label")).Refused(http.StatusNotFound, c.code+"_NOT_FOUND")
			s.Do("POST "+all, body("own", "First label")).Is(http.StatusCreated).Has("origin", `"custom"`)
			s.Do("POST "+all, body("own", "Second label")).Refused(http.StatusConflict, c.code+"_EXISTS")
			s.Do("PUT "+all+"/own", body("renamed", "Second label")).Refused(http.StatusBadRequest, "INVALID_ID")
			serves("First label", true)
			saved := s.Do("PUT "+all+"/own", body("own", "Second label")).Is(http.StatusOK)
			s.Do("POST "+all+"/own/reset", nil).Refused(http.StatusConflict, "NOT_BUILT_IN")

			file := viewer.Get(all + "/own/export")
			s.Do("DELETE "+all+"/own", nil).Is(http.StatusNoContent)
			serves("Second label", false)
			for _, outcome := range []string{`"imported"`, `"unchanged"`} {
				importing(s.Client, file.String("name"), file.String("text")).Has("items.0.outcome", outcome).Has("items.0.problems", "[]")
			}
			viewer.Get(all+"/own").Has("definition", value.JSON(saved.At("definition")))

			if c.builtIn == "" {
				continue
			}
			shipped := all + "/" + c.builtIn
			original := s.Get(shipped).Has("origin", `"built_in"`).At("definition").(*value.Object)
			changed := original.Clone()
			changed.Set("label", "Third label")
			s.Do("PUT "+shipped, changed).Is(http.StatusOK).Has("origin", `"changed"`)
			serves("Third label", true)
			s.Do("DELETE "+shipped, nil).Refused(http.StatusConflict, "BUILT_IN")
			s.Do("POST "+shipped+"/reset", nil).Has("origin", `"built_in"`).Has("definition", value.JSON(original))
			serves("Third label", false)
		}
	})
}

func TestEveryBuiltInTypeSurvivesASaveAndAnExport(t *testing.T) {
	t.Parallel()
	s := serverOn(t, "")
	before := s.Get("/api/v1/node-types")
	var files []string
	definitions := map[string]any{}
	for _, item := range s.Get(nodeTypes).At("items").([]any) {
		path := nodeTypes + "/" + item.(*value.Object).Text("id")
		definitions[path] = item.(*value.Object).Get("definition")
		file := s.Get(path + "/export")
		files = append(files, file.String("name"), file.String("text"))
	}
	for path, definition := range definitions {
		s.Do("PUT "+path, definition).Is(http.StatusOK).Has("definition", value.JSON(definition))
	}
	s.Get("/api/v1/node-types").Has("items", value.JSON(before.At("items")))
	if reply := importing(s.Client, files...); strings.Contains(reply.Text, `"refused"`) || strings.Contains(reply.Text, "IMPORT_WARNING") {
		t.Error(reply.Text)
	}
	s.Get("/api/v1/node-types").Has("items", value.JSON(before.At("items")))
}

type parcel struct {
	Size  int    `json:"size" default:"1"`
	Notes string `json:"notes" node:"hidden"`
}

func serverThatPacks(t *testing.T) *servertest.Server {
	t.Helper()
	pack := node.New("pack", func(_ context.Context, in parcel) (parcel, error) { return in, nil })
	return servertest.Start(t, servertest.Options{Options: local.Options{Processors: []*node.Processor{pack}}})
}

func crate(members string) string {
	return `{"id": "crate", "label": "Crate", "category": "heavy_goods", "enabled": true, "executor_plugin": "pack", ` + members + `}`
}

func TestANodeTypeGivesItsNodesTheirDefaults(t *testing.T) {
	t.Parallel()
	s := serverThatPacks(t)
	for _, members := range []string{
		`"parameters": {"sise": {"configurable": true, "connectable": false}}`,
		`"parameters": {"size": {"configurable": true, "connectable": false, "default": "large"}}`,
		`"outputs": {"weight": {"exposed": true}}`,
	} {
		s.Do("POST "+nodeTypes, crate(members)).Refused(http.StatusUnprocessableEntity, "NODE_TYPE_INVALID")
	}
	s.Do("POST "+nodeTypes, `{"id": "crate", "label": "Crate", "enabled": true, "executor_plugin": "none"}`).Refused(http.StatusUnprocessableEntity, "NODE_TYPE_INVALID")
	sized := func(size string) string {
		return crate(`"parameters": {"size": {"configurable": false, "connectable": false, "default": ` + size + `}}`)
	}
	s.Do("POST "+nodeTypes, sized("40")).Is(http.StatusCreated)
	if categories := s.Get("/api/v1/categories").Text; !strings.Contains(categories, `"id":"heavy_goods","label":"Heavy goods"`) {
		t.Errorf("its category is not among %s", categories)
	}
	s.Publish("id: w\nnodes: {box: {type: crate}}\noutputs: {size: box.size}")
	s.Run("w", "{}").Has("outputs.size", "40")
	s.Do("PUT "+nodeTypes+"/crate", strings.Replace(sized("50"), `"enabled": true`, `"enabled": false`, 1)).Is(http.StatusOK)
	s.Do("GET /api/flowdrop/nodes/crate", nil).Is(http.StatusNotFound)
	s.Run("w", "{}").Has("outputs.size", "50")
	s.Do("DELETE "+nodeTypes+"/crate", nil).Refused(http.StatusConflict, "NODE_TYPE_IN_USE")

	s.Publish(`{id: w, edges: [ask.trigger -> child.trigger], outputs: {boxed: child.results}, nodes: {ask: {type: confirmation, config: {message: Go}},
		child: {type: map, config: {items: [a], workflow: {inputs: {item: text.data}, nodes: {box: {type: crate}, text: {type: text_input}}, outputs: {size: box.size}}}}}}`)
	waiting := s.Run("w", "{}").Has("status", `"paused"`).String("id")
	s.Do("DELETE "+nodeTypes+"/crate", nil).Refused(http.StatusConflict, "NODE_TYPE_IN_USE")
	s.Do("DELETE /api/v1/workflows/w", nil).Is(http.StatusNoContent)
	s.Do("DELETE "+nodeTypes+"/crate", nil).Is(http.StatusNoContent)
	approveOnly(s)
	s.Await(waiting, "completed").Has("outputs.boxed", `[{"size":50}]`) // An inline workflow's types are pinned too (DUR-7).
}

func TestOnlyAPortThatExistsIsExposedByDefault(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "EXPO-16")
	s := serverThatPacks(t)
	s.Do("POST "+nodeTypes, crate(`"tags": []`)).Is(http.StatusCreated).
		Has("definition.parameters.size.exposed_by_default", "true").Has("definition.outputs.notes.exposed_by_default", "false")
	for _, c := range []struct{ name, exists, tick, want string }{
		{"size", "true", "", "true"},
		{"notes", "true", "", "false"},
		{"size", "true", `, "exposed_by_default": false`, "false"},
		{"notes", "true", `, "exposed_by_default": true`, "true"},
		{"size", "false", "", "false"},
		{"size", "false", `, "exposed_by_default": true`, ""},
	} {
		for side, flags := range map[string]string{"parameters": `"configurable": true, "connectable": `, "outputs": `"exposed": `} {
			reply := s.Do("PUT "+nodeTypes+"/crate", crate(`"`+side+`": {"`+c.name+`": {`+flags+c.exists+c.tick+`}}`))
			if c.want == "" {
				reply.Refused(http.StatusUnprocessableEntity, "NODE_TYPE_INVALID")
			} else {
				reply.Has("definition."+side+"."+c.name+".exposed_by_default", c.want)
			}
		}
	}
}

func TestAMissingProcessorCostsANodeTypeNoParameters(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "SCH-33")
	s := serverThatPacks(t)
	const row = `{"size":{"configurable":true,"connectable":true,"exposed_by_default":true,"required":false,"default":40}}`
	s.Do("POST "+nodeTypes, crate(`"reserved_port_exposure": {"loop_back_input": true}, "parameters": `+row)).Is(http.StatusCreated)
	s.Do("POST "+nodeTypes, `{"id": "bare", "label": "Bare", "enabled": true, "executor_plugin": "pack"}`).Is(http.StatusCreated)
	s.Stop()
	options := s.Options()
	options.Processors = nil
	without := servertest.Start(t, options)
	without.Do("PUT "+nodeTypes+"/crate", crate(`"parameters": {}`)).Refused(http.StatusConflict, "PROCESSOR_MISSING")
	without.Do("PUT "+nodeTypes+"/crate/confirmation", `{}`).Is(http.StatusOK).Has("definition.parameters", row).
		Has("definition.reserved_port_exposure", `{"loop_back_input":true}`)
	without.Do("PUT "+nodeTypes+"/bare", `{"id": "bare", "label": "Renamed", "enabled": true, "executor_plugin": "pack"}`).Is(http.StatusOK)
	without.Stop()
	s.Start()
	s.Get("/api/flowdrop/nodes/crate").Has("data.config.size", "40")
}

const (
	waived    = "id: waived\nnodes: {call: {type: http_request, confirm: false, config: {url: SITE/call}}}"
	alwaysAsk = `{"policy":"ask","author_controls":["require"],"dynamic_controls":[]}`
)

func TestWithdrawingAWaiverGatesNewRunsAndNotThoseUnderWay(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "RT-GATE-8", "DUR-7", "RT-GATE-7")
	s, site := serverOn(t, ""), servertest.NewSite(t)
	s.Publish(site.In(waived), site.In(strings.NewReplacer("waived", "later", "{call:", "{ask: {type: confirmation}, call:").Replace(waived))+"\nedges: [ask.True -> call.trigger]")
	s.Run("waived", "{}").Has("status", `"completed"`)
	underWay := s.Await(s.Launch("later", "{}"), "paused")
	const choices = "data.configSchema.properties.requiresConfirmation"
	s.Get("/api/flowdrop/nodes/http_request").Has(choices+".enum", `["","require","waive"]`)

	s.Do("PUT "+nodeTypes+"/http_request/confirmation", `{"confirmation": `+alwaysAsk+`}`).Has("definition.confirmation", alwaysAsk)
	s.Get("/api/flowdrop/nodes/http_request").Has(choices+".enum", `["","require"]`)
	s.Run("waived", "{}").Has("status", `"paused"`)
	site.Called("/call", 1)
	s.Restart()
	s.Do("POST /api/v1/questions/"+underWay.String("questions.0.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
	s.Await(underWay.String("id"), "completed")

	s.Do("PUT "+nodeTypes+"/http_request/confirmation", `{"confirmation": {"author_controls": ["waive"], "dynamic_controls": []}}`).Is(http.StatusOK)
	s.Get("/api/flowdrop/nodes/http_request").Has(choices+".enum", `["","waive"]`)
	s.Do("PUT "+nodeTypes+"/http_request/confirmation", `{"confirmation": {"author_controls": [], "dynamic_controls": []}}`).Is(http.StatusOK)
	s.Get("/api/flowdrop/nodes/http_request").Has(choices, "null")
	s.Run("waived", "{}").Has("status", `"paused"`)
	site.Called("/call", 2)
}

func TestEveryPathToAGateNeedsItsOwnPermission(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "RT-GATE-14")
	s := serverOn(t, "")
	typist, governor := s.Holding(service.AdministerNodeTypes), s.Holding(service.AdministerConfirmation)
	const path = nodeTypes + "/http_request"
	governor.Do("PUT "+path+"/confirmation", `{"confirmation": `+alwaysAsk+`}`).Is(http.StatusOK)
	s.Get("/api/v1/audit").Has("items.0.action", `"node_type.govern"`).Has("items.0.detail.confirmation.after", alwaysAsk)
	with := func(typeID string, members ...any) *value.Object {
		definition := definitionOf(typist, typeID)
		definition.Delete("confirmation")
		for key, v := range value.ObjectOf(members...).All() {
			definition.Set(key, v)
		}
		return definition
	}
	governor.Do("PUT "+path, with("http_request")).Is(http.StatusForbidden)
	typist.Do("PUT "+path, with("http_request", "label", "Renamed")).Has("definition.label", `"Renamed"`).Has("definition.confirmation", alwaysAsk)
	typist.Do("PUT "+path, definitionOf(typist, "http_request")).Is(http.StatusOK)
	typist.Do("PUT "+nodeTypes+"/text_output", with("text_output", "label", "Renamed")).Is(http.StatusOK).Has("definition.confirmation", "null")

	skip := value.ObjectOf("policy", "skip", "author_controls", []any{}, "dynamic_controls", []any{})
	processor := with("http_request").Get("executor_plugin")
	for _, c := range []struct {
		call string
		body any
	}{
		{"PUT " + path + "/confirmation", "{}"},
		{"PUT " + path, with("http_request", "confirmation", skip)},
		{"POST " + path + "/reset", nil},
		{"POST " + nodeTypes, with("http_request", "id", "copy", "confirmation", skip)},
		{"PUT " + nodeTypes + "/logger", with("logger", "executor_plugin", processor, "parameters", &value.Object{}, "outputs", &value.Object{})},
	} {
		typist.Do(c.call, c.body).Refused(http.StatusForbidden, "FORBIDDEN")
	}
	for _, file := range []*value.Object{with("http_request"), with("http_request", "confirmation", skip), with("http_request", "requires_confirmation", false)} {
		importing(typist, "type.json", value.JSON(file)).Has("items.0.error_code", `"FORBIDDEN"`)
	}
	typist.Get(path).Has("definition.confirmation", alwaysAsk)
}

func TestAnImportFoldsTheLegacyConfirmationFlag(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "RT-GATE-10")
	s, site := serverOn(t, ""), servertest.NewSite(t)
	s.Publish(site.In(waived), site.In(strings.NewReplacer("waived", "plain", "confirm: false, ", "").Replace(waived)))
	file := "id: http_request\nlabel: HTTP\nexecutor_plugin: '" + definitionOf(s.Client, "http_request").Text("executor_plugin") + "'\n"
	for _, c := range []struct{ lines, stored, plain, waived string }{
		{"requires_confirmation: true", alwaysAsk, "paused", "paused"},
		{"requires_confirmation: false\nconfirmation: {  }", `{"policy":"skip","author_controls":["waive","require"],"dynamic_controls":[]}`, "completed", "completed"},
		{"requires_confirmation: false\nconfirmation: " + alwaysAsk, alwaysAsk, "paused", "paused"},
		{"requires_confirmation: null", "null", "paused", "completed"},
	} {
		importing(s.Client, "type.yml", file+c.lines).Has("items.0.outcome", `"imported"`)
		s.Get(nodeTypes+"/http_request").Has("definition.confirmation", c.stored)
		if exported := s.Get(nodeTypes + "/http_request/export").Text; strings.Contains(exported, "requires_confirmation") {
			t.Errorf("the flag is still in %s", exported)
		}
		s.Run("plain", "{}").Has("status", strconv.Quote(c.plain))
		s.Run("waived", "{}").Has("status", strconv.Quote(c.waived))
	}
}

func TestImportingItemsAndTheWorkflowsThatUseThem(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "SCH-10.a", "SCH-41", "SCH-43", "SCH-44", "SCH-45", "EXPO-19")
	s := serverThatPacks(t)
	reply := importing(s.Client,
		"w.yaml", "nodes: {box: {type: crate}}\noutputs: {size: box.size}",
		"crate.yml", "uuid: x\nid: crate\nlabel: Crate\nexecutor_plugin: pack\ntags: {  }\nshade: dark\nparameters: {size: {default: 9}}",
		"category.yml", "status: false\nid: goods\nlabel: Goods\nweight: 3",
		"shape.yml", "id: order\nlabel: Order\nschema: {type: object}\nwidens_to: [{lane: string, reason: It prints.}]",
		"ports.yml", "dataTypes: [{id: money, name: Money, color: gold, aliases: {  }}]\ncompatibilityRules: [{from: money, to: number}]",
		"orphan.yml", "id: orphan\nlabel: Orphan\nexecutor_plugin: 'other:gone'",
		"twice.yml", "id: goods\nlabel: Again\nweight: 4",
		"reserved.yml", "id: trigger\nlabel: Trigger\nschema: {type: object}",
		"wrong.yml", "id: wrong\nlabel: Wrong\nweight: heavy")
	var got []string
	for i := range reply.At("items.#").(int64) {
		item := "items." + strconv.FormatInt(i, 10)
		got = append(got, reply.String(item+".kind")+":"+reply.String(item+".error_code")+reply.String(item+".problems.0.code"))
	}
	if want := "workflow: node_type:IMPORT_WARNING category: shape: port_config: node_type:IMPORT_WARNING " +
		"category:DUPLICATE_ID shape:SHAPE_INVALID category:CATEGORY_INVALID"; strings.Join(got, " ") != want {
		t.Errorf("got %s from %s", got, reply.Text)
	}
	s.Restart()
	s.Run("w", "{}").Has("outputs.size", "9")
	s.Get("/api/v1/catalog/categories/goods").Has("definition.enabled", "false")
	for _, rule := range []string{`{"from":"money","to":"number"}`, `{"from":"order","to":"string"}`, `{"from":"order","to":"json"}`} {
		if !strings.Contains(s.Get("/api/v1/port-config").Text, rule) {
			t.Errorf("the rule %s is not served", rule)
		}
	}
	importing(s.Client, "loop.yml", `{id: loop, name: Loop,
  nodes: [{id: a, data: {metadata: {node_type_id: pack}}}, {id: b, data: {metadata: {node_type_id: pack}}}],
  edges: [{id: back, source: b, sourceHandle: b-output-size, target: a, targetHandle: a-input-loop_back}]}`).Has("items.0.outcome", `"imported"`)
	s.Get("/api/v1/workflows/loop").Has("document.nodes.0.data.config.ports", `{"inputs":[{"id":"loop_back","exposed":true}]}`)
	const shapes, schema = "POST /api/v1/catalog/shapes", `{"type":"object","x-odd":[1]}`
	s.Do(shapes, `{"id": "mixed", "label": "Mine"}`).Refused(http.StatusUnprocessableEntity, "SHAPE_INVALID")
	s.Do(shapes, `{"id": "quote", "label": "Quote", "widens_to": [{"lane": "order", "reason": ""}]}`).Refused(http.StatusUnprocessableEntity, "SHAPE_INVALID")
	s.Do(shapes, `{"id": "quote", "label": "Quote", "schema": `+schema+`}`).Is(http.StatusCreated).Has("definition.schema", schema)
	const overlay = "/api/v1/catalog/port-config"
	s.Do("PUT "+overlay, `{"overlay": {"dataTypes": [{"id": "nameless"}]}}`).Refused(http.StatusUnprocessableEntity, "PORT_CONFIG_INVALID")
	s.Get(overlay).Has("overlay.dataTypes.0.id", `"money"`)
	s.Do("PUT "+overlay, `{"overlay": {}}`).Is(http.StatusOK)
	if strings.Contains(s.Get("/api/v1/port-config").Text, "money") {
		t.Error("an emptied overlay is still served")
	}
	importing(s.Holding(service.AdministerCategories), "a.yml", "id: a\nlabel: A\nweight: 1", "b.yml", "id: b\nlabel: B\nexecutor_plugin: pack", "c.yaml", "nodes: {box: {type: pack}}").
		Has("items.0.outcome", `"imported"`).Has("items.1.error_code", `"FORBIDDEN"`).Has("items.2.error_code", `"FORBIDDEN"`)
}

func TestImportingARealSitesNodeTypes(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob(filepath.Join(testkit.Shared(t, "flowdrop/exports"), "*", "flowdrop_node_type.*.yml"))
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	s := serverOn(t, "")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		id := importing(s.Client, filepath.Base(path), string(text)).Has("items.0.kind", `"node_type"`).Has("items.0.outcome", `"imported"`).String("items.0.id")
		exported := s.Get(nodeTypes+"/"+id+"/export").Has("name", strconv.Quote(filepath.Base(path)))
		importing(s.Client, exported.String("name"), exported.String("text")).Has("items.0.outcome", `"unchanged"`)
	}
	s.Get(nodeTypes+"/http_request").Has("origin", `"changed"`).Has("definition.parameters.method.connectable", "false")
}
