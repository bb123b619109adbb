package v1

import (
	"context"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
)

// Views answers as the routes do, for a door that must not drift from them (DUR-21).
type Views struct{ d *doors }

// ViewsOf returns those of a service.
func ViewsOf(s *service.Service) Views { return Views{&doors{Service: s}} }

// Workflow describes one without its document.
func (Views) Workflow(w *store.Workflow) WorkflowSummary { return summaryOf(w) }

// Verdict describes a document that has been checked.
func (v Views) Verdict(ctx context.Context, checked *service.Checked) (*Verdict, error) {
	return v.d.verdictOf(ctx, checked)
}

// Launch starts a run, and says where it stands.
func (v Views) Launch(ctx context.Context, request service.Launch) (*Outcome, error) {
	out, err := launchedOf(v.d.Launch(ctx, request))
	if err != nil {
		return nil, err
	}
	return &out.Body, nil
}

// Run describes one in full.
func (v Views) Run(ctx context.Context, id string) (*Run, error) { return v.d.getRun(ctx, &ByID{id}) }

// Runs gives a page of the list.
func (v Views) Runs(ctx context.Context, filter store.RunFilter) (*RunPage, error) {
	limit := filter.Limit
	filter.Limit++
	runs, err := v.d.Runs(ctx, filter)
	items, next := cutPage(api.Project(runs, runSummaryOf), limit, func(r RunSummary) string { return r.ID })
	return &RunPage{items, next}, err
}

// Jobs gives a page of a run's jobs.
func (v Views) Jobs(ctx context.Context, runID string, filter service.JobFilter) (*JobPage, error) {
	run, err := v.d.Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	jobs, next, err := v.d.Jobs(ctx, run, filter)
	return &JobPage{api.Project(jobs, jobOf), next}, err
}
