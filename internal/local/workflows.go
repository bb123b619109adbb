package local

import (
	"context"
	"fmt"
	"sync"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// workflows are those that a run in memory may start, compiled on first use.
type workflows struct {
	runner *Runner
	byID   map[string]*workflow.Workflow
	plans  sync.Map
}

// Define names a plan by its workflow's id, or by its text if it is inline.
func (w *workflows) Define(_ context.Context, _ string, children *node.Children) (string, error) {
	name, child := "id:"+children.WorkflowID, w.byID[children.WorkflowID]
	if children.Inline != nil {
		name = children.Inline.String()
	}
	if _, compiled := w.plans.Load(name); compiled {
		return name, nil
	}
	var err error
	if children.Inline != nil {
		child, err = ParseInline(children.Inline)
	} else if child == nil {
		err = &node.Error{Code: "workflow_not_found", Message: fmt.Sprintf("There is no workflow %q. --with DIR loads the workflows in a folder.", children.WorkflowID)}
	}
	if err != nil {
		return "", err
	}
	p, problems := w.runner.Plan(child)
	if p == nil {
		return "", &node.Error{Code: "invalid_workflow", Message: problems.Error()}
	}
	w.plans.Store(name, p)
	return name, nil
}

func (w *workflows) plan(name string) *plan.Plan {
	p, _ := w.plans.Load(name)
	return p.(*plan.Plan)
}

// ParseInline reads a workflow that is written inside another.
func ParseInline(inline *value.Object) (*workflow.Workflow, error) {
	w, err := graph.ParseInline(inline)
	if err != nil {
		return nil, &node.Error{Code: "invalid_workflow", Message: err.Error()}
	}
	return w, nil
}
