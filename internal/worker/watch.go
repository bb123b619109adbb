package worker

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
)

// watchers tells readers that a run has changed. It never waits for them, so a
// slow client cannot hold up a run.
type watchers struct {
	mu    sync.Mutex
	byRun map[string][]chan struct{}
}

func (ws *watchers) add(runID string) (changed chan struct{}, remove func()) {
	changed = make(chan struct{}, 1)
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byRun == nil {
		ws.byRun = map[string][]chan struct{}{}
	}
	ws.byRun[runID] = append(ws.byRun[runID], changed)
	return changed, func() {
		ws.mu.Lock()
		defer ws.mu.Unlock()
		if ws.byRun[runID] = slices.DeleteFunc(ws.byRun[runID], func(c chan struct{}) bool { return c == changed }); len(ws.byRun[runID]) == 0 {
			delete(ws.byRun, runID)
		}
	}
}

func (ws *watchers) notify(runID string) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, changed := range ws.byRun[runID] {
		nudge(changed)
	}
}

// Nudge has whoever watches this id look again. It need not be a run's.
func (w *Worker) Nudge(id string) { w.watchers.notify(id) }

// Watch calls look at once, and again whenever the run or one under it may have
// changed, until look is done, ctx ends or the shutdown begins.
func (w *Worker) Watch(ctx context.Context, runID string, look func() (done bool, err error)) error {
	changed, remove := w.watchers.add(runID)
	defer remove()
	var poll <-chan time.Time
	if w.Store.Shared() { // Another process may be driving it.
		ticker := time.NewTicker(sweepEvery)
		defer ticker.Stop()
		poll = ticker.C
	}
	for {
		if done, err := look(); done || err != nil {
			return err
		}
		select {
		case <-changed:
		case <-poll:
		case <-ctx.Done():
			return nil
		case <-w.open.Done():
			return nil
		}
	}
}

// Await returns a run once it has ended, or plainly will not by the given time.
func (w *Worker) Await(ctx context.Context, runID string, until time.Time) (*Outcome, error) {
	return w.await(ctx, runID, until, false)
}

// AwaitResponse is [Worker.Await] that also returns as soon as a node has answered the run's request.
func (w *Worker) AwaitResponse(ctx context.Context, runID string, until time.Time) (*Outcome, error) {
	return w.await(ctx, runID, until, true)
}

func (w *Worker) await(ctx context.Context, runID string, until time.Time, response bool) (*Outcome, error) {
	patience, cancel := context.WithDeadline(ctx, until)
	defer cancel()
	outcome := &Outcome{RunID: runID}
	return outcome, w.Watch(patience, runID, func() (bool, error) {
		run, err := w.Store.Run(ctx, runID)
		if err == nil {
			outcome.Summary, err = w.Store.Report(ctx, run)
		}
		if job := outcome.RespondedBy; err == nil && response && job != nil {
			finished, err := w.Store.FinishedJobs(ctx, runID, *job, *job)
			if record := finished[*job]; record != nil {
				outcome.Response = record.Response
			}
			return true, err
		}
		if err != nil || run.Status != engine.StatusPaused {
			return outcome.Status.Final(), err
		} else if run.Signal == store.Pause || outcome.Reason != "" || outcome.WakeAt.Time().After(until) {
			return true, nil
		}
		questions, err := w.Store.Questions(ctx, store.QuestionFilter{Status: store.Pending, RootID: run.RootID, Limit: sweepSize})
		return slices.ContainsFunc(questions, func(q *store.Question) bool {
			return q.Kind != node.Timer || q.ExpiresAt.After(until) && q.Awaits == ""
		}), err
	})
}
