package node

import (
	"context"
	"time"

	"github.com/weirflow/weir/value"
)

// WorkflowFormat is the format of a parameter that holds a workflow: its id as
// text, or the workflow itself as an object. Unless its type is string, no edge
// or flow tag can feed it, so that data never becomes a program.
const WorkflowFormat = "workflow"

// Children asks for runs of another workflow, one for each entry of Inputs.
type Children struct {
	// WorkflowID names the workflow, unless Inline holds one, in any file format.
	WorkflowID string          `json:"workflow_id,omitzero"`
	Inline     *value.Object   `json:"inline,omitzero"`
	Inputs     []*value.Object `json:"inputs"`
	// Concurrency, unless 0, limits how many have started and not ended.
	Concurrency int `json:"concurrency,omitzero"`
	// PerSecond, unless 0, limits how fast they start.
	PerSecond float64 `json:"per_second,omitzero"`
	// TimeoutSeconds, unless 0, limits each one's working time, as its own limit does.
	TimeoutSeconds float64 `json:"timeout_seconds,omitzero"`
	// KeepGoing runs them all. Without it, the first that does not complete
	// cancels the others.
	KeepGoing bool `json:"keep_going,omitzero"`
	// Detached starts them all and does not wait. They outlive their parent.
	Detached bool `json:"detached,omitzero"`
	// Forgotten, with Detached, keeps no outcome for [AwaitChild].
	Forgotten bool `json:"forgotten,omitzero"`
	// Unlisted keeps them out of the list of runs.
	Unlisted bool `json:"unlisted,omitzero"`
}

// Child is how one such run went.
type Child struct {
	// RunID is empty if it never started.
	RunID string `json:"run_id,omitzero"`
	// Status is "completed", "failed", "cancelled" or "max_iterations_exceeded",
	// or "running" for a detached child, or "skipped" for one that never started.
	Status  string        `json:"status"`
	Outputs *value.Object `json:"outputs,omitzero"`
	// Error has the shape that an error edge carries.
	Error  *value.Object `json:"error,omitzero"`
	TookMS float64       `json:"took_ms,omitzero"`
	// Usage includes that of its own children.
	Usage Usage `json:"usage,omitzero"`
	// Warnings are the first of the child's own.
	Warnings []string `json:"warnings,omitzero"`
}

// Spawner starts runs for a job. Nodes use it through [RunChildren] and [AwaitChild].
type Spawner interface {
	RunChildren(Children) ([]Child, error)
	AwaitChild(runID string, until time.Time) (Child, error)
}

// RunChildren starts child runs, each exactly once, and returns how they went,
// in the order of their inputs. Like [Ask], it returns [ErrPaused] until then.
func RunChildren(ctx context.Context, children Children) ([]Child, error) {
	return JobFrom(ctx).Spawner.RunChildren(children)
}

// AwaitChild returns a detached child of this run once it has ended, or as it
// stands at the given time. Like [Ask], it returns [ErrPaused] until then.
func AwaitChild(ctx context.Context, runID string, until time.Time) (Child, error) {
	return JobFrom(ctx).Spawner.AwaitChild(runID, until)
}
