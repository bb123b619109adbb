package store

import (
	"context"
	"errors"
	"time"

	"github.com/weirflow/weir/internal/engine"
)

// Lease is a process's terms for holding runs. It is timed by the database's clock.
type Lease struct {
	Holder string
	Length time.Duration
}

func (l Lease) length() Time { return Time(l.Length.Microseconds()) }

// Claim takes a pending run, or gives [ErrConflict] if it is not pending or its
// workflow is at its cap (ORC-14, DUR-12).
func (tx *Tx) Claim(id string, lease Lease) (*Run, error) {
	run, err := tx.LockRun(id)
	if err != nil {
		return nil, err
	} else if run.Status != engine.StatusPending {
		return nil, ErrConflict
	}
	if run.MaxConcurrent > 0 && run.Signal != Cancel {
		if free, err := tx.freePlaces(run.Origin); err != nil {
			return nil, err
		} else if free <= 0 {
			return nil, ErrConflict
		}
	}
	run.Status, run.Fence = engine.StatusRunning, run.Fence+1
	_, err = tx.exec(`UPDATE runs SET status = 'running', fence = $2, holder = $3, due_at = {now} + $4 WHERE id = $1`, id, run.Fence, lease.Holder, lease.length())
	return run, err
}

func (tx *Tx) freePlaces(run Origin) (int64, error) {
	if err := tx.Lock("cap " + run.WorkflowID); err != nil {
		return 0, err
	}
	running, err := one(tx, tx.Queries, scanInt, `SELECT count(*) FROM runs WHERE status = 'running' AND status <> 'completed' AND workflow_id = $1`, run.WorkflowID)
	return int64(run.MaxConcurrent) - running, err
}

// offerCapped queues the oldest runs that were waiting for the place which this one has left.
func (tx *Tx) offerCapped(run Origin) error {
	if run.MaxConcurrent == 0 {
		return nil
	}
	free, err := tx.freePlaces(run)
	if err != nil || free <= 0 {
		return err
	}
	ids, err := all(tx, tx.Queries, scanText, `SELECT id FROM runs WHERE status = 'pending' AND status <> 'completed' AND workflow_id = $1 ORDER BY id LIMIT $2`, run.WorkflowID, free)
	s := steps{err}
	for _, id := range ids {
		s.do(func() error { return tx.store.runner.Offer(tx, id, false) })
	}
	return s.err
}

// Renew extends a lease, or gives [ErrStale] if the run has another holder.
func (tx *Tx) Renew(id string, fence int64, lease Lease) error {
	return tx.change(ErrStale, `UPDATE runs SET due_at = {now} + $3 WHERE id = $1 AND fence = $2 AND status = 'running'`, id, fence, lease.length())
}

// DueRuns lists, oldest first, runs whose lease, timer or offer has run out.
func (q Queries) DueRuns(ctx context.Context, limit int) ([]string, error) {
	return all(ctx, q, scanText, `SELECT id FROM runs WHERE due_at > 0 AND due_at <= {now} ORDER BY due_at LIMIT $1`, limit)
}

// Revive queues a run that is still due. If it was running, its holder is fenced out.
func (tx *Tx) Revive(id string) error {
	run, err := one(tx, tx.Queries, scanRun, `SELECT `+runColumns+` FROM runs WHERE id = $1 AND due_at > 0 AND due_at <= {now} {for update}`, id)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	if err := tx.makePending(run); err != nil || run.Status != engine.StatusRunning {
		return err
	}
	return tx.offerCapped(run.Origin)
}

func (tx *Tx) makePending(run *Run) error {
	wait := tx.store.offerAgainAfter
	if run.Status == engine.StatusPending { // A long queue must not fill with repeats.
		wait = min(max(wait, Now()-run.StartedAt), 40*wait)
	}
	if _, err := tx.exec(`UPDATE runs SET status = 'pending', holder = '', fence = fence + 1, crashed = $2, due_at = {now} + $3 WHERE id = $1`,
		run.ID, run.Crashed || run.Status == engine.StatusRunning, wait); err != nil {
		return err
	}
	tx.After(func() { tx.store.runner.Changed(run.Origin) })
	return tx.store.runner.Offer(tx, run.ID, run.Signal == Cancel)
}

// GiveUp makes a held run due at once, for when its holder cannot go on with it.
func (tx *Tx) GiveUp(id string, fence int64) error {
	_, err := tx.exec(`UPDATE runs SET due_at = 1 WHERE id = $1 AND fence = $2 AND status = 'running'`, id, fence)
	return err
}

// PutBack undoes a claim under which nothing ran, and has the run offered again later.
func (tx *Tx) PutBack(run *Run, wait time.Duration) error {
	if err := tx.change(ErrStale, `UPDATE runs SET status = 'pending', holder = '', due_at = {now} + $3 WHERE id = $1 AND fence = $2 AND status = 'running'`,
		run.ID, run.Fence, wait.Microseconds()); err != nil {
		return err
	}
	tx.After(func() { tx.store.runner.Changed(run.Origin) })
	return nil
}

// Postpone has the sweeper leave a run alone for a while (DUR-10).
func (tx *Tx) Postpone(id string, wait time.Duration) error {
	_, err := tx.exec(`UPDATE runs SET due_at = {now} + $2 WHERE id = $1 AND due_at > 0`, id, wait.Microseconds())
	return err
}

// ExpireAll makes every running or pending run due. It is for the start of a
// process that has the database to itself, so that earlier holders are known to be dead.
func (tx *Tx) ExpireAll() error {
	_, err := tx.exec(`UPDATE runs SET due_at = 1 WHERE status IN ('running', 'pending') AND status <> 'completed'`)
	return err
}
