package v1

import (
	"context"
	"net/http"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// Launch asks for a run.
type Launch struct {
	Inputs   *value.Object            `json:"inputs,omitzero" doc:"By their declared names."`
	Message  *string                  `json:"message,omitzero" doc:"Feeds the chat input."`
	Event    *value.Object            `json:"event,omitzero" doc:"Is given to the triggers."`
	Trigger  string                   `json:"trigger,omitzero" doc:"The only trigger that runs."`
	Labels   map[string]string        `json:"labels,omitzero" doc:"What to find the run by. They win over the workflow's of the same name."`
	Wait     bool                     `json:"wait,omitzero" doc:"Reply when the run has ended or has to wait, within the server's limit."`
	Draft    bool                     `json:"draft,omitzero" doc:"Test the draft."`
	Pinned   map[string]*value.Object `json:"pinned,omitzero" doc:"For a test: by node, outputs to use in place of running it."`
	Document *value.Object            `json:"document,omitzero" doc:"For a test: what to run in place of the saved draft, such as a part of it."`
	StandIns engine.StandIns          `json:"stand_ins,omitzero" enum:"all,none" doc:"For a test: have all nodes that have a stand-in call it, or none. By default each node chooses."`
	Step     bool                     `json:"step,omitzero" doc:"For a test: pause after each job, until the signal step or resume."`
}

// Rerun asks for a new run with an ended one's inputs.
type Rerun struct {
	Node        string `json:"node,omitzero" doc:"The step to start from: its job that stopped the run, or else its first. Without it or job, all runs again."`
	Job         *int   `json:"job,omitzero" doc:"The ordinal of the job to start from."`
	Version     string `json:"version,omitzero" enum:"same,current" doc:"The default is same. For a test, current is the draft."`
	Wait        bool   `json:"wait,omitzero"`
	FailedItems bool   `json:"failed_items,omitzero" doc:"Where that step is a map: run only the items that did not complete."`
}

// Outcome is where a run stands when its launch is answered.
type Outcome struct {
	ID      string        `json:"id"`
	Status  engine.Status `json:"status" enum:"pending,running,paused,completed,failed,cancelled,max_iterations_exceeded"`
	Outputs *value.Object `json:"outputs,omitzero"`
	Error   *StepError    `json:"error,omitzero"`
}

type launched struct {
	Status int
	Body   Outcome
}

func launchedOf(outcome *service.Outcome, err error) (*launched, error) {
	if err != nil {
		return nil, err
	}
	out := &launched{http.StatusAccepted, Outcome{ID: outcome.RunID, Status: outcome.Status}}
	if outcome.Status.Final() {
		out.Status, out.Body.Outputs, out.Body.Error = http.StatusOK, outcome.Outputs, errorOf(outcome.Failure)
	}
	return out, nil
}

func (d *doors) launches() {
	execute := service.Need{service.ExecuteWorkflows}
	unfinished := respondsWith(http.StatusAccepted, "The run has not ended", "application/json", Outcome{})
	addWhole(d, door{route: "POST /workflows/{id}/runs", id: "launch", summary: "Start a run", need: execute, responses: unfinished},
		func(ctx context.Context, in *struct {
			ByID
			Key  string `header:"Idempotency-Key" doc:"A launch that repeats a key gets the first one's run."`
			Body Launch `required:"false"`
		},
		) (*launched, error) {
			b := in.Body
			return launchedOf(d.Launch(ctx, service.Launch{
				WorkflowID: in.ID, Inputs: b.Inputs, Message: b.Message, Event: b.Event, Trigger: b.Trigger, Labels: b.Labels,
				Wait: b.Wait, IdempotencyKey: in.Key, Draft: b.Draft, Pinned: b.Pinned, Document: b.Document, StandIns: b.StandIns, Step: b.Step,
			}))
		})
	addWhole(d, door{route: "POST /runs/{id}/rerun", id: "rerun", summary: "Run again from a step, reusing the earlier outputs", need: execute, responses: unfinished},
		func(ctx context.Context, in *struct {
			ByID
			Body Rerun `required:"false"`
		},
		) (*launched, error) {
			b := in.Body
			return launchedOf(d.Rerun(ctx, in.ID, service.Rerun{Node: b.Node, Job: b.Job, FailedItems: b.FailedItems, Current: b.Version == "current", Wait: b.Wait}))
		})
}
