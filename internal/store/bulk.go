package store

import "context"

// Retriable lists the ids of those that began by themselves, on a published version, and have not been run again.
func (q Queries) Retriable(ctx context.Context, f RunFilter) ([]string, error) {
	return searchRuns(ctx, q, scanText, "id", f, `root_id = id AND version > 0 AND NOT EXISTS (SELECT 1 FROM runs later WHERE later.rerun_of = runs.id AND later.rerun_of <> '')`)
}

// Cancellable lists the ids of those that have not been told to end.
func (q Queries) Cancellable(ctx context.Context, f RunFilter) ([]string, error) {
	return searchRuns(ctx, q, scanText, "id", f, `signal <> 'cancel'`)
}

// BeOnlyRerun gives [ErrConflict] if the earlier run has another.
func (tx *Tx) BeOnlyRerun(earlierID, runID string) error {
	if err := tx.Lock("rerun " + earlierID); err != nil {
		return err
	}
	others, err := all(tx, tx.Queries, scanText, `SELECT id FROM runs WHERE rerun_of = $1 AND rerun_of <> '' AND id <> $2 LIMIT 1`, earlierID, runID)
	if len(others) > 0 {
		return ErrConflict
	}
	return err
}
