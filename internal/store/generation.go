package store

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// noticeWithin is how long a server on SQLite may miss a [ChangeBeside].
	noticeWithin = 100 * time.Millisecond
	// sharedNotice is the warning that each process on Postgres gets before a generation ends: a [Tx.Touch] holds
	// touchLock for that long before it commits. So a generation that is read while the lock is free lasts at least as long.
	sharedNotice = 5 * time.Millisecond
	touchLock    = "generation"

	selectGeneration = `SELECT value FROM counters WHERE name = 'generation'`
)

func waitToBeNoticed() { time.Sleep(noticeWithin) }

// generation spares the database a read for each request.
type generation struct {
	number atomic.Int64
	// goodUntil is the last moment for which number is known to be right.
	goodUntil atomic.Pointer[time.Time]

	// turn is held for a read, and guards the last one to fail.
	turn     chan struct{}
	failedAt time.Time
	err      error
}

func (g *generation) covers(moment time.Time) bool {
	until := g.goodUntil.Load()
	return until != nil && moment.Before(*until)
}

func (g *generation) raise(to int64) {
	for known := g.number.Load(); known < to && !g.number.CompareAndSwap(known, to); {
		known = g.number.Load()
	}
}

// Generation goes up at each [Tx.Touch], in any process. What was read under
// one generation may be kept for as long as it lasts.
func (s *Store) Generation(ctx context.Context) (int64, error) {
	g := &s.generation
	if asked := time.Now(); !g.covers(asked) {
		if err := s.renewGeneration(ctx, asked); err != nil {
			return 0, err
		}
	}
	return g.number.Load(), nil
}

// renewGeneration lets callers share a read, and its failure too if it began after they asked.
func (s *Store) renewGeneration(ctx context.Context, asked time.Time) error {
	g := &s.generation
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return failure(context.Cause(ctx))
	}
	if g.covers(asked) {
		return nil
	} else if asked.Before(g.failedAt) {
		return g.err
	}
	began := time.Now()
	number, lasts, err := s.readGeneration(ctx)
	if err == nil {
		g.raise(number)
		g.goodUntil.Store(new(began.Add(lasts)))
	} else if ctx.Err() == nil {
		g.failedAt, g.err = began, err
	}
	return err
}

func (s *Store) readGeneration(ctx context.Context) (number int64, lasts time.Duration, err error) {
	if !s.Shared() {
		number, err = one(ctx, s.Queries, scanInt, selectGeneration)
		return number, noticeWithin, err
	}
	// One statement would take its snapshot before it tried the lock, and miss a commit between the two.
	var batch pgx.Batch
	var free bool
	batch.Queue(`SELECT pg_try_advisory_xact_lock_shared(`+lockKey+`)`, touchLock).QueryRow(func(row pgx.Row) error { return row.Scan(&free) })
	batch.Queue(selectGeneration).QueryRow(func(row pgx.Row) error { return row.Scan(&number) })
	if err = failure(s.pool.SendBatch(ctx, &batch).Close()); free {
		lasts = sharedNotice
	}
	return number, lasts, err
}

// Touch ends the generation.
func (tx *Tx) Touch() error {
	if tx.shared && !tx.gaveNotice {
		if err := tx.Lock(touchLock); err != nil {
			return err
		}
		time.Sleep(sharedNotice)
		tx.gaveNotice = true
	}
	next, err := one(tx, tx.Queries, scanInt, `UPDATE counters SET value = value + 1 WHERE name = 'generation' RETURNING value`)
	tx.After(func() { tx.store.generation.raise(next) })
	return err
}
