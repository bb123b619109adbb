package v1

import (
	"context"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// RunSummary is a run as a list shows it.
type RunSummary struct {
	ID         string        `json:"id"`
	WorkflowID string        `json:"workflow_id"`
	Version    int64         `json:"version,omitzero" doc:"Absent for a test of a draft."`
	Status     engine.Status `json:"status" enum:"pending,running,paused,completed,failed,cancelled,max_iterations_exceeded"`
	Signal     store.Signal  `json:"signal,omitzero" enum:"pause,cancel" doc:"What an operator has told a run that has not ended."`
	Reason     string        `json:"reason,omitzero" doc:"The budget that a paused run has used up, or step for a test that waits for its next step."`
	NextNode   string        `json:"next_node,omitzero" doc:"The node of that step."`
	Source     string        `json:"source" doc:"What started it, such as api, chat, test, rerun or failure."`
	OwnerID    string        `json:"owner_id"`
	ParentID   string        `json:"parent_id,omitzero"`
	RerunOf    string        `json:"rerun_of,omitzero"`
	StartedAt  time.Time     `json:"started_at"`
	EndedAt    time.Time     `json:"ended_at,omitzero"`
	WakeAt     time.Time     `json:"wake_at,omitzero" doc:"When a paused run next tries a step."`
	Jobs       int           `json:"jobs"`
	Usage      node.Usage    `json:"usage,omitzero" doc:"Of models, with that of the children that have ended."`
	Error      *StepError    `json:"error,omitzero"`

	Labels map[string]string `json:"labels,omitzero" doc:"Those of its launch, and those of its workflow that have a value so far."`
}

// StepError is why a job or a run failed.
type StepError struct {
	Code    string        `json:"code"`
	Message string        `json:"message"`
	NodeID  string        `json:"node_id,omitzero"`
	Details *value.Object `json:"details,omitzero"`
}

// Run is a run in full.
type Run struct {
	RunSummary
	Inputs    *value.Object   `json:"inputs,omitzero"`
	Message   *string         `json:"message,omitzero" nullable:"false"`
	Event     *value.Object   `json:"event,omitzero"`
	Outputs   *value.Object   `json:"outputs,omitzero" doc:"Absent until the run has ended."`
	Home      string          `json:"home,omitzero" doc:"The work folder that has its workspace, and whose process alone drives it."`
	Nodes     []NodeState     `json:"nodes" doc:"In plan order."`
	Warnings  []sched.Warning `json:"warnings"`
	Questions []Question      `json:"questions" doc:"The first hundred questions, timers and callbacks that it or its children wait on."`
}

// NodeState sums up one node's jobs.
type NodeState struct {
	NodeID    string           `json:"node_id"`
	Status    string           `json:"status" enum:"idle,pending,running,interrupted,completed,failed,cancelled,skipped" doc:"That of its newest job."`
	Completed int              `json:"completed"`
	Failed    int              `json:"failed"`
	StartedAt time.Time        `json:"started_at,omitzero" doc:"Of its last finished job, as are took_ms and error."`
	TookMS    float64          `json:"took_ms,omitzero"`
	Error     *StepError       `json:"error,omitzero"`
	StoodIn   bool             `json:"stood_in,omitzero" doc:"Its last finished job called its stand-in."`
	Skipped   string           `json:"skipped,omitzero" doc:"Why it never ran."`
	Children  *engine.Progress `json:"children,omitzero"`
}

// RunPage is a part of the list, newest first.
type RunPage struct {
	Items []RunSummary `json:"items"`
	Next  string       `json:"next,omitzero" doc:"The value of before for the next page."`
}

// RunWorkflow is the workflow as a run had it.
type RunWorkflow struct {
	Document *value.Object `json:"document"`
}

func errorOf(f *engine.Failure) *StepError {
	if f == nil {
		return nil
	}
	return &StepError{f.Code, f.Message, f.NodeID, f.Details}
}

func runSummaryOf(r *service.Run) RunSummary {
	summary := RunSummary{
		ID: r.ID, WorkflowID: r.WorkflowID, Version: r.Version, Status: r.Status, Reason: r.Summary.Reason, Source: r.Source,
		OwnerID: r.OwnerID, ParentID: r.ParentID, RerunOf: r.RerunOf, Jobs: r.JobCount(), Error: errorOf(r.Summary.Failure),
		StartedAt: r.StartedAt.Time(), EndedAt: timeOf(r.EndedAt), WakeAt: timeOf(r.Summary.WakeAt), Usage: r.Summary.Usage,
	}
	if len(r.Summary.Labels) > 0 {
		summary.Labels = map[string]string{}
	}
	for _, label := range r.Summary.Labels {
		summary.Labels[label.Name] = label.Value
	}
	if !r.Status.Final() {
		summary.Signal = r.Signal
	}
	if next := r.Summary.NextJob(); next != nil {
		summary.NextNode = next.Node
	}
	if summary.Error != nil {
		summary.Error.Details = nil // They may be a whole response. The job has them.
	}
	return summary
}

func nodeStates(r *service.Run) []NodeState {
	states, byID := make([]NodeState, len(r.Summary.Nodes)), map[string]*NodeState{}
	for i, n := range r.Summary.Nodes {
		states[i] = NodeState{NodeID: n.Node, Status: "idle", Completed: n.Completed, Failed: n.Failed, StartedAt: timeOf(n.Started), TookMS: milliseconds(n.Took), Error: errorOf(n.Failure), StoodIn: n.StoodIn}
		if byID[n.Node] = &states[i]; n.Jobs() > 0 {
			states[i].Status = string(service.FinishedStatus(n.Failure))
		}
	}
	for _, skip := range r.Summary.Skips {
		if state := byID[skip.Node]; state != nil {
			state.Status, state.Skipped = string(service.JobSkipped), skip.Message
		}
	}
	for _, job := range r.Summary.Unfinished {
		byID[job.Node].Status, byID[job.Node].Children = string(r.StatusOf(job)), job.Children
	}
	return states
}

func milliseconds(span engine.Instant) float64 { return float64(span) / 1e3 }

var (
	viewRuns = service.Need{service.ViewAnyRun, service.ViewOwnRun}
	viewJobs = service.Need{service.ViewAnyJob, service.ViewOwnJob}
)

func (d *doors) runs() {
	add(d, door{route: "GET /runs", id: "listRuns", summary: "Search runs, newest first", need: viewRuns}, d.listRuns)
	add(d, door{route: "GET /runs/{id}", id: "getRun", summary: "Get a run", need: viewRuns}, d.getRun)
	add(d, door{route: "GET /runs/{id}/workflow", id: "getRunWorkflow", summary: "Get the workflow as a run had it", need: viewRuns},
		func(ctx context.Context, in *ByID) (*RunWorkflow, error) {
			document, err := d.RunDocument(ctx, in.ID)
			if err != nil {
				return nil, err
			}
			return &RunWorkflow{document.Object()}, nil
		})
	d.launches()
	d.jobs()
	d.cases()
	pause := service.Need{service.PauseAnyRun, service.PauseOwnRun}
	d.signal("cancel", "End a run, with its questions and children", service.Need{service.CancelAnyRun, service.CancelOwnRun}, d.Cancel)
	d.signal("pause", "Have a run and its children start nothing more", pause, d.Pause)
	d.signal("resume", "Release a run that was paused, has used up a budget or is being stepped", pause, d.Resume)
	d.signal("step", "Run the next job of a test that is being stepped", pause, d.Step)
}

func (d *doors) listRuns(ctx context.Context, in *struct {
	Paged
	RunQuery
},
) (*RunPage, error) {
	return Views{d}.Runs(ctx, in.filter(in.Limit))
}

func (d *doors) getRun(ctx context.Context, in *ByID) (*Run, error) {
	stored, err := d.Run(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	data, err := d.Data(ctx, stored)
	if err != nil {
		return nil, err
	}
	const mostQuestions = 100
	questions, err := d.RunQuestions(ctx, stored, store.Pending, mostQuestions)
	return &Run{
		RunSummary: runSummaryOf(stored), Inputs: data.Launch.Inputs, Message: data.Launch.Message, Event: data.Launch.Event, Outputs: data.Outputs,
		Home: stored.Summary.Home, Nodes: nodeStates(stored), Warnings: stored.Summary.AllWarnings(), Questions: d.questionsOf(ctx, questions),
	}, err
}

// Signal is why a run is told to cancel, pause or resume.
type Signal struct {
	Reason string `json:"reason,omitzero" maxLength:"2000"`
}

func (d *doors) signal(verb, summary string, need service.Need, send func(ctx context.Context, id, reason string) (*service.Run, error)) {
	add(d, door{route: "POST /runs/{id}/" + verb, id: verb + "Run", summary: summary, need: need, status: http.StatusAccepted},
		func(ctx context.Context, in *struct {
			ByID
			Body Signal `required:"false"`
		},
		) (*RunSummary, error) {
			run, err := send(ctx, in.ID, in.Body.Reason)
			if err != nil {
				return nil, err
			}
			return new(runSummaryOf(run)), nil
		})
}
