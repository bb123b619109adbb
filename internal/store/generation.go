package store

import (
	"context"
	"sync/atomic"
	"time"
)

// noticeWithin is how long a server on SQLite may miss a [ChangeBeside].
const noticeWithin = 100 * time.Millisecond

func waitToBeNoticed() { time.Sleep(noticeWithin) }

// generation spares SQLite a read for each request.
type generation struct {
	number atomic.Int64
	readAt atomic.Pointer[time.Time]

	// turn is held for a read. begun counts the reads, and last is the number of the one that gave stored and err.
	turn         chan struct{}
	begun        atomic.Int64
	last, stored int64
	err          error
}

// read lets callers share a query, if it began after they called.
func (g *generation) read(ctx context.Context, q Queries) (int64, error) {
	before := g.begun.Load()
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return 0, failure(context.Cause(ctx))
	}
	if g.last > before {
		return g.stored, g.err
	}
	number := g.begun.Add(1)
	stored, err := one(ctx, q, scanInt, `SELECT value FROM counters WHERE name = 'generation'`)
	if ctx.Err() == nil {
		g.last, g.stored, g.err = number, stored, err
	}
	return stored, err
}

func (g *generation) raise(to int64) {
	for known := g.number.Load(); known < to && !g.number.CompareAndSwap(known, to); {
		known = g.number.Load()
	}
}

// Generation goes up at each [Tx.Touch], in any process. What was read under
// one generation may be kept for as long as it lasts.
func (s *Store) Generation(ctx context.Context) (int64, error) {
	g, now := &s.generation, time.Now()
	if last := g.readAt.Load(); last != nil && now.Sub(*last) < noticeWithin {
		return g.number.Load(), nil
	}
	stored, err := g.read(ctx, s.Queries)
	if err != nil || s.Shared() {
		return stored, err
	}
	g.raise(stored)
	g.readAt.Store(new(now))
	return g.number.Load(), nil
}

// Touch ends the generation.
func (tx *Tx) Touch() error {
	next, err := one(tx, tx.Queries, scanInt, `UPDATE counters SET value = value + 1 WHERE name = 'generation' RETURNING value`)
	tx.After(func() { tx.store.generation.raise(next) })
	return err
}
