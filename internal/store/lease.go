package store

import (
	"context"
	"errors"
	"time"
)

// Lease is a process's terms for holding runs. It is timed by the database's clock.
type Lease struct {
	Holder string
	Length time.Duration
	// Home is the process's workshop, and Adopted, unless empty, one that is gone for good.
	Home, Adopted string
}

func (l Lease) length() Time { return Time(l.Length.Microseconds()) }

// Renew extends a lease, or gives [ErrStale] if the run has another holder.
func (tx *Tx) Renew(id string, fence int64, lease Lease) error {
	return tx.change(ErrStale, `UPDATE runs SET due_at = {now} + $3 WHERE id = $1 AND fence = $2 AND status = 'running'`, id, fence, lease.length())
}

// DueRuns lists, oldest first, runs whose lease or timer has run out, or that were set aside until now.
func (q Queries) DueRuns(ctx context.Context, limit int) ([]string, error) {
	return all(ctx, q, scanText, `SELECT id FROM runs WHERE due_at > 0 AND due_at <= {now} ORDER BY due_at LIMIT $1`, limit)
}

// Revive queues a run that is still due.
func (tx *Tx) Revive(id string) error {
	run, err := one(tx, tx.Queries, scanRun, `SELECT `+runColumns+` FROM runs WHERE id = $1 AND due_at > 0 AND due_at <= {now} {for update}`, id)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return tx.makePending(run)
}

// GiveUp makes a held run due at once, for when its holder cannot go on with it.
func (tx *Tx) GiveUp(id string, fence int64) error {
	_, err := tx.exec(`UPDATE runs SET due_at = 1 WHERE id = $1 AND fence = $2 AND status = 'running'`, id, fence)
	return err
}

// PutBack undoes a claim under which nothing ran, and has the run queued again later.
func (tx *Tx) PutBack(run *Run, wait time.Duration) error {
	if err := tx.change(ErrStale, `UPDATE runs SET status = 'pending', holder = '', due_at = {now} + $3 WHERE id = $1 AND fence = $2 AND status = 'running'`,
		run.ID, run.Fence, wait.Microseconds()); err != nil {
		return err
	}
	tx.After(func() { tx.store.runner.Changed(run.Origin) })
	tx.wakeWorkers() // It has left a place under its cap.
	return nil
}

// Postpone has the sweeper leave a run alone for a while (DUR-10).
func (tx *Tx) Postpone(id string, wait time.Duration) error {
	_, err := tx.exec(`UPDATE runs SET due_at = {now} + $2 WHERE id = $1 AND due_at > 0`, id, wait.Microseconds())
	return err
}

// ExpireAll makes every run due that is held or set aside. It is for the start of a
// process that has the database to itself, so that earlier holders are known to be dead.
func (tx *Tx) ExpireAll() error {
	_, err := tx.exec(`UPDATE runs SET due_at = 1 WHERE status IN ('running', 'pending') AND status <> 'completed' AND due_at > 0`)
	return err
}
