package worker

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
)

// hold is one turn of this process at driving a run. It is that run's journal.
type hold struct {
	w      *Worker
	run    atomic.Pointer[engine.Run]
	ctx    context.Context
	cancel context.CancelCauseFunc
	// leased is when the lease was last written, and 0 until the run is stored.
	leased   atomic.Int64
	yielding atomic.Bool
	// done is closed when the driver has returned err.
	done chan struct{}
	err  error
	// responded, unless nil, is nudged when a run that goes on has answered its request.
	responded chan struct{}

	// mu orders commits.
	mu      sync.Mutex
	row     *store.Run
	summary engine.Summary
	// with is the launch's.
	with func(*store.Tx) error
	// transient is set for as long as the run may end without a trace, and
	// deferred holds what it would have committed.
	transient bool
	deferred  *engine.Batch
	// tail is the size of the records since the snapshot, and base is that snapshot's.
	tail, base int
	heavy      bool

	mailMu   sync.Mutex
	lastMail int64
	mailShut bool
}

func (w *Worker) take(h *hold) {
	h.ctx, h.cancel = context.WithCancelCause(w.alive)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.holds[h.row.ID] = h
}

func (w *Worker) let(h *hold) {
	h.cancel(engine.ErrAbandoned)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.holds[h.row.ID] == h { // Its last commit may have woken it again.
		delete(w.holds, h.row.ID)
	}
}

func (h *hold) stored() bool { return h.leased.Load() != 0 }

func (h *hold) drive() {
	h.err = h.run.Load().Advance(h.ctx)
	h.mailMu.Lock()
	h.mailShut = true
	h.mailMu.Unlock()
	close(h.done)

	switch id := h.row.ID; {
	case h.err == nil && h.summary.Status == engine.StatusPaused && hasChildren(h.summary):
		h.w.parked.Add(id, h)
	case h.err == nil || !h.stored():
	case h.w.alive.Err() != nil:
		// If this fails, the lease runs out instead.
		_ = h.w.Store.Write(context.Background(), func(tx *store.Tx) error { return tx.GiveUp(id, h.row.Fence) })
	default:
		h.w.Log.Warn("this process has dropped a run, which goes on from its last commit", "run_id", id, "error", h.err)
	}
}

func hasChildren(summary engine.Summary) bool {
	for _, job := range summary.Unfinished {
		if job.Children != nil {
			return true
		}
	}
	return false
}

// acknowledge makes sure that the run is stored, so that its id may be given out.
func (h *hold) acknowledge(ctx context.Context) error {
	if h.stored() {
		return nil
	} else if err := h.run.Load().Commit(ctx); err != nil && !h.stored() {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.transient = false
	if h.deferred == nil {
		return nil
	}
	batch := h.deferred
	h.deferred = nil
	err := h.write(batch)
	if err != nil {
		h.cancel(engine.ErrAbandoned)
	}
	return err
}

// takeMail delivers what has been sent since it last looked.
func (h *hold) takeMail() {
	h.mailMu.Lock()
	defer h.mailMu.Unlock()
	run := h.run.Load()
	if run == nil || h.mailShut {
		return
	}
	var mail []engine.Mail
	err := h.persist(func() (err error) {
		mail, err = h.w.Store.Mail(h.ctx, h.row.ID, h.lastMail)
		return err
	})
	if err != nil && h.ctx.Err() == nil {
		h.w.Log.Error("cannot read a run's mail", "run_id", h.row.ID, "error", err)
		h.cancel(engine.ErrAbandoned)
	} else if len(mail) > 0 {
		h.lastMail = mail[len(mail)-1].ID
		run.Deliver(mail...)
	}
}

// persist outlasts a failure of the database, such as a full disk, since a run
// that has been acknowledged must not lose what it has done.
func (h *hold) persist(try func() error) error {
	const first, longest = 50 * time.Millisecond, 2 * time.Second
	for wait := first; ; wait = min(2*wait, longest) {
		err := try()
		if !errors.Is(err, store.ErrUnavailable) || !h.stored() || h.ctx.Err() != nil {
			return err
		} else if wait == first {
			h.w.Log.Error("a run waits for the database", "run_id", h.row.ID, "error", err)
		}
		select {
		case <-time.After(wait):
		case <-h.ctx.Done():
			return context.Cause(h.ctx)
		}
	}
}
