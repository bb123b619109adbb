package store

import (
	"context"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirflow/weir/internal/engine"
)

// jointWriters lets one transaction be written while another waits for its sync.
const jointWriters = 2

// joint has the runs that commit at the same time share a Postgres transaction, and its two round trips.
type joint struct {
	turns   chan struct{}
	mu      sync.Mutex
	waiting []*partner
}

type partner struct {
	*Commit
	lease Lease
	done  chan struct{}
	err   error
	// alone says that nothing was written, and that it must try by itself.
	alone bool
}

// Commit is [Tx.Commit] in a write of its own, as far as the caller can tell.
func (s *Store) Commit(ctx context.Context, c *Commit, lease Lease) error {
	var refusal error
	switch {
	case !c.isBrief():
	case !s.Shared():
		refusal = c.refusal()
	default:
		if p := s.join(ctx, c, lease); !p.alone {
			return p.err
		}
	}
	return s.write(ctx, refusal, func(tx *Tx) error { return tx.Commit(c, lease) })
}

// isBrief reports whether the commit will read nothing and touch no other run, so that its partners need not wait for it.
func (c *Commit) isBrief() bool {
	return c.With == nil && c.transcript == nil && c.effects.Return == nil && c.status != engine.StatusPaused && c.Size <= rowBytes &&
		len(c.changes)+len(c.entries)+len(c.children)+len(c.questions)+len(c.effects.Recalled)+len(c.usage)+len(c.files) == 0
}

// join has whoever gets a turn write for all who wait.
func (s *Store) join(ctx context.Context, c *Commit, lease Lease) *partner {
	j, p := &s.joint, &partner{Commit: c, lease: lease, done: make(chan struct{})}
	j.mu.Lock()
	j.waiting = append(j.waiting, p)
	j.mu.Unlock()
	select {
	case j.turns <- struct{}{}:
		j.mu.Lock()
		partners := j.waiting
		j.waiting = nil
		j.mu.Unlock()
		if partners != nil {
			s.commitJointly(ctx, partners)
		}
		<-j.turns
		<-p.done
	case <-p.done:
	}
	return p
}

func (s *Store) commitJointly(ctx context.Context, partners []*partner) {
	err := s.Write(ctx, func(tx *Tx) error {
		statements := tx.sql.(*pipeline)
		statements.queue(`SET LOCAL lock_timeout = '100ms'`) // One run's locked row must not hold up the others.
		for _, p := range partners {
			query, args := p.fenced(p.lease)
			if p.err = checkText(args); p.err == nil {
				statements.queue(query, args...).Exec(func(tag pgconn.CommandTag) error {
					if tag.RowsAffected() == 0 {
						p.err = p.refusal()
					}
					return nil
				})
			}
		}
		w := steps{failure(statements.send(tx))}
		for _, p := range partners {
			if p.err == nil {
				w.do(func() error { return tx.followRow(p.Commit) })
			}
		}
		return w.err
	})
	// Once the connection is lost, nobody knows whether the transaction was committed.
	refused, answered := errors.AsType[*pgconn.PgError](err)
	undone := answered && refused.SeverityUnlocalized == "ERROR" || !errors.Is(err, ErrUnavailable)
	for _, p := range partners {
		if err != nil {
			p.err, p.alone = err, undone
		}
		close(p.done)
	}
}
