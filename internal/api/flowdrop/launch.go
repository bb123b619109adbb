package flowdrop

import (
	"context"
	"net/http"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// launched has the run's id in both of the spellings that clients read.
type launched struct {
	PipelineID string `json:"pipelineId"`
	SnakeID    string `json:"pipeline_id"`
	Status     string `json:"status"`
	Queued     bool   `json:"queued"`

	Outputs  *value.Object   `json:"outputs,omitzero"`
	Error    *engine.Failure `json:"error,omitzero"`
	Results  *value.Object   `json:"results,omitzero"`
	Metadata *value.Object   `json:"metadata,omitzero"`
}

func (d *doors) launch(r request) (any, error) {
	launch, err := d.readLaunch(r)
	if err != nil {
		return nil, err
	}
	outcome, err := d.Launch(r.Context(), launch)
	if err != nil {
		return nil, err
	}
	data := &launched{PipelineID: outcome.RunID, SnakeID: outcome.RunID, Status: string(outcome.Status)}
	if snapshot := launch.From.Snapshot; snapshot != nil { // INT-10
		data.Results, data.Metadata = value.ObjectOf("injected_jobs", snapshot.Completed()), value.ObjectOf("injected_node_count", snapshot.Completed())
	}
	switch status := outcome.Status; {
	case status.Final():
		data.Outputs, data.Error = outcome.Outputs, outcome.Failure
		if status == engine.StatusExceeded { // SG-14
			data.Results, data.Metadata = &value.Object{}, outcome.Failure.Details
		}
		return success(http.StatusOK, data), nil
	case status == engine.StatusPending:
		data.Status, data.Queued = "queued", true
	case status == engine.StatusPaused:
		d.describePause(r.Context(), data)
	}
	return success(http.StatusAccepted, data), nil
}

func (d *doors) readLaunch(r request) (launch service.Launch, err error) {
	body, err := r.optionalBody()
	launch = service.Launch{WorkflowID: r.id(), Wait: r.flag("wait"), IdempotencyKey: r.Header.Get("Idempotency-Key")}
	for key, v := range body.All() {
		fits := true
		switch {
		case v == nil:
		case key == "inputs":
			launch.Inputs, fits = asObject(v)
		case key == "wait":
			launch.Wait, fits = v.(bool)
		case key == "threadId":
			launch.From.Thread, fits = v.(string)
		case key == "resumeFromCheckpoint":
			launch.From.Checkpoint, fits = v.(string)
		case key == "initialSnapshot" && body.Object(key) != nil:
			launch.From.Snapshot, err = readSnapshot(body.Object(key))
		case key == "initialSnapshot":
			if _, fits = v.(string); fits {
				launch.From.Snapshot, err = d.SavedSnapshot(r.Context(), body.Text(key))
			}
		case key == "sessionId":
			launch.Session, fits = v.(string)
		default:
			return launch, invalid(`A launch takes no %.80q. A workflow's inputs go under "inputs".`, key)
		}
		if !fits {
			return launch, invalid("The launch's %q cannot be of the type %s.", key, value.TypeOf(v))
		}
	}
	return launch, err
}

// describePause adds what a run waits on, and what it has done (INT-1). The run
// has started, so its id is given out even if the caller cannot be shown more.
func (d *doors) describePause(ctx context.Context, data *launched) {
	run, err := d.Run(ctx, data.PipelineID)
	if err != nil {
		return
	}
	pending, err := d.pendingInterrupt(ctx, run)
	if err != nil || pending == nil {
		return
	}
	data.Status = "interrupted"
	data.Metadata = value.ObjectOf("pipeline_id", run.ID, "interrupt", value.ObjectOf("interrupt", pending))
	if newest, err := d.NewestJobs(ctx, run); err == nil {
		data.Results = &value.Object{}
		for _, job := range newest {
			if job.Status == service.JobCompleted {
				data.Results.Set(job.Node, job.Finished.Outputs)
			}
		}
	}
}
