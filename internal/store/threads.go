package store

import "context"

// Thread is a series of one caller's runs of one workflow.
type Thread struct{ WorkflowID, OwnerID, ID string }

// JoinThread adds a run that is about to start.
func (tx *Tx) JoinThread(t Thread, runID string) error {
	_, err := tx.exec(`INSERT INTO thread_runs VALUES ($1, $2, $3, $4)`, t.WorkflowID, t.OwnerID, t.ID, runID)
	return err
}

// LatestRun returns the last that did start.
func (q Queries) LatestRun(ctx context.Context, t Thread) (*Run, error) {
	return one(ctx, q, scanRun, `SELECT `+runColumns+` FROM runs
		WHERE id IN (SELECT run_id FROM thread_runs WHERE workflow_id = $1 AND owner_id = $2 AND thread_id = $3) ORDER BY id DESC LIMIT 1`,
		t.WorkflowID, t.OwnerID, t.ID)
}
