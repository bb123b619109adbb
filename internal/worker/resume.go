package worker

import (
	"context"
	"sync"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
)

// retryUnreadable is how soon a run that could not be read is tried again.
const retryUnreadable = time.Minute

// resume drives a run that this process has claimed.
func (w *Worker) resume(claimed *store.Run) {
	h := &hold{w: w, row: claimed, done: make(chan struct{})}
	h.leased.Store(int64(store.Now()))
	w.take(h)
	defer w.let(h)
	if err := h.persist(h.restore); err != nil {
		h.setAside(err)
		return
	}
	if h.run.Load().Suspect() {
		defer h.isolate()()
	}
	h.takeMail()
	h.drive()
}

// isolate lets suspects go on one at a time, so that a step which kills the
// process does not take the blame for it to all the runs beside it.
func (h *hold) isolate() (leave func()) {
	const longest = 5 * time.Second
	select {
	case h.w.isolated <- struct{}{}:
		leave = sync.OnceFunc(func() { <-h.w.isolated })
		time.AfterFunc(longest, leave)
		return leave
	case <-h.w.open.Done():
		return func() {}
	}
}

func (h *hold) restore() error {
	hooks, id := engine.Hooks{Journal: h}, h.row.ID
	if parked, ok := h.w.parked.Peek(id); ok && h.w.parked.Remove(id) && parked.row.Records == h.row.Records {
		run := parked.run.Load()
		run.Rehook(hooks)
		h.tail, h.base = parked.tail, parked.base
		h.run.Store(run)
		return nil
	}
	definition, err := h.w.Host.Definition(h.ctx, h.row.Definition)
	if err != nil {
		return err
	}
	snapshot, covered, err := h.w.Store.Snapshot(h.ctx, id)
	if err != nil {
		return err
	}
	records, size, err := h.w.Store.Unmasked(h.ctx, id, covered)
	if err != nil {
		return err
	}
	run, err := h.w.Engine.Restore(definition.Plan, snapshot, records, hooks)
	if err != nil {
		return err
	}
	if h.row.Crashed {
		run.AfterCrash()
	}
	h.tail, h.base = size, len(snapshot)
	h.run.Store(run)
	return nil
}

// setAside leaves a run that this process cannot read for one that can, such as
// a build with its node types (DUR-10). Only a cancellation ends it.
func (h *hold) setAside(cause error) {
	var err error
	if h.ctx.Err() != nil {
		err = h.putBack(0)
	} else if h.w.Log.Error("a run cannot be resumed", "run_id", h.row.ID, "error", cause); h.row.Signal == store.Cancel {
		err = h.write(h.cancellation())
	} else {
		err = h.putBack(retryUnreadable)
	}
	if err != nil {
		h.w.Log.Error("cannot set a run aside", "run_id", h.row.ID, "error", err)
	}
}

func (h *hold) putBack(wait time.Duration) error {
	return h.w.Store.Write(context.Background(), func(tx *store.Tx) error { return tx.PutBack(h.row, wait) })
}

func (h *hold) cancellation() *engine.Batch {
	summary, _ := h.row.Summary() // Whatever can be read of it.
	summary.Status, summary.EndedAt, summary.Failure = engine.StatusCancelled, store.Now(), nil
	batch := &engine.Batch{Summary: summary, Records: []engine.Record{{Kind: engine.Ended, At: summary.EndedAt, Status: summary.Status}}}
	batch.Recalled, _ = h.w.Store.LiveChildren(h.ctx, h.row.ID)
	if id, err := h.w.Store.SessionOfTurn(h.ctx, h.row.ID); err == nil {
		batch.Session = &engine.Session{Session: node.Session{ID: id}, Transcribed: true}
	}
	if h.row.ParentID != "" {
		batch.Return = &engine.Mail{Kind: engine.Returned, Child: &node.Child{
			RunID: h.row.ID, Status: string(summary.Status), Error: engine.ChildError(nil),
		}}
	}
	return batch
}
