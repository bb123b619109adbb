package store

import "context"

// Thread is a series of one caller's runs of one workflow.
type Thread struct{ WorkflowID, OwnerID, ID string }

// startAllowance is how long a run that has joined a thread may take to be
// stored. After that, its launch counts as having failed.
const startAllowance = 10e6

// JoinThread adds a run that is about to start from the state of the run
// "after". It is [ErrConflict] if another has joined since that one.
func (tx *Tx) JoinThread(t Thread, runID, after string) error {
	if err := tx.Lock("thread " + t.ID); err != nil {
		return err
	}
	rivals, err := one(tx, tx.Queries, scanInt, `SELECT count(*) FROM thread_runs WHERE workflow_id = $1 AND owner_id = $2 AND thread_id = $3
		AND run_id > $4 AND (run_id >= $5 OR EXISTS (SELECT 1 FROM runs WHERE id = run_id))`,
		t.WorkflowID, t.OwnerID, t.ID, after, firstIDAt(Now()-startAllowance))
	if err != nil {
		return err
	} else if rivals > 0 {
		return ErrConflict
	}
	_, err = tx.exec(`INSERT INTO thread_runs VALUES ($1, $2, $3, $4)`, t.WorkflowID, t.OwnerID, t.ID, runID)
	return err
}

// LatestRun returns the last that did start.
func (q Queries) LatestRun(ctx context.Context, t Thread) (*Run, error) {
	return one(ctx, q, scanRun, `SELECT `+runColumns+` FROM runs
		WHERE id IN (SELECT run_id FROM thread_runs WHERE workflow_id = $1 AND owner_id = $2 AND thread_id = $3) ORDER BY id DESC LIMIT 1`,
		t.WorkflowID, t.OwnerID, t.ID)
}
