// Package engine drives one run: it resolves each job's parameters, holds it at
// its gate, calls its node, routes the outcome and commits the journal.
//
// A run's state is the fold of its records. Everything that changes it goes
// through [Run.emit], so a resumed run takes the same path as one that never stopped.
package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// DefaultMaxParallel is how many of a run's jobs may wait on the outside at once.
const DefaultMaxParallel = 64

// Engine holds what all runs share.
type Engine struct {
	HTTP        node.HTTPClient
	Dialer      node.Dialer
	Expressions node.Expressions
	Vault       Vault
	Credentials Credentials
	Now         func() time.Time
	Log         *slog.Logger
	MaxParallel int
	// MaxSleep, unless 0, pauses a run whose only work is further off than this,
	// so that it holds no goroutine meanwhile.
	MaxSleep time.Duration
	// Workflows is nil where a run can have no children.
	Workflows Workflows
	Limiter   node.Limiter
	Models    Models
	Memory    Memory
	Documents Documents
	Files     Files
	Entries   Entries
	Mail      node.Mailer
	// OutputHook may be nil.
	OutputHook OutputHook
	// Live, if set, is told of progress that is never stored. It must not block.
	Live func(Live)
	// Address, if set, gives the URL at which a question is answered.
	Address func(*Question) string
	// AllowCommands lets nodes start programs.
	AllowCommands bool
	Workshop      Workshop
	// Linger is how long a job may stay in flight for an answer.
	Linger time.Duration
	// GateExpiry, unless 0, is how long a confirmation gate waits.
	GateExpiry time.Duration
}

// Vault supplies ${{ secrets.NAME }} and ${{ vars.NAME }}.
type Vault interface {
	Secret(ctx context.Context, name, workflowID string) (Secret, error)
	Var(ctx context.Context, name string) (string, error)
}

// Journal stores a run's records. A commit is all or nothing, and has reached
// the disk when it returns. It must not keep the batch.
type Journal interface {
	Commit(ctx context.Context, batch *Batch) error
}

// Batch is the records since the last commit, and where they leave the run.
type Batch struct {
	Records []Record
	Effects
	// Summary is masked.
	Summary
	// Mask is nil unless the run knows a secret. Records and effects may then hold it.
	Mask *Mask
	// Snapshot returns a state from which the run can be restored without these
	// records, or any before them.
	Snapshot func() ([]byte, error)
	// Session, which may be nil, and Plan are the run's, for a transcript.
	Session *Session
	Plan    *plan.Plan
	Causes  []Cause
}

// Effects are what a commit must bring about, together with its records.
type Effects struct {
	// Delivered lists the mail that the records account for.
	Delivered []int64
	// Asked are new questions. Withdrawn are those that no longer need an answer.
	Asked     []*Question
	Withdrawn []string
	// Spawned are the first records of new runs. Recalled are children to cancel,
	// which may have ended already.
	Spawned  []Record
	Recalled []string
	// Return is for the parent of a run that has ended.
	Return *Mail
	Writes
	// Forget empties the [RunScopes] of a run that has ended.
	Forget bool
	// Homed is set when the summary's Home has changed.
	Homed bool
}

// Launch is what a run starts from.
type Launch struct {
	RunID string `json:"run_id"`
	// Inputs are by their declared names.
	Inputs *value.Object `json:"inputs,omitzero"`
	// Message feeds the nodes that take a chat turn.
	Message *string `json:"message,omitzero"`
	// Event is given to the triggers. If Trigger names one, only that one runs.
	Event   *value.Object `json:"event,omitzero"`
	Trigger string        `json:"trigger,omitzero"`
	// Causes are the triggers that have led to the run. Its children inherit them.
	Causes []Cause `json:"causes,omitzero"`
	// Strategy and TimeoutSeconds, unless zero, replace the workflow's.
	Strategy       string  `json:"strategy,omitzero"`
	TimeoutSeconds float64 `json:"timeout_seconds,omitzero"`
	// TokenBudget, unless 0, is what its parent had left.
	TokenBudget int64    `json:"token_budget,omitzero"`
	Session     *Session `json:"session,omitzero"`
	// Reuse gives, by node, the outcomes of its first jobs, which then do not run.
	Reuse map[string][]Outcome `json:"reuse,omitzero"`
	// Pinned gives, by node, the outputs of all its jobs.
	Pinned map[string]*value.Object `json:"pinned,omitzero"`
	Parent *Parent                  `json:"parent,omitzero"`
	// Test is nil unless the run is one. Step has it pause after each job.
	Test *Test `json:"test,omitzero"`
	Step bool  `json:"step,omitzero"`
	// SeededFrom names the snapshot or the checkpoint that Reuse came from.
	SeededFrom string `json:"seeded_from,omitzero"`
	// State is what the earlier runs of its Thread have left (SG-12).
	Thread string        `json:"thread,omitzero"`
	State  *value.Object `json:"state,omitzero"`
	// Warnings are the host's, about the launch itself.
	Warnings []string `json:"warnings,omitzero"`
	// Labels win over the workflow's.
	Labels []Label `json:"labels,omitzero"`
	// Definition is the host's name for the plan.
	Definition string `json:"definition,omitzero"`
}

// Outcome is how an earlier job ended.
type Outcome struct {
	Outputs  *value.Object `json:"outputs,omitzero"`
	Failure  *Failure      `json:"failure,omitzero"`
	TimedOut bool          `json:"timed_out,omitzero"`
	// Children, unless nil, has the job run after all. Of its children, only those
	// run again that did not complete. [ChildrenOf] reads them from a journal.
	Children []node.Child `json:"children,omitzero"`
	// In a sealed test, Repeats has it stand for all later jobs too, and Hangs has its job never end.
	Repeats, Hangs bool `json:"-"`
}

// Hooks connect a run to its host. Both may be nil.
type Hooks struct {
	Journal Journal
	// Watch sees each record, masked, before it is committed. It must not
	// block, call the run or keep the pointer.
	Watch func(*Record)
}

// NewID returns an id that sorts by the time at which it was made.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }

// Start checks a launch and returns its run, which has done nothing yet. The
// secrets are any that the launch may hold.
func (e *Engine) Start(p *plan.Plan, launch Launch, hooks Hooks, secrets ...Secret) (*Run, error) {
	if err := checkLaunch(p, &launch); err != nil {
		return nil, err
	}
	if err := e.checkModels(context.Background(), p, &launch); err != nil {
		return nil, err
	}
	if launch.RunID == "" {
		launch.RunID = NewID()
	}
	if launch.Message != nil && launch.Session == nil { // A message alone is a session of one turn.
		launch.Session = OwnSession(launch.RunID)
	}
	r := e.newRun(p, hooks)
	r.uncommitted = make([]Record, 0, min(len(p.Nodes), 29)+3) // A job each, a launch, a start and an end.
	r.emit(Record{Kind: Launched, Launch: &launch, Secrets: secrets})
	return r, nil
}

// Restore rebuilds a run from a snapshot, which may be nil, and the records after it.
func (e *Engine) Restore(p *plan.Plan, snapshot []byte, records []Record, hooks Hooks) (*Run, error) {
	r := e.newRun(p, hooks)
	if snapshot != nil {
		if err := r.load(snapshot); err != nil {
			return nil, fmt.Errorf("reading the snapshot: %w", err)
		}
	} else if len(records) == 0 || records[0].Kind != Launched {
		return nil, errors.New("the journal does not start with a launch")
	}
	return r, r.replay(records)
}

func checkLaunch(p *plan.Plan, launch *Launch) error {
	if err := p.CheckInputs(launch.Inputs); err != nil {
		return err
	}
	has := func(c node.Capability) bool {
		return slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool { return n.Has(c) })
	}
	refuse := func(format string, args ...any) error {
		return &plan.InputError{Stage: "undeclared", Message: fmt.Sprintf(format, args...)}
	}
	strategy, known := plan.StrategyOf(launch.Strategy)
	switch id, trigger := p.Graph.Workflow.ID, p.Node(launch.Trigger); {
	case launch.Message != nil && !has(node.TakesChatMessage):
		return refuse("Workflow %q has no chat input to take the message.", id)
	case launch.Event != nil && !has(node.IsTrigger):
		return refuse("Workflow %q has no trigger to take the event.", id)
	case launch.Trigger != "" && (trigger == nil || !trigger.Has(node.IsTrigger)):
		return refuse("Workflow %q has no trigger %q.", id, launch.Trigger)
	case !known:
		return refuse("There is no strategy %q.", launch.Strategy)
	}
	if err := strategy.Accepts(p); err != nil {
		return refuse("The run cannot start: %v.", err)
	}
	return nil
}
