package service

import (
	"context"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Run is a stored run. All that is read of one is masked.
type Run struct {
	*store.Run
	Summary engine.Summary
}

// RunData is what went into a run and came out of it.
type RunData struct {
	Launch *engine.Launch
	// Outputs is nil until the run has ended.
	Outputs *value.Object
}

func noRun() *Refusal { return Refuse(NotFound, "RUN_NOT_FOUND", "There is no such run.") }

func withSummary(row *store.Run) (*Run, error) {
	summary, err := row.Summary()
	return &Run{row, summary}, err
}

// runFor returns a run to a caller who may act on any, or on its own and owns this one.
func (s *Service) runFor(ctx context.Context, id string, anyRun, ownRun Permission) (*Run, error) {
	actor, err := Allow(ctx, anyRun, ownRun)
	if err != nil {
		return nil, err
	}
	row, err := s.store.Run(ctx, id)
	if err != nil {
		return nil, instead(err, store.ErrNotFound, noRun())
	} else if !actor.mayOn(row.OwnerID, anyRun, ownRun) {
		return nil, forbidden(anyRun)
	}
	return withSummary(row)
}

// Run returns where a run stands.
func (s *Service) Run(ctx context.Context, id string) (*Run, error) {
	return s.runFor(ctx, id, ViewAnyRun, ViewOwnRun)
}

// MaySeeJobs reports whether the caller may see what a run's jobs read and wrote.
// Seeing the run does not imply it (PIPE-5).
func MaySeeJobs(ctx context.Context, run *Run) bool {
	return ActorOf(ctx).mayOn(run.OwnerID, ViewAnyJob, ViewOwnJob)
}

// RunWithData is [Service.Run] for a caller who must also be able to see its jobs.
func (s *Service) RunWithData(ctx context.Context, id string) (*Run, error) {
	run, err := s.Run(ctx, id)
	if err == nil && !MaySeeJobs(ctx, run) {
		return nil, forbidden(ViewAnyJob)
	}
	return run, err
}

// Runs lists those that the caller may see, newest first.
func (s *Service) Runs(ctx context.Context, filter store.RunFilter) ([]*Run, error) {
	actor, err := Allow(ctx, ViewAnyRun, ViewOwnRun)
	if err != nil {
		return nil, err
	} else if !actor.May(ViewAnyRun) {
		filter.OwnerID = actor.ID
	}
	rows, err := s.store.Runs(ctx, filter)
	runs := make([]*Run, len(rows))
	for i, row := range rows {
		var unreadable error
		if runs[i], unreadable = withSummary(row); unreadable != nil { // One bad row must not hide the list.
			s.log.Error("cannot read a run's summary", "run_id", row.ID, "error", unreadable)
		}
	}
	return runs, err
}

// Data returns the inputs and outputs of a run that the caller has been given.
func (s *Service) Data(ctx context.Context, run *Run) (*RunData, error) {
	launched, err := s.store.Event(ctx, run.ID, 1)
	if err != nil {
		return nil, err
	}
	report, err := s.store.Report(ctx, run.Run)
	return &RunData{launched.Launch, report.Outputs}, err
}

// RunDocument returns the workflow as a run had it.
func (s *Service) RunDocument(ctx context.Context, id string) (*workflow.Workflow, error) {
	if _, err := Allow(ctx, ViewWorkflows); err != nil {
		return nil, err
	}
	run, err := s.Run(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.pinnedDocument(ctx, run.Run)
}

func (s *Service) pinnedDocument(ctx context.Context, run *store.Run) (*workflow.Workflow, error) {
	p, err := s.pins(ctx, run.Definition)
	if err != nil {
		return nil, err
	}
	return workflow.FromObject(p.Main.Document)
}

// Follow sends a run's committed events after a number, in order and with no
// gap (DUR-18), until the run or ctx ends.
func (s *Service) Follow(ctx context.Context, given *Run, after int64, send func([]store.Event) error) error {
	if !MaySeeJobs(ctx, given) {
		return forbidden(ViewAnyJob)
	}
	id := given.ID
	return s.worker.Watch(ctx, id, func() (bool, error) {
		run, err := s.store.Run(ctx, id)
		if err != nil {
			return false, err
		}
		for after < run.Records {
			events, err := s.store.Events(ctx, id, after)
			if err != nil || len(events) == 0 {
				return true, err
			} else if err := send(events); err != nil {
				return true, err
			}
			after = events[len(events)-1].Number
		}
		return run.Status.Final(), nil
	})
}
