package worker

import (
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
)

// Observer is told how runs go on. It must neither block nor keep what it is given.
type Observer interface {
	// Launched is only for a run that is never stored. The store tells of the others.
	Launched(run *store.Origin)
	// Advanced follows each commit. Only a child has a parent.
	Advanced(run *store.Origin, parent *engine.Parent, batch *engine.Batch)
}

func (h *hold) observe(batch *engine.Batch) {
	if h.w.Observer == nil {
		return
	} else if !h.stored() {
		h.w.Observer.Launched(&h.row.Origin)
	}
	var parent *engine.Parent
	if run := h.run.Load(); run != nil {
		parent = run.Launch.Parent
	}
	h.w.Observer.Advanced(&h.row.Origin, parent, batch)
}

// InUse is how many of the process's places hold a run.
func (w *Worker) InUse() int { return w.MaxRuns - w.places.vacant() }
