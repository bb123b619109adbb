package store

import (
	"context"

	"github.com/weirflow/weir/value"
)

// Kind is a family of small settings documents, such as node types or roles.
type Kind string

// Document is one of them.
type Document struct {
	ID        string
	Body      *value.Object
	ChangedAt Time
}

func scanDocument(scan scanner) (d Document, err error) {
	var body []byte
	if err := scan(&d.ID, &body, &d.ChangedAt); err != nil {
		return d, err
	}
	err = value.Unmarshal(body, &d.Body)
	return d, err
}

// Documents lists those of a kind, by id.
func (q Queries) Documents(ctx context.Context, kind Kind) ([]Document, error) {
	return all(ctx, q, scanDocument, `SELECT id, body, changed_at FROM documents WHERE kind = $1 ORDER BY id`, string(kind))
}

// DocumentTexts returns those of a kind as JSON, by id, for a caller that reads only the few that have changed.
func (q Queries) DocumentTexts(ctx context.Context, kind Kind) (map[string][]byte, error) {
	texts := map[string][]byte{}
	_, err := all(ctx, q, func(scan scanner) (id string, err error) {
		var text []byte
		err = scan(&id, &text)
		texts[id] = text
		return id, err
	}, `SELECT id, body FROM documents WHERE kind = $1`, string(kind))
	return texts, err
}

// Document returns one.
func (q Queries) Document(ctx context.Context, kind Kind, id string) (Document, error) {
	return one(ctx, q, scanDocument, `SELECT id, body, changed_at FROM documents WHERE kind = $1 AND id = $2`, string(kind), id)
}

// PutDocument adds or replaces one, and ends the generation.
func (tx *Tx) PutDocument(kind Kind, id string, body *value.Object) error {
	if _, err := tx.exec(`INSERT INTO documents VALUES ($1, $2, $3, {now})
		ON CONFLICT (kind, id) DO UPDATE SET body = excluded.body, changed_at = excluded.changed_at`,
		string(kind), id, value.AppendJSON(nil, body)); err != nil {
		return err
	}
	return tx.Touch()
}

// DeleteDocument removes one, and ends the generation.
func (tx *Tx) DeleteDocument(kind Kind, id string) error {
	if err := tx.change(ErrNotFound, `DELETE FROM documents WHERE kind = $1 AND id = $2`, string(kind), id); err != nil {
		return err
	}
	return tx.Touch()
}
