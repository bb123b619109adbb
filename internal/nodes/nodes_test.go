package nodes_test

import (
	"testing"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/nodes/subflow"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func TestEveryNodeIsWellDeclared(t *testing.T) {
	seen := map[string]bool{}
	for _, p := range nodes.All() {
		if err := p.Err(); err != nil {
			t.Fatalf("%s: %v", p.ID(), err)
		}
		if seen[p.ID()] {
			t.Errorf("%s is listed twice", p.ID())
		}
		seen[p.ID()] = true
		if d := p.Description(); d.Label == "" || d.Summary == "" || d.Category == "" || d.Icon == "" {
			t.Errorf("%s lacks a label, a summary, a category or an icon: %+v", p.ID(), d)
		}
		for _, schema := range []*value.Object{p.Parameters(), p.Outputs()} {
			for name, port := range schema.Object("properties").All() {
				if name[0] != '_' && port.(*value.Object).Text("description") == "" {
					t.Errorf("%s.%s has no description", p.ID(), name)
				}
			}
		}
	}
}

func TestWhatTheBuiltInTypesDeclare(t *testing.T) {
	testkit.Covers(t, "SCH-10", "SCH-32", "SCH-34", "CFG-8")
	c, err := catalog.New(append(nodes.All(), subflow.Processor(&workflow.Workflow{ID: "child"}, nil, nil))...)
	graphtest.Must(t, err)
	for _, id := range []string{"message_assemble", "conversation_normalize", "conversation_buffer"} {
		graphtest.Same(t, id, c.Lane(c.Type(id).Outputs.Find("messages")), "messages")
	}
	graphtest.Same(t, "a conversation as an input", c.Lane(c.Type("conversation_normalize").Inputs.Find("messages")), "messages")
	graphtest.Same(t, "a ForEach shows its loop_back", c.Type("foreach").Inputs.Find("loop_back").Exposed, true)
	mode := c.Type("flowdrop_workflow_child").Parameter("executionMode")
	graphtest.Same(t, "a workflow node's mode", []any{mode.Configurable, mode.Connectable, mode.Default, mode.Schema.Get("enum")},
		[]any{true, true, "job", []string{"job", "job_async"}})
}
