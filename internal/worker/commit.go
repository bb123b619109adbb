package worker

import (
	"context"
	"errors"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
)

// shortestTail is the size below which records are quicker to replay than to snapshot.
const shortestTail = 128 << 10

// heavyState is the size from which a run has a snapshot only at its pauses. Making one takes
// many times its size in memory (H31), and one in between would only speed the resume after a crash.
const heavyState = 2 << 20

// Commit stores a batch, with the runs that it starts.
func (h *hold) Commit(_ context.Context, batch *engine.Batch) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if batch.RespondedBy != nil && !batch.Status.Final() {
		defer nudge(h.responded)
	}
	deferred := h.deferred
	if h.deferred != nil {
		batch.Records, h.deferred = append(h.deferred.Records, batch.Records...), nil
	} else if h.transient {
		batch.Records = slices.Clone(batch.Records)
	}
	h.transient = h.transient && !batch.Homed && len(batch.Asked)+len(batch.Spawned)+len(batch.Changes)+len(batch.Entries) == 0
	if h.transient && batch.Status == engine.StatusCompleted {
		h.summary = batch.Summary
		h.observe(batch)
		return nil
	} else if h.transient && (batch.Status == engine.StatusRunning || h.starting(batch)) {
		// The run goes on changing what these refer to.
		batch.Snapshot, batch.Nodes, h.deferred = nil, slices.Clone(batch.Nodes), batch
		return nil
	}
	h.transient = false
	err := h.write(batch)
	if errors.Is(err, engine.ErrChanged) { // The run tries again, and holds only its own records.
		h.deferred = deferred
	}
	return err
}

// starting tells a run that has not begun from one that is being handed back.
func (h *hold) starting(batch *engine.Batch) bool {
	return batch.Records[len(batch.Records)-1].Kind == engine.Launched
}

func (h *hold) write(batch *engine.Batch) error {
	if !h.stored() && h.ctx.Err() != nil {
		return context.Cause(h.ctx)
	}
	var commit *store.Commit
	err := h.persist(func() (err error) {
		if commit == nil {
			if commit, err = h.prepare(batch); err != nil {
				return err
			}
		}
		commit.LeaseIsFresh = h.leaseIsFresh()
		return h.w.Store.Commit(h.w.alive, commit, h.w.lease)
	})
	if err == nil {
		h.row.Records, h.summary = commit.Records(), batch.Summary
		if !commit.LeaseIsFresh {
			h.leased.Store(int64(store.Now()))
		}
		h.observe(batch)
	}
	return err
}

func (h *hold) prepare(batch *engine.Batch) (*store.Commit, error) {
	commit, err := h.w.Store.Prepare(h.row, batch)
	if err != nil {
		return nil, err
	}
	commit.Keep = commit.Keep || h.starting(batch)
	if !h.stored() {
		commit.With = h.with
	}
	launches, err := h.launches(batch)
	if err != nil {
		return nil, err
	}
	for _, launch := range launches {
		child, err := h.w.prepare(launch)
		if err != nil {
			return nil, err
		}
		commit.AddChild(child)
	}
	h.tail, h.heavy = h.tail+commit.Size, h.heavy || max(h.base, commit.Widest) > heavyState
	if h.tail > max(shortestTail, h.base) && batch.Snapshot != nil && !batch.Status.Final() && (!h.heavy || !commit.Keep) {
		snapshot, err := batch.Snapshot()
		if err != nil {
			return nil, err
		}
		h.w.Store.AddSnapshot(commit, snapshot)
		h.tail, h.base = 0, len(snapshot)
	}
	return commit, nil
}

// launches lists the runs that a batch starts.
func (h *hold) launches(batch *engine.Batch) (launches []*Launch, err error) {
	if launches, err = h.w.Host.Notices(h.w.alive, h.row.Origin, batch); err != nil {
		return nil, err
	}
	for _, spawned := range batch.Spawned {
		definition, err := h.w.Host.Definition(h.w.alive, spawned.Launch.Definition)
		if err != nil {
			return nil, err
		}
		place := spawned.Launch.Parent
		origin := store.Origin{OwnerID: h.row.OwnerID, Source: h.row.Source, ParentID: h.row.ID, Unlisted: place.Unlisted}
		if !place.Detached {
			origin.RootID = h.row.RootID
		}
		launches = append(launches, &Launch{Definition: definition, Origin: origin, Launch: *spawned.Launch, Secrets: spawned.Secrets})
	}
	for _, change := range batch.Entries {
		fired, err := h.w.Host.EntryLaunches(h.w.alive, change, batch.Causes)
		if err != nil {
			return nil, err
		}
		launches = append(launches, fired...)
	}
	if batch.Status.Final() && batch.Failure != nil {
		next, err := h.w.Host.FollowUp(h.w.alive, h.row.Origin, &batch.Summary)
		if err != nil {
			return nil, err
		} else if next != nil {
			next.Causes, launches = batch.Causes, append(launches, next)
		}
	}
	return launches, nil
}
