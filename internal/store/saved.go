package store

import "context"

// SavedSnapshot is the row of a snapshot that a client has saved.
type SavedSnapshot struct {
	ID                                                 int64
	ExecutionID, WorkflowID, ThreadID, OwnerID, Status string
	NodeCount                                          int
	CreatedAt, ChangedAt                               Time
	// Body is nil in a list.
	Body []byte
}

const savedColumns = `id, execution_id, workflow_id, thread_id, owner_id, status, node_count, created_at, changed_at`

func scanSaved(scan scanner) (*SavedSnapshot, error) {
	s := &SavedSnapshot{}
	return s, scan(&s.ID, &s.ExecutionID, &s.WorkflowID, &s.ThreadID, &s.OwnerID, &s.Status, &s.NodeCount, &s.CreatedAt, &s.ChangedAt, &s.Body)
}

// SavedSnapshot returns an execution's.
func (q Queries) SavedSnapshot(ctx context.Context, executionID string) (*SavedSnapshot, error) {
	return one(ctx, q, scanSaved, `SELECT `+savedColumns+`, body FROM saved_snapshots WHERE execution_id = $1`, executionID)
}

// SaveSnapshot keeps one row for an execution, with its first id and owner (INT-9).
func (tx *Tx) SaveSnapshot(s *SavedSnapshot) (*SavedSnapshot, error) {
	if _, err := tx.exec(`INSERT INTO saved_snapshots (execution_id, workflow_id, thread_id, owner_id, status, node_count, created_at, changed_at, body)
		VALUES ($1, $2, $3, $4, $5, $6, {now}, {now}, $7)
		ON CONFLICT (execution_id) DO UPDATE SET workflow_id = excluded.workflow_id, thread_id = excluded.thread_id, status = excluded.status,
			node_count = excluded.node_count, changed_at = excluded.changed_at, body = excluded.body`,
		s.ExecutionID, s.WorkflowID, s.ThreadID, s.OwnerID, s.Status, s.NodeCount, s.Body); err != nil {
		return nil, err
	}
	return tx.SavedSnapshot(tx, s.ExecutionID)
}

// SnapshotFilter picks saved snapshots. Its zero fields pick all.
type SnapshotFilter struct {
	ExecutionID, WorkflowID, ThreadID, OwnerID, Status string
	// Before picks those that were first saved earlier.
	Before Time
}

func (f SnapshotFilter) conditions() (c conditions) {
	c.addText("execution_id = ?", f.ExecutionID)
	c.addText("workflow_id = ?", f.WorkflowID)
	c.addText("thread_id = ?", f.ThreadID)
	c.addText("owner_id = ?", f.OwnerID)
	c.addText("status = ?", f.Status)
	if f.Before != 0 {
		c.add("created_at < ?", f.Before)
	}
	return c
}

// SavedSnapshots returns a page, newest first, and how many match in all.
func (q Queries) SavedSnapshots(ctx context.Context, f SnapshotFilter, limit, offset int) (page []*SavedSnapshot, total int64, err error) {
	c := f.conditions()
	matching := ` FROM saved_snapshots` + c.where()
	if total, err = one(ctx, q, scanInt, `SELECT count(*)`+matching, c.args...); err != nil {
		return nil, 0, err
	}
	query := `SELECT ` + savedColumns + `, NULL` + matching + ` ORDER BY id DESC LIMIT ` + c.bind(limit) + ` OFFSET ` + c.bind(offset)
	page, err = all(ctx, q, scanSaved, query, c.args...)
	return page, total, err
}

// DeleteSavedSnapshots returns how many there were.
func (tx *Tx) DeleteSavedSnapshots(f SnapshotFilter) (int64, error) {
	c := f.conditions()
	return tx.exec(`DELETE FROM saved_snapshots`+c.where(), c.args...)
}
