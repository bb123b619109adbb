package doctor_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/graph/doctor"
	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func newDoctor(t *testing.T) doctor.Doctor {
	c := graphtest.Case{Processors: map[string]graphtest.Processor{"step": {
		Parameters: graphtest.Parse(t, `{left: {}, right: {}, text: {type: string}, count: {type: integer}, speed: {type: string, enum: [slow, fast]}}`).(*value.Object),
		Outputs:    graphtest.Parse(t, `{result: {type: string}}`).(*value.Object), Capabilities: []node.Capability{node.ResolvesFlowTags},
	}, "halt": {Outputs: value.ObjectOf("result", &value.Object{}), Capabilities: []node.Capability{node.IsTerminal}}, "risky": {Capabilities: []node.Capability{node.HasSideEffects}}}}
	processors, _ := c.Declared()
	runner, err := local.New(local.Options{Processors: append(nodes.All(), processors...)})
	graphtest.Must(t, err)
	t.Cleanup(runner.Close)
	runner.Engine.Vault = local.Vault{Secrets: map[string]string{"KNOWN": "x"}}
	return doctor.Doctor{Catalog: runner.Catalog, Check: runner.Plan, Lacks: runner.Engine.Lacking(t.Context(), "")}
}

func parse(t *testing.T, text string) *workflow.Workflow {
	t.Helper()
	w, err := workflow.Parse("case.yaml", []byte(text))
	graphtest.Must(t, err)
	return w
}

func TestFindings(t *testing.T) {
	testkit.Covers(t, "SG-18", "R9")
	d := newDoctor(t)
	const loop = `{nodes: {h: {type: step}, g: {type: boolean_gateway, config: {value: true}}, a: {type: step}, b: {type: step}},
		edges: [h.trigger -> g.trigger, g.True -> a.trigger, a.result -> b.left, b.result -> h.loop_back%s]}`
	for text, want := range map[string]string{
		fmt.Sprintf(loop, ""):                      "LOOP_PORT_UNFILLABLE:node.b",
		fmt.Sprintf(loop, ", h.result -> b.left"):  "",
		fmt.Sprintf(loop, ", a.result -> b.right"): "LOOP_PORT_UNFILLABLE:node.b LOOP_PORT_UNFILLABLE:node.b~2",
		strings.Replace(fmt.Sprintf(loop, ", o.result -> b.left"), "h: {", "o: {type: step}, h: {", 1): "",
		strings.Replace(fmt.Sprintf(loop, ""), "g.True", "g.trigger", 1):                               "",
		fmt.Sprintf(loop, ", g.True -> b.trigger"):                                                     "",
		fmt.Sprintf(loop, ", a.error -> b.right"):                                                      "",
		`{nodes: {g: {type: boolean_gateway, config: {value: true}}, h: {type: step}, b: {type: step}}, edges: [g.True -> h.trigger, h.result -> b.left, b.result -> h.loop_back]}`: "",
		`{nodes: {a: {type: step}, b: {type: step}}, edges: [a.result -> b.loop_back]}`:                                                                                             "LOOP_CLOSES_NO_CYCLE:edge.a.result->b.loop_back",
		`{nodes: {a: {type: step}, b: {type: step}, c: {type: step}}, edges: [a.result -> b.left, b.result -> c.left, b.result -> a.loop_back, c.result -> b.loop_back]}`:           "LOOPS_TANGLED:node.b",
		`{nodes: {h: {type: halt}, a: {type: step}, b: {type: step}}, edges: [h.result -> a.left, a.result -> b.left]}`:                                                             "NODE_UNREACHABLE:node.a[remove_node] NODE_UNREACHABLE:node.b[remove_node] TERMINAL_HAS_EDGE:edge.h.result->a.left[remove_edge]",
		`{nodes: {a: {type: step}, b: {type: step}, c: {type: step}}, edges: [a.result -> b.left]}`:                                                                                 "NODE_UNCONNECTED:node.c[remove_node]",
		`{nodes: {a: {type: step, config: {text: "${{ secrets.KNOWN }} ${{ secrets.LOST }} ${{ secrets.GONE }} ${{ vars.NONE }}"}}}}`:                                               "SECRET_MISSING:node.a.config.text SECRET_MISSING:node.a.config.text~2 VARIABLE_MISSING:node.a.config.text",
		`{nodes: {t: {type: schedule_trigger, config: {cron: "0 9 * * *"}}, r: {type: risky}}, edges: [t.trigger -> r.trigger]}`:                                                    "UNATTENDED_CONFIRMATION:node.r[waive_confirmation]",
		`{nodes: {a: {type: stepp}, b: {type: step}}, edges: [a.result -> b.left]}`:                                                                                                 "R9_NODE_TYPE_UNKNOWN:node.a[replace_type remove_node]",
		// Removing it would break the tag.
		`{nodes: {a: {type: stepp}, b: {type: step, config: {text: '{{ "a".result }}'}}}, edges: [a.result -> b.left]}`: "R9_NODE_TYPE_UNKNOWN:node.a[replace_type]",
		`{nodes: {a: {type: step}, b: {type: step}}, edges: [a.resul -> b.lef]}`:                                        "R7_EDGE_PORT_MISSING:edge.a.resul->b.lef.output[use_port remove_edge] R7_EDGE_PORT_MISSING:edge.a.resul->b.lef.input[use_port remove_edge]",
	} {
		var got []string
		for _, f := range d.Diagnose(parse(t, text)).Findings {
			var remedies []string
			for _, remedy := range f.Remedies {
				remedies = append(remedies, remedy.ID)
			}
			got = append(got, f.ID+strings.TrimSuffix(fmt.Sprint(remedies), "[]"))
		}
		graphtest.Same(t, text, strings.Join(got, " "), want)
	}
}

func TestRemediesForAMissingProcessorAndAHiddenEntry(t *testing.T) {
	testkit.Covers(t, "R9", "R10")
	c := graphtest.Case{
		Processors: map[string]graphtest.Processor{
			"t":      {Parameters: graphtest.Parse(t, "{shy: {x-exposed-by-default: false}}").(*value.Object)},
			"orphan": {Type: value.ObjectOf("executor_plugin", "absent")},
		},
		Nodes:  []graphtest.Node{{ID: "a", Type: "t"}, {ID: "b", Type: "orphan"}},
		Inputs: []any{value.ObjectOf("name", "x", "node_id", "a", "port", "shy")},
	}
	types, w := c.Catalog(t), c.Workflow(t)
	d := doctor.Doctor{Catalog: types, Check: func(w *workflow.Workflow) (*plan.Plan, workflow.Problems) { return plan.Compile(w, types, nil) }}
	offered := map[string][]string{}
	for _, f := range d.Diagnose(w).Findings {
		for _, remedy := range f.Remedies {
			offered[f.Code] = append(offered[f.Code], remedy.ID)
		}
	}
	graphtest.Same(t, "a missing processor", offered["R1_PLUGIN_MISSING"], []string{"replace_type", "remove_node"})
	graphtest.Same(t, "a hidden entry", offered["R10_EXPOSURE_HIDDEN_PORT"], []string{"expose_port", "remove_entry"})
}

// faults each break a valid workflow at one node and one edge, and give the code that must then be found.
var faults = map[string]func(w *workflow.Workflow, n *workflow.Node, e *workflow.Edge){
	"R9_NODE_TYPE_UNKNOWN": func(_ *workflow.Workflow, n *workflow.Node, _ *workflow.Edge) { n.Type = "stepp" },
	"R6_CONFIG_UNKNOWN":    setting("txet", "x"),
	"R6_CONFIG_INVALID":    setting("speed", "fats"),
	"R6_SECRET_SYNTAX":     setting("text", "{{ secrets.KNOWN }} ${{ secrets.KNOWN }}"),
	"R3_EDGE_MISSING_ID":   func(_ *workflow.Workflow, _ *workflow.Node, e *workflow.Edge) { e.ID = "" },
	"R2_NODE_DUPLICATE_ID": func(w *workflow.Workflow, n *workflow.Node, _ *workflow.Edge) {
		w.Nodes = append(w.Nodes, workflow.Node{ID: n.ID, Type: "step"})
	},
	"R5_NODE_MISSING_ID": func(w *workflow.Workflow, _ *workflow.Node, _ *workflow.Edge) {
		w.Nodes = append(w.Nodes, workflow.Node{Type: "step"})
	},
	"R13_EDGE_PARALLEL_DUPLICATE": edge(func(e workflow.Edge) workflow.Edge { e.ID += "again"; return e }),
	"R8_EDGE_SOURCE_MISSING":      edge(func(e workflow.Edge) workflow.Edge { return workflow.Connect("lost", "result", e.Target, "right") }),
	"R8_EDGE_TARGET_MISSING": edge(func(e workflow.Edge) workflow.Edge {
		return workflow.Connect(e.Source, "result", e.Target+"x", "right")
	}),
	"R12_EDGE_SELF":              edge(func(e workflow.Edge) workflow.Edge { return workflow.Connect(e.Source, "result", e.Source, "right") }),
	"R7_EDGE_PORT_MISSING":       edge(func(e workflow.Edge) workflow.Edge { return workflow.Connect(e.Source, "result", e.Target, "rihgt") }),
	"R7_EDGE_SOURCE_NOT_EXPOSED": edge(func(e workflow.Edge) workflow.Edge { return workflow.Connect(e.Source, "error", e.Target, "right") }),
	"EDGE_CARRIES_NOTHING":       edge(func(e workflow.Edge) workflow.Edge { return workflow.Connect(e.Source, "trigger", e.Target, "right") }),
	"GRAPH_CYCLE":                edge(func(e workflow.Edge) workflow.Edge { return workflow.Connect(e.Target, "result", e.Source, "right") }),
	"R14_EDGE_TYPE_UNKNOWN":      edgeData("edgeType"),
	"EDGE_CONDITION_IGNORED":     edgeData("condition"),
	"R4_NAME_FORMAT":             output("Bad Name", "", "result"),
	"R4_NODE_MISSING":            output("lost", "x", "result"),
	"R4_PORT_MISSING":            output("slip", "", "reslt"),
}

type fault = func(*workflow.Workflow, *workflow.Node, *workflow.Edge)

func setting(name string, v any) fault {
	return func(_ *workflow.Workflow, n *workflow.Node, _ *workflow.Edge) { n.Config = value.ObjectOf(name, v) }
}

func edge(from func(workflow.Edge) workflow.Edge) fault {
	return func(w *workflow.Workflow, _ *workflow.Node, e *workflow.Edge) { w.Edges = append(w.Edges, from(*e)) }
}

func edgeData(key string) fault {
	return func(_ *workflow.Workflow, _ *workflow.Node, e *workflow.Edge) {
		e.Extra = value.ObjectOf("data", value.ObjectOf(key, "odd"))
	}
}

func output(name, slip, port string) fault {
	return func(w *workflow.Workflow, n *workflow.Node, _ *workflow.Edge) {
		w.Outputs = append(w.Outputs, workflow.Port{Name: name, NodeID: n.ID + slip, Port: port})
	}
}

func TestARemedyRemovesItsFindingAndAddsNoError(t *testing.T) {
	d := newDoctor(t)
	check := func(w *workflow.Workflow) (*plan.Plan, workflow.Problems) { return plan.Compile(w, d.Catalog, nil) }
	d.Check = check
	codes := slices.Sorted(maps.Keys(faults))
	tally := func(w *workflow.Workflow) (all, errors map[string]int) {
		all, errors = map[string]int{}, map[string]int{}
		for _, p := range (doctor.Doctor{Catalog: d.Catalog, Check: check, OffersNothing: true}).Diagnose(w).Problems() {
			if all[p.Code]++; p.Severity == workflow.Error {
				errors[p.Code]++
			}
		}
		return all, errors
	}
	mended := map[string]int{}
	for seed := range 200 {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		w := &workflow.Workflow{ID: "random"}
		for i := range 3 + random.IntN(5) {
			if w.Nodes = append(w.Nodes, workflow.Node{ID: fmt.Sprint("node", i), Type: "step"}); i > 0 {
				w.Edges = append(w.Edges, workflow.Connect(w.Nodes[random.IntN(i)].ID, "result", w.Nodes[i].ID, "left"))
			}
		}
		nodeCount, edgeCount, count := len(w.Nodes), len(w.Edges), 1+seed/len(codes)%4
		for i := range count {
			code := codes[(seed+i*random.IntN(len(codes)))%len(codes)]
			faults[code](w, &w.Nodes[random.IntN(nodeCount)], &w.Edges[random.IntN(edgeCount)])
		}
		original := w.Object().String()
		allBefore, errorsBefore := tally(w)
		findings := d.Diagnose(w).Findings
		if code := codes[seed%len(codes)]; count == 1 && !slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Code == code && f.Remedies != nil }) {
			t.Errorf("seed %d: no remedy for %s in %s", seed, code, original)
		}
		for _, f := range findings {
			for _, remedy := range f.Remedies {
				if len(remedy.Params) > 0 && remedy.Params[0].Default == "" {
					continue
				}
				treatment, err := d.Treat(w, f.ID, remedy.ID, nil)
				if err != nil {
					t.Fatalf("seed %d: %s was offered for %s: %v", seed, remedy.ID, f.ID, err)
				}
				replayed := w // The operations alone, through JSON, must do it.
				for _, written := range value.ObjectOf("ops", treatment.Operations).List("ops") {
					op, err := edit.Read(written)
					graphtest.Must(t, err)
					replayed, err = edit.Apply(replayed, d.Catalog, op)
					graphtest.Must(t, err)
				}
				allAfter, errorsAfter := tally(replayed)
				if mended[f.Code]++; allAfter[f.Code] >= allBefore[f.Code] {
					t.Errorf("seed %d: %s leaves %s", seed, remedy.ID, f.ID)
				}
				for code, n := range errorsAfter {
					if uncovered := remedy.ID == "replace_type" && code == "R6_CONFIG_INVALID"; n > errorsBefore[code] && !uncovered {
						t.Errorf("seed %d: %s for %s adds %s", seed, remedy.ID, f.ID, code)
					}
				}
			}
		}
		graphtest.Same(t, "the original", w.Object().String(), original)
	}
	for _, code := range codes {
		if mended[code] == 0 {
			t.Errorf("no remedy for %s was tried", code)
		}
	}
}
