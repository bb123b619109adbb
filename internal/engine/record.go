package engine

import (
	"time"

	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Kind says what a record tells.
type Kind string

// The kinds of record. Those from Admitted to Finished are about one job.
const (
	Launched Kind = "launched"
	// Admitted lets a job begin, in a run that is being stepped.
	Admitted Kind = "admitted"
	// Intent is stored before a job does what may not be repeated.
	Intent  Kind = "intent"
	Stepped Kind = "stepped"
	// Used counts one call to a model.
	Used Kind = "used"
	// Progressed adds to a job's transcript.
	Progressed Kind = "progress"
	// Noted keeps a value for the run's later jobs, and Homed keeps the run with a workshop.
	Noted Kind = "noted"
	Homed Kind = "homed"
	// Called makes a job of each call to a tool.
	Called Kind = "called"
	// Awaiting has a job wait for the jobs of its tool calls.
	Awaiting Kind = "awaiting"
	// Opened stores a question while its job is still telling somebody about it.
	Opened   Kind = "opened"
	Asked    Kind = "asked"
	Answered Kind = "answered"
	Expired  Kind = "expired"
	// Spawning asks for child runs. Each is Spawned and then Returned, and
	// Recalled cancels those that have not ended.
	Spawning Kind = "spawning"
	Spawned  Kind = "spawned"
	Recalled Kind = "recalled"
	Retrying Kind = "retrying"
	Finished Kind = "finished"

	Returned  Kind = "returned"
	Warned    Kind = "warned"
	OutOfTurn Kind = "out_of_turn"
	// Halting starts nothing more, and Ended follows when the last job has stopped.
	Halting Kind = "halting"
	// Held starts nothing more until Released.
	Held     Kind = "held"
	Released Kind = "released"
	Paused   Kind = "paused"
	// Next lets one more job begin, in a run that is being stepped.
	Next Kind = "next"
	// Yielded hands an unfinished run back, with no job in flight.
	Yielded Kind = "yielded"
	Resumed Kind = "resumed"
	// Recovered resumes a run whose last driver vanished.
	Recovered Kind = "recovered"
	Ended     Kind = "ended"
)

// Record is one entry of a run's journal. Its JSON form is a stored format.
type Record struct {
	Kind Kind    `json:"kind"`
	At   Instant `json:"at"`
	Job  int     `json:"job,omitzero"`
	Node string  `json:"node,omitzero"`

	Launch *Launch `json:"launch,omitzero"`
	// Secrets are those that the run has come to know since its last record.
	Secrets []Secret `json:"secrets,omitzero"`

	Started Instant        `json:"started,omitzero"`
	Retries int            `json:"retries,omitzero"`
	Round   int            `json:"round,omitzero"`
	Sources []sched.Source `json:"sources,omitzero"`
	// Outputs are a job's, or at the end the workflow's.
	Outputs  *value.Object `json:"outputs,omitzero"`
	Failure  *Failure      `json:"failure,omitzero"`
	Warnings []string      `json:"warnings,omitzero"`
	Replies  []string      `json:"replies,omitzero"`
	// Response answers the request that started the run.
	Response *node.Response         `json:"response,omitzero"`
	Logs     []string               `json:"logs,omitzero"`
	Progress []node.TranscriptEntry `json:"progress,omitzero"`
	// Routed marks a failure that took an error edge.
	Routed bool `json:"routed,omitzero"`
	// TimedOut marks a job that left by its timeout edges.
	TimedOut bool `json:"timed_out,omitzero"`
	// Reused marks a job whose outcome came with the launch.
	Reused bool `json:"reused,omitzero"`
	// StoodIn marks a job of a test that called its stand-in.
	StoodIn bool `json:"stood_in,omitzero"`
	// Repeatable marks an intent whose job may run again after a crash.
	Repeatable bool `json:"repeatable,omitzero"`
	// Scratch marks a step that wrote to memory that ends with the run.
	Scratch bool `json:"scratch,omitzero"`

	Step     string    `json:"step,omitzero"`
	Question *Question `json:"question,omitzero"`
	// Value is a step's result, an answer, or in a sealed test a finished job's parameters.
	Value any     `json:"value,omitzero"`
	User  string  `json:"user,omitzero"`
	Until Instant `json:"until,omitzero"`

	// Usage is that of one call to Model, or in the end all of a job's.
	Usage node.Usage `json:"usage,omitzero"`
	Model string     `json:"model,omitzero"`

	// Calls are those that a job makes. Call is the one that a finished job answers.
	Calls     []ToolCall      `json:"calls,omitzero"`
	Call      *ToolCall       `json:"call,omitzero"`
	Artifacts []node.Artifact `json:"artifacts,omitzero"`
	Awaits    []int           `json:"awaits,omitzero"`

	Children *Children   `json:"children,omitzero"`
	Child    *node.Child `json:"child,omitzero"`

	// Status is how the run ends, on any record that settles that.
	Status Status       `json:"status,omitzero"`
	Reason string       `json:"reason,omitzero"`
	Skips  []sched.Skip `json:"skips,omitzero"`
}

// InTurn reports whether the record ends a job that the graph started, and not a model.
func (record *Record) InTurn() bool { return record.Kind == Finished && record.Call == nil }

// Instant is a time in microseconds since 1970. Zero is no time.
type Instant int64

// InstantOf converts a time.
func InstantOf(t time.Time) Instant { return Instant(t.UnixMicro()) }

// Time converts the instant, to UTC.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i)).UTC() }

// Sub returns the time from an earlier instant to this one.
func (i Instant) Sub(earlier Instant) time.Duration {
	return time.Duration(i-earlier) * time.Microsecond
}

// Status is where a run stands.
type Status string

// The statuses.
const (
	StatusPending   Status = "pending"
	StatusRunning   Status = "running"
	StatusPaused    Status = "paused"
	StatusCompleted Status = "completed"
	StatusFailed    Status = "failed"
	StatusCancelled Status = "cancelled"
	// StatusExceeded ends a run whose state counted past max_iterations (SG-14).
	StatusExceeded Status = "max_iterations_exceeded"
)

// Final reports whether a run with this status can never change again.
func (s Status) Final() bool { return s != StatusPending && s != StatusRunning && s != StatusPaused }

// The reasons for a pause. One that waits for a person has none (INT-12).
const (
	ReasonPasses = "max_iterations"
	ReasonTime   = "time_budget"
	ReasonStep   = "step"
)

// Failure is why a job or a run failed, in the shape that an error edge carries.
type Failure struct {
	Message   string        `json:"message"`
	Code      string        `json:"code"`
	NodeID    string        `json:"node_id"`
	Retryable bool          `json:"retryable"`
	Details   *value.Object `json:"details,omitzero"`
	// RetryAfter is the wait that the node asked for. It is not stored.
	RetryAfter time.Duration `json:"-"`
}

// Envelope returns what a failed job outputs (ERR-7).
func (f *Failure) Envelope() *value.Object {
	payload := value.ObjectOf("message", f.Message, "code", f.Code, "node_id", f.NodeID, "retryable", f.Retryable)
	if f.Details != nil {
		payload.Set("details", f.Details)
	}
	return value.ObjectOf("error", payload)
}
