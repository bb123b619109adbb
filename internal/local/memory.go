package local

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
)

// memory keeps what the runs of one process remember.
type memory struct {
	clock  *Clock
	mu     sync.Mutex
	scopes map[scope]map[string]engine.Remembered
	// writes counts down to the next sweep of expired values.
	writes int
}

type scope struct{ name, id string }

func (m *memory) expired(held engine.Remembered) bool {
	return held.ExpiresAt != 0 && !held.ExpiresAt.Time().After(m.clock.Now())
}

func (m *memory) Recall(_ context.Context, key node.MemoryKey) (engine.Remembered, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.held(key), nil
}

func (m *memory) held(key node.MemoryKey) engine.Remembered {
	if held := m.scopes[scope{key.Scope, key.ScopeID}][key.Key]; !m.expired(held) {
		return held
	}
	return engine.Remembered{}
}

// History is empty, since only a server keeps transcripts.
func (*memory) History(context.Context, string, string, int) ([]node.Message, error) { return nil, nil }

// commit brings about all of a batch's changes, or none.
func (m *memory) commit(runID string, effects *engine.Effects) error {
	if len(effects.Changes) == 0 && !effects.Forget {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if slices.ContainsFunc(effects.Changes, func(c engine.Change) bool { return c.Replaces != nil && *c.Replaces != m.held(c.MemoryKey).Version }) {
		return engine.ErrChanged
	}
	for _, change := range effects.Changes {
		m.change(change)
	}
	if effects.Forget {
		for _, name := range engine.RunScopes {
			delete(m.scopes, scope{name, runID})
		}
	}
	return nil
}

func (m *memory) change(c engine.Change) {
	if m.writes--; m.writes < 0 {
		m.sweep()
	}
	place := scope{c.Scope, c.ScopeID}
	switch {
	case c.Version == "":
		delete(m.scopes[place], c.Key)
	case m.scopes[place] == nil:
		m.scopes[place] = map[string]engine.Remembered{c.Key: c.Remembered}
	default:
		m.scopes[place][c.Key] = c.Remembered
	}
}

func (m *memory) sweep() {
	m.writes = 0
	maps.DeleteFunc(m.scopes, func(_ scope, values map[string]engine.Remembered) bool {
		maps.DeleteFunc(values, func(_ string, held engine.Remembered) bool { return m.expired(held) })
		m.writes += len(values)
		return len(values) == 0
	})
}
