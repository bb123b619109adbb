package graph_test

import (
	"testing"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/value"
)

func bind(t *testing.T, edges ...any) *graph.Graph {
	t.Helper()
	c := graphtest.Case{
		Processors: map[string]graphtest.Processor{"t": {}},
		Nodes:      []graphtest.Node{{ID: "a", Type: "t"}, {ID: "b", Type: "t"}, {ID: "read-input-file", Type: "t"}},
		Edges:      edges,
	}
	return graph.Bind(c.Workflow(t), c.Catalog(t))
}

func TestHandlesNamePorts(t *testing.T) {
	testkit.Covers(t, "EDGE-1")
	for _, c := range []struct{ target, handle, port string }{
		{"b", "b-input-text", "text"},
		{"b", "b-input-x-input-y", "x-input-y"},
		{"b", "renamed-input-x-input-y", "x-input-y"},
		{"read-input-file", "read-input-file-input-path", "path"},
		{"b", "b-output-text", ""},
		{"b", "text", ""},
	} {
		if got := bind(t, value.ObjectOf("target", c.target, "targetHandle", c.handle)).Edges[0].Input; got != c.port {
			t.Errorf("%s names the port %q, want %q", c.handle, got, c.port)
		}
	}
	for handle, port := range map[string]string{"a-output-x-output-y": "x-output-y", "old-output-x-output-y": "x-output-y", "a-output-x-input-y": "x-input-y", "a-input-x": "", "x": ""} {
		graphtest.Same(t, handle, bind(t, value.ObjectOf("source", "a", "sourceHandle", handle)).Edges[0].Output, port)
	}
}

func TestAnEdgesKindFollowsFromItsHandles(t *testing.T) {
	testkit.Covers(t, "EDGE-1", "EDGE-3", "EDGE-4", "EDGE-5", "CMP-4")
	for _, c := range []struct {
		port     string
		declared any
		want     graph.EdgeKind
	}{
		{"trigger", nil, graph.Trigger},
		{"trigger_time", nil, graph.Data},
		{"my-trigger", "trigger", graph.Data},
		{"x-input-trigger", nil, graph.Data},
		{"Trigger", nil, graph.Data},
		{"trigger", "data", graph.Trigger},
		{"trigger", "tool_availability", graph.Tool},
		{"my_loop_back", nil, graph.Data},
		{"loop_back", "data", graph.Loopback},
		{"loop_back", nil, graph.Loopback},
		{"loopback", nil, graph.Data},
		{"loop_back_count", "loopback", graph.Data},
		{"tool", nil, graph.Tool},
		{"tool", "", graph.Tool},
		{"tool", 7, graph.Tool},
		{"tool", "data", graph.Data},
		{"tool", "trigger", graph.Data},
		{"tool", "error", graph.Data},
		{"tool", "loopback", graph.Data},
		{"tool", "agent_result", graph.AgentResult},
		{"tool", "loopbak", graph.Tool},
		{"my_tool", nil, graph.Data},
		{"text", "loopbak", graph.Data},
		{"tools", nil, graph.Data},
		{"text", "tool_availability", graph.Tool},
	} {
		e := value.ObjectOf("source", "a", "target", "b", "targetHandle", "b-input-"+c.port, "data", value.ObjectOf("edgeType", c.declared))
		if got := bind(t, e).Edges[0].Kind; got != c.want {
			t.Errorf("an edge into %s, declared as %v, is %s; want %s", c.port, c.declared, got, c.want)
		}
	}
	for _, e := range bind(t, "a.trigger -> b.in", "a.loop_back -> b.in", "a.tool -> b.in").Edges {
		graphtest.Same(t, "an edge that only leaves "+e.Output, string(e.Kind), "data")
	}
}

func TestOnlyTheErrorPortMakesAnErrorEdge(t *testing.T) {
	testkit.Covers(t, "EDGE-6", "EDGE-1", "CMP-4")
	edges := bind(t, "a.error -> b.in", "a.error_count -> b.in", "a.out -> b.error").Edges
	graphtest.Same(t, "on error", []bool{edges[0].OnError(), edges[1].OnError(), edges[2].OnError()}, []bool{true, false, false})
	declared := value.ObjectOf("source", "a", "sourceHandle", "a-output-out", "target", "b", "data", value.ObjectOf("edgeType", "error"))
	edges = bind(t, "a.error -> b.trigger", "a.last_error -> b.in", declared).Edges
	graphtest.Same(t, "on error", []bool{edges[0].OnError(), edges[1].OnError(), edges[2].OnError()}, []bool{true, false, false})
}

func TestAnEdgesConditionIsKept(t *testing.T) {
	testkit.Covers(t, "EDGE-8")
	for _, condition := range []any{"x > 1", "", nil} {
		data := value.ObjectOf("condition", condition)
		written := bind(t, value.ObjectOf("id", "e", "source", "a", "target", "b", "data", data)).Workflow.Object()
		graphtest.Same(t, "data", written.List("edges")[0].(*value.Object).Get("data"), data)
	}
}

func TestANodeThatIsOnlyAToolDoesNotRun(t *testing.T) {
	testkit.Covers(t, "EDGE-7", "CMP-6")
	runs := func(edges ...any) bool { return bind(t, edges...).Node("a").Runs() }
	graphtest.Same(t, "runs", []bool{runs("a.tool -> b.tool"), runs(), runs("a.tool -> b.tool", "a.out -> b.in")}, []bool{false, true, true})
	for other, want := range map[string]bool{
		"a.tool -> read-input-file.tool": false, "b.out -> a.in": false, "b.trigger -> a.trigger": false,
		"a.trigger -> b.trigger": true, "a.error -> b.in": true, "a.out -> b.loop_back": true,
	} {
		graphtest.Same(t, "beside "+other, []bool{runs("a.tool -> b.tool", other), runs(other, "a.tool -> b.tool")}, []bool{want, want})
	}
	graphtest.Same(t, "a node that is offered a tool", runs("b.tool -> a.tool"), true)
}
