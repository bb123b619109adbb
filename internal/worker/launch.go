package worker

import (
	"context"
	"errors"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
)

// Launch is a request for a new run.
type Launch struct {
	Definition *Definition
	// Origin lacks what the definition and the worker supply.
	Origin store.Origin
	engine.Launch
	// Secrets are any that the launch may hold.
	Secrets []engine.Secret
	// Wait, unless 0, is how long the caller waits for the run to settle.
	Wait time.Duration
	// UntilResponse also ends that wait when a node has answered the run's request.
	UntilResponse bool
	// With, unless nil, is stored together with the run's start, and may refuse it.
	With func(*store.Tx) error
}

// Outcome is where a run stands when its caller is answered.
type Outcome struct {
	RunID string
	engine.Summary
}

func (l *Launch) complete() {
	if l.RunID == "" {
		l.RunID = engine.NewID()
	}
	d, o := l.Definition, &l.Origin
	l.Launch.Definition = d.Hash
	o.ID, o.WorkflowID, o.Version, o.Definition, o.MaxConcurrent = l.RunID, d.WorkflowID, d.Version, d.Hash, d.MaxConcurrent
	if o.RootID == "" {
		o.RootID = o.ID
	}
}

// prepare encodes a launch that joins the queue.
func (w *Worker) prepare(l *Launch) (*store.Commit, error) {
	l.complete()
	return w.Store.PrepareLaunch(l.Origin, engine.Record{Kind: engine.Launched, At: store.Now(), Launch: &l.Launch, Secrets: l.Secrets},
		engine.FirstLabels(l.Definition.Plan, &l.Launch, l.Secrets)...)
}

// Launch starts a run. Once it has returned the run's id, the run will finish. A
// launch whose idempotency key is taken gives [store.ErrConflict].
func (w *Worker) Launch(ctx context.Context, l *Launch) (*Outcome, error) {
	if w.Paused {
		return nil, ErrPaused
	}
	l.complete()
	h := &hold{w: w, row: &store.Run{Origin: l.Origin}, with: l.With, done: make(chan struct{})}
	run, err := w.Engine.Start(l.Definition.Plan, l.Launch, engine.Hooks{Journal: h}, l.Secrets...)
	if err != nil {
		return nil, err
	} else if !w.enter() {
		return nil, ErrStopping
	}
	until := time.Now().Add(l.Wait)
	// A run that nobody waits for is for any process that shares the queue.
	if l.Origin.MaxConcurrent == 0 && (l.Wait > 0 || !w.Store.Shared()) && w.places.takeAhead(l.Origin.WorkflowID) {
		return w.launchHere(ctx, l, h, run, until)
	}
	queue, err := w.Queued(l)
	if err == nil {
		err = w.makeRoom(ctx, l.Origin.WorkflowID)
	}
	if err == nil {
		err = w.Store.Write(ctx, queue)
	}
	if w.runs.Done(); err != nil {
		return nil, err
	}
	return w.follow(ctx, l, until), nil
}

// launchHere skips the queue. If the caller waits, the run may end in its first commit.
func (w *Worker) launchHere(ctx context.Context, l *Launch, h *hold, run *engine.Run, until time.Time) (*Outcome, error) {
	storeFirst := l.Wait == 0 || l.Origin.IdempotencyKey != "" || l.With != nil
	h.transient = !storeFirst && !run.Strategy().Stored
	if l.UntilResponse {
		h.responded = make(chan struct{}, 1)
	}
	h.run.Store(run)
	w.take(h)
	leave := func() {
		w.let(h)
		w.leavePlace(l.Origin.WorkflowID)
		w.runs.Done()
	}
	if storeFirst {
		if err := run.Commit(ctx); err != nil {
			leave()
			return nil, err
		}
	}
	go func() {
		defer leave()
		h.drive()
	}()
	if l.Wait > 0 {
		patience := time.NewTimer(l.Wait)
		defer patience.Stop()
		select {
		case <-h.done:
			if h.err == nil && h.summary.Status.Final() {
				return &Outcome{l.RunID, h.summary}, nil
			}
		case <-h.responded:
		case <-patience.C:
		case <-ctx.Done():
		}
		if err := h.acknowledge(ctx); err != nil {
			return nil, err
		} else if !h.stored() { // It has just ended, and is of the kind that leaves no trace.
			return &Outcome{l.RunID, h.summary}, nil
		}
	}
	return w.follow(ctx, l, until), nil
}

// follow answers for a run that is stored, and so does not fail.
func (w *Worker) follow(ctx context.Context, l *Launch, until time.Time) *Outcome {
	if l.Wait > 0 {
		outcome, err := w.await(ctx, l.RunID, until, l.UntilResponse)
		if err == nil {
			return outcome
		} else if !errors.Is(err, context.Canceled) {
			w.Log.Warn("cannot read a run for its caller", "run_id", l.RunID, "error", err)
		}
	}
	return &Outcome{l.RunID, engine.Summary{Status: engine.StatusPending}}
}

// Queued returns the write that adds launches to the queue, for the transaction that causes them.
func (w *Worker) Queued(launches ...*Launch) (func(*store.Tx) error, error) {
	commits := make([]*store.Commit, len(launches))
	for i, l := range launches {
		var err error
		if commits[i], err = w.prepare(l); err != nil {
			return nil, err
		}
		commits[i].With = l.With
	}
	return func(tx *store.Tx) error {
		for _, commit := range commits {
			if err := tx.Commit(commit, store.Lease{}); err != nil {
				return err
			}
		}
		return nil
	}, nil
}
