package node

import "time"

// The scopes whose ids come from the run. See [Memory.ScopeID].
const (
	ScopeGlobal   = "global"
	ScopeWorkflow = "workflow"
	// ScopePipeline and ScopeExecution are each one run's, and end with it.
	ScopePipeline  = "pipeline"
	ScopeExecution = "execution"
	ScopeSession   = "session"
	ScopeUser      = "user"
)

// MemoryKey is the place of one value.
type MemoryKey struct {
	Scope, ScopeID, Key string
}

// Session is the conversation that a run is a turn of.
type Session struct {
	ID string `json:"id"`
	// UserID is its owner. A visitor's session has none (MEM-8).
	UserID string `json:"user_id,omitzero"`
	// MessageID is the message that began the turn.
	MessageID string `json:"message_id,omitzero"`
}

// Memory keeps values between jobs, runs and turns. A method that takes a step
// is a [Step] of that name: a job that is entered again reads what it read, and
// a write happens once, even through a crash. Secrets are stored masked.
type Memory interface {
	// Session is the zero value outside a session.
	Session() Session
	// ScopeID gives the run's id in a scope. It is not ok for a session or a user
	// that the run lacks, since all such runs would share one place (MEM-6, MEM-13).
	ScopeID(scope string) (id string, ok bool)

	Read(step string, key MemoryKey) (v any, found bool, err error)
	// Write keeps a value for as long as ttl, or for good if that is 0.
	Write(step string, key MemoryKey, v any, ttl time.Duration) error
	Delete(step string, key MemoryKey) error
	// Update replaces a value, which is nil if there is none, and returns the
	// revision's result. If another run changes the value meanwhile, revise is
	// called again, so it must have no effects.
	Update(step string, key MemoryKey, revise func(old any) (Revision, error)) (result any, err error)

	// History gives, oldest first, the last things that the session's user and its
	// workflow said before a message, or before this turn if that is empty.
	History(beforeMessageID string, limit int) ([]Message, error)
}

// Revision is what [Memory.Update] makes of a value.
type Revision struct {
	// Value is stored, unless it equals the old one. Result goes to the caller.
	Value, Result any
}
