package tools

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"unicode/utf8"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// What is shown of a job's values, so that one fetched page cannot fill a model's context.
const (
	longestText = 2000
	longestList = 20
	jobsPerPage = 20
)

const launchRoute = "POST /workflows/{id}/runs"

func (s *Set) runTools() []*Tool {
	return []*Tool{
		Declare(described("run_workflow", "Run a workflow",
			"Runs a workflow, with its real side effects, and waits until it ends or has to wait. Only a person can answer what a paused run asks.",
			launchRoute), s.runWorkflow),
		Declare(reading("list_runs", "List runs", "Lists runs, newest first.", "GET /runs"), s.listRuns),
		Declare(reading("get_run", "Inspect a run",
			"Gives a run's status, inputs and outputs, the state of each node, why any failed or was skipped, and what the run waits for.",
			"GET /runs/{id}"), s.getRun),
		Declare(reading("list_jobs", "Inspect a run's jobs",
			"Gives what each node of a run received and returned. Long texts and lists are shortened, and say so.",
			"GET /runs/{id}/jobs"), s.listJobs),
	}
}

// Launched is the result of a tool that starts a run.
type Launched struct {
	*v1.Outcome
	Note string `json:"note,omitzero"`
}

// launch waits for the run, unless its workflow is one for which nobody can.
func (s *Set) launch(ctx context.Context, request service.Launch) (*Launched, error) {
	request.Wait = true
	outcome, err := s.views.Launch(ctx, request)
	if err != nil && service.RefusalOf(err).Code == "CANNOT_WAIT" {
		request.Wait = false
		outcome, err = s.views.Launch(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	launched := &Launched{Outcome: outcome}
	if !outcome.Status.Final() {
		launched.Note = "The run has not ended, and goes on by itself: do not start it again. It may be waiting for a person, who finds it at " +
			s.PublicURL() + "/runs/" + outcome.ID + ". The tool weir_get_run, if you have it, gives its result later."
	}
	return launched, nil
}

func (s *Set) runWorkflow(ctx context.Context, in struct {
	ID      string        `json:"id" doc:"The workflow's id."`
	Inputs  *value.Object `json:"inputs,omitempty" doc:"By their declared names."`
	Message *string       `json:"message,omitempty" doc:"Feeds the chat input. The replies are with the run's jobs, and not among its outputs."`
	Event   *value.Object `json:"event,omitempty" doc:"Is given to the triggers."`
	Draft   bool          `json:"draft,omitempty" doc:"Test the saved draft, and not the published version."`
},
) (*Launched, error) {
	return s.launch(ctx, service.Launch{WorkflowID: in.ID, Inputs: in.Inputs, Message: in.Message, Event: in.Event, Draft: in.Draft})
}

func (s *Set) listRuns(ctx context.Context, in struct {
	Workflow string        `json:"workflow,omitempty" doc:"A workflow's id."`
	Status   engine.Status `json:"status,omitempty" enum:"pending,running,paused,completed,failed,cancelled,max_iterations_exceeded"`
	Before   string        `json:"before,omitempty" doc:"The value of next in the page before."`
	Limit    int           `json:"limit,omitempty" minimum:"1" maximum:"50" doc:"The default is 10."`
},
) (*v1.RunPage, error) {
	return s.views.Runs(ctx, store.RunFilter{WorkflowID: in.Workflow, Status: in.Status, Before: in.Before, Limit: cmp.Or(in.Limit, 10)})
}

func (s *Set) getRun(ctx context.Context, in struct {
	ID string `json:"id" doc:"The run's id."`
},
) (*v1.Run, error) {
	return s.views.Run(ctx, in.ID)
}

var answerLink = regexp.MustCompile(`(/answer/[0-9a-f-]{36}/)[\w-]+`)

// withoutLinks hides their signatures, with which a model that can fetch a page
// could approve its own call. A notifier's run has them among its values.
func withoutLinks(result any) (any, error) {
	text := value.AppendJSON(nil, result)
	if !answerLink.Match(text) {
		return result, nil
	}
	return value.ParseJSON(answerLink.ReplaceAll(text, []byte("${1}hidden")))
}

func (s *Set) listJobs(ctx context.Context, in struct {
	RunID string `json:"run_id"`
	Node  string `json:"node,omitempty" doc:"Only this node's jobs."`
	From  int    `json:"from,omitempty" minimum:"0" doc:"The value of next in the page before."`
},
) (*v1.JobPage, error) {
	page, err := s.views.Jobs(ctx, in.RunID, service.JobFilter{From: in.From, Node: in.Node, Limit: jobsPerPage})
	if err != nil {
		return nil, err
	}
	for i := range page.Items {
		job := &page.Items[i]
		job.Inputs, job.Outputs = shortenedObject(job.Inputs), shortenedObject(job.Outputs)
		if job.Error != nil {
			job.Error.Details = shortenedObject(job.Error.Details)
		}
	}
	return page, nil
}

func shortenedObject(whole *value.Object) *value.Object {
	if whole == nil {
		return nil
	}
	short := value.NewObject(whole.Len())
	for name, member := range whole.All() {
		short.Set(name, shortened(member))
	}
	return short
}

func shortened(v any) any {
	switch v := v.(type) {
	case *value.Object:
		return shortenedObject(v)
	case string:
		if more := utf8.RuneCountInString(v) - longestText; more > 0 {
			return fmt.Sprintf("%.*s… (%d more characters)", longestText, v, more)
		}
	case []any:
		short := make([]any, min(len(v), longestList))
		for i := range short {
			short[i] = shortened(v[i])
		}
		if more := len(v) - len(short); more > 0 {
			short = append(short, fmt.Sprintf("… (%d more items)", more))
		}
		return short
	}
	return v
}
