package server_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

// importing sends files, given as names and texts in turn.
func importing(c *servertest.Client, dryRun bool, files ...string) *servertest.Reply {
	c.T.Helper()
	var list []any
	for i := 0; i < len(files); i += 2 {
		list = append(list, value.ObjectOf("name", files[i], "text", files[i+1]))
	}
	return c.Do("POST /api/v1/import", value.ObjectOf("files", list, "dry_run", dryRun, "keep_drafts", true)).Is(http.StatusOK)
}

func outcomes(report *servertest.Reply) string {
	var all []string
	for _, item := range report.Body.List("items") {
		all = append(all, item.(*value.Object).Text("outcome"))
	}
	return strings.Join(all, " ")
}

// writesNothing compares all that is stored, before and after.
func writesNothing(s *servertest.Server, do func()) {
	s.T.Helper()
	before := s.Stored()
	if do(); s.Stored() != before {
		s.T.Error("the store has changed")
	}
}

func link(id, callee string) string {
	if callee == "" {
		return `{id: ` + id + `, inputs: {text: n.text}, nodes: {n: {type: text_processor, config: {operation: uppercase}}}, outputs: {text: n.text}}`
	}
	return `{id: ` + id + `, inputs: {text: n.text}, nodes: {n: {type: flowdrop_workflow_` + callee + `}}, outputs: {text: n.text}}`
}

func drupalWorkflow(id, nodeType string) string {
	return fmt.Sprintf("langcode: en\nid: %s\nlabel: %[1]s\nnodes:\n  - {id: n, position: {x: 0, y: 0}, data: {metadata: {node_type_id: %s}}}\n", id, nodeType)
}

const (
	signupForm = "weir: form\nid: signup\nname: Sign up\nschema: {type: object, properties: {email: {type: string}}}\n"
	petsAPI    = `{openapi: 3.0.0, info: {title: Pets, version: '1'}, servers: [{url: 'https://pets.example'}], paths: {/pets: {get: {operationId: list, responses: {'200': {description: OK}}}}}}`
	loudType   = `{id: loud, label: Loud, executor_plugin: 'flowdrop_node_processor:text_processor'}`
)

func TestADryRunJudgesAsTheImportDoesAndASecondImportChangesNothing(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		files := []string{
			"tick.yml", `{id: tick, workflow_id: timed, node_id: n, event_type: cron.run, conditions: {cron_schedule: {expression: '0 0 1 1 *'}}}`,
			"top.yaml", link("top", "middle"), "middle.yaml", link("middle", "bottom"), "bottom.yaml", link("bottom", ""),
			"ping.yaml", `{nodes: {n: {type: flowdrop_workflow_pong}}}`, "pong.yaml", `{nodes: {n: {type: flowdrop_workflow_ping}}}`,
			"uses.yaml", `{nodes: {a: {type: loud}, b: {type: api_pets__list, config: {credential: pets}}, c: {type: logger, config: {message: "${{ secrets.KEY }} ${{ vars.HOME_URL }}"}}}}`,
			"loud.yml", loudType, "pets.yml", petsAPI, "weir.form.signup.yml", signupForm, "timed.yml", drupalWorkflow("timed", "trigger"),
			"own.yml", drupalWorkflow("own", "site_thing"), "parent.yml", drupalWorkflow("parent", "flowdrop_workflow_own"),
			"typo.yaml", `{nodes: {n: {type: loger}}}`, "broken.yaml", "nodes: [",
			"tic.yaml", `{nodes: {n: {type: flowdrop_workflow_tac}}}`, "tac.yaml", `{nodes: {n: {type: flowdrop_workflow_tic}, m: {type: loger}}}`,
			"user.role.editor.yml", "uuid: x\nid: editor\nlabel: Editor\nweight: 2\n",
		}
		const rest = "draft draft refused refused refused refused skipped"
		var dry *servertest.Reply
		writesNothing(s, func() { dry = importing(s.Client, true, files...) })
		report := importing(s.Client, false, files...)
		if report.Text != dry.Text || outcomes(report) != strings.Repeat("imported ", 11)+rest {
			t.Fatalf("the dry run gave %s\nand the import %s", dry.Text, report.Text)
		}
		report.Has("items.0.problems", `[]`).Has("items.11.missing", `[{"kind":"processor","name":"site_thing","node_id":"n"}]`).
			Has("items.12.missing", `[{"kind":"workflow","name":"own","node_id":"n"}]`).
			Has("items.6.missing", `[{"kind":"credential","name":"pets","node_id":"b"},{"kind":"secret","name":"KEY","node_id":"c"},{"kind":"variable","name":"HOME_URL","node_id":"c"}]`)
		writesNothing(s, func() {
			if again := importing(s.Client, false, files...); outcomes(again) != strings.Repeat("unchanged ", 11)+rest || strings.Contains(again.Text, `"changed"`) {
				t.Error(again.Text)
			}
		})
		s.Run("top", `{"text": "hi"}`).Has("outputs.text", `"HI"`)
		s.Do("GET /api/v1/workflows/typo", nil).Is(http.StatusNotFound)
	})
}

func TestAWorkflowThatLacksAProcessorReplacesNothing(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	s.Publish(link("w", ""))
	lacking := func(nodeType string) *servertest.Reply {
		return importing(s.Client, false, "w.yml", drupalWorkflow("w", nodeType))
	}
	if said := lacking("first").Has("items.0.outcome", `"draft"`).String("items.0.error"); !strings.Contains(said, "Version 1 keeps running") {
		t.Error(said)
	}
	s.Run("w", `{"text": "hi"}`).Has("outputs.text", `"HI"`)
	lacking("second").Has("items.0.changed", `true`)

	draft := s.Get("/api/v1/workflows/w").Has("document.nodes.0.data.metadata.node_type_id", `"second"`)
	draft.Body.Object("document").Set("description", "Half repaired")
	s.Do("PUT /api/v1/workflows/w/draft", value.ObjectOf("revision", draft.At("revision"), "document", draft.At("document"))).Is(http.StatusOK)
	writesNothing(s, func() {
		lacking("second").Has("items.0.outcome", `"draft"`)
		lacking("third").Has("items.0.outcome", `"refused"`)
		s.Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("text", drupalWorkflow("new", "first"))})).Has("items.0.outcome", `"refused"`)
	})
}

func TestAnImportMayComeCompressed(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-15")
	s := servertest.Start(t, servertest.Options{})
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprint(packer, value.JSON(value.ObjectOf("files", []any{value.ObjectOf("text", link("w", ""))})))
	if err := packer.Close(); err != nil {
		t.Fatal(err)
	}
	sender := s.With("Content-Encoding", "gzip")
	sender.Do("POST /api/v1/import", packed.String()[:packed.Len()-4]).Refused(http.StatusBadRequest, "BODY_UNREADABLE")
	sender.Do("POST /api/v1/import", packed.String()).Has("items.0.outcome", `"imported"`)

	// Reading stops at the limit, so the broken end is never reached.
	packed.Reset()
	packer.Reset(&packed)
	fmt.Fprint(packer, strings.Repeat(" ", 1<<20))
	if err := packer.Close(); err != nil {
		t.Fatal(err)
	}
	sender.Do("POST /api/v1/import", strings.Repeat(packed.String(), 65)+"broken").Refused(http.StatusRequestEntityTooLarge, "BODY_TOO_LARGE")
}

// BenchmarkImport takes a chain of workflows, each before the one that it calls and with a stored node type over it.
func BenchmarkImport(b *testing.B) {
	took := map[int]float64{}
	for b.Loop() {
		for _, count := range []int{100, 1000} {
			var files []service.File
			for i := range count {
				id, callee := fmt.Sprint("w", i), fmt.Sprint("w", i+1)
				if i == count-1 {
					callee = ""
				}
				files = append(files, service.File{Name: id + ".yaml", Data: []byte(link(id, callee))}, service.File{
					Name: "flowdrop_node_type.flowdrop_node_type." + id + ".yml",
					Data: fmt.Appendf(nil, `{id: flowdrop_workflow_%s, label: Step, executor_plugin: 'flowdrop_workflow_executor:flowdrop_workflow:%[1]s'}`, id),
				})
			}
			s := servertest.Start(b, servertest.Options{})
			began := b.Elapsed()
			results, err := s.Load(b.Context(), nil, files...)
			if err != nil || results[0].Version != 1 {
				b.Fatal(err, results[:min(1, len(results))])
			}
			took[count] += (b.Elapsed() - began).Seconds()
			s.Stop()
		}
	}
	b.ReportMetric(took[100]/float64(b.N), "s-for-100")
	b.ReportMetric(took[1000]/float64(b.N), "s-for-1000")
	b.ReportMetric(took[1000]/took[100], "times-as-long")
}
