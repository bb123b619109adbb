package store

import (
	"context"
	"errors"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const previewBytes = 200

// MemoryEntry is a remembered value's row.
type MemoryEntry struct {
	node.MemoryKey
	// Remembered has no value in a list.
	engine.Remembered
	ChangedAt Time
	// Size is that of the value's JSON, and Preview its start.
	Size    int64
	Preview string
}

const (
	memoryColumns = `scope, scope_id, name, version, expires_at, changed_at, size, preview`
	// liveKey takes the key's three parts, and the time.
	liveKey = `scope = $1 AND scope_id = $2 AND name = $3 AND (expires_at = 0 OR expires_at > $4)`
)

func scanMemory(scan scanner) (*MemoryEntry, error) {
	e := &MemoryEntry{}
	var body []byte
	err := scan(&e.Scope, &e.ScopeID, &e.Key, &e.Version, &e.ExpiresAt, &e.ChangedAt, &e.Size, &e.Preview, &body)
	if err == nil && body != nil {
		e.Value, err = value.ParseJSON(body)
	}
	return e, err
}

// MemoryEntry returns one that has not expired.
func (q Queries) MemoryEntry(ctx context.Context, key node.MemoryKey) (*MemoryEntry, error) {
	return one(ctx, q, scanMemory, `SELECT `+memoryColumns+`, body FROM memory WHERE `+liveKey, key.Scope, key.ScopeID, key.Key, Now())
}

// Recall is [engine.Memory.Recall].
func (q Queries) Recall(ctx context.Context, key node.MemoryKey) (engine.Remembered, error) {
	entry, err := q.MemoryEntry(ctx, key)
	if errors.Is(err, ErrNotFound) {
		return engine.Remembered{}, nil
	} else if err != nil {
		return engine.Remembered{}, err
	}
	return entry.Remembered, nil
}

// MemoryFilter picks entries. Its zero fields pick all.
type MemoryFilter struct {
	Scope, ScopeID string
	// Search is a part of the key or of the scope's id, with its ASCII letters in any case.
	Search        string
	Limit, Offset int
}

// MemoryEntries returns a page, by scope, scope id and key, and how many match in all.
func (q Queries) MemoryEntries(ctx context.Context, f MemoryFilter) (page []*MemoryEntry, total int64, err error) {
	var c conditions
	c.add("(expires_at = 0 OR expires_at > ?)", Now())
	c.addText("scope = ?", f.Scope)
	c.addText("scope_id = ?", f.ScopeID)
	if f.Search != "" { // Both databases fold only ASCII in these columns, so they fold the term too.
		c.add(`lower(scope_id || ' ' || name) LIKE lower(CAST(? AS TEXT) {bytewise}) ESCAPE '\'`, "%"+likeLiteral.Replace(f.Search)+"%")
	}
	if total, err = one(ctx, q, scanInt, `SELECT count(*) FROM memory`+c.where(), c.args...); err != nil {
		return nil, 0, err
	}
	query := `SELECT ` + memoryColumns + `, NULL FROM memory` + c.where() + ` ORDER BY scope, scope_id, name LIMIT ` + c.bind(f.Limit) + ` OFFSET ` + c.bind(f.Offset)
	page, err = all(ctx, q, scanMemory, query, c.args...)
	return page, total, err
}

// MemoryChange is a change whose value has been encoded, outside the transaction.
type MemoryChange struct {
	engine.Change
	body []byte
}

// PrepareChange encodes one.
func PrepareChange(change engine.Change) MemoryChange {
	return MemoryChange{change, value.AppendJSON(nil, change.Value)}
}

// ChangeMemory gives [engine.ErrChanged] if the key no longer has the version that the change replaces.
func (tx *Tx) ChangeMemory(c MemoryChange) error {
	now := Now()
	key := []any{c.Scope, c.ScopeID, c.Key, now}
	row := []any{c.Scope, c.ScopeID, c.Key, now, c.Version, c.ExpiresAt, len(c.body), strings.ToValidUTF8(string(c.body[:min(len(c.body), previewBytes)]), ""), c.body}
	const set = `SET changed_at = $4, version = $5, expires_at = $6, size = $7, preview = $8, body = $9`
	const put = `INSERT INTO memory VALUES ($1, $2, $3, $5, $6, $4, $7, $8, $9) ON CONFLICT (scope, scope_id, name) DO UPDATE ` + set
	var s steps
	switch {
	case c.Version == "" && c.Replaces == nil:
		s.exec(tx, `DELETE FROM memory WHERE `+liveKey, key...)
	case c.Version == "":
		s.err = tx.change(engine.ErrChanged, `DELETE FROM memory WHERE `+liveKey+` AND version = $5`, append(key, *c.Replaces)...)
	case c.Replaces == nil:
		s.exec(tx, put, row...)
	case *c.Replaces == "":
		s.err = tx.change(engine.ErrChanged, put+` WHERE memory.expires_at > 0 AND memory.expires_at <= $4`, row...)
	default:
		s.err = tx.change(engine.ErrChanged, `UPDATE memory `+set+` WHERE `+liveKey+` AND version = $10`, append(row, *c.Replaces)...)
	}
	if c.ExpiresAt > 0 { // Each value that will expire clears away more than itself.
		s.exec(tx, `DELETE FROM memory WHERE expires_at > 0 AND expires_at <= $1 AND (scope, scope_id, name) IN
			(SELECT scope, scope_id, name FROM memory WHERE expires_at > 0 AND expires_at <= $1 ORDER BY expires_at LIMIT 8)`, now)
	}
	return s.err
}

func (tx *Tx) forget(scope, scopeID string) error {
	_, err := tx.exec(`DELETE FROM memory WHERE scope = $1 AND scope_id = $2`, scope, scopeID)
	return err
}

// remember brings about what a commit does to memory.
func (tx *Tx) remember(c *Commit) error {
	var s steps
	for _, change := range c.changes {
		if t := c.transcript; t != nil && change.Scope == node.ScopeSession && change.ScopeID == t.sessionID {
			if _, err := tx.LockSession(t.sessionID); errors.Is(err, ErrNotFound) {
				continue // Its memory went with it, and the turn is being cancelled.
			} else if err != nil {
				return err
			}
		}
		s.do(func() error { return tx.ChangeMemory(change) })
	}
	if c.effects.Forget {
		for _, scope := range engine.RunScopes {
			s.do(func() error { return tx.forget(scope, c.run.ID) })
		}
	}
	return s.err
}
