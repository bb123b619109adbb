package weir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Input is what a run starts from.
type Input struct {
	// Values are the workflow's inputs, by their declared names. Each is read as
	// its JSON encoding, unless it is already a workflow value.
	Values map[string]any
	// Message, unless empty, feeds the chat input.
	Message string
	// Session and User are the ids of the memory scopes of those names, which last
	// as long as the [App]. A message with no session has one for this run alone.
	Session, User string
	// Event, unless nil, is given to the triggers. It must encode as an object.
	// If Trigger is a node's id, only that trigger runs.
	Event   any
	Trigger string
	// Test makes the run a test, in which nodes may call their stand-ins. So does a choice of StandIns.
	Test     bool
	StandIns StandIns
}

// Status is where a run stands.
type Status string

// The statuses that a caller can see.
const (
	// Paused waits for an answer, or has used up a budget that [Run.Resume] renews.
	Paused    = Status(engine.StatusPaused)
	Completed = Status(engine.StatusCompleted)
	Failed    = Status(engine.StatusFailed)
	Cancelled = Status(engine.StatusCancelled)
	// MaxIterationsExceeded ends a run whose shared state counts past its limit.
	MaxIterationsExceeded = Status(engine.StatusExceeded)
)

// Run is one execution of a workflow. Its methods update its fields, so it is
// for one goroutine at a time.
type Run struct {
	ID     string
	Status Status
	// Outputs are the workflow's, by their declared names. One whose node did
	// not run is absent.
	Outputs *value.Object
	// Results has each job's outputs: a node's first under its id, and later
	// ones under "id:1", "id:2" and so on.
	Results *value.Object
	// Replies are the texts that output nodes gave, in order.
	Replies  []string
	Warnings []Note
	// Skipped says, once the run has ended, why each node that never ran did not.
	Skipped []Note
	// Questions are those that the run waits on.
	Questions []Question
	// Usage is that of models, with that of the sub-workflows that have ended.
	Usage node.Usage

	driven  *local.Run
	results local.Results
}

// Note is something said about a node, or about the run if NodeID is empty.
type Note struct {
	NodeID  string
	Message string
}

// Question is something that a paused run wants to know.
type Question struct {
	ID     string
	NodeID string
	node.Question
	// Arguments is nil unless the question is a confirmation gate. It then holds
	// what the node would be called with.
	Arguments *value.Object
}

// Failure is the error of a run that failed.
type Failure struct {
	// NodeID is empty if no one node is at fault, as after a timeout.
	NodeID  string
	Code    string
	Message string
	Details *value.Object
}

func (f *Failure) Error() string {
	if f.NodeID == "" {
		return f.Message
	}
	return fmt.Sprintf("node %q failed: %s", f.NodeID, f.Message)
}

// Run runs the workflow in memory until it ends or pauses. The end of ctx
// cancels it, calls in flight included.
//
// The run is nil only if the input is refused. A run that failed, or whose question
// expired, comes with a [*Failure], and one that was cancelled with the context's error.
func (p *Plan) Run(ctx context.Context, input Input) (*Run, error) {
	launch, err := input.launch()
	if err != nil {
		return nil, err
	}
	r := &Run{}
	if r.driven, err = p.app.runner.Start(p.compiled, launch, r.results.Watch); err != nil {
		return nil, err
	}
	r.ID = r.driven.ID()
	return r, r.Resume(ctx)
}

func (input Input) launch() (engine.Launch, error) {
	launch := engine.Launch{Trigger: input.Trigger, Inputs: value.NewObject(len(input.Values))}
	for _, name := range slices.Sorted(maps.Keys(input.Values)) {
		v, err := value.From(input.Values[name])
		if err != nil {
			return launch, fmt.Errorf("the input %q: %w", name, err)
		}
		launch.Inputs.Set(name, v)
	}
	if _, err := value.From(input.Message); err != nil {
		return launch, fmt.Errorf("the message: %w", err)
	} else if input.Message != "" {
		launch.Message = &input.Message
	}
	if input.Session != "" || input.User != "" {
		launch.RunID = engine.NewID()
		launch.Session = &engine.Session{Session: node.Session{ID: cmp.Or(input.Session, launch.RunID), UserID: input.User}}
	}
	var err error
	if launch.Test, err = engine.TestOf(input.Test, engine.StandIns(input.StandIns)); err != nil {
		return launch, err
	}
	event, err := value.From(input.Event)
	if err != nil {
		return launch, fmt.Errorf("the event: %w", err)
	}
	if launch.Event, _ = event.(*value.Object); event != nil && launch.Event == nil {
		return launch, errors.New("the event must be an object")
	}
	return launch, nil
}

// Answer answers one of the run's questions, and goes on as [Plan.Run] does. An
// answer that does not fit is an error, and leaves the question open. One that is
// late is [ErrExpired], and the run goes on as its expiry has it.
func (r *Run) Answer(ctx context.Context, questionID string, answer any) error {
	switch err := r.driven.Answer(ctx, questionID, answer); {
	case errors.Is(err, ErrExpired):
		return errors.Join(err, r.Resume(ctx))
	case err != nil:
		return err
	}
	return r.Resume(ctx)
}

// ErrExpired refuses an answer that comes after its question's time.
var ErrExpired = engine.ErrExpired

// Resume goes on with a paused run, with fresh budgets.
func (r *Run) Resume(ctx context.Context) error {
	if err := r.driven.Advance(ctx); err != nil {
		return err
	}
	if f := r.refresh().Failure; f != nil && (r.Status != Cancelled || f.Code == engine.CodeExpired) {
		return &Failure{f.NodeID, f.Code, f.Message, f.Details}
	}
	if r.Status == Cancelled {
		return context.Cause(ctx)
	}
	return nil
}

// Cancel ends a paused run.
func (r *Run) Cancel(ctx context.Context) error {
	defer r.refresh()
	return r.driven.Cancel(ctx)
}

func (r *Run) refresh() engine.Summary {
	report := r.driven.Report()
	r.Status, r.Outputs, r.Usage = Status(report.Status), report.Outputs, report.Usage
	r.Results, r.Replies = r.results.ByNode(), r.results.Replies
	r.Warnings, r.Skipped, r.Questions = nil, nil, nil
	for _, w := range report.AllWarnings() {
		r.Warnings = append(r.Warnings, Note{w.Node, w.Message})
	}
	for _, skip := range report.Skips {
		r.Skipped = append(r.Skipped, Note{skip.Node, skip.Message})
	}
	for _, q := range r.driven.Questions() {
		question := Question{ID: q.ID, NodeID: q.NodeID, Question: q.Question}
		if q.Gate != nil {
			question.Arguments = q.Gate.Arguments
		}
		r.Questions = append(r.Questions, question)
	}
	return report
}
