package flowdrop_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const (
	create    = "POST " + fd + "/workflows"
	showsText = `{"ports":{"outputs":[{"id":"text","exposed":true}]}}`
)

func nodeOf(id, nodeType, config string) string {
	return fmt.Sprintf(`{"id":%q,"data":{"config":%s,"metadata":{"node_type_id":%q}}}`, id, config, nodeType)
}

func edgeOf(id, source, target string) string {
	return fmt.Sprintf(`{"id":%q,"source":%q,"sourceHandle":"%[2]s-output-text","target":%q,"targetHandle":"%[3]s-input-text"}`, id, source, target)
}

func entryOf(id, nodeID string) string {
	return fmt.Sprintf(`{"id":%q,"bindings":[{"nodeId":%q,"portId":"text"}]}`, id, nodeID)
}

var (
	twoNodes = `"nodes":[` + nodeOf("a", "text_output", showsText) + "," + nodeOf("b", "text_output", showsText) + "]"
	oneEdge  = `"edges":[` + edgeOf("e", "a", "b") + "]"
	ports    = `"interface":{"inputs":[` + entryOf("words", "a") + `],"outputs":[` + entryOf("shown", "b") + "]}"
)

func stored(s *servertest.Server, id string) *servertest.Reply {
	s.T.Helper()
	return s.Get("/api/v1/workflows/" + id)
}

func TestAWorkflowNeedsANameAndAFreeID(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "STORE-2", "STORE-3")
	s := serve(t)
	s.Do(create, `{"id": "w", "name": "0"}`).Is(http.StatusCreated).Has("data.name", `"0"`)
	for _, call := range []string{create, "PUT " + fd + "/workflows/w"} {
		for _, body := range []string{`{}`, `[]`, `{"name": ""}`, `{"name": null}`, `{"name": 5}`} {
			s.Do(call, body).Refused(http.StatusBadRequest, "NAME_REQUIRED")
		}
		s.Do(call, value.ObjectOf("name", strings.Repeat("é", 256))).Refused(http.StatusBadRequest, "NAME_TOO_LONG")
		s.Do(call, value.ObjectOf("name", strings.Repeat("é", 255))).Has("success", "true")
	}
	s.Do(create, `{"id": "w", "name": "Another"}`).Refused(http.StatusConflict, "WORKFLOW_EXISTS")
	s.Get(fd+"/workflows/w").Has("data.name", `"`+strings.Repeat("é", 255)+`"`)
	s.Do("POST /api/v1/workflows", `{"document": {"id": "draft", "name": "Draft"}}`).Is(http.StatusCreated)
	s.Do(create, `{"id": "draft", "name": "Another"}`).Refused(http.StatusConflict, "WORKFLOW_EXISTS")
	stored(s, "draft").Has("document.name", `"Draft"`)
	s.Do(create, `{"id": 7, "name": "Seven"}`).Refused(http.StatusBadRequest, "INVALID_ID")
	s.Do("PUT "+fd+"/workflows/none", `{"name": "None"}`).Refused(http.StatusNotFound, "WORKFLOW_NOT_FOUND")
	if id := s.Do(create, `{"name": "My first flow!"}`).String("data.id"); !strings.HasPrefix(id, "my_first_flow_") {
		t.Errorf("the id is %q", id)
	}
	like(t, s.Do("DELETE "+fd+"/workflows/w", nil).Is(http.StatusOK).Body, `{"success":true,"data":{"id":"w"}}`)
	s.Do("GET "+fd+"/workflows/w", nil).Refused(http.StatusNotFound, "WORKFLOW_NOT_FOUND")
}

func TestAnUpdateTouchesOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "STORE-4", "MAN-20", "STORE-14")
	s := serve(t)
	like(t, s.Do(create, `{"id": "w", "name": "W"}`).Is(http.StatusCreated).Body, `{"success":true,"data":{"id":"w","name":"W","description":"",
		"nodes":[],"edges":[],"metadata":{"format":"flowdrop","schemaVersion":"1.0.0"},"created":<int>,"changed":<int>,"uid":<text>}}`)
	put := func(members string) *servertest.Reply {
		return s.Do("PUT "+fd+"/workflows/w", `{"name": "W", `+members+`}`)
	}
	put(twoNodes + "," + oneEdge + "," + ports + `, "metadata": {"team": "sales", "format": "flowdrop", "schemaVersion": "1.0.0"}`).Is(http.StatusOK)
	stored(s, "w").Has("document.metadata", `{"team":"sales"}`)
	put(`"description": "Kept"`).Has("data.nodes.#", "2").Has("data.edges.#", "1").Has("data.interface.inputs.0.id", `"words"`).
		Has("data.metadata", `{"team":"sales","format":"flowdrop","schemaVersion":"1.0.0"}`)
	put(`"edges": []`).Has("data.edges", "[]").Has("data.nodes.#", "2").Has("data.description", `"Kept"`)
	put(`"interface": {"outputs": [`+entryOf("result", "a")+`]}`).Has("data.interface.inputs.#", "0").Has("data.interface.outputs.0.id", `"result"`)
	if file := s.Get("/api/v1/workflows/w/export?format=drupal").String("text"); !strings.Contains(file, "input_ports: null") {
		t.Errorf("a cleared side is not null in %s", file)
	}
	put(`"interface": {"inputs": [`+entryOf("words", "a")+`]}`).Has("data.interface.inputs.#", "1").Has("data.interface.outputs", "[]")
	put(`"interface": {"inputs": [], "outputs": []}`).Has("data.interface", "null")
	put(ports+`, "metadata": {"tier": 1}`).Has("data.metadata", `{"tier":1,"format":"flowdrop","schemaVersion":"1.0.0"}`)
	s.Do("PUT "+fd+"/workflows/w", `{"description": "No name"}`).Refused(http.StatusBadRequest, "NAME_REQUIRED")
	put(`"interface": {}`).Is(http.StatusOK).Has("data.interface", "null")
	put(`"nodes": []`).Has("data.nodes", "[]").Has("data.metadata.tier", "1")

	revision := stored(s, "w").At("revision").(int64)
	put(fmt.Sprintf(`"revision": %d, "description": "First tab"`, revision)).Has("data.revision", strconv.FormatInt(revision+1, 10))
	put(fmt.Sprintf(`"revision": %d, "description": "Second tab"`, revision)).Refused(http.StatusConflict, "STALE_REVISION")
	s.Get(fd+"/workflows/w").Has("data.description", `"First tab"`)
}

func TestTheDoorJudgesOnlyTheShapeOfAnInterface(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MAN-20", "MAN-3")
	s := serve(t)
	with := func(inputs string) *servertest.Reply {
		return s.Do(create, `{"name": "W", `+twoNodes+`, "interface": {"inputs": `+inputs+`}}`)
	}
	for _, inputs := range []string{`5`, `[{}]`, `[{"id": "a", "bindings": 5}]`, `[{"id": "a", "bindings": [{}]}]`, `[{"id": "a", "bindings": [{}, {}]}]`} {
		with(inputs).Refused(http.StatusBadRequest, "INVALID_INTERFACE")
	}
	const binding = `{"nodeId": "a", "portId": "text"}`
	for _, entry := range []string{
		`{"bindings": [` + binding + `]}`, `{"id": "a", "bindings": [` + binding + `, {"nodeId": "b", "portId": "text"}]}`,
		`{"id": "a", "bindings": [{"nodeId": "a"}]}`, `{"id": "a", "bindings": [{"portId": "text"}]}`,
	} {
		for _, side := range []string{"inputs", "outputs"} {
			s.Do(create, `{"name": "W", `+twoNodes+`, "interface": {"`+side+`": [`+entry+`]}}`).Refused(http.StatusBadRequest, "INVALID_INTERFACE")
		}
	}
	with(`[{"id": "words", "bindings": [{"nodeId": "a", "portId": "gone"}]}]`).Refused(http.StatusUnprocessableEntity, "VALIDATION_FAILED")
	with("["+entryOf("Two Words", "a")+"]").Refused(http.StatusUnprocessableEntity, "VALIDATION_FAILED")
	with("["+entryOf("words", "a")+","+entryOf("words", "b")+"]").Refused(http.StatusUnprocessableEntity, "VALIDATION_FAILED")
	full := with(`[{"id": "draft"}, {"id": "words", "description": "About", "examples": ["Hi"], "bindings": [`+binding+`],
		"dataType": "unkept", "schema": {"type": "unkept"}, "defaultValue": "unkept", "meta": {"a": "unkept"}}]`).
		Has("data.interface.inputs.0.description", `"About"`).Has("data.interface.inputs.0.examples", `["Hi"]`)
	if kept := stored(s, full.String("data.id")).Text; strings.Contains(kept+full.Text, "unkept") {
		t.Errorf("what the server derives was taken from the client: %s", kept)
	}
	with("["+entryOf("words", "gone")+"]").Refused(http.StatusUnprocessableEntity, "VALIDATION_FAILED").Has("details.0.locator", `"schema.input.0"`)
	with(`[{"id": "draft", "bindings": []}, {"id": "words", "name": "Words", "required": true, "defaultValue": "x", "bindings": [{"nodeId": "a", "portId": "text"}]}]`).
		Has("data.interface.inputs.#", "1").Has("data.interface.inputs.0.name", `"Words"`).Has("data.interface.inputs.0.required", "true")
	s.Do(create, `{"id": "noted", "name": "W", `+twoNodes+`, "interface": {"outputs": [{"id": "shown", "description": "A note", "bindings": [{"nodeId": "b", "portId": "text"}]}]}}`).
		Has("data.interface.outputs.0.id", `"shown"`)
	if stored := s.Get("/api/v1/workflows/noted").Text; strings.Contains(stored, "A note") {
		t.Errorf("an output kept its note: %s", stored)
	}
}

func TestTheEditorAndTheAPIWriteOneInterfaceUnderOneCheck(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MAN-3", "R10")
	s, hiding := serve(t), `{"ports": {"inputs": [{"id": "text", "exposed": false}]}}`
	byAPI := func(id, config string) *servertest.Reply {
		return s.Do(create, `{"id": "`+id+`", "name": "W", "nodes": [`+nodeOf("a", "text_output", config)+`], "interface": {"inputs": [`+entryOf("words", "a")+`]}}`)
	}
	byAPI("hidden", hiding).Refused(http.StatusUnprocessableEntity, "VALIDATION_FAILED").Has("details.0.code", `"R10_EXPOSURE_HIDDEN_PORT"`)
	byAPI("w", "{}").Is(http.StatusCreated)
	for config, status := range map[string]int{"{}": http.StatusUnprocessableEntity, showsText: http.StatusCreated} { // That output starts hidden.
		s.Do(create, `{"name": "W", "nodes": [`+nodeOf("a", "text_output", config)+`], "interface": {"outputs": [`+entryOf("shown", "a")+`]}}`).Is(status)
	}
	stored := `{"inputs":[` + entryOf("words", "a") + `]}`
	s.Get("/api/v1/workflows/w").Has("document.interface", stored)
	changed := `{"inputs":[` + entryOf("other", "a") + `]}`
	s.Do("PUT "+fd+"/workflows/w", `{"name": "W", "interface": `+changed+`}`).Is(http.StatusOK)
	s.Get("/api/v1/workflows/w").Has("document.interface", changed)
	s.Do("POST /api/v1/validate", `{"document": {"id": "w", "name": "W", "nodes": [`+nodeOf("a", "text_output", hiding)+`], "interface": `+stored+`}}`).
		Has("problems.0.code", `"R10_EXPOSURE_HIDDEN_PORT"`)
}

func TestAnInvalidWorkflowIsRefusedWithItsErrorsAlone(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "STORE-5", "API-8")
	s := serve(t)
	warns := nodeOf("a", "text_output", `{"unheard_of": 1}`)
	s.Do("POST /api/v1/validate", `{"document": {"id": "w", "name": "W", "nodes": [`+warns+`]}}`).Has("problems.0.severity", `"warning"`)
	hasKeys(t, s.Do(create, `{"id": "w", "name": "W", "nodes": [`+warns+`]}`).Is(http.StatusCreated).Body, "success data")
	before := s.Get(fd + "/workflows/w").Text
	for _, call := range []string{create, "PUT " + fd + "/workflows/w"} {
		reply := s.Do(call, `{"name": "Broken", "nodes": [`+warns+","+nodeOf("b", "text_output", `{"format": "braille"}`)+`]}`)
		like(t, reply.Is(http.StatusUnprocessableEntity).Body, `{"success":false,"error":"Workflow validation failed","error_code":"VALIDATION_FAILED",
			"details":[{"code":<text>,"message":<text>,"locator":"node.b.config.format"}]}`)
		twice := nodeOf("b", "text_output", `{"format": "braille"}`) + "," + nodeOf("c", "text_output", `{"format": "morse"}`)
		details := s.Do(call, `{"name": "Broken", "nodes": [`+twice+`]}`).At("details")
		lists(t, details, "locator", "node.b.config.format node.c.config.format")
		lists(t, details, "code", "R6_CONFIG_INVALID R6_CONFIG_INVALID")
	}
	if after := s.Get(fd + "/workflows/w").Text; after != before {
		t.Errorf("a refused update left %s", after)
	}
	s.Get(fd+"/workflows").Has("pagination.total", "1")
}

func TestASaveSlimsNodesAndAnImportDoesNot(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "STORE-6", "STORE-7")
	const fat = `{"id": "w", "name": "W", "edges": [], "nodes": [
		{"id": "a", "type": "universalNode", "position": {"x": 1, "y": 2}, "measured": {"width": 9}, "selected": true, "dragging": false, "deletable": true, "nodeId": "a",
			"data": {"label": "A", "nodeId": "a", "config": {"any": [{"thing": 1}]}, "extensions": {"ui": 1}, "metadata": {"id": "text_output", "name": "Old", "inputs": []}}},
		{"id": "b", "type": "sticky", "selected": true, "dragging": true, "deletable": false, "nodeId": "b", "data": {"nodeId": "b", "metadata": {"colour": "red"}}},
		{"id": "c", "type": "universalNode", "data": {"metadata": {"node_type_id": "logger", "id": "text_output", "category": "old"}}}]}`
	s := serve(t, fat)
	stored(s, "w").Has("document.nodes.0.selected", "true").Has("document.nodes.0.data.metadata.name", `"Old"`)
	s.Do("PUT "+fd+"/workflows/w", `{"name": "W"}`).Is(http.StatusOK)
	s.Do(create, strings.Replace(fat, `"w"`, `"posted"`, 1)).Is(http.StatusCreated)
	for _, id := range []string{"w", "posted"} {
		slim := stored(s, id)
		like(t, slim.At("document.nodes"), `[{"id":"a","position":{"x":1,"y":2},"data":{"label":"A","config":{"any":[{"thing":1}]},
			"metadata":{"node_type_id":"text_output"},"extensions":{"ui":1}},"measured":{"width":9}},
			{"id":"b","type":"sticky","data":{"config":{},"metadata":{"colour":"red"}}},
			{"id":"c","data":{"config":{},"metadata":{"node_type_id":"logger"}}}]`)
		read := s.Get(fd+"/workflows/"+id).Has("data.nodes.0.type", `"universalNode"`).Has("data.nodes.0.data.metadata.name", `"Text Output"`)
		s.Do("PUT "+fd+"/workflows/"+id, read.At("data")).Is(http.StatusOK)
		stored(s, id).Has("document", value.JSON(slim.At("document"))).Has("revision", slim.String("revision"))
	}
}

func TestASchemaVersionHasThreeNumbersAndAnImportKeepsItsOwn(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "STORE-8", "MAN-18", "META-4")
	s := serve(t)
	const bad = "INVALID_SCHEMA_VERSION"
	for version, code := range map[string]string{"1.2": bad, "v1.2.3": bad, "1.2.3-rc": bad, "1.2.3.4": bad, "1-2-3": bad, "1..3": bad, "": "", "10.20.30": ""} {
		text := `{"id": "w", "label": "W", "schema_version": "` + version + `", ` + twoNodes + `}`
		reply := s.Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("text", text)})).Is(http.StatusOK)
		if got := reply.String("items.0.error_code"); got != code {
			t.Errorf("%q: got %q, want %q", version, got, code)
		}
	}
	s.Do(create, `{"id": "unset", "name": "Unset"}`).Is(http.StatusCreated)
	s.Get(fd+"/workflows/unset/schema").Has("schema_version", `"0.0.0"`)

	const stale = `{"type":"object","properties":{"words":{"type":"number"}}}`
	text := `{"id": "old", "label": "Old", "schema_version": "7.0.0", "parameter_schema": ` + stale + `, ` + twoNodes + `, ` + ports + `}`
	s.Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("text", text)})).Is(http.StatusOK)
	s.Get(fd+"/workflows/old/schema").Has("schema_version", `"7.0.0"`).Has("parameter_schema", stale)
	s.Do("PUT "+fd+"/workflows/old", `{"name": "Renamed"}`).Is(http.StatusOK) // Only a change of the interface rebuilds it.
	s.Get(fd+"/workflows/old/schema").Has("schema_version", `"7.0.0"`).Has("parameter_schema", stale)
	s.Do("PUT "+fd+"/workflows/old", `{"name": "Renamed", "interface": {"inputs": [`+entryOf("words", "b")+`]}}`).Is(http.StatusOK)
	s.Get(fd+"/workflows/old/schema").Has("schema_version", `"7.0.1"`).Has("parameter_schema.properties.words.x-data-type", `"mixed"`).Has("output_schema", "null")
}

func TestASaveRepairsNothingAndARunFillsInDefaults(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "STORE-10", "R2", "R3", "R8.b", "SCH-25")
	s := serve(t)
	for code, members := range map[string]string{
		"R8_EDGE_TARGET_MISSING": twoNodes + `, "edges": [` + edgeOf("e", "a", "gone") + "]",
		"R8_EDGE_SOURCE_MISSING": twoNodes + `, "edges": [` + edgeOf("e", "gone", "b") + "]",
		"R3_EDGE_MISSING_ID":     twoNodes + `, "edges": [` + edgeOf("", "a", "b") + "]",
		"R3_EDGE_DUPLICATE_ID":   twoNodes + `, "edges": [` + edgeOf("e", "a", "b") + "," + edgeOf("e", "b", "a") + "]",
		"R2_NODE_DUPLICATE_ID":   `"nodes": [` + nodeOf("a", "text_output", "{}") + "," + nodeOf("a", "logger", "{}") + "]",
	} {
		lists(t, s.Do(create, `{"name": "W", `+members+`}`).Is(http.StatusUnprocessableEntity).At("details"), "code", code)
		file := value.ObjectOf("text", `{"id": "imported", "name": "W", `+members+`}`)
		s.Do("POST /api/v1/import", value.ObjectOf("files", []any{file})).Has("items.0.outcome", `"refused"`)
		id := strings.ToLower(code)
		s.Do("POST /api/v1/workflows", `{"document": {"id": "`+id+`", "name": "W", `+members+`}}`).Is(http.StatusCreated)
		s.Do("POST /api/v1/workflows/"+id+"/runs", `{"draft": true}`).Is(http.StatusUnprocessableEntity)
	}
	const config = `{"level":"debug","ports":{"outputs":[{"id":"level","exposed":true},{"id":"channel","exposed":true}]}}`
	s.Do(create, `{"id": "w", "name": "W", "nodes": [`+nodeOf("log", "logger", config)+`]}`).
		Has("data.nodes.0.data.metadata.config.level", `"info"`).Has("data.nodes.0.data.config", config)
	s.Get(fd+"/pipeline/"+launch(s.Client, "w", "{}")).Has("data.jobs.0.output_data.level", `"debug"`).Has("data.jobs.0.output_data.channel", `"flowdrop"`)
	s.Do(create, `{"id": "blank", "name": "W", "nodes": [`+nodeOf("log", "logger", strings.Replace(config, `"level":"debug"`, `"channel":""`, 1))+`]}`).Is(http.StatusCreated)
	s.Get(fd+"/pipeline/"+launch(s.Client, "blank", "{}")).Has("data.jobs.0.output_data.channel", `""`)
}

func TestEveryRouteGivesTheSameWorkflowObject(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "STORE-14")
	s := serve(t)
	for members, keys := range map[string]string{
		twoNodes:               "id name description nodes edges metadata created changed uid",
		twoNodes + "," + ports: "id name description nodes edges metadata interface created changed uid",
	} {
		body := `{"name": "W", ` + members + `}`
		created := s.Do(create, body).Has("data.uid", strconv.Quote(s.ID())).Has("data.nodes.0.data.metadata.node_type_id", `"text_output"`).
			Has("data.nodes.0.data.metadata.outputs.0.id", `"text"`)
		hasKeys(t, created.At("data"), keys)
		path, same := fd+"/workflows/"+created.String("data.id"), value.JSON(created.At("data"))
		s.Get(path).Has("data", same)
		s.Do("PUT "+path, body).Has("data", same)
		s.Get(fd+"/workflows").Has("data.0", same)
	}
	s.Do(create, `{"id": "old", "name": "Old", "description": "Aged"}`).Is(http.StatusCreated)
	if _, err := s.Database().ExecContext(t.Context(), `UPDATE workflows SET created_at = 5000000, changed_at = 7000000`); err != nil {
		t.Fatal(err)
	}
	s.Get(fd+"/workflows/old").Has("data.created", "5").Has("data.changed", "7").Has("data.description", `"Aged"`)
	s.User("ada", "editor").Do("PUT "+fd+"/workflows/old", `{"name": "New"}`).Has("data.created", "5").Has("data.uid", strconv.Quote(s.ID()))
}

func TestSearchingAndPagingWorkflows(t *testing.T) {
	testkit.Covers(t, "STORE-15", "API-5", "API-6", "API-7")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		for i, name := range []string{"Über orders", "100% ORDERS", "a_b", `axb\`} {
			s.Do(create, value.ObjectOf("id", "w"+strconv.Itoa(i), "name", name, "description", "none")).Is(http.StatusCreated)
		}
		for term, want := range map[string]string{"": "w3 w2 w1 w0", "rDer": "w1 w0", "üBER": "w0", "%": "w1", "a_b": "w2", "0": "w1", `\`: "w3", "w1": ""} {
			found := s.Get(fd+"/workflows?search="+url.QueryEscape(term)).Has("pagination.total", strconv.Itoa(len(strings.Fields(want))))
			lists(t, found.At("data"), "id", want)
		}
		s.Do("GET "+fd+"/workflows?search[]=a", nil).Refused(http.StatusBadRequest, "INVALID_REQUEST")
		like(t, s.Get(fd+"/workflows?search=none").Body, `{"success":true,"data":[],"pagination":{"total":0,"limit":50,"offset":0,"has_more":false}}`)
		for _, c := range []struct{ query, ids, pagination string }{
			{"limit=2&offset=1", "w2 w1", `{"total":4,"limit":2,"offset":1,"has_more":true}`},
			{"limit=2&offset=2", "w1 w0", `{"total":4,"limit":2,"offset":2,"has_more":false}`},
			{"limit=1000&offset=-5", "w3 w2 w1 w0", `{"total":4,"limit":100,"offset":0,"has_more":false}`},
			{"limit=0&search=orders", "w1", `{"total":2,"limit":1,"offset":0,"has_more":true}`},
			{"limit=many&offset=99999999999999999999", "", `{"total":4,"limit":1,"offset":2147483647,"has_more":false}`},
		} {
			lists(t, s.Get(fd+"/workflows?"+c.query).Has("pagination", c.pagination).At("data"), "id", c.ids)
		}
		s.Do("PUT "+fd+"/workflows/w1", `{"name": "Changed orders"}`).Is(http.StatusOK)
		lists(t, s.Get(fd+"/workflows").At("data"), "id", "w1 w3 w2 w0")
	})
}
