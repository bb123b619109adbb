package store

import (
	"context"
	"strings"
)

// Workflow is a workflow's row.
type Workflow struct {
	ID, Name, Description, OwnerID string
	// Revision goes up at every change.
	Revision int64
	// Published is the version that runs, or 0.
	Published            int64
	CreatedAt, ChangedAt Time
	// Draft is nil while it equals the published version.
	Draft []byte
}

// Version is a workflow as it was published. It never changes.
type Version struct {
	WorkflowID   string
	Number       int64
	Author, Note string
	CreatedAt    Time
	Document     []byte
}

const workflowColumns = `id, name, description, owner_id, revision, published, created_at, changed_at, draft`

func scanWorkflow(scan scanner) (*Workflow, error) {
	w := &Workflow{}
	return w, scan(&w.ID, &w.Name, &w.Description, &w.OwnerID, &w.Revision, &w.Published, &w.CreatedAt, &w.ChangedAt, &w.Draft)
}

// Workflow returns one.
func (q Queries) Workflow(ctx context.Context, id string) (*Workflow, error) {
	return one(ctx, q, scanWorkflow, `SELECT `+workflowColumns+` FROM workflows WHERE id = $1`, id)
}

// WorkflowFilter picks workflows.
type WorkflowFilter struct {
	// Search is a part of the name, in any case.
	Search        string
	Limit, Offset int
}

// Workflows returns a page, the last changed first, and how many match in all.
func (q Queries) Workflows(ctx context.Context, f WorkflowFilter) (page []*Workflow, total int64, err error) {
	const matching = ` FROM workflows WHERE search_name LIKE $1 ESCAPE '\'`
	if total, err = one(ctx, q, scanInt, `SELECT count(*)`+matching, containing(f.Search)); err != nil {
		return nil, 0, err
	}
	page, err = all(ctx, q, scanWorkflow, `SELECT `+workflowColumns+matching+` ORDER BY changed_at DESC, id LIMIT $2 OFFSET $3`,
		containing(f.Search), f.Limit, f.Offset)
	return page, total, err
}

// SaveWorkflow stores a workflow at its Revision. That is 1 for a new one, and
// otherwise one more than what is stored; anything else is [ErrConflict].
func (tx *Tx) SaveWorkflow(w *Workflow) error {
	args := []any{w.ID, w.Name, strings.ToLower(w.Name), w.Description, w.OwnerID, w.Revision, w.Published, w.CreatedAt, w.ChangedAt, orNull(w.Draft)}
	if w.Revision == 1 {
		return tx.change(ErrConflict, `INSERT INTO workflows VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING`, args...)
	}
	return tx.change(ErrConflict, `UPDATE workflows SET name = $2, search_name = $3, description = $4, owner_id = $5, revision = $6,
		published = $7, created_at = $8, changed_at = $9, draft = $10 WHERE id = $1 AND revision + 1 = $6`, args...)
}

func orNull(data []byte) any {
	if data == nil {
		return nil
	}
	return data
}

// DeleteWorkflow removes a workflow and its versions. Its runs stay, with their definitions.
func (tx *Tx) DeleteWorkflow(id string) error {
	if err := tx.change(ErrNotFound, `DELETE FROM workflows WHERE id = $1`, id); err != nil {
		return err
	}
	var s steps
	for _, table := range []string{"versions", "hooks", "test_listeners"} {
		s.exec(tx, `DELETE FROM `+table+` WHERE workflow_id = $1`, id)
	}
	return s.err
}

// AddVersion stores a version.
func (tx *Tx) AddVersion(v *Version) error {
	return tx.change(ErrConflict, `INSERT INTO versions VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		v.WorkflowID, v.Number, v.Author, v.Note, v.CreatedAt, v.Document)
}

func scanVersion(scan scanner) (*Version, error) {
	v := &Version{}
	return v, scan(&v.WorkflowID, &v.Number, &v.Author, &v.Note, &v.CreatedAt, &v.Document)
}

// Version returns one.
func (q Queries) Version(ctx context.Context, workflowID string, number int64) (*Version, error) {
	return one(ctx, q, scanVersion, `SELECT * FROM versions WHERE workflow_id = $1 AND number = $2`, workflowID, number)
}

// PublishedVersion returns the version of a workflow that runs.
func (q Queries) PublishedVersion(ctx context.Context, workflowID string) (*Version, error) {
	return one(ctx, q, scanVersion, `SELECT v.* FROM versions v JOIN workflows w ON w.id = v.workflow_id AND w.published = v.number WHERE w.id = $1`, workflowID)
}

// Versions lists those before a number, or the newest for 0, without their documents.
func (q Queries) Versions(ctx context.Context, workflowID string, before int64, limit int) ([]*Version, error) {
	return all(ctx, q, scanVersion, `SELECT workflow_id, number, author, note, created_at, NULL FROM versions
		WHERE workflow_id = $1 AND (number < $2 OR $2 = 0) ORDER BY number DESC LIMIT $3`, workflowID, before, limit)
}

// PutDefinition stores what runs are pinned to, unless it is there already.
func (tx *Tx) PutDefinition(hash string, body []byte) error {
	_, err := tx.exec(`INSERT INTO definitions VALUES ($1, $2) ON CONFLICT DO NOTHING`, hash, body)
	return err
}

// Definition returns what [Tx.PutDefinition] stored.
func (q Queries) Definition(ctx context.Context, hash string) ([]byte, error) {
	return one(ctx, q, scanBytes, `SELECT body FROM definitions WHERE hash = $1`, hash)
}
