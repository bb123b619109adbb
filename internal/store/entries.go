package store

import (
	"context"
	"errors"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// KindForm is that of the documents that define forms.
const KindForm Kind = "form"

// scanPage bounds the memory of a scan, and how long it holds a connection.
const scanPage = 200

// Entry is an entry's row.
type Entry struct {
	node.Entry
	// Number orders the entries by their creation.
	Number int64
}

const selectEntries = `SELECT number, id, form_id, revision, created_at, changed_at, body FROM entries`

func scanEntry(scan scanner) (*Entry, error) {
	e := &Entry{}
	var created, changed Time
	var body []byte
	if err := scan(&e.Number, &e.ID, &e.FormID, &e.Revision, &created, &changed, &body); err != nil {
		return nil, err
	}
	parsed, err := value.ParseJSON(body)
	e.Values, _ = parsed.(*value.Object)
	e.CreatedAt, e.ChangedAt = created.Time(), changed.Time()
	return e, err
}

func entryOrNil(e *Entry, err error) (*node.Entry, error) {
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &e.Entry, nil
}

// Entry is [engine.Entries.Entry].
func (q Queries) Entry(ctx context.Context, id string) (*node.Entry, error) {
	return entryOrNil(one(ctx, q, scanEntry, selectEntries+` WHERE id = $1`, id))
}

// EntryAt is [engine.Entries.EntryAt].
func (q Queries) EntryAt(ctx context.Context, number int64) (*node.Entry, error) {
	return entryOrNil(one(ctx, q, scanEntry, selectEntries+` WHERE number = $1`, number))
}

// EntryFilter picks a form's entries.
type EntryFilter struct {
	FormID string
	// Search is a part of any value, in any case.
	Search string
}

func (f EntryFilter) conditions() (c conditions) {
	if c.add("form_id = ?", f.FormID); f.Search != "" {
		c.add(`search LIKE ? ESCAPE '\'`, containing(f.Search))
	}
	return c
}

// WalkEntries visits them oldest first, until visit fails.
func (q Queries) WalkEntries(ctx context.Context, f EntryFilter, visit func(*Entry) error) error {
	for after := int64(0); ; {
		c := f.conditions()
		c.add("number > ?", after)
		page, err := all(ctx, q, scanEntry, selectEntries+c.where()+` ORDER BY number LIMIT `+c.bind(scanPage), c.args...)
		for _, e := range page {
			if err := visit(e); err != nil {
				return err
			}
			after = e.Number
		}
		if len(page) < scanPage {
			return err
		}
	}
}

// ScanEntries is [engine.Entries.ScanEntries].
func (q Queries) ScanEntries(ctx context.Context, formID string, visit func(int64, node.Entry)) error {
	return q.WalkEntries(ctx, EntryFilter{FormID: formID}, func(e *Entry) error {
		visit(e.Number, e.Entry)
		return nil
	})
}

// Entries lists those before a number, or the newest for 0.
func (q Queries) Entries(ctx context.Context, f EntryFilter, before int64, limit int) ([]*Entry, error) {
	c := f.conditions()
	if before > 0 {
		c.add("number < ?", before)
	}
	return all(ctx, q, scanEntry, selectEntries+c.where()+` ORDER BY number DESC LIMIT `+c.bind(limit), c.args...)
}

// CountEntries counts them.
func (q Queries) CountEntries(ctx context.Context, f EntryFilter) (int64, error) {
	c := f.conditions()
	return one(ctx, q, scanInt, `SELECT count(*) FROM entries`+c.where(), c.args...)
}

// EntryChange is a change that has been encoded, outside the transaction.
type EntryChange struct {
	forms.Change
	search string
	body   []byte
}

// PrepareEntry encodes one.
func PrepareEntry(change forms.Change) EntryChange {
	return EntryChange{change, forms.SearchText(change.Entry()), value.AppendJSON(nil, change.Entry().Values)}
}

// ChangeEntry gives [engine.ErrChanged] if the entry is no longer as it was read, or its form has gone.
func (tx *Tx) ChangeEntry(c EntryChange) error {
	e := c.Entry()
	switch at := engine.InstantOf(e.ChangedAt); {
	case c.Before == nil:
		return tx.change(engine.ErrChanged, `INSERT INTO entries (id, form_id, revision, created_at, changed_at, search, body)
			SELECT $1, id, 1, $3, $3, $4, $5 FROM documents WHERE kind = 'form' AND id = $2 ON CONFLICT DO NOTHING`, e.ID, e.FormID, at, c.search, c.body)
	case c.After == nil:
		return tx.change(engine.ErrChanged, `DELETE FROM entries WHERE id = $1 AND revision = $2`, e.ID, e.Revision)
	default:
		return tx.change(engine.ErrChanged, `UPDATE entries SET revision = $2, changed_at = $3, search = $4, body = $5 WHERE id = $1 AND revision + 1 = $2`,
			e.ID, e.Revision, at, c.search, c.body)
	}
}

// DeleteEntries removes all of a form's.
func (tx *Tx) DeleteEntries(formID string) error {
	_, err := tx.exec(`DELETE FROM entries WHERE form_id = $1`, formID)
	return err
}
