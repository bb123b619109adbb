package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// host is the service as the engine and the worker see it. It acts for no caller.
type host struct{ *Service }

// unreachable fails a job so that it may be retried, and leaves the database's own words to the log (API-7).
func (s *Service) unreachable(what string, err error) error {
	s.log.Error("cannot reach "+what, "error", err)
	return &node.Error{Code: "storage_unavailable", Message: RefusalOf(err).Message, Retryable: true}
}

func (h host) Definition(ctx context.Context, hash string) (*worker.Definition, error) {
	d, err := h.definition(ctx, hash)
	if err != nil {
		return nil, err
	}
	return &d.Definition, nil
}

// Define gives a child the version that was pinned at its root's launch. One
// that is named only while the run goes on gets the version published then.
func (h host) Define(ctx context.Context, parent string, children *node.Children) (string, error) {
	d, err := h.defineChild(ctx, parent, children)
	if err == nil {
		return d.Hash, nil
	} else if _, ok := errors.AsType[*node.Error](err); ok {
		return "", err
	}
	switch refusal := RefusalOf(err); refusal.Reason {
	case NotFound, Conflict:
		return "", &node.Error{Code: "workflow_not_found", Message: fmt.Sprintf("There is no published workflow %q.", children.WorkflowID)}
	case Unprocessable:
		return "", &node.Error{Code: "invalid_workflow", Message: refusal.Problems.Error()}
	default:
		return "", h.unreachable("a sub-workflow", err)
	}
}

func (h host) defineChild(ctx context.Context, parent string, children *node.Children) (*definition, error) {
	p, err := h.pins(ctx, parent)
	if err != nil {
		return nil, err
	}
	current, err := h.site(ctx)
	if err != nil {
		return nil, err
	}
	if children.Inline != nil {
		p.Main.Document, err = inlineDocument(current, p.Main.id(), children.Inline)
	} else if i := p.other(children.WorkflowID); i >= 0 {
		p.Main = p.Others[i]
	} else {
		return h.published(ctx, children.WorkflowID)
	}
	if err != nil {
		return nil, err
	}
	return h.define(ctx, current, p)
}

// Descendants compiles, once for each definition, the workflows that it has pinned, and the inline ones.
// One that does not compile is left to fail the node that runs it.
func (h host) Descendants(ctx context.Context, hash string, _ *plan.Plan) []*plan.Plan {
	d, err := h.definition(ctx, hash)
	if err != nil {
		return nil
	}
	current, err := h.site(ctx)
	if err != nil {
		return nil
	}
	d.descend.Do(func() {
		d.descendants = h.inlinePlans(current, d.pins, d.Plan)
		for _, other := range d.pins.Others {
			d.descendants = append(d.descendants, h.plansOf(current, d.pins.withMain(other))...)
		}
	})
	return d.descendants
}

func (h host) plansOf(current *site, p pins) []*plan.Plan {
	d, err := h.compile("", p)
	if err != nil {
		return nil
	}
	return append(h.inlinePlans(current, p, d.Plan), d.Plan)
}

func (h host) inlinePlans(current *site, p pins, parent *plan.Plan) (plans []*plan.Plan) {
	for _, inline := range parent.Graph.Inlines() {
		if document, err := inlineDocument(current, p.Main.id(), inline); err == nil {
			p.Main.Document = document
			plans = append(plans, h.plansOf(current, p)...)
		}
	}
	return plans
}

// inlineDocument takes its parent's id, and so its secrets, whatever it calls
// itself. Nobody's permission was checked for it, so it may use no node that needs one.
func inlineDocument(current *site, parentID string, inline *value.Object) (*value.Object, error) {
	w, err := workflow.Parse("inline", value.AppendJSON(nil, inline))
	if err != nil {
		return nil, err
	}
	w, _ = graph.Load(w, current.catalog)
	if err := guard(nil, current.catalog, nil, w); err != nil {
		return nil, &node.Error{Code: "invalid_workflow", Message: err.Error() + " Use a published workflow, and not an inline one."}
	}
	w.ID = parentID
	return w.Object(), nil
}

// FollowUp starts the failure workflow. A run that it started, directly or as a
// child, never starts another, and a child's failure is its parent's to handle.
func (h host) FollowUp(ctx context.Context, run store.Origin, summary *engine.Summary) (*worker.Launch, error) {
	failure := summary.Failure
	cancelled := summary.Status == engine.StatusCancelled && failure.Code != engine.CodeExpired
	if cancelled || summary.Status == engine.StatusCompleted || run.Source == SourceFailure || run.Source == SourceTest || run.RootID != run.ID || run.WorkflowID == AssistantID {
		return nil, nil
	}
	failed, err := h.definition(ctx, run.Definition)
	if err != nil {
		return nil, err
	}
	id := cmp.Or(failed.Plan.Settings.FailureWorkflow, h.config.FailureWorkflow)
	if id == "" || id == run.WorkflowID {
		return nil, nil
	}
	d, err := h.published(ctx, id)
	if errors.Is(err, store.ErrUnavailable) {
		return nil, err
	}
	var launch engine.Launch
	if err == nil {
		launch = failureLaunch(d.Plan, value.ObjectOf("run_id", run.ID, "workflow_id", run.WorkflowID, "status", string(summary.Status),
			"node_id", failure.NodeID, "error", failure.Envelope().Get("error")))
		err = d.Plan.CheckInputs(launch.Inputs)
	}
	if err != nil {
		h.log.Error("the failure workflow cannot start", "workflow_id", id, "run_id", run.ID, "error", err)
		return nil, nil
	}
	return &worker.Launch{Definition: &d.Definition, Origin: store.Origin{OwnerID: run.OwnerID, Source: SourceFailure}, Launch: launch}, nil
}

// failureLaunch gives a workflow the facts that it declares as inputs, and its triggers all of them.
func failureLaunch(p *plan.Plan, facts *value.Object) engine.Launch {
	launch := engine.Launch{Inputs: &value.Object{}}
	for _, declared := range p.Graph.Workflow.Inputs {
		if v, ok := facts.Lookup(declared.Name); ok {
			launch.Inputs.Set(declared.Name, v)
		}
	}
	if slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool { return n.Has(node.IsTrigger) }) {
		launch.Event = facts
	}
	return launch
}
