package worker

import (
	"context"
	"sync"

	"github.com/weirflow/weir/internal/store"
)

// queue brings pending runs to [Worker.resume]. It may lose or repeat one: a
// claim decides who runs it, and the sweeper offers it again.
type queue interface {
	offer(tx *store.Tx, runID string, urgent bool) error
	// admits reports whether a new run may start here without joining the queue.
	admits(callerWaits bool) bool
	start() error
	stop(ctx context.Context)
}

// localQueue serves a database that has one process.
type localQueue struct {
	w     *Worker
	ready chan struct{}

	mu      sync.Mutex
	waiting []string
	has     map[string]bool
}

func newLocalQueue(w *Worker) *localQueue {
	return &localQueue{w: w, ready: make(chan struct{}, 1), has: map[string]bool{}}
}

func (q *localQueue) offer(tx *store.Tx, runID string, urgent bool) error {
	tx.After(func() {
		if urgent {
			go q.w.resume(runID)
		} else {
			q.push(runID)
		}
	})
	return nil
}

func (q *localQueue) push(runID string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.has[runID] {
		q.waiting, q.has[runID] = append(q.waiting, runID), true
	}
	nudge(q.ready)
}

func (q *localQueue) pop() (runID string, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.waiting, q.has = nil, map[string]bool{} // Neither shrinks by itself.
		return "", false
	}
	runID, q.waiting = q.waiting[0], q.waiting[1:]
	delete(q.has, runID)
	return runID, true
}

func (q *localQueue) admits(bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting) == 0
}

func (q *localQueue) start() error {
	q.w.chores.Go(func() {
		for {
			select {
			case <-q.ready:
				q.dispatch()
			case <-q.w.open.Done():
				return
			}
		}
	})
	return nil
}

func (q *localQueue) dispatch() {
	for q.w.awaitPlace() {
		runID, ok := q.pop()
		if !ok {
			q.w.leavePlace()
			return
		}
		go func() {
			defer q.w.leavePlace()
			q.w.resume(runID)
		}()
	}
}

func (q *localQueue) stop(context.Context) {}

func (w *Worker) awaitPlace() bool {
	select {
	case w.places <- struct{}{}:
		return true
	case <-w.open.Done():
		return false
	}
}

func (w *Worker) tryPlace() bool {
	select {
	case w.places <- struct{}{}:
		return true
	default:
		return false
	}
}

func (w *Worker) leavePlace() { <-w.places }

func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
