package v1

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Job is one execution of a node.
type Job struct {
	ID        string            `json:"id"`
	Ordinal   int               `json:"ordinal"`
	NodeID    string            `json:"node_id"`
	Round     int               `json:"round,omitzero" doc:"Of its innermost loop, from 1."`
	Status    service.JobStatus `json:"status" enum:"pending,running,interrupted,completed,failed,cancelled,skipped"`
	StartedAt time.Time         `json:"started_at,omitzero"`
	EndedAt   time.Time         `json:"ended_at,omitzero"`
	TookMS    float64           `json:"took_ms,omitzero"`
	Retries   int               `json:"retries,omitzero"`
	RetryAt   time.Time         `json:"retry_at,omitzero"`
	Inputs    *value.Object     `json:"inputs" doc:"What arrived on its ports."`
	Outputs   *value.Object     `json:"outputs,omitzero"`
	Error     *StepError        `json:"error,omitzero"`
	Routed    bool              `json:"routed,omitzero" doc:"Its failure took an error edge, or went back to the model."`
	Reused    bool              `json:"reused,omitzero" doc:"It did not run: its outputs were pinned, or are an earlier run's."`
	StoodIn   bool              `json:"stood_in,omitzero" doc:"Its stand-in answered, in a test. The output test_note may say what was left undone."`
	Warnings  []string          `json:"warnings,omitzero"`
	Replies   []string          `json:"replies,omitzero"`
	Logs      []string          `json:"logs,omitzero" doc:"The lines that the node printed."`
	Question  string            `json:"question_id,omitzero"`
	Children  *engine.Progress  `json:"children,omitzero"`
	Usage     node.Usage        `json:"usage,omitzero" doc:"Of models, over all its tries and with its children's."`
	Call      *JobCall          `json:"tool_call,omitzero" doc:"Set if a model asked for the job."`
	Artifacts []node.Artifact   `json:"artifacts,omitzero" doc:"What a tool made for the user."`
}

// JobCall is a model's call to a tool.
type JobCall struct {
	ID     string `json:"id,omitzero"`
	Name   string `json:"name"`
	Caller int    `json:"caller" doc:"The ordinal of the job that made it."`
}

// JobPage is a part of a run's jobs, in the order in which they were decided.
type JobPage struct {
	Items []Job `json:"items"`
	Next  int   `json:"next,omitzero" doc:"The value of from for the next page."`
}

func jobOf(j *service.Job) Job {
	job := Job{
		ID: j.ID, Ordinal: j.Job, NodeID: j.Node, Round: j.Round, Status: j.Status, StartedAt: timeOf(j.Started),
		Retries: j.Retries, RetryAt: timeOf(j.RetryAt), Inputs: j.Inputs, Question: j.Question, Children: j.Children, Usage: j.Usage,
	}
	if j.Call != nil {
		job.Call = &JobCall{j.Call.ID, j.Call.Name, j.Call.Caller}
	}
	if f := j.Finished; f != nil {
		job.Artifacts, job.StoodIn = f.Artifacts, f.StoodIn
		job.EndedAt, job.TookMS, job.Outputs, job.Error = f.At.Time(), milliseconds(f.At-f.Started), f.Outputs, errorOf(f.Failure)
		job.Logs = f.Logs
		job.Routed, job.Reused, job.Warnings, job.Replies = f.Routed, f.Reused, f.Warnings, f.Replies
	}
	return job
}

func (d *doors) jobs() {
	add(d, door{route: "GET /runs/{id}/jobs", id: "listJobs", summary: "List a run's jobs, with their inputs and outputs", need: viewJobs},
		func(ctx context.Context, in *struct {
			ByID
			Paged
			From     int    `query:"from" minimum:"0" doc:"The first ordinal."`
			Node     string `query:"node"`
			Brief    bool   `query:"brief" doc:"Leave the inputs empty and the outputs out, since they may be large."`
			NoInputs bool   `query:"no_inputs" doc:"Leave only the inputs empty. Each job of a ForEach has its whole list among them."`
		},
		) (*JobPage, error) {
			filter := service.JobFilter{From: in.From, Node: in.Node, Limit: in.Limit, NoInputs: in.Brief || in.NoInputs}
			page, err := Views{d}.Jobs(ctx, in.ID, filter)
			if err == nil && filter.NoInputs {
				for i := range page.Items {
					page.Items[i].Inputs = &value.Object{}
					if in.Brief {
						page.Items[i].Outputs = nil
					}
				}
			}
			return page, err
		})
}
