package workflow_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func parse(t testing.TB, text string) *workflow.Workflow {
	t.Helper()
	w, err := workflow.Parse("dir/flow.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return w
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantJSON(t *testing.T, got any, want string) {
	t.Helper()
	if v, err := value.ParseJSON([]byte(want)); err != nil || !value.Equal(got, v) {
		t.Errorf("\n got %s\nwant %s (%v)", value.JSON(got), want, err)
	}
}

func TestShortFormat(t *testing.T) {
	w := parse(t, sample(t, "orders.yaml"))
	if w.Format() != workflow.Short || w.ID != "orders" || w.Nodes[0].Label != "Fetch the order" || w.Nodes[1].Type != "data_mapper" {
		t.Errorf("read as %s: %s", w.Format(), w.Object())
	}
	wantJSON(t, w.Metadata, `{"requiresConfirmation": "waive", "orchestrator_settings": {"type": "stategraph", "max_iterations": 500, "timeout": 30}}`)
	wantJSON(t, w.Nodes[0].Config, `{"method": "GET", "timeout": 10, "requiresConfirmation": "require", "ports": {
		"inputs": [{"id": "url", "exposed": true}], "outputs": [{"id": "json", "exposed": true}, {"id": "error", "exposed": true}]}}`)
	wantJSON(t, w.Nodes[1].Settings().Get("dynamicInputs"), `[{"name": "order", "label": "order", "dataType": "mixed"}]`)
	wantJSON(t, w.Nodes[1].Settings().Get("dynamicOutputs"), `[
		{"name": "gross", "label": "gross", "dataType": "mixed", "value": "order['net'] * 1.2"},
		{"name": "count", "label": "count", "dataType": "number", "value": "order['count']"}]`)
	if w.Edges[0] != workflow.Connect("fetch.1", "json", "total", "order") {
		t.Errorf("edge: %+v", w.Edges[0])
	}
	wantJSON(t, w.Object().Object("interface").Get("inputs"), `[{"id": "url", "name": "Address", "required": true,
		"examples": ["https://example.com/order/7"], "bindings": [{"nodeId": "fetch.1", "portId": "url"}]}]`)
}

func TestShortDefaultsAndNumericIDs(t *testing.T) {
	w := parse(t, "nodes:\n  1.10: {type: a, label: 2.50}\n  007: {type: b}\nedges:\n  - 1.10.x->007.y")
	if got := fmt.Sprint([]string{w.ID, w.Name, w.Nodes[0].Label, w.Edges[0].Source, w.Nodes[1].ID}); got != "[flow flow 2.50 1.10 007]" {
		t.Error(got)
	}
	w = parse(t, `{"nodes": [{"id": 1.10}, {"id": 2}], "edges": [{"source": 1.10, "target": 2}]}`)
	if got := fmt.Sprint([]string{w.Nodes[0].ID, w.Edges[0].Source, w.Edges[0].Target}); got != "[1.10 1.10 2]" {
		t.Error(got)
	}
}

func TestShortKeysThatBindNoPort(t *testing.T) {
	w := parse(t, "max_rounds: 3\ninputs:\n  city:\n  day: {required: true}\nnodes: {a: {type: t}}\n"+
		"extra: {metadata: {orchestrator_settings: {max_execution_time: 5}, owner: x}}")
	for _, format := range []workflow.Format{workflow.FlowDrop, workflow.Drupal, workflow.Short} {
		data, err := w.Transcribe(format)
		if err != nil {
			t.Fatal(err)
		}
		w = parse(t, string(data))
		wantJSON(t, w.Metadata, `{"orchestrator_settings": {"max_rounds": 3, "max_execution_time": 5}, "owner": "x"}`)
		if in := w.Inputs; len(in) != 2 || in[0].Name != "city" || in[0].NodeID != "" || !in[1].Required {
			t.Errorf("%s: %+v", format, in)
		}
	}
}

func TestUsingAPortExposesIt(t *testing.T) {
	w := parse(t, "nodes:\n  a: {type: t, config: {ports: {outputs: [{id: x, exposed: false}, {id: y, exposed: false}]}}}\noutputs: {z: a.z, y: a.y}")
	wantJSON(t, w.Nodes[0].Config, `{"ports": {"outputs": [{"id": "x", "exposed": false}, {"id": "y", "exposed": true}, {"id": "z", "exposed": true}]}}`)
}

func TestEveryFaultIsReportedAtOnce(t *testing.T) {
	w, err := workflow.Parse("f.yaml", []byte(`namr: Typo
timeout: 5m
nodes:
  a.1:
    tpye: text_input
    confirm: no
  b: {label: B}
  c: text_output
  d: {type: t, inputs: [x], config: {dynamicInputs: []}}
edges:
  - a.1 -> b.text
  - a.1.text => b.text
  - {from: a.1.text, to: b.text}
  - a.1.text -> b.text
outputs:
  x: {form: b.text}
extra:
  nodes: {gone: {measured: 1}}
`))
	want := []string{
		`f.yaml:1:1: error DOC_UNKNOWN_KEY|Did you mean "name"?`, "f.yaml:2:1: error DOC_WRONG_TYPE|seconds",
		`f.yaml:5:5: error DOC_UNKNOWN_KEY|Did you mean "type"?`, "f.yaml:6:5: error DOC_WRONG_TYPE|true or false",
		`f.yaml:7:3: error DOC_MISSING_KEY|"type"`, "f.yaml:8:3: error DOC_WRONG_TYPE|c: {type: TYPE}",
		"f.yaml:9:16: error DOC_CONFLICT|dynamicInputs", "f.yaml:11:5: error DOC_BAD_REFERENCE|a.1.PORT",
		`f.yaml:12:5: error DOC_BAD_REFERENCE|"->"`, "f.yaml:13:5: error DOC_MISSING_KEY|fetch.json -> total.order",
		`f.yaml:16:7: error DOC_UNKNOWN_KEY|Did you mean "from"?`, `f.yaml:18:11: error DOC_UNKNOWN_KEY|"gone"`,
	}
	problems, _ := errors.AsType[workflow.Problems](err)
	if len(problems) != len(want) {
		t.Fatalf("want %d problems, got:\n%v", len(want), err)
	}
	for i, p := range problems {
		if place, says, _ := strings.Cut(want[i], "|"); !strings.HasPrefix(p.String(), place) || !strings.Contains(p.String(), says) {
			t.Errorf("got %s\nwant %s", p, want[i])
		}
	}
	if at := w.Locate(workflow.Problem{Locator: "edge.0"}); len(w.Nodes) != 4 || len(w.Edges) != 1 || at.Line != 14 {
		t.Errorf("the rest should be read, with its one edge on line 14, not %d: %s", at.Line, w.Object())
	}
}

func TestOtherFilesAreNamedForWhatTheyAre(t *testing.T) {
	for text, says := range map[string]string{
		"":                    "DOC_EMPTY",
		"[1]":                 "not a workflow, but a list",
		"hello":               `not a workflow, but the text "hello"`,
		"name: x":             `has no "nodes"`,
		"node: {a: {}}":       `Did you mean "nodes"?`,
		"langcode: en\nid: x": "flowdrop_workflow",
		`{"success": false, "error": "Access denied"}`:    "Access denied",
		"nodes:\n  - id: a\n    type: text_input":         "with no dash",
		`{"nodes": [7], "metadata": {}}`:                  `Item 1 of "nodes" must be a mapping`,
		`{"nodes": [], "edges": {"a": 1}, "name": ["x"]}`: `"name" must be text`,
	} {
		if _, err := workflow.Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", text, err, says)
		}
	}
}

func TestWhatTheValidatorJudgesIsPassedOn(t *testing.T) {
	w := parse(t, `{"nodes": [{"id": "a", "data": {"config": 5}}, {"id": "a"}, {}], "edges": [{}, {"source": "gone"}]}`)
	if len(w.Nodes) != 3 || w.Nodes[0].Config != int64(5) || w.Edges[0] != (workflow.Edge{}) || w.Edges[1].Source != "gone" {
		t.Errorf("%+v", w)
	}
	w = parse(t, "nodes: {a: {type: t, config: [1]}}\nedges: [a.x -> gone.y, a.x -> gone.y]")
	if value.JSON(w.Nodes[0].Config) != "[1]" || w.Edges[1].Target != "gone" || w.Edges[0].ID == w.Edges[1].ID {
		t.Errorf("%+v", w)
	}
}

func TestInterface(t *testing.T) {
	testkit.Covers(t, "MAN-20")
	w := parse(t, `{"success": true, "data": `+sample(t, "editor.json")+`}`)
	if p := w.Inputs[0]; len(w.Inputs) != 1 || p.Name != "who" || p.Title != "Who" || p.NodeID != "in.1" || p.Port != "text" || !p.Required {
		t.Errorf("want one input, and no draft: %+v", w.Inputs)
	}
	_, err := workflow.Parse("f", []byte(`{"nodes": [], "interface": {"inputs": [{"id": "a", "bindings": [{}, {}]}]}}`))
	if err == nil || !strings.Contains(err.Error(), "may have only one") {
		t.Errorf("two bindings: %v", err)
	}
}

func TestLocate(t *testing.T) {
	drupal := "label: x\nnodes:\n  - id: a.1\n    data:\n      config:\n        k: 1\n  - data: {}\ninput_ports:\n  - name: a\n  - name: b\n"
	for text, lines := range map[string]map[string]int{
		sample(t, "orders.yaml"): {
			"workflow": 1, "node.fetch.1": 18, "node.fetch.1.config": 22, "node.fetch.1.config.timeout": 24,
			"node.fetch.1.config.absent": 22, "node.fetch.1.config.requiresConfirmation": 21, "node.total.config.engine": 26,
			"node.total.config.dynamicOutputs": 29, "edge.1": 42, "schema.input.0": 11, "schema.output.1": 45, "node.gone": 1,
		},
		sample(t, "editor.json"): {"node.in.1.config.seed": 12, "node.out.1": 18, "edge.1": 33, "schema.output.0": 41},
		drupal:                   {"node.a.1.config.k": 6, "node.1": 7, "schema.input.1": 10},
	} {
		w := parse(t, text).Clone()
		for locator, line := range lines {
			if p := w.Locate(workflow.Problem{Locator: locator}); p.File != "dir/flow.yaml" || p.Line != line || p.Column == 0 {
				t.Errorf("%s: %s is at %s:%d:%d, want line %d", w.Format(), locator, p.File, p.Line, p.Column, line)
			}
		}
	}
}

func TestCloneSharesNothing(t *testing.T) {
	w := parse(t, sample(t, "editor.json"))
	before := w.Object().String()
	c := w.Clone()
	if c.Object().String() != before {
		t.Fatalf("the clone differs: %s", c.Object())
	}
	c.Nodes[0].Settings().Set("seed", nil)
	c.Edges[0].Extra.Object("data").Set("condition", "x")
	c.Metadata.Object("orchestrator_settings").Delete("type")
	c.Inputs[0].Extra.List("bindings")[0] = nil
	c.Outputs[0].Name = "other"
	if w.Object().String() != before {
		t.Errorf("the original changed: %s", w.Object())
	}
}

func TestReadFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.yaml")
	if _, err := workflow.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no file: %v", err)
	}
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, 64<<20)); err != nil {
		t.Fatal(err)
	}
	if _, err := workflow.ReadFile(path); err == nil || !strings.Contains(err.Error(), "big.yaml:1:1: error DOC_TOO_LARGE") {
		t.Errorf("a large file: %v", err)
	}
}

func TestJSONIsFlowDropsForm(t *testing.T) {
	var holder struct{ Flow workflow.Workflow }
	text := `{"Flow": ` + sample(t, "editor.json") + `}`
	if err := json.Unmarshal([]byte(text), &holder); err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(holder)
	if err != nil {
		t.Fatal(err)
	}
	got, _ := value.ParseJSON(data)
	wantJSON(t, got, text)
}
