package store

import (
	"context"
	"errors"
	"time"

	"github.com/weirflow/weir/internal/engine"
)

// Reserve gives out a rate limit's turns, in order, to the runs of all processes.
func (s *Store) Reserve(ctx context.Context, identifier, jobID string, limit int, window time.Duration) (time.Time, error) {
	var at int64
	err := s.Write(ctx, func(tx *Tx) (err error) {
		if err := tx.Lock("turns " + identifier); err != nil {
			return err
		}
		now := int64(Now())
		at, err = one(tx, tx.Queries, scanInt, `SELECT at FROM turns WHERE identifier = $1 AND job_id = $2 AND keep_until > $3`, identifier, jobID, now)
		if !errors.Is(err, ErrNotFound) {
			return err
		}
		// The newest turn keeps the order, and the oldest of a full window sets the pace.
		at, err = one(tx, tx.Queries, scanInt, `SELECT max(at) FROM (
			SELECT CAST($2 AS BIGINT) AS at
			UNION ALL SELECT max(at) FROM turns WHERE identifier = $1
			UNION ALL SELECT at + $3 FROM (SELECT at FROM turns WHERE identifier = $1 ORDER BY at DESC LIMIT 1 OFFSET $4) AS oldest) AS bounds`,
			identifier, now, window.Microseconds(), limit-1)
		if err != nil {
			return err
		}
		return tx.addTurn(identifier, jobID, at, window)
	})
	return Time(at).Time(), err
}

// Admit takes a turn at once, or else gives [ErrConflict] if the window is full.
func (tx *Tx) Admit(identifier string, limit int, window time.Duration) error {
	if err := tx.Lock("turns " + identifier); err != nil {
		return err
	}
	now := int64(Now())
	taken, err := one(tx, tx.Queries, scanInt, `SELECT count(*) FROM turns WHERE identifier = $1 AND at > $2`, identifier, now-window.Microseconds())
	if err != nil {
		return err
	} else if taken >= int64(limit) {
		return ErrConflict
	}
	return tx.addTurn(identifier, engine.NewID(), now, window)
}

// addTurn also clears away some that can no longer matter.
func (tx *Tx) addTurn(identifier, jobID string, at int64, window time.Duration) error {
	var s steps
	s.exec(tx, `DELETE FROM turns WHERE (identifier, job_id) IN (SELECT identifier, job_id FROM turns WHERE keep_until <= $1 ORDER BY keep_until LIMIT 8)`, Now())
	s.exec(tx, `INSERT INTO turns VALUES ($1, $2, $3, $4) ON CONFLICT (identifier, job_id) DO UPDATE SET at = excluded.at, keep_until = excluded.keep_until`,
		identifier, jobID, at, at+window.Microseconds())
	return s.err
}
