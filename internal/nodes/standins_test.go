package nodes_test

import (
	"errors"
	"net/http"
	"testing"

	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/node/nodetest"
)

func TestEveryNodeWithSideEffectsHasAStandIn(t *testing.T) {
	for _, p := range nodes.All() {
		if p.Has(node.HasSideEffects) && !p.Has(node.HasTestOverride) {
			t.Errorf("%s has side effects and no node.StandIn", p.ID())
		}
	}
}

type noNetwork struct{ *testing.T }

func (n noNetwork) RoundTrip(req *http.Request) (*http.Response, error) {
	n.Errorf("a stand-in called %s", req.URL)
	return nil, errors.ErrUnsupported
}

func TestStandInsAnswerWithTheirNodesOutputsAndANote(t *testing.T) {
	type settings = map[string]any
	cases := map[string]settings{
		"flowdrop_node_processor:http_request": {"url": "https://example.com", "method": "POST", "paginate": "link"},
		"flowdrop_interrupt:call_and_wait":     {"url": "https://example.com"},
		"weir:send_email":                      {"to": "ada@example.com"},
		"weir:mcp_server":                      {"url": "https://example.com/mcp", "tool_name": "order"},
		"weir:mcp_command":                     {"command": "no-such-program", "tool_name": "order"},
		"weir:documents_upsert":                {"id": "a", "text": "Some text", "collection": "c"},
		"weir:documents_delete":                {"id": "a", "collection": "c"},
		"flowdrop_memory:memory_write":         {"key": "k", "value": 1},
		"flowdrop_memory:memory_write_raw":     {"key": "k", "value": 1, "scope": "s"},
		"flowdrop_memory:memory_delete":        {"key": "k"},
		"flowdrop_memory:memory_delete_raw":    {"key": "k", "scope": "s"},
	}
	for _, p := range nodes.All() {
		given, listed := cases[p.ID()]
		if delete(cases, p.ID()); !listed {
			continue
		}
		if p.StandsInByDefault() != (p.ID() == "weir:send_email") {
			t.Errorf("%s has changed what a test of a draft does", p.ID())
		}
		result := nodetest.Run(t, p, nodetest.Call{Settings: given, StandIn: true, Transport: noNetwork{t}})
		if result.Err != nil || result.Outputs.Text(node.OutputTestNote) == "" {
			t.Errorf("%s: %+v", p.ID(), result)
		}
		ports := p.Outputs().Object("properties")
		for name := range ports.All() {
			if !result.Outputs.Has(name) && ports.Object(name).Get("exposed") != false {
				t.Errorf("the stand-in of %s lacks the output %q", p.ID(), name)
			}
		}
	}
	if len(cases) > 0 {
		t.Errorf("there are no such nodes: %v", cases)
	}
}
