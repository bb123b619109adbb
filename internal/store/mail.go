package store

import (
	"context"
	"errors"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/value"
)

// Send leaves mail for a run that the caller has locked and found not to have
// ended. It is the only way to reach a run from outside, whoever holds it.
func (tx *Tx) Send(run *Run, mail engine.Mail) error {
	encoded, err := value.Marshal(&mail)
	s := steps{err}
	s.exec(tx, `INSERT INTO mail (run_id, sealed) VALUES ($1, $2)`, run.ID, tx.store.pack(run.ID, encoded))
	if signal, is := signals[mail.Kind]; is && run.Signal != Cancel {
		run.Signal = signal
		s.exec(tx, `UPDATE runs SET signal = $2 WHERE id = $1`, run.ID, string(signal))
	}
	if mail.Kind == engine.Halting { // No answer may be accepted from here on.
		s.exec(tx, `UPDATE questions SET status = 'cancelled', settled_at = {now}, settled_by = $3 WHERE root_id = $1 AND run_id = $2 AND status = 'pending'`,
			run.RootID, run.ID, mail.User)
	}
	switch {
	case run.Status == engine.StatusRunning:
		tx.After(func() { tx.store.runner.Mailed(run.ID) })
	case run.Status == engine.StatusPaused || mail.Kind == engine.Halting:
		s.do(func() error { return tx.makePending(run) })
		run.Status = engine.StatusPending
	}
	return s.err
}

// sendTo drops mail for a run that is gone or has ended.
func (tx *Tx) sendTo(runID string, mail engine.Mail) error {
	return tx.withRun(runID, func(run *Run) error { return tx.Send(run, mail) })
}

var signals = map[engine.Kind]Signal{engine.Halting: Cancel, engine.Held: Pause, engine.Released: NoSignal}

// wakeIfMailed keeps a run from pausing on mail that it has not seen.
func (tx *Tx) wakeIfMailed(runID string) error {
	_, err := one(tx, tx.Queries, scanInt, `SELECT id FROM mail WHERE run_id = $1 LIMIT 1`, runID)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return tx.withRun(runID, tx.makePending)
}

// Mail returns a run's mail after an id, in the order sent.
func (q Queries) Mail(ctx context.Context, runID string, after int64) ([]engine.Mail, error) {
	return all(ctx, q, func(scan scanner) (mail engine.Mail, err error) {
		var data []byte
		if err = scan(&mail.ID, &data); err == nil {
			data, err = q.store.unpack(runID, data)
		}
		if err == nil {
			err = value.Unmarshal(data, &mail)
		}
		return mail, err
	}, `SELECT id, sealed FROM mail WHERE run_id = $1 AND id > $2 ORDER BY id`, runID, after)
}

// MailedRuns lists the runs of a holder that have mail.
func (q Queries) MailedRuns(ctx context.Context, holder string) ([]string, error) {
	return all(ctx, q, scanText, `SELECT id FROM runs WHERE status = 'running' AND status <> 'completed' AND holder = $1
		AND EXISTS (SELECT 1 FROM mail WHERE run_id = runs.id)`, holder)
}
