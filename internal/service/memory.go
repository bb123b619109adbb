package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// MemoryEntries returns a page, without their values, and how many match in all.
func (s *Service) MemoryEntries(ctx context.Context, filter store.MemoryFilter) ([]*store.MemoryEntry, int64, error) {
	if _, err := Allow(ctx, ViewMemory, EditMemory); err != nil {
		return nil, 0, err
	}
	return s.store.MemoryEntries(ctx, filter)
}

// MemoryEntry returns one.
func (s *Service) MemoryEntry(ctx context.Context, key node.MemoryKey) (*store.MemoryEntry, error) {
	if _, err := Allow(ctx, ViewMemory, EditMemory); err != nil {
		return nil, err
	}
	entry, err := s.store.MemoryEntry(ctx, key)
	return entry, instead(err, store.ErrNotFound, notRemembered())
}

func notRemembered() *Refusal {
	return Refuse(NotFound, "MEMORY_NOT_FOUND", "Nothing is remembered under that key.")
}

// Remembrance is a value to put in memory.
type Remembrance struct {
	Value any
	// ExpiresAt is zero for never.
	ExpiresAt time.Time
	// Replaces, unless nil, is the version that the key must still have, or "" if it must hold nothing.
	Replaces *string
}

// Remember writes a value as a run would.
func (s *Service) Remember(ctx context.Context, key node.MemoryKey, given Remembrance) (entry *store.MemoryEntry, err error) {
	if _, err := Allow(ctx, EditMemory); err != nil {
		return nil, err
	} else if err := cmp.Or(checkPlace(key), engine.CheckRemembered(key.Key, given.Value)); err != nil {
		return nil, Refuse(Invalid, "INVALID_MEMORY", "%s", err.Error())
	}
	change := engine.Change{MemoryKey: key, Remembered: engine.Remembered{Value: given.Value, Version: engine.NewID()}, Replaces: given.Replaces}
	if !given.ExpiresAt.IsZero() {
		if change.ExpiresAt = engine.InstantOf(given.ExpiresAt); change.ExpiresAt <= store.Now() {
			return nil, Refuse(Invalid, "INVALID_MEMORY", "The time at which the value expires has passed.")
		}
	}
	prepared := store.PrepareChange(change)
	err = s.changeMemory(ctx, "memory.save", key, func(tx *store.Tx) (err error) {
		if err = tx.ChangeMemory(prepared); err == nil {
			entry, err = tx.MemoryEntry(tx, key)
		}
		return err
	})
	return entry, err
}

// checkPlace also refuses one in which no node would ever look.
func checkPlace(key node.MemoryKey) error {
	if key.ScopeID == "" && (key.Scope == node.ScopeSession || key.Scope == node.ScopeUser) {
		return errors.New("A value in the scope \"" + key.Scope + "\" needs that " + key.Scope + "'s id.") // MEM-6, MEM-13
	}
	return engine.CheckMemoryKey(key)
}

// Forget removes a value. Unless the version is empty, it must still have that one.
func (s *Service) Forget(ctx context.Context, key node.MemoryKey, version string) error {
	if _, err := Allow(ctx, EditMemory); err != nil {
		return err
	}
	change := engine.Change{MemoryKey: key}
	if version != "" {
		change.Replaces = &version
	}
	return s.changeMemory(ctx, "memory.delete", key, func(tx *store.Tx) error {
		if _, err := tx.MemoryEntry(tx, key); err != nil {
			return err
		}
		return tx.ChangeMemory(store.PrepareChange(change))
	})
}

func (s *Service) changeMemory(ctx context.Context, action string, key node.MemoryKey, change func(*store.Tx) error) error {
	err := s.audited(ctx, action, key.Key, value.ObjectOf("scope", key.Scope, "scope_id", key.ScopeID), change)
	return instead(instead(err, store.ErrNotFound, notRemembered()), engine.ErrChanged,
		Refuse(Conflict, "MEMORY_CHANGED", "The key no longer holds what you saw. Read it again."))
}
