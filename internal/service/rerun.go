package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
)

// Rerun asks for a new run with an ended one's inputs.
type Rerun struct {
	// Node, unless empty, is where to start: at its job that stopped the run, or
	// else at its first. Job picks one exactly. With neither, all runs again.
	Node string
	Job  *int
	// FailedItems has that job keep those of its children that completed.
	FailedItems bool
	// Current uses what is published now, or the draft if the run was a test, and
	// not the version that the run had.
	Current bool
	Wait    bool

	// keepItems is FailedItems for a job that may have had no children.
	keepItems bool
	adapt     func(*worker.Launch)
}

// Rerun starts a new run (INT-11), which reuses the outcome of each job that
// does not follow from the chosen one.
func (s *Service) Rerun(ctx context.Context, runID string, request Rerun) (*Outcome, error) {
	actor, err := Allow(ctx, ExecuteWorkflows)
	if err != nil {
		return nil, err
	}
	run, err := s.RunWithData(ctx, runID)
	switch {
	case err != nil:
		return nil, err
	case !run.Status.Final():
		return nil, Refuse(Conflict, "RUN_NOT_ENDED", "The run is %s. Only one that has ended can be run again.", run.Status)
	case run.WorkflowID == AssistantID: // Its inputs say what its user may do.
		return nil, Refuse(Conflict, "CANNOT_RERUN", "A turn of the assistant cannot be run again. Ask it again.")
	}
	records, _, err := s.store.Unmasked(ctx, runID, 0)
	if err != nil {
		return nil, err
	}
	first := records[0].Launch
	launch := &worker.Launch{
		Origin: store.Origin{OwnerID: actor.ID, Source: SourceRerun, RerunOf: runID},
		Launch: engine.Launch{Inputs: first.Inputs, Message: first.Message, Event: first.Event, Trigger: first.Trigger, State: first.State, Pinned: first.Pinned, Test: first.Test},
	}
	if launch.Labels = first.Labels; request.adapt != nil {
		request.adapt(launch)
	}
	if run.Source == SourceTest || run.Source == SourceFailure {
		launch.Origin.Source = run.Source
	}
	for i := range records {
		launch.Secrets = append(launch.Secrets, records[i].Secrets...)
	}
	d, err := s.definitionAgain(ctx, run, request.Current)
	if err != nil {
		return nil, err
	}
	if request.Node != "" || request.Job != nil || request.FailedItems {
		if launch.Reuse, err = s.reusable(ctx, run, records, d.Plan, request); err != nil {
			return nil, err
		}
	}
	return s.start(ctx, d, launch, request.Wait)
}

func (s *Service) definitionAgain(ctx context.Context, run *Run, current bool) (*definition, error) {
	switch {
	case current && run.Version == 0:
		return s.draft(ctx, run.WorkflowID, nil)
	case current:
		return s.published(ctx, run.WorkflowID)
	}
	d, err := s.definition(ctx, run.Definition)
	if err == nil && run.Version == 0 { // Nobody has published it, so this is a test too.
		err = mayDictate(ctx, d)
	}
	return d, err
}

func (s *Service) reusable(ctx context.Context, run *Run, records []engine.Record, p *plan.Plan, request Rerun) (map[string][]engine.Outcome, error) {
	finished := slices.DeleteFunc(slices.Clone(records), func(r engine.Record) bool { return !r.InTurn() })
	slices.SortFunc(finished, func(a, b engine.Record) int { return cmp.Compare(a.Job, b.Job) })
	nodeID, from := startingJob(finished, run.Summary.Unfinished, request)
	start := p.Node(nodeID)
	if start == nil || request.Node == "" && request.Job == nil {
		return nil, Refuse(Invalid, "UNKNOWN_STEP", "The workflow has no such step to start from.")
	}
	before, err := s.pinnedDocument(ctx, run.Run)
	if err != nil {
		return nil, err
	}
	// A node's outcomes are reused from its first, up to the first that cannot be.
	open, follows := map[string]bool{}, reachedFrom(start)
	for _, n := range before.Nodes {
		now := p.Node(n.ID)
		open[n.ID] = now != nil && now.Type == n.Type
	}
	reuse := map[string][]engine.Outcome{}
	for _, r := range finished {
		if open[r.Node] = open[r.Node] && !stopped(r) && (r.Job < from || !follows[r.Node]); open[r.Node] {
			reuse[r.Node] = append(reuse[r.Node], engine.Outcome{Outputs: r.Outputs, Failure: r.Failure, TimedOut: r.TimedOut})
		}
	}
	if children := engine.ChildrenOf(records, from); children != nil && (request.FailedItems || request.keepItems) {
		reuse[nodeID] = append(reuse[nodeID], engine.Outcome{Children: children})
	} else if request.FailedItems {
		return nil, Refuse(Invalid, "NO_ITEMS", "That step ran no sub-workflows.")
	}
	return reuse, nil
}

// stopped reports whether a job's failure ended its run, or came of that.
func stopped(r engine.Record) bool { return r.Failure != nil && !r.Routed }

// startingJob gives ordinal 0 for a node that never ran, so that all after it runs again.
func startingJob(finished []engine.Record, unfinished []engine.OpenJob, request Rerun) (nodeID string, ordinal int) {
	chosen := func(job int, nodeID string) bool {
		return (request.Job == nil || job == *request.Job) && (request.Node == "" || nodeID == request.Node)
	}
	for _, r := range finished {
		if chosen(r.Job, r.Node) && stopped(r) {
			return r.Node, r.Job
		}
	}
	for _, open := range unfinished {
		if chosen(open.Job, open.Node) {
			return open.Node, open.Job
		}
	}
	for _, r := range finished {
		if chosen(r.Job, r.Node) {
			return r.Node, r.Job
		}
	}
	if request.Job != nil {
		return "", 0
	}
	return request.Node, 0
}

func reachedFrom(start *plan.Node) map[string]bool {
	reached := map[string]bool{start.ID: true}
	for queue := []*plan.Node{start}; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].Exits {
			if !reached[e.To.ID] {
				reached[e.To.ID], queue = true, append(queue, e.To)
			}
		}
	}
	return reached
}
