package worker

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
)

const (
	sweepEvery = 100 * time.Millisecond
	sweepSize  = 200

	schedulesEvery = 500 * time.Millisecond

	tidyEvery = time.Minute

	filesEvery = time.Hour
	// fileGrace is how long a file waits for a run to take it.
	fileGrace = 24 * time.Hour
)

// every repeats a chore until the shutdown, sooner if nudged, and logs a lasting failure once.
func (w *Worker) every(interval time.Duration, nudged <-chan struct{}, chore func(context.Context) error) {
	w.chores.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for failing := false; ; {
			err := chore(w.open)
			if err != nil && !failing && w.open.Err() == nil {
				w.Log.Error("the sweep failed", "error", err)
			}
			failing = err != nil
			select {
			case <-ticker.C:
			case <-nudged:
			case <-w.open.Done():
				return
			}
		}
	})
}

func (w *Worker) sweep(ctx context.Context) error {
	for more := true; more; {
		runs, runsErr := w.reviveRuns(ctx)
		questions, questionsErr := w.expireQuestions(ctx)
		if err := errors.Join(runsErr, questionsErr, w.fetchMail(ctx)); err != nil {
			return err
		}
		more = max(runs, questions) >= sweepSize
	}
	return nil
}

func (w *Worker) sweepFiles(ctx context.Context) error {
	return w.Store.SweepFiles(ctx, engine.InstantOf(time.Now().Add(-fileGrace)))
}

func (w *Worker) reviveRuns(ctx context.Context) (int, error) {
	if time.Now().Before(w.unheardUntil) {
		return 0, nil
	}
	due, err := w.Store.DueRuns(ctx, sweepSize)
	if errors.Is(err, store.ErrUnavailable) && w.Store.Shared() { // Nobody could renew a lease either.
		w.unheardUntil = time.Now().Add(w.Lease / 3)
	}
	// A lease that is only late, as after the machine has slept, is about to be renewed.
	if due = slices.DeleteFunc(due, func(id string) bool { return w.holding(id) != nil }); len(due) == 0 {
		return 0, err
	}
	return len(due), w.sweepEach(ctx, "run_id", due, (*store.Tx).Revive, (*store.Tx).Postpone)
}

func (w *Worker) expireQuestions(ctx context.Context) (int, error) {
	due, err := w.Store.DueQuestions(ctx, sweepSize)
	if len(due) == 0 {
		return 0, err
	}
	return len(due), w.sweepEach(ctx, "question_id", due, (*store.Tx).Expire, (*store.Tx).PostponeQuestion)
}

// sweepEach changes the rows together, or else one by one, so that a bad one is
// marked and skipped (DUR-10).
func (w *Worker) sweepEach(ctx context.Context, key string, ids []string, change func(*store.Tx, string) error, postpone func(*store.Tx, string, time.Duration) error) error {
	err := w.Store.Write(ctx, func(tx *store.Tx) error {
		for _, id := range ids {
			if err := change(tx, id); err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case len(ids) > 1:
		for i := range ids {
			if err := w.sweepEach(ctx, key, ids[i:i+1], change, postpone); err != nil {
				return err
			}
		}
		return nil
	case errors.Is(err, store.ErrUnavailable):
		return err
	}
	w.Log.Error("the sweep skips a row for now", key, ids[0], "error", err)
	return w.Store.Write(ctx, func(tx *store.Tx) error { return postpone(tx, ids[0], retryUnreadable) })
}

// fetchMail finds what other processes have sent to the runs that this one holds.
func (w *Worker) fetchMail(ctx context.Context) error {
	if !w.Store.Shared() || w.places.vacant() == w.MaxRuns {
		return nil
	}
	mailed, err := w.Store.MailedRuns(ctx, w.lease.Holder)
	for _, id := range mailed {
		runner{w}.Mailed(id)
	}
	return err
}

// keepLeases goes on through the shutdown, while the last jobs finish.
func (w *Worker) keepLeases() {
	ticker := time.NewTicker(w.Lease / 12)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-w.alive.Done():
			return
		}
		for _, h := range w.held() {
			if h.stored() && !h.leaseIsFresh() {
				h.renew()
			}
		}
	}
}

func (h *hold) leaseIsFresh() bool { return store.Now().Sub(store.Time(h.leased.Load())) < h.w.Lease/3 }

func (h *hold) renew() {
	err := h.w.Store.Write(h.ctx, func(tx *store.Tx) error { return tx.Renew(h.row.ID, h.row.Fence, h.w.lease) })
	if err == nil {
		h.leased.Store(int64(store.Now()))
	} else if errors.Is(err, store.ErrStale) {
		h.cancel(engine.ErrAbandoned)
	}
}
