package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
)

// largestBatch bounds how long the first write of a batch waits for the others.
const largestBatch = 256

// writer is SQLite's one writing connection. Writes that arrive while it syncs
// share the next transaction, and so the next sync.
type writer struct {
	store    *Store
	conn     *sql.Conn
	sql      *prepared
	requests chan *request
	stopping chan struct{}
	stopped  chan struct{}
}

type request struct {
	change func(*Tx) error
	// refusal, unless nil, is the one error that the write is expected to give, and
	// then before it has changed anything. It needs no savepoint, which copies each page.
	refusal error
	tx      *Tx
	err     error
	done    chan struct{}
}

func startWriter(s *Store, conn *sql.Conn) *writer {
	w := &writer{s, conn, &prepared{on: conn}, make(chan *request), make(chan struct{}), make(chan struct{})}
	go w.serve()
	return w
}

func (w *writer) stop() error {
	close(w.stopping)
	<-w.stopped
	w.sql.close()
	return w.conn.Close()
}

func (w *writer) write(ctx context.Context, refusal error, change func(*Tx) error) (*Tx, error) {
	r := &request{change: change, refusal: refusal, done: make(chan struct{})}
	select {
	case w.requests <- r:
		<-r.done
		return r.tx, r.err
	case <-w.stopping:
		return nil, fmt.Errorf("%w: it is closed", ErrUnavailable)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (w *writer) serve() {
	defer close(w.stopped)
	var batch []*request
	for {
		select {
		case first := <-w.requests:
			batch = w.gather(append(batch[:0], first))
		case <-w.stopping:
			return
		}
		// SQLite may already have rolled back a batch in which a statement failed.
		if err := w.commit(batch); err != nil && len(batch) == 1 {
			batch[0].err = err
		} else if err != nil {
			for i, r := range batch {
				if err := w.commit(batch[i : i+1]); err != nil {
					r.err = err
				}
			}
		}
		for _, r := range batch {
			close(r.done)
		}
		clear(batch)
	}
}

// gather takes the writes that wait, and those that are about to.
func (w *writer) gather(batch []*request) []*request {
	for yielded := false; len(batch) < largestBatch; {
		select {
		case r := <-w.requests:
			batch, yielded = append(batch, r), false
		default:
			if yielded {
				return batch
			}
			runtime.Gosched()
			yielded = true
		}
	}
	return batch
}

// commit returns a failure of the database. A write that refuses itself is
// undone alone, and has its own error.
func (w *writer) commit(batch []*request) (err error) {
	do := func(statement string) {
		if err == nil {
			_, err = w.sql.ExecContext(context.Background(), statement)
			err = failure(err)
		}
	}
	do("BEGIN IMMEDIATE")
	for _, r := range batch {
		guarded := r.refusal == nil
		if guarded {
			do("SAVEPOINT part")
		}
		if err != nil {
			break
		}
		r.tx = &Tx{Queries: Queries{w.store, w.sql}, Context: context.Background()}
		switch r.err = r.tx.run(r.change); {
		case r.err == nil || errors.Is(r.err, r.refusal):
		case guarded && !errors.Is(r.err, ErrUnavailable):
			do("ROLLBACK TO part")
		default:
			err = r.err
		}
		if guarded {
			do("RELEASE part")
		}
	}
	if do("COMMIT"); err != nil {
		_, _ = w.sql.ExecContext(context.Background(), "ROLLBACK") // It fails if that has happened.
	}
	return err
}
