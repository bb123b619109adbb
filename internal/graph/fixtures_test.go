package graph_test

import (
	"bytes"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The fixtures of FlowDrop's later specification, where it agrees with the rule registry.
func TestSpecFixtures(t *testing.T) {
	data, err := os.ReadFile(testkit.Shared(t, "flowdrop/spec-fixtures.jsonl"))
	graphtest.Must(t, err)
	ran := 0
	for line := range bytes.Lines(data) {
		fixture, _ := graphtest.Parse(t, string(line)).(*value.Object)
		verdict, given, expect := fixture.Text("verdict"), fixture.Object("given"), fixture.Object("expect")
		if verdict != "agrees" && verdict != "agrees-modulo-absent" {
			continue
		}
		t.Run(fixture.Text("title"), func(t *testing.T) {
			switch operation := fixture.Text("operation"); operation {
			case "gate-edge":
				gateEdge(t, given, expect)
			case "resolve-parameters":
				resolveParameters(t, given, expect, verdict != "agrees")
			case "validate-snapshot":
				validateSnapshot(t, given, expect)
			default:
				t.Fatalf("unknown operation %q", operation)
			}
			ran++
		})
	}
	if ran == 0 {
		t.Error("no fixture ran")
	}
}

// A launch is where Weir checks a snapshot.
func validateSnapshot(t *testing.T, given, expect *value.Object) {
	s := servertest.Start(t, servertest.Options{})
	s.Publish(`{id: echo, nodes: {say: {type: text_input}}}`)
	snapshot := given.Object("snapshot").Clone()
	snapshot.Set("workflowId", "echo")
	snapshot.Set("executionId", "earlier")
	reply := s.Do("POST /api/flowdrop/workflow/echo/run", value.ObjectOf("initialSnapshot", snapshot))
	got := value.ObjectOf("valid", reply.Status == http.StatusAccepted, "versionMismatch", strings.Contains(reply.Text, "ERROR_VERSION_MISMATCH"))
	if !value.Equal(got, expect) {
		t.Errorf("got %s, want %s: %s", got, expect, reply.Text)
	}
}

func gateEdge(t *testing.T, given, expect *value.Object) {
	var branches []any
	for _, name := range given.List("branches") {
		branches = append(branches, value.ObjectOf("name", name))
	}
	c := runCase{Case: graphtest.Case{
		Processors: map[string]graphtest.Processor{
			"gate": {Parameters: value.ObjectOf("emit", nil, "branches", nil), Capabilities: []node.Capability{node.IsGateway}},
			"t":    {},
		},
		Nodes: []graphtest.Node{
			{ID: "gate", Type: "gate", Config: value.ObjectOf("emit", given.Get("output"), "branches", branches)}, {ID: "next", Type: "t"},
		},
		Edges: []any{"gate." + given.Text("port") + " -> next.trigger"},
	}}
	results, _ := c.run(t)
	graphtest.Same(t, "follow", results.Has("next"), expect.Get("follow"))
}

// resolveParameters delivers the inputs on the unified port, since no edge may
// lead into a hidden port, and also on wires of their own where edges can.
func resolveParameters(t *testing.T, given, expect *value.Object, nullIsAbsent bool) {
	schemas, rows := &value.Object{}, &value.Object{}
	for name := range given.Object("parameters").All() {
		row := given.Object("parameters").Object(name).Clone()
		row.Set("exposed_by_default", row.Get("exposed"))
		schemas.Set(name, row.Get("schema"))
		rows.Set(name, row)
	}
	config := given.Object("config").Clone()
	if ports := given.List("dynamicParameters"); ports != nil {
		schemas.Set("dynamicInputs", nil)
		config.Set("dynamicInputs", ports)
	}
	unified, wires := []any{"s.all -> n.input"}, []any{}
	for name := range given.Object("inputs").All() {
		if rows.Object(name).Get("exposed") != false {
			wires = append(wires, "s."+name+" -> n."+name)
		}
	}
	emitted := given.Object("inputs").Clone()
	emitted.Set("all", emitted.Clone())
	for _, edges := range [][]any{unified, wires} {
		c := runCase{Case: graphtest.Case{
			Processors: map[string]graphtest.Processor{
				"source": {Parameters: value.ObjectOf("emit", nil)},
				"t": {Parameters: schemas, Type: value.ObjectOf(
					"parameters", rows, "unified_input_exposed", true, "reserved_port_exposure", value.ObjectOf("input", true))},
			},
			Nodes: []graphtest.Node{{ID: "s", Type: "source", Config: value.ObjectOf("emit", emitted)}, {ID: "n", Type: "t", Config: config}},
			Edges: edges,
		}}
		results, report := c.run(t)
		if failed := expect.Object("failed"); failed != nil {
			if report.Failure == nil || report.Failure.Code != "missing_parameter" || failed.Text("error") != "missing-parameter" {
				t.Fatalf("got the failure %+v, want %s", report.Failure, failed)
			}
			graphtest.Same(t, "missing", report.Failure.Details.Get("parameters"), failed.Get("parameters"))
			continue
		}
		if report.Failure != nil {
			t.Fatal(report.Failure.Message)
		}
		got, want := results.Object("n").Object("got").Clone(), expect.Object("resolved")
		got.Delete("dynamicInputs")
		for _, name := range slices.Clone(got.Keys()) {
			if nullIsAbsent && got.Get(name) == nil && !want.Has(name) {
				got.Delete(name)
			}
		}
		graphtest.Same(t, "resolved", got, want)
	}
}
