package weir_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

type number struct {
	N int `json:"n"`
}

var addOne = node.New("add_one", func(_ context.Context, in number) (number, error) { return number{in.N + 1}, nil })

func parsed(t testing.TB, source string) *workflow.Workflow {
	t.Helper()
	w, err := workflow.Parse("test.yaml", []byte(source))
	noError(t, err)
	return w
}

func TestOpenNamesANodeThatIsDeclaredWrongly(t *testing.T) {
	type odd struct {
		C chan int `json:"c"`
	}
	for id, p := range map[string]*node.Processor{
		"odd":     node.New("odd", func(context.Context, odd) (number, error) { return number{}, nil }),
		"foreach": node.New("foreach", func(context.Context, number) (number, error) { return number{}, nil }),
	} {
		if _, err := weir.Open(weir.Config{Nodes: []*node.Processor{p}}); err == nil || !strings.Contains(err.Error(), id) {
			t.Errorf("%s: %v", id, err)
		}
	}
}

func TestAPlanRunsManyTimesAtOnceAndIgnoresLaterEdits(t *testing.T) {
	w := parsed(t, "inputs: {n: a.n}\nnodes: {a: {type: add_one}, b: {type: add_one}}\nedges: [a.n -> b.n]\noutputs: {n: b.n}")
	p, err := openApp(t, weir.Config{Nodes: []*node.Processor{addOne}}).Compile(w)
	noError(t, err)
	w.Outputs[0].NodeID = "a"
	var runs sync.WaitGroup
	for n := range 50 {
		runs.Go(func() {
			run, err := p.Run(t.Context(), weir.Input{Values: map[string]any{"n": n}})
			if err != nil || run.Outputs.Get("n") != int64(n+2) {
				t.Errorf("%d gave %v, %v", n, run, err)
			}
		})
	}
	runs.Wait()
}

func TestAPanicFailsItsRunAndNothingElse(t *testing.T) {
	touchy := node.New("touchy", func(_ context.Context, in number) (number, error) { return number{1 / in.N}, nil }, node.Waits)
	app := openApp(t, weir.Config{Nodes: []*node.Processor{touchy}, Log: slog.New(slog.DiscardHandler)})
	w := parsed(t, "inputs: {n: a.n}\nnodes: {a: {type: touchy}, b: {type: touchy, config: {n: 1}}}")
	run, err := app.Run(t.Context(), w, weir.Input{Values: map[string]any{"n": 0}})
	if f, ok := errors.AsType[*weir.Failure](err); !ok || f.NodeID != "a" || f.Code != "node_panicked" || run.Status != weir.Failed {
		t.Errorf("got %v", err)
	}
	_, err = app.Run(t.Context(), w, weir.Input{Values: map[string]any{"n": 1}})
	noError(t, err)
}

func TestAPanicInAContractIsItsNodesFault(t *testing.T) {
	for name, contracts := range map[string][]node.Contract{
		"ports":    {node.DynamicPorts(func(*value.Object) node.Ports { panic("a bug") })},
		"check":    {node.ValidatesSettings(func(*value.Object, node.Expressions) []node.Finding { panic("a bug") })},
		"quorum":   {node.JoinsWhen(func(*value.Object) int { panic("a bug") })},
		"models":   {node.UsesModel(func(*value.Object) []node.ModelUse { panic("a bug") })},
		"repeated": {node.Waits, node.IdempotentWhen(func(*value.Object) bool { panic("a bug") })},
	} {
		touchy := node.New("touchy", func(_ context.Context, in number) (number, error) {
			t.Errorf("%s: the node ran", name)
			return in, nil
		}, contracts...)
		app := openApp(t, weir.Config{Nodes: []*node.Processor{touchy}, Log: slog.New(slog.DiscardHandler)})
		_, err := app.Run(t.Context(), parsed(t, "nodes: {a: {type: touchy}}"), weir.Input{})
		if said := fmt.Sprint(err); !strings.Contains(said, `"a"`) || !strings.Contains(said, "panicked") || strings.Count(said, "a bug") != 1 {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCompilationRefusesWithOneKindOfError(t *testing.T) {
	testkit.Covers(t, "CMP-1", "CMP-3", "CMP-5")
	app := openApp(t, weir.Config{Nodes: []*node.Processor{addOne}})
	for code, w := range map[string]*workflow.Workflow{
		"WORKFLOW_MISSING_ID": {Nodes: []workflow.Node{{ID: "a", Type: "add_one"}}},
		"WORKFLOW_EMPTY":      {ID: "w"},
		"NODE_MISSING_ID":     {ID: "w", Nodes: []workflow.Node{{Type: "add_one"}}},
		"GRAPH_CYCLE":         parsed(t, "nodes: {a: {type: add_one}, b: {type: add_one}}\nedges: [a.n -> b.n, b.n -> a.n]"),
	} {
		_, err := app.Compile(w)
		problems, _ := errors.AsType[workflow.Problems](err)
		if len(problems) != 1 || !strings.Contains(problems[0].Code, code) {
			t.Errorf("%s: %v", code, err)
		}
	}
	for _, edges := range []string{"a.trigger -> b.trigger, b.trigger -> a.trigger", "a.n -> b.n, b.error -> a.n", "a.error -> b.trigger, b.n -> a.n"} {
		_, err := app.Compile(parsed(t, "nodes: {a: {type: add_one}, b: {type: add_one}}\nedges: ["+edges+"]"))
		if err == nil || !strings.Contains(err.Error(), "GRAPH_CYCLE") {
			t.Errorf("%s: %v", edges, err)
		}
	}
	const three = "nodes: {a: {type: add_one}, b: {type: add_one}, c: {type: add_one}, d: {type: add_one}}\nedges: [b.n -> c.n, c.n -> d.n, "
	for _, back := range []string{"d.n -> b.n", "{source: d, target: b, extra: {data: {edgeType: loopback}}}"} {
		_, err := app.Run(t.Context(), parsed(t, three+back+"]"), weir.Input{})
		if problems, _ := errors.AsType[workflow.Problems](err); len(problems) != 1 || problems[0].Code != "GRAPH_CYCLE" {
			t.Errorf("%s: %v", back, err)
		}
	}
	if problems := app.Validate(&workflow.Workflow{}); len(problems) != 2 || problems[0].Code != "WORKFLOW_MISSING_ID" || problems[1].Code != "WORKFLOW_EMPTY" {
		t.Errorf("no id and no nodes gave %v", problems)
	}
	// A fault that one stage finds does not hide those of the next.
	_, err := app.Compile(parsed(t, "nodes: {a: {type: add_one}, b: {type: add_one}, c: {type: nothing}}\nedges: [a.n -> b.n, b.n -> a.n]"))
	if problems, _ := errors.AsType[workflow.Problems](err); len(problems) != 2 || problems[0].Code != "R9_NODE_TYPE_UNKNOWN" || problems[1].Code != "GRAPH_CYCLE" {
		t.Errorf("an unknown type and a cycle gave %v", err)
	}
}

func TestAnOlderLoopStillRuns(t *testing.T) {
	testkit.Covers(t, "EXPO-19")
	w := parsed(t, `{id: w, name: W, metadata: {orchestrator_settings: {max_rounds: 2}},
  nodes: [{id: a, data: {metadata: {node_type_id: add_one}}}, {id: b, data: {metadata: {node_type_id: add_one}}}],
  edges: [{id: on, source: a, sourceHandle: a-output-n, target: b, targetHandle: b-input-n},
    {id: back, source: b, sourceHandle: b-output-n, target: a, targetHandle: a-input-loop_back}]}`)
	run, err := openApp(t, weir.Config{Nodes: []*node.Processor{addOne}}).Run(t.Context(), w, weir.Input{})
	noError(t, err)
	if !run.Results.Has("b:1") {
		t.Errorf("there is no second round in %s", run.Results)
	}
}

func TestAProgramsNodeTypeIsGovernedByItsLegacyFlag(t *testing.T) {
	testkit.Covers(t, "RT-GATE-10")
	for flags, want := range map[string]weir.Status{
		`"requires_confirmation": true`:                                     weir.Paused, // The author's waiver does not count.
		`"requires_confirmation": false`:                                    weir.Completed,
		`"requires_confirmation": true, "confirmation": {"policy": "skip"}`: weir.Completed,
	} {
		stored, err := value.ParseJSON([]byte(`{"id": "old", "executor_plugin": "add_one", ` + flags + `}`))
		noError(t, err)
		app := openApp(t, weir.Config{Nodes: []*node.Processor{addOne}, NodeTypes: []*value.Object{stored.(*value.Object)}})
		run, err := app.Run(t.Context(), parsed(t, "confirm: false\nnodes: {a: {type: old, config: {n: 1}}}"), weir.Input{})
		noError(t, err)
		if run.Status != want {
			t.Errorf("with %s the run is %s, want %s", flags, run.Status, want)
		}
	}
}

func TestANodeRunsItsTypeAsItIsNowWhateverItsFileSays(t *testing.T) {
	testkit.Covers(t, "CMP-2", "CMP-11", "SCH-28", "SCH-29")
	var types []*value.Object
	for id, n := range map[string]int{"from_ten": 10, "from_twenty": 20} {
		stored, err := value.ParseJSON(fmt.Appendf(nil, `{"id": %q, "label": "L", "executor_plugin": "add_one", "parameters": {"n": {"default": %d}}}`, id, n))
		noError(t, err)
		types = append(types, stored.(*value.Object))
	}
	run, err := openApp(t, weir.Config{Nodes: []*node.Processor{addOne}, NodeTypes: types}).Run(t.Context(), parsed(t, `{
		"id": "w", "name": "W", "edges": [], "nodes": [
			{"id": "a", "data": {"metadata": {"node_type_id": "from_ten", "executor_plugin": "flowdrop_node_processor:stop", "config": {"n": 500}}}},
			{"id": "b", "data": {"metadata": {"node_type_id": "from_twenty"}}}]}`), weir.Input{})
	noError(t, err)
	if got := run.Results.String(); got != `{"a":{"n":11},"b":{"n":21}}` {
		t.Errorf("results %s", got)
	}
}

func TestExamplesAreValid(t *testing.T) {
	files, _ := filepath.Glob("examples/*.yaml")
	if !slices.Contains(files, filepath.Join("examples", "shipping.yaml")) {
		t.Fatalf("the README's example is not among %v", files)
	}
	for _, file := range slices.DeleteFunc(files, document.IsCases) {
		_, err := os.Stat(strings.TrimSuffix(file, ".yaml") + ".test.yaml") // The command's tests run them.
		noError(t, err)
		w, err := workflow.ReadFile(file)
		noError(t, err)
		if problems := openApp(t, weir.Config{}).Validate(w); len(problems) > 0 {
			t.Error(problems)
		}
	}
}

func TestValidateWarnsOfARequiredParameterThatNothingFills(t *testing.T) {
	app, err := weir.Open(weir.Config{})
	noError(t, err)
	problems := app.Validate(parsed(t, `
inputs: {count: bound.count}
nodes:
  unset: {type: repeat}
  set: {type: repeat, config: {count: 2}}
  wired: {type: repeat}
  spread: {type: repeat}
  bound: {type: repeat}
edges: [set.count -> wired.count, set.output -> spread.input]
`))
	if len(problems) != 1 || problems[0].Code != "PARAMETER_UNSET" || problems.HasErrors() || !strings.Contains(problems[0].Message, `"unset"`) {
		t.Errorf("got %v", problems)
	}
}

func TestAFaultThatStoredWorkflowsMayHaveIsOnlyAWarning(t *testing.T) {
	app, err := weir.Open(weir.Config{})
	noError(t, err)
	defer app.Close()
	for n, says := range map[string]string{
		`{type: agent, config: {schema: {type: text}}}`:                                           "not a valid JSON Schema",
		`{type: form_input, config: {message: Details, schema: {type: text}}}`:                    "not a valid JSON Schema",
		`{type: html_extract, config: {selector: "p >"}}`:                                         "not a CSS selector",
		`{type: html_extract, config: {fields: {a: "p >"}}}`:                                      "not a CSS selector",
		`{type: http_request, config: {url: "https://a.test", paginate: page, items_path: "$["}}`: "cannot be read",
	} {
		if problems := app.Validate(parsed(t, "nodes: {n: "+n+"}")); problems.HasErrors() || !strings.Contains(fmt.Sprint([]workflow.Problem(problems)), says) {
			t.Errorf("%s gives %v", n, []workflow.Problem(problems))
		}
	}
}
