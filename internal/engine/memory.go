package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The limits of memory, in bytes.
const (
	LargestRemembered = 10 << 20
	LongestMemoryKey  = 512
)

// Memory is the host's. It is written to by [Effects] alone.
type Memory interface {
	// Recall gives the zero value for a key that holds nothing.
	Recall(ctx context.Context, key node.MemoryKey) (Remembered, error)
	// History is [node.Memory.History].
	History(ctx context.Context, sessionID, beforeMessageID string, limit int) ([]node.Message, error)
}

// Remembered is a value in memory.
type Remembered struct {
	Value any
	// Version is never the same for two writes.
	Version   string
	ExpiresAt Instant
}

// Change is a write to memory that commits with a run's records.
type Change struct {
	node.MemoryKey
	// Remembered has no version if the key is to be deleted.
	Remembered
	// Replaces, unless nil, is the version that the key must still have.
	Replaces *string
}

// Session is the conversation that a run is a turn of. Its children inherit it.
type Session struct {
	node.Session
	// Transcribed is set if the host keeps the session's messages.
	Transcribed bool `json:"transcribed,omitzero"`
}

// OwnSession is one that begins and ends with a run.
func OwnSession(runID string) *Session { return &Session{Session: node.Session{ID: runID}} }

// sessionForChild returns the session of a child run with this id (MEM-13).
func (r *Run) sessionForChild(runID string) *Session {
	return cmp.Or(r.Launch.Session, OwnSession(runID))
}

// RunScopes are those in which a place with a run's id ends with that run.
var RunScopes = []string{node.ScopePipeline, node.ScopeExecution, node.ScopeSession}

// CheckMemoryKey refuses a place that not every host could keep.
func CheckMemoryKey(key node.MemoryKey) error {
	if key.Scope == "" || key.Key == "" {
		return node.Invalid("The memory's %s is empty. Name the value to read or change.", map[bool]string{true: "scope", false: "key"}[key.Scope == ""])
	}
	for _, part := range []string{key.Scope, key.ScopeID, key.Key} {
		if len(part) > LongestMemoryKey {
			return node.Invalid("A memory's key, scope and scope id have at most %d bytes each, and %.40q… has %d.", LongestMemoryKey, part, len(part))
		} else if strings.ContainsRune(part, 0) || !utf8.ValidString(part) {
			return node.Invalid("The memory's key %q holds a NUL character, or is not UTF-8.", part)
		}
	}
	return nil
}

// CheckRemembered refuses a value that is too large.
func CheckRemembered(key string, v any) error {
	if size := len(value.AppendJSON(nil, v)); size > LargestRemembered {
		return &node.Error{Code: "memory_too_large", Message: fmt.Sprintf(
			"The value for %q has %d bytes, and memory keeps at most %d under one key.", key, size, LargestRemembered)}
	}
	return nil
}

// memory is a call as its node's way to what is remembered.
type memory call

func (m *memory) Session() node.Session {
	if s := m.driver.Launch.Session; s != nil {
		return s.Session
	}
	return node.Session{}
}

func (m *memory) ScopeID(scope string) (id string, ok bool) {
	switch scope {
	case node.ScopeWorkflow:
		return m.WorkflowID, true
	case node.ScopePipeline, node.ScopeExecution:
		return m.RunID, true
	case node.ScopeSession:
		return m.Session().ID, m.Session().ID != ""
	case node.ScopeUser:
		return m.Session().UserID, m.Session().UserID != ""
	}
	return "", true
}

func (m *memory) History(beforeMessageID string, limit int) ([]node.Message, error) {
	s := m.driver.Launch.Session
	if s == nil || !s.Transcribed || limit <= 0 {
		return nil, nil
	}
	messages, err := m.driver.engine.Memory.History(m.driver.ctx, s.ID, cmp.Or(beforeMessageID, s.MessageID), limit)
	return messages, (*call)(m).unavailable("memory", err)
}

func (m *memory) Read(step string, key node.MemoryKey) (any, bool, error) {
	result, err := m.Recorder.Step(step, func() (any, error) {
		held, err := m.recall(key)
		if held.Version == "" {
			return nil, err
		}
		return []any{held.Value}, nil // Null may be remembered too.
	})
	if boxed, _ := result.([]any); len(boxed) == 1 {
		return boxed[0], true, err
	}
	return nil, false, err
}

func (m *memory) Write(step string, key node.MemoryKey, v any, ttl time.Duration) error {
	if _, done := (*call)(m).recorded(step); done {
		return nil
	}
	change, err := m.changeTo(key, v)
	if err != nil {
		return err
	} else if ttl > 0 {
		change.ExpiresAt = InstantOf(m.Now().Add(ttl))
	}
	return m.commitStep(step, nil, change)
}

func (m *memory) Delete(step string, key node.MemoryKey) error {
	if _, done := (*call)(m).recorded(step); done {
		return nil
	} else if err := m.check(key); err != nil {
		return err
	}
	return m.commitStep(step, nil, Change{MemoryKey: key})
}

func (m *memory) Update(step string, key node.MemoryKey, revise func(any) (node.Revision, error)) (any, error) {
	return (*call)(m).untilUnrivalled(step, func() (any, error) { return m.tryUpdate(step, key, revise) })
}

func (m *memory) tryUpdate(step string, key node.MemoryKey, revise func(any) (node.Revision, error)) (any, error) {
	held, err := m.recall(key)
	if err != nil {
		return nil, err
	}
	revision, err := revise(held.Value)
	if err != nil {
		return nil, err
	}
	result, err := value.From(revision.Result)
	if err != nil {
		return nil, err
	} else if value.Equal(held.Value, revision.Value) {
		return m.Recorder.Step(step, func() (any, error) { return result, nil })
	}
	change, err := m.changeTo(key, revision.Value)
	if err != nil {
		return nil, err
	}
	change.Replaces, change.ExpiresAt = &held.Version, held.ExpiresAt
	return result, m.commitStep(step, result, change)
}

func (m *memory) check(key node.MemoryKey) error {
	if place := key.Scope + "\n" + key.ScopeID + "\n" + key.Key; m.driver.mask.Load().Text(place) != place {
		return node.Invalid("A memory's key is stored in the clear, so it cannot hold a secret.")
	}
	return CheckMemoryKey(key)
}

func (m *memory) recall(key node.MemoryKey) (Remembered, error) {
	if err := m.check(key); err != nil {
		return Remembered{}, err
	}
	held, err := m.driver.engine.Memory.Recall(m.driver.ctx, key)
	return held, (*call)(m).unavailable("memory", err)
}

// changeTo masks the value, since the run that reads it would not know to.
func (m *memory) changeTo(key node.MemoryKey, v any) (Change, error) {
	v, err := value.From(v)
	if err != nil {
		return Change{}, err
	}
	if mask := m.driver.mask.Load(); mask != nil {
		masked := mask.Value(v)
		if !value.Equal(v, masked) {
			m.Recorder.Warn(fmt.Sprintf("A secret in the value for %q is remembered as %s.", key.Key, Masked))
		}
		v = masked
	}
	return Change{MemoryKey: key, Remembered: Remembered{Value: v, Version: NewID()}}, cmp.Or(m.check(key), CheckRemembered(key.Key, v))
}

func (m *memory) commitStep(step string, result any, change Change) error {
	scratch := change.ScopeID == m.RunID && slices.Contains(RunScopes, change.Scope)
	return (*call)(m).commitWith(step, result, scratch, Writes{Changes: []Change{change}})
}
