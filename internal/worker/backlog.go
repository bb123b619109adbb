package worker

import (
	"context"
	"errors"
	"sync"
	"time"
)

// DefaultMaxQueued is how many runs of one workflow may wait for a place.
const DefaultMaxQueued = 100_000

// ErrQueueFull refuses a launch whose workflow has its most runs in the queue.
var ErrQueueFull = errors.New("the workflow's queue is full")

// recountEvery spares a burst of launches a count each.
const recountEvery = 250 * time.Millisecond

// backlog is what this process knows of each workflow's part of the queue.
type backlog struct {
	mu      sync.Mutex
	since   time.Time
	lengths map[string]*length
}

type length struct {
	mu             sync.Mutex
	known          bool
	counted, added int64
}

func (b *backlog) of(workflowID string) *length {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.since) > recountEvery {
		b.since, b.lengths = time.Now(), map[string]*length{}
	}
	if b.lengths[workflowID] == nil {
		b.lengths[workflowID] = &length{}
	}
	return b.lengths[workflowID]
}

// makeRoom counts one more run into a workflow's queue. The limit is not exact,
// since launches that are on their way to the database are not counted again.
func (w *Worker) makeRoom(ctx context.Context, workflowID string) (err error) {
	l, limit := w.backlog.of(workflowID), int64(w.MaxQueued)
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.known || l.added > 0 && l.counted+l.added >= limit { // Some of those may have left.
		l.counted, err = w.Store.Queued(ctx, workflowID)
		l.known, l.added = err == nil, 0
	}
	if err == nil && l.counted >= limit {
		return ErrQueueFull
	}
	l.added++
	return err
}
