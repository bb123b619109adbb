package store

import (
	"cmp"
	"context"

	"github.com/weirflow/weir/internal/engine"
)

// Lane is one line of the queue. The runs of a workflow whose versions differ in
// their cap stand in separate lanes, so that none waits for a cap that it does not have.
type Lane struct {
	WorkflowID    string
	MaxConcurrent int
}

// Next is the first lane that can follow this one.
func (l Lane) Next() Lane { return Lane{l.WorkflowID, l.MaxConcurrent + 1} }

// NotAfter reports whether the other lane is this one, or a later one.
func (l Lane) NotAfter(other Lane) bool {
	return cmp.Or(cmp.Compare(l.WorkflowID, other.WorkflowID), cmp.Compare(l.MaxConcurrent, other.MaxConcurrent)) <= 0
}

// queued is in the words of the queue's indexes.
const queued = `status = 'pending' AND due_at = 0`

// Lanes lists, in order, those from a given one on that have runs. It seeks once for each, however long it is.
func (q Queries) Lanes(ctx context.Context, from Lane, limit int) ([]Lane, error) {
	const head, inOrder = `SELECT id FROM runs WHERE ` + queued + ` AND (workflow_id, max_concurrent) >= `, ` ORDER BY workflow_id, max_concurrent, started_at, id LIMIT 1`
	return all(ctx, q, func(scan scanner) (lane Lane, err error) {
		err = scan(&lane.WorkflowID, &lane.MaxConcurrent)
		return lane, err
	}, `WITH RECURSIVE lanes (workflow_id, max_concurrent, place) AS (
			SELECT workflow_id, max_concurrent, 1 FROM runs WHERE id = (`+head+`($1, $2)`+inOrder+`)
			UNION ALL
			SELECT r.workflow_id, r.max_concurrent, l.place + 1 FROM lanes l
			JOIN runs r ON r.id = (`+head+`(l.workflow_id, l.max_concurrent + 1)`+inOrder+`) WHERE l.place < $3
		) SELECT workflow_id, max_concurrent FROM lanes ORDER BY place`, from.WorkflowID, from.MaxConcurrent, limit)
}

// Queued counts a workflow's runs in the queue.
func (q Queries) Queued(ctx context.Context, workflowID string) (int64, error) {
	return one(ctx, q, scanInt, `SELECT count(*) FROM runs WHERE `+queued+` AND workflow_id = $1`, workflowID)
}

// Claim takes a lane's oldest runs, as many as its cap allows (ORC-14, DUR-12).
// A transaction that takes from several lanes must do so in their order.
func (tx *Tx) Claim(lane Lane, most int, lease Lease) ([]*Run, error) {
	if lane.MaxConcurrent > 0 {
		if err := tx.Lock("cap " + lane.WorkflowID); err != nil {
			return nil, err
		}
		running, err := one(tx, tx.Queries, scanInt, `SELECT count(*) FROM runs WHERE status = 'running' AND status <> 'completed' AND workflow_id = $1`, lane.WorkflowID)
		if most = min(most, lane.MaxConcurrent-int(running)); err != nil || most <= 0 {
			return nil, err
		}
	}
	return tx.claim(`workflow_id = $7 AND max_concurrent = $8 AND `+atHome, most, lease, lane.WorkflowID, lane.MaxConcurrent)
}

// HasCancelled reports whether [Tx.ClaimCancelled] would find anything.
func (q Queries) HasCancelled(ctx context.Context) (bool, error) {
	found, err := all(ctx, q, scanText, `SELECT id FROM runs WHERE `+queued+` AND signal = 'cancel' ORDER BY started_at, id LIMIT 1`)
	return len(found) > 0, err
}

// atHome lets a process that has the database to itself take every run, wherever its folder has been.
const atHome = `(home IN ('', $4, $5) OR $6)`

// ClaimCancelled takes runs that only have to end, and so wait for no cap. After a crash, only
// a run's home can know that its programs have stopped (DUR-6).
func (tx *Tx) ClaimCancelled(most int, lease Lease) ([]*Run, error) {
	return tx.claim(`signal = 'cancel' AND (NOT crashed OR `+atHome+`)`, most, lease)
}

func (tx *Tx) claim(which string, most int, lease Lease, args ...any) ([]*Run, error) {
	return all(tx, tx.Queries, scanRun, `WITH taken AS MATERIALIZED (SELECT id FROM runs WHERE `+queued+` AND `+which+` ORDER BY started_at, id LIMIT $3 {skip locked})
		UPDATE runs SET status = 'running', fence = fence + 1, holder = $1, due_at = {now} + $2 WHERE id IN (SELECT id FROM taken) RETURNING `+runColumns,
		append([]any{lease.Holder, lease.length(), most, lease.Home, lease.Adopted, !tx.store.Shared()}, args...)...)
}

// makePending puts a run in the queue. If it was running, its holder is fenced out.
func (tx *Tx) makePending(run *Run) error {
	tx.After(func() { tx.store.runner.Changed(run.Origin) })
	tx.wakeWorkers()
	_, err := tx.exec(`UPDATE runs SET status = 'pending', holder = '', fence = fence + 1, crashed = $2, due_at = 0 WHERE id = $1`,
		run.ID, run.Crashed || run.Status == engine.StatusRunning)
	return err
}

// wakeWorkers has every process look at the queue, once the transaction is committed.
func (tx *Tx) wakeWorkers() {
	if tx.wakes {
		return
	}
	tx.wakes = true
	tx.After(func() {
		tx.store.runner.Queued()
		if relay := tx.store.relay; relay != nil && relay.queued.CompareAndSwap(false, true) {
			relay.offer(News{Queued: true})
		}
	})
}
