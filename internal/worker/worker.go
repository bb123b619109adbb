// Package worker drives stored runs. It queues them, holds each under a lease
// while it runs, and sweeps up whatever has come due.
package worker

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
)

const (
	// DefaultMaxRuns is how many runs one process drives at once.
	DefaultMaxRuns = 256
	// DefaultLease is how long a run stays with a process that has gone silent.
	DefaultLease = 15 * time.Second
	// MaxSleep is the longest wait for which a run stays in memory.
	MaxSleep = time.Second

	mostParked = 64
)

// ErrStopping refuses a launch in a process that is shutting down.
var ErrStopping = errors.New("the server is shutting down")

// ErrPaused refuses a launch in a process that drives no runs.
var ErrPaused = errors.New("the server is paused")

// Definition is all that a run is pinned to (DUR-7).
type Definition struct {
	Hash       string
	WorkflowID string
	// Version is 0 for a draft.
	Version       int64
	Plan          *plan.Plan
	MaxConcurrent int
}

// Host is what the worker needs from the layer above it.
type Host interface {
	Definition(ctx context.Context, hash string) (*Definition, error)
	// FollowUp returns the launch, if any, that must be stored with a run's end.
	FollowUp(ctx context.Context, run store.Origin, summary *engine.Summary) (*Launch, error)
	// EntryLaunches returns those that a change to an entry fires.
	EntryLaunches(ctx context.Context, change forms.Change, causes []engine.Cause) ([]*Launch, error)
	// Notices returns those that must be stored with a batch's new questions.
	Notices(ctx context.Context, run store.Origin, batch *engine.Batch) ([]*Launch, error)
}

// Config sets up a Worker.
type Config struct {
	Store              *store.Store
	Engine             *engine.Engine
	Host               Host
	MaxRuns, MaxQueued int
	Lease              time.Duration
	Log                *slog.Logger
	// Home and Adopted are the workshops whose runs it takes.
	Home, Adopted string
	// Paused is for a worker that will not be started.
	Paused bool
	// FireDue, unless nil, starts the runs of the schedules that are due.
	FireDue func(context.Context) error
	// Prune, unless nil, deletes the runs that are no longer to be kept.
	Prune func(context.Context) error
	// Observer may be nil.
	Observer Observer
	// Tidy, unless nil, removes what ended runs have left in the workshop.
	Tidy func(context.Context) error
}

// Worker is one process's share of the runs.
type Worker struct {
	Config
	lease   store.Lease
	places  places
	backlog backlog
	// queued is nudged when the queue may have something for this process.
	queued chan struct{}
	// nextLane is whose turn it is.
	nextLane   store.Lane
	cancelling atomic.Int64
	// unheardUntil is when holders will have had time to renew, after an outage.
	unheardUntil time.Time
	// isolated has an element for the run, if any, that is suspected of killing its workers.
	isolated chan struct{}
	watchers watchers
	// parked keeps parents in memory between their children's returns.
	parked *lru.Cache[string, *hold]

	// open ends when the shutdown begins, and alive when runs must be dropped.
	open, alive    context.Context
	close, abandon context.CancelCauseFunc
	chores, runs   sync.WaitGroup

	mu    sync.Mutex
	holds map[string]*hold
}

// New returns a worker that can queue runs. It drives none until [Worker.Start].
func New(config Config) (w *Worker, err error) {
	config.MaxRuns, config.Lease = cmp.Or(config.MaxRuns, DefaultMaxRuns), cmp.Or(config.Lease, DefaultLease)
	config.MaxQueued = cmp.Or(config.MaxQueued, DefaultMaxQueued)
	w = &Worker{
		Config: config, lease: store.Lease{Holder: engine.NewID(), Length: config.Lease, Home: config.Home, Adopted: config.Adopted},
		places: places{free: config.MaxRuns, held: map[string]int{}},
		queued: make(chan struct{}, 1), isolated: make(chan struct{}, 1), holds: map[string]*hold{},
	}
	w.open, w.close = context.WithCancelCause(context.Background())
	w.alive, w.abandon = context.WithCancelCause(context.Background())
	if w.parked, err = lru.New[string, *hold](mostParked); err != nil {
		return nil, err
	}
	config.Store.SetRunner(runner{w})
	return w, nil
}

// Start begins to take work, beginning with what earlier processes left.
func (w *Worker) Start(ctx context.Context) error {
	if !w.Store.Shared() {
		if err := w.Store.Write(ctx, (*store.Tx).ExpireAll); err != nil {
			return err
		}
	}
	w.every(lookEvery, w.queued, w.dispatch)
	w.every(sweepEvery, nil, w.sweep)
	w.every(filesEvery, nil, w.sweepFiles)
	if w.Tidy != nil {
		w.every(tidyEvery, nil, w.Tidy)
	}
	if w.Prune != nil {
		w.every(store.PruneEvery, nil, w.Prune)
	}
	if w.FireDue != nil {
		w.every(schedulesEvery, nil, w.FireDue)
	}
	w.chores.Go(w.keepLeases)
	return nil
}

// Stop lets the jobs in flight finish and hands their runs back. Those that are
// still running when ctx ends are dropped, as in a crash.
func (w *Worker) Stop(ctx context.Context) {
	w.mu.Lock()
	w.close(ErrStopping)
	w.mu.Unlock()
	drained := make(chan struct{})
	go func() {
		w.runs.Wait()
		close(drained)
	}()
	w.drain(ctx, drained)
	w.abandon(engine.ErrAbandoned)

	const lastWords = 3 * time.Second // A node may ignore its context.
	ctx, cancel := context.WithTimeout(context.Background(), lastWords)
	defer cancel()
	w.drain(ctx, drained)
	w.chores.Wait()
}

func (w *Worker) drain(ctx context.Context, drained <-chan struct{}) {
	for {
		for _, h := range w.held() { // Again and again, since one may not have begun.
			if run := h.run.Load(); run != nil && h.yielding.CompareAndSwap(false, true) {
				go func() { // It waits for a commit in progress.
					defer h.yielding.Store(false)
					run.Yield()
				}()
			}
		}
		select {
		case <-drained:
			return
		case <-ctx.Done():
			return
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// enter counts one more run to wait for, unless the shutdown has begun.
func (w *Worker) enter() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.open.Err() == nil {
		w.runs.Add(1)
	}
	return w.open.Err() == nil
}

func (w *Worker) held() []*hold {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Values(w.holds))
}

func (w *Worker) holding(runID string) *hold {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.holds[runID]
}

// runner is the worker as the store sees it.
type runner struct{ *Worker }

func (r runner) Queued() { nudge(r.queued) }

func (r runner) Mailed(runID string) {
	if h := r.holding(runID); h != nil {
		go h.takeMail()
	}
}

func (r runner) Changed(run store.Origin) {
	r.watchers.notify(run.ID)
	if run.RootID != run.ID {
		r.watchers.notify(run.RootID)
	}
}
