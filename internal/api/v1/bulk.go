package v1

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
)

// RunQuery is the part of an input that picks runs.
type RunQuery struct {
	Workflow string        `query:"workflow"`
	Status   engine.Status `query:"status" enum:"pending,running,paused,completed,failed,cancelled,max_iterations_exceeded"`
	Source   string        `query:"source"`
	Parent   string        `query:"parent" doc:"A run whose children to list."`
	Since    time.Time     `query:"since" doc:"The earliest start."`
	Until    time.Time     `query:"until" doc:"The first start to leave out."`
	Unlisted bool          `query:"unlisted" doc:"Also list the children of map nodes."`
	Before   string        `query:"before"`
	Labels   []string      `query:"label,explode" maxItems:"5" doc:"NAME=VALUE, NAME VALUE or a value alone, in any case. A run must have all that are given."`
	WaitsFor string        `query:"waits_for" enum:"person,other" doc:"Only the paused runs that have an open question for a person, or only the others."`
}

func (in *RunQuery) filter(limit int) store.RunFilter {
	filter := store.RunFilter{
		WorkflowID: in.Workflow, Status: in.Status, Source: in.Source, ParentID: in.Parent, Unlisted: in.Unlisted, Before: in.Before, Labels: in.Labels, Limit: limit,
	}
	if !in.Since.IsZero() {
		filter.Since = engine.InstantOf(in.Since)
	}
	if !in.Until.IsZero() {
		filter.Until = max(1, engine.InstantOf(in.Until))
	}
	if in.WaitsFor != "" {
		filter.ForPerson = new(in.WaitsFor == "person")
	}
	return filter
}

// Selection is the runs that a filter picks and an action suits.
type Selection struct {
	IDs  []string `json:"ids" doc:"The newest 500."`
	More bool     `json:"more" doc:"There are older ones. The last id is the value of before for those."`
}

// BulkRetry asks for each run to go on, as a new one, from the step where it stopped.
type BulkRetry struct {
	IDs     []string `json:"ids" maxItems:"500"`
	Version string   `json:"version,omitzero" enum:"same,current" doc:"The default is same."`
}

// BulkCancel asks for each run to end.
type BulkCancel struct {
	IDs    []string `json:"ids" maxItems:"500"`
	Reason string   `json:"reason,omitzero" maxLength:"2000"`
}

// BulkReport says what became of each run.
type BulkReport struct {
	Done    []BulkDone    `json:"done"`
	Skipped []BulkSkipped `json:"skipped"`
}

// BulkDone is a run that was acted on.
type BulkDone struct {
	ID    string `json:"id"`
	NewID string `json:"new_id,omitzero" doc:"That of its retry."`
}

// BulkSkipped is a run that was left as it is, and why.
type BulkSkipped struct {
	ID      string `json:"id"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

func bulkReportOf(results []service.BulkResult, err error) (*BulkReport, error) {
	report := &BulkReport{}
	for _, r := range results {
		if r.Refusal == nil {
			report.Done = append(report.Done, BulkDone{r.ID, r.NewID})
		} else {
			report.Skipped = append(report.Skipped, BulkSkipped{r.ID, r.Refusal.Code, r.Refusal.Message})
		}
	}
	return report, err
}

func (d *doors) bulk() {
	execute, cancel := service.Need{service.ExecuteWorkflows}, service.Need{service.CancelAnyRun, service.CancelOwnRun}
	d.selection(door{route: "GET /bulk/retry", id: "selectRetriable", summary: "Select the runs of a filter that the caller can retry", need: execute}, d.Retriable)
	d.selection(door{route: "GET /bulk/cancel", id: "selectCancellable", summary: "Select the runs of a filter that the caller can cancel", need: cancel}, d.Cancellable)
	add(d, door{route: "POST /bulk/retry", id: "retryRuns", summary: "Retry runs from where they stopped, each at most once", need: execute},
		func(ctx context.Context, in *struct{ Body BulkRetry }) (*BulkReport, error) {
			return bulkReportOf(d.RetryAll(ctx, in.Body.IDs, in.Body.Version == "current"))
		})
	add(d, door{route: "POST /bulk/cancel", id: "cancelRuns", summary: "Cancel runs", need: cancel},
		func(ctx context.Context, in *struct{ Body BulkCancel }) (*BulkReport, error) {
			return bulkReportOf(d.CancelAll(ctx, in.Body.IDs, in.Body.Reason))
		})
}

func (d *doors) selection(o door, pick func(context.Context, store.RunFilter) (*service.Selection, error)) {
	add(d, o, func(ctx context.Context, in *RunQuery) (*Selection, error) {
		selection, err := pick(ctx, in.filter(0))
		return (*Selection)(selection), err
	})
}
