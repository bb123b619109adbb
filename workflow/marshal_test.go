package workflow_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

var readable = []workflow.Format{workflow.FlowDrop, workflow.Drupal, workflow.Short}

func marshal(t testing.TB, w *workflow.Workflow, format workflow.Format) string {
	t.Helper()
	data, err := w.Transcribe(format)
	if err != nil {
		t.Fatalf("%v\nof %s", err, w.Object())
	}
	return string(data)
}

func tree(t testing.TB, text string) any {
	t.Helper()
	doc, err := document.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc.Value
}

func isHollow(v any) bool {
	text := value.JSON(v)
	return text == "null" || text == "[]" || text == "{}"
}

// lost returns the path of something in before that is not in after, or "".
func lost(before, after any, path string) string {
	switch before := before.(type) {
	case *value.Object:
		other, _ := after.(*value.Object)
		for key, v := range before.All() {
			if where := lost(v, other.Get(key), path+"/"+key); where != "" {
				return where
			}
		}
	case []any:
		other, _ := after.([]any)
		for i, v := range before {
			if i >= len(other) {
				return fmt.Sprint(path, "/", i)
			}
			if where := lost(v, other[i], fmt.Sprint(path, "/", i)); where != "" {
				return where
			}
		}
	default:
		nowExposed := strings.HasSuffix(path, "/exposed") && after == true
		if before != after && !nowExposed && (before != nil || !isHollow(after)) {
			return path
		}
	}
	return ""
}

// checkRoundTrip takes w through a format. Only the short one may add anything,
// by exposing ports, and it does that once.
func checkRoundTrip(t testing.TB, w *workflow.Workflow, format workflow.Format) {
	t.Helper()
	text := marshal(t, w, format)
	back := parse(t, text)
	before, after := tree(t, marshal(t, w, workflow.FlowDrop)), tree(t, marshal(t, back, workflow.FlowDrop))
	if where := lost(before, after, ""); where != "" || format != workflow.Short && !value.Equal(before, after) {
		t.Fatalf("%s changed %q:\nbefore %s\nafter  %s\n%s", format, where, before, after, text)
	}
	if again := marshal(t, back, format); !value.Equal(tree(t, again), tree(t, text)) {
		t.Fatalf("%s is not stable:\n%s\nthen\n%s", format, text, again)
	}
}

func TestAShortFileComesBackAsWritten(t *testing.T) {
	for _, text := range []string{sample(t, "orders.yaml"), "id: a\nnodes:\n  b:\n    type: t\n  c:\n    type: t\nedges:\n  - b.x -> c.y\n"} {
		if got := marshal(t, parse(t, text), workflow.Short); got != text {
			t.Errorf("got\n%s", got)
		}
	}
	text := "id: a\nnodes:\n  b:\n    type: t\n  c:\n    type: t\nedges:\n  - c.x -> b.y\n"
	converted := parse(t, marshal(t, parse(t, text), workflow.FlowDrop))
	wantJSON(t, converted.Nodes[0].Extra, `{"position": {"x": 400, "y": 0}}`)
	if got := marshal(t, converted, workflow.Short); got != text {
		t.Errorf("by way of FlowDrop, got\n%s", got)
	}
}

func TestSamplesSurviveEveryFormat(t *testing.T) {
	for _, name := range []string{"orders.yaml", "editor.json"} {
		w := parse(t, sample(t, name))
		for _, format := range readable {
			checkRoundTrip(t, w, format)
			if got := parse(t, marshal(t, w, format)).Format(); got != format {
				t.Errorf("%s written as %s was read as %s", name, format, got)
			}
		}
	}
}

func TestRealExportsLoseNothing(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "flowdrop/exports/workflows"), "flowdrop_workflow.*.yml"))
	if len(files) == 0 {
		t.Fatal("no exports")
	}
	schema := shortSchema(t)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			w, err := workflow.ReadFile(file)
			if err != nil || w.Format() != workflow.Drupal || w.Name == "" {
				t.Fatalf("read as %+v: %v", w, err)
			}
			for _, n := range w.Nodes {
				if n.Type == "" || n.Settings() == nil {
					t.Errorf("node %s has the type %q and the config %v", n.ID, n.Type, n.Config)
				}
			}
			original, _ := os.ReadFile(file)
			for _, format := range readable {
				checkRoundTrip(t, w, format)
				back := marshal(t, parse(t, marshal(t, w, format)), workflow.Drupal)
				if where := lost(tree(t, string(original)), tree(t, back), ""); where != "" {
					t.Errorf("%s lost %s", format, where)
				}
			}
			if err := schema(marshal(t, w, workflow.Short)); err != nil {
				t.Error(err)
			}
		})
	}
}

// randomWorkflow draws names that collide with the formats' own syntax and keys.
func randomWorkflow(t *rapid.T) *workflow.Workflow {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "text") }
	count := func(most int) int { return rapid.IntRange(0, most).Draw(t, "count") }
	text := func() string { return pick("", "plain", "no", "007", "a: b # c", "two\nlines\n", "{{ x }}", "é\r\n") }
	fragment := func(options ...string) *value.Object {
		o := &value.Object{}
		for range count(3) {
			if err := o.UnmarshalJSON([]byte(strings.TrimSuffix(o.String(), "}") + strings.Repeat(",", min(o.Len(), 1)) + pick(options...) + "}")); err != nil {
				t.Fatal(err)
			}
		}
		return o
	}
	w := &workflow.Workflow{ID: text(), Name: text(), Description: text()}
	w.Extra = fragment(`"uuid": "u"`, `"label": "other"`, `"extra": {"a": []}`, `"inputs": 1`, `"success": true`, `"interface": {"inputs": [{"id": "draft"}]}`)
	w.Metadata = fragment(`"requiresConfirmation": "waive"`, `"requiresConfirmation": "x"`, `"tags": {}`,
		`"orchestrator_settings": {"type": "t", "timeout": 1.5, "more": 1}`, `"orchestrator_settings": {"max_iterations": 0}`)
	ids := []string{"a", "a.1", "1.10", "x -> y", " spaced ", "read-input-file", "true"}[:1+count(6)]
	for _, id := range ids {
		w.Nodes = append(w.Nodes, workflow.Node{
			ID: id, Type: pick("t", "", "12"), Label: text(),
			Config: fragment(`"n": 9007199254740993`, `"f": 1.0`, `"requiresConfirmation": "require"`, `"requiresConfirmation": ""`,
				`"dynamicInputs": [{"name": "p", "label": "p", "dataType": "mixed"}]`, `"dynamicInputs": [{"name": "p", "other": 1}, 5]`,
				`"dynamicInputs": [{"name": "p", "label": "p", "dataType": "mixed", "value": 1}]`, `"dynamicOutputs": {}`,
				`"dynamicOutputs": [{"name": "p", "label": "p", "dataType": "mixed", "value": {"label": 1}}, {"name": "q", "label": "", "dataType": "json", "value": null}]`,
				`"ports": {"inputs": [{"id": "q"}, {"id": "p", "exposed": true}], "outputs": [{"id": "p", "exposed": false}, {"id": "p"}]}`, `"ports": "odd"`),
			Extra: fragment(`"position": {"x": 1, "y": 2.5}`, `"position": {"x": 1, "y": 2, "z": 3}`, `"type": "universalNode"`,
				`"data": {"metadata": {"icon": "i"}, "more": [null]}`, `"config": 1`),
		})
	}
	for range count(6) {
		e := workflow.Connect(pick(ids...), pick("p", "q", "1.5", ""), pick(ids...), pick("p", "q", "loop_back"))
		e.ID, e.TargetHandle = pick(e.ID, "e", ""), pick(e.TargetHandle, e.TargetHandle, "", "odd")
		e.Extra = fragment(`"data": {"edgeType": "x"}`, `"extra": 1`)
		w.Edges = append(w.Edges, e)
	}
	for i := range count(3) {
		p := workflow.Port{Name: fmt.Sprint(i), NodeID: "a", Port: pick("p", "q"), Title: text(), Required: count(1) == 1}
		p.Examples, p.Extra = []any{text(), nil}[:count(2)], fragment(`"dataType": "json"`, `"to": 1`)
		w.Inputs, w.Outputs = append(w.Inputs, p), append(w.Outputs, p)
	}
	return w
}

func TestRandomWorkflowsSurviveEveryFormat(t *testing.T) {
	schema := shortSchema(t)
	for seed := range 60 {
		w := rapid.Custom(randomWorkflow).Example(seed)
		before := w.Object().String()
		for _, format := range readable {
			checkRoundTrip(t, w, format)
		}
		short := marshal(t, w, workflow.Short)
		if where := lost(w.Object(), tree(t, marshal(t, parse(t, short), workflow.FlowDrop)), ""); where != "" {
			t.Fatalf("seed %d: lost %s of %s", seed, where, before)
		}
		if err := schema(short); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, short)
		}
		if w.Object().String() != before {
			t.Fatalf("seed %d: writing changed the workflow", seed)
		}
	}
}

func TestMarshalRefusesWhatItWouldLose(t *testing.T) {
	var deep any
	for range document.MaxDepth {
		deep = []any{deep}
	}
	for says, w := range map[string]workflow.Workflow{
		`two nodes have the id "a"`:    {Nodes: []workflow.Node{{ID: "a"}, {ID: "a"}}},
		`two inputs have the name "a"`: {Inputs: []workflow.Port{{Name: "a", NodeID: "n", Port: "p"}, {Name: "a"}}},
		"cannot express":               {Outputs: []workflow.Port{{Name: "a", NodeID: "n", Port: "1.5"}}},
		"cannot be written as JSON":    {Nodes: []workflow.Node{{ID: "a", Config: make(chan int)}}},
		"DOC_TOO_DEEP":                 {Metadata: value.ObjectOf("deep", deep)},
	} {
		if data, err := w.Transcribe(workflow.Short); data != nil || err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if _, err := (&workflow.Workflow{}).Marshal("xml"); err == nil || !strings.Contains(err.Error(), "mermaid") {
		t.Errorf("an unknown format: %v", err)
	}
}

func TestMermaidKeepsTextAsText(t *testing.T) {
	w := parse(t, `
nodes:
  end: {type: text_input, label: "\"] --> <b>#1</b>\n- _a_ %% `+"`"+`"}
  é: {type: t}
edges: [end.a|b -> é.loop_back]
outputs: {out: gone.text}
`)
	want := `flowchart LR
  n1["#34;#93; --#62; #60;b#62;#35;1#60;/b#62;<br>#45; #95;a#95; #37;#37; #96;<br>text_input"]
  n2["é<br>t"]
  n1 -.->|"a#124;b → loop_back"| n2
  n3["gone"]
  n3 -->|"text"| out1(["out"])
`
	if got := marshal(t, w, workflow.Mermaid); got != want {
		t.Errorf("got\n%s", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f, "orders.yaml"))
	f.Add(sample(f, "editor.json"))
	f.Add("label: x\nnodes:\n  - &n {id: 1, data: {metadata: {id: t}}}\n  - {<<: *n, id: 2}\ninput_ports: [{name: a, node_id: 1, port: p}]\n")
	f.Fuzz(func(t *testing.T, text string) {
		w, err := workflow.Parse("f", []byte(text))
		if err != nil {
			problems, _ := errors.AsType[workflow.Problems](err)
			if len(problems) == 0 {
				t.Fatalf("not a list of problems: %v", err)
			}
			for _, p := range problems {
				if p.Code == "" || p.Line == 0 || p.Hint == "" {
					t.Fatalf("incomplete: %#v", p)
				}
			}
			return
		}
		marshal(t, w, workflow.Mermaid)
		for _, format := range readable {
			if _, err := w.Transcribe(format); err == nil {
				checkRoundTrip(t, w, format)
			} else if problems, ok := errors.AsType[workflow.Problems](err); ok && problems[0].Code != document.CodeTooDeep {
				t.Fatalf("wrote what it cannot read: %v", err)
			}
		}
	})
}
