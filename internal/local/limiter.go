package local

import (
	"context"
	"maps"
	"sync"
	"time"
)

// limiter keeps rate limits for the runs of one process.
type limiter struct {
	clock  *Clock
	mu     sync.Mutex
	queues map[string]*reservations
	// sweepAt is the number of identifiers at which the idle ones are dropped.
	sweepAt int
}

// reservations are one identifier's, in the order of their instants.
type reservations struct {
	jobs  []string
	byJob map[string]time.Time
	// window is the longest that any job has asked for.
	window time.Duration
}

// Reserve serves jobs in the order in which they ask.
func (l *limiter) Reserve(_ context.Context, identifier, jobID string, limit int, window time.Duration) (time.Time, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	at := l.clock.Now()
	r := l.queue(identifier, at)
	r.window = max(r.window, window)
	r.forget(at)
	if reserved, ok := r.byJob[jobID]; ok {
		return reserved, nil
	}
	if n := len(r.jobs); n > 0 {
		at = later(at, r.byJob[r.jobs[n-1]])
		if n >= limit {
			at = later(at, r.byJob[r.jobs[n-limit]].Add(window))
		}
	}
	r.jobs, r.byJob[jobID] = append(r.jobs, jobID), at
	return at, nil
}

func (l *limiter) queue(identifier string, now time.Time) *reservations {
	if r := l.queues[identifier]; r != nil {
		return r
	}
	if len(l.queues) >= l.sweepAt {
		maps.DeleteFunc(l.queues, func(_ string, r *reservations) bool {
			r.forget(now)
			return len(r.jobs) == 0
		})
		l.sweepAt = 2 * len(l.queues)
	}
	if l.queues == nil {
		l.queues = map[string]*reservations{}
	}
	l.queues[identifier] = &reservations{byJob: map[string]time.Time{}}
	return l.queues[identifier]
}

func (r *reservations) forget(now time.Time) {
	for len(r.jobs) > 0 && now.Sub(r.byJob[r.jobs[0]]) > r.window {
		delete(r.byJob, r.jobs[0])
		r.jobs = r.jobs[1:]
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
