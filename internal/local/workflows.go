package local

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/manifest"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/internal/nodes/subflow"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const hintWith = "--with DIR, or Config.Workflows in a program, loads sub-workflows."

// workflows are those that a run in memory may start, compiled on first use.
type workflows struct {
	runner   *Runner
	byID     map[string]*workflow.Workflow
	unusable map[string]error
	plans    sync.Map
}

// add makes each workflow a node type. Its ports take any value at first, and
// get their types after those of the workflows that it uses. On a cycle, the
// way back keeps the untyped ones (MAN-9).
func (w *workflows) add(given []*workflow.Workflow) (err error) {
	if len(given) == 0 {
		return nil
	}
	var untyped []*node.Processor
	for _, child := range given {
		if child.ID == "" || w.byID[child.ID] != nil {
			return fmt.Errorf("each sub-workflow needs an id of its own, and %q is not", child.ID)
		}
		w.byID[child.ID], untyped = child.Clone(), append(untyped, subflow.Processor(child, nil, nil))
	}
	if w.runner.Catalog, err = w.runner.Catalog.WithProcessors(untyped...); err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, child := range given {
		err = errors.Join(err, w.typePorts(child.ID, seen))
	}
	return err
}

func (w *workflows) typePorts(id string, seen map[string]bool) (err error) {
	child := w.byID[id]
	if child == nil || seen[id] {
		return nil
	}
	seen[id] = true
	for _, used := range graph.NamedWorkflows(child, w.runner.Catalog) {
		if err := w.typePorts(used, seen); err != nil {
			return err
		}
	}
	loaded, _ := graph.Load(child, w.runner.Catalog)
	snapshot, _ := manifest.Next(nil, graph.Bind(loaded, w.runner.Catalog), manifest.None, true)
	w.runner.Catalog, err = w.runner.Catalog.WithProcessors(subflow.Processor(child, snapshot.Inputs, snapshot.Outputs))
	return err
}

// checkNamed finds, before anything has run, the descendants that could not.
func (w *workflows) checkNamed(parent *workflow.Workflow) workflow.Problems {
	var report validate.Report
	named := graph.NamedWorkflows(parent, w.runner.Catalog)
	for i := 0; i < len(named); i++ {
		id, child := named[i], w.byID[named[i]]
		if child == nil {
			hint := suggest.Hint(id, slices.Sorted(maps.Keys(w.byID)))
			if hint == "" {
				hint = hintWith
			}
			report.Warn("SUBWORKFLOW_MISSING", "workflow", "There is no workflow %q, so a node that runs it will fail.", id).Hint = hint
			continue
		}
		if _, err := w.Define(context.Background(), "", &node.Children{WorkflowID: id}); err != nil {
			report.Refuse("SUBWORKFLOW_INVALID", "workflow", "%v", err).Hint = "Mend that workflow first."
		}
		for _, next := range graph.NamedWorkflows(child, w.runner.Catalog) {
			if !slices.Contains(named, next) {
				named = append(named, next)
			}
		}
	}
	for i, problem := range report.Problems {
		report.Problems[i] = parent.Locate(problem)
	}
	return report.Problems
}

// Define names a plan by its workflow's id, or by its text if it is inline.
func (w *workflows) Define(_ context.Context, _ string, children *node.Children) (string, error) {
	id := children.WorkflowID
	name, child := "id:"+id, w.byID[id]
	if children.Inline != nil {
		id, name = "inline", children.Inline.String()
	}
	if _, compiled := w.plans.Load(name); compiled {
		return name, nil
	}
	var err error
	switch {
	case children.Inline != nil:
		child, err = ParseInline(children.Inline)
	case child == nil:
		err = &node.Error{Code: "workflow_not_found", Message: fmt.Sprintf("There is no workflow %q. %s", id, hintWith)}
	case w.unusable[id] != nil:
		err = cannotRun(id, w.unusable[id])
	}
	if err != nil {
		return "", err
	}
	p, problems := w.runner.compile(child)
	if p == nil {
		return "", cannotRun(id, slices.DeleteFunc(problems, func(p workflow.Problem) bool { return p.Severity != workflow.Error }))
	}
	w.plans.Store(name, p)
	return name, nil
}

func cannotRun(id string, cause error) error {
	return &node.Error{Code: "invalid_workflow", Message: fmt.Sprintf("The workflow %q cannot run: %v", id, cause)}
}

func (w *workflows) plan(name string) *plan.Plan {
	p, _ := w.plans.Load(name)
	return p.(*plan.Plan)
}

// ParseInline reads a workflow that is written inside another.
func ParseInline(inline *value.Object) (*workflow.Workflow, error) {
	w, err := graph.ParseInline(inline)
	if err != nil {
		return nil, cannotRun("inline", err)
	}
	return w, nil
}
