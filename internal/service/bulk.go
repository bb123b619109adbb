package service

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/value"
)

// MostInBulk is how many runs one request acts on. A bulk action takes ids, and not a
// filter, so that it reaches just the runs that were counted, however often it is sent.
const MostInBulk = 500

// Selection is the newest runs that a filter picks and an action suits.
type Selection struct {
	IDs []string
	// More is set if there are others.
	More bool
}

// BulkResult is what became of one run. A retry has a NewID, unless it was refused.
type BulkResult struct {
	ID, NewID string
	Refusal   *Refusal
}

var (
	failures = []engine.Status{engine.StatusFailed, engine.StatusExceeded}
	unended  = []engine.Status{engine.StatusPending, engine.StatusRunning, engine.StatusPaused}
)

// Retriable selects the failed runs that the caller may retry, or the cancelled ones if the filter asks for those.
func (s *Service) Retriable(ctx context.Context, filter store.RunFilter) (*Selection, error) {
	actor, err := Allow(ctx, ExecuteWorkflows)
	if err == nil {
		_, err = Allow(ctx, ViewAnyJob, ViewOwnJob)
	}
	if err != nil {
		return nil, err
	}
	statuses := failures
	if filter.Status == engine.StatusCancelled {
		statuses = []engine.Status{filter.Status}
	}
	return selectRuns(ctx, filter, actor.May(ViewAnyJob), statuses, s.store.Retriable)
}

// Cancellable selects the runs that the caller may cancel.
func (s *Service) Cancellable(ctx context.Context, filter store.RunFilter) (*Selection, error) {
	actor, err := Allow(ctx, CancelAnyRun, CancelOwnRun)
	if err != nil {
		return nil, err
	}
	return selectRuns(ctx, filter, actor.May(CancelAnyRun), unended, s.store.Cancellable)
}

// selectRuns asks for one status at a time, since an index then gives the order.
func selectRuns(ctx context.Context, filter store.RunFilter, onAny bool, statuses []engine.Status, list func(context.Context, store.RunFilter) ([]string, error)) (*Selection, error) {
	actor, err := Allow(ctx, ViewAnyRun, ViewOwnRun)
	if err != nil {
		return nil, err
	} else if !onAny || !actor.May(ViewAnyRun) {
		filter.OwnerID = actor.ID
	}
	var ids []string
	asked := filter.Status
	for _, status := range statuses {
		if filter.Status, filter.Limit = status, MostInBulk+1; asked == "" || asked == status {
			found, err := list(ctx, filter)
			if err != nil {
				return nil, err
			}
			ids = append(ids, found...)
		}
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids))) // A run may have changed its status meanwhile.
	slices.Reverse(ids)
	return &Selection{ids[:min(len(ids), MostInBulk)], len(ids) > MostInBulk}, nil
}

// RetryAll starts each run again from where it stopped, unless it has been run again before.
func (s *Service) RetryAll(ctx context.Context, ids []string, current bool) ([]BulkResult, error) {
	if _, err := Allow(ctx, ExecuteWorkflows); err != nil {
		return nil, err
	}
	return s.eachRun(ids, func(id string) (string, error) { return s.retry(ctx, id, current) })
}

// CancelAll is [Service.Cancel] for each.
func (s *Service) CancelAll(ctx context.Context, ids []string, reason string) ([]BulkResult, error) {
	if _, err := Allow(ctx, CancelAnyRun, CancelOwnRun); err != nil {
		return nil, err
	}
	return s.eachRun(ids, func(id string) (string, error) {
		_, err := s.Cancel(ctx, id, reason)
		return "", err
	})
}

// eachRun lets no run's refusal stop the others.
func (s *Service) eachRun(ids []string, act func(id string) (newID string, err error)) ([]BulkResult, error) {
	if len(ids) > MostInBulk {
		return nil, Refuse(Invalid, "TOO_MANY_RUNS", "One request acts on at most %d runs.", MostInBulk)
	}
	const together = 8 // They share a sync.
	var group errgroup.Group
	group.SetLimit(together)
	results := make([]BulkResult, len(ids))
	for i, id := range ids {
		group.Go(func() error {
			newID, err := act(id)
			if results[i] = (BulkResult{ID: id, NewID: newID}); err != nil {
				if results[i].Refusal = RefusalOf(err); results[i].Refusal.Reason == Internal && !errors.Is(err, context.Canceled) {
					s.log.Error("a bulk action skips a run", "run_id", id, "error", err)
				}
			}
			return nil
		})
	}
	return results, group.Wait()
}

func (s *Service) retry(ctx context.Context, id string, current bool) (string, error) {
	run, err := s.RunWithData(ctx, id)
	switch {
	case err != nil:
		return "", err
	case run.Status == engine.StatusCompleted:
		return "", Refuse(Conflict, "CANNOT_RETRY", "The run has completed.")
	case run.RootID != run.ID:
		return "", Refuse(Conflict, "CANNOT_RETRY", "The run is a step of another. Retry that one.")
	case run.Version == 0:
		return "", Refuse(Conflict, "CANNOT_RETRY", "The run is not of a published workflow.")
	}
	actor := ActorOf(ctx)
	request := Rerun{Node: stoppedAt(&run.Summary), Current: current, keepItems: true, adapt: func(launch *worker.Launch) {
		launch.With = func(tx *store.Tx) error {
			if err := tx.BeOnlyRerun(id, launch.RunID); err != nil {
				return err
			}
			return tx.Audit(store.AuditEntry{ActorID: actor.ID, Actor: actor.Name, Action: "run.retry", Target: id, Detail: value.ObjectOf("new_run_id", launch.RunID)})
		}
	}}
	outcome, err := s.Rerun(ctx, id, request)
	if err != nil {
		return "", instead(err, store.ErrConflict, Refuse(Conflict, "ALREADY_RETRIED", "The run has been run again already."))
	}
	return outcome.RunID, nil
}

// stoppedAt falls back on the node that began last, so that a retry never repeats all that was done.
func stoppedAt(summary *engine.Summary) (nodeID string) {
	if f := summary.Failure; f != nil && f.NodeID != "" {
		return f.NodeID
	} else if len(summary.Unfinished) > 0 {
		return summary.Unfinished[0].Node
	}
	var latest engine.Instant
	for _, n := range summary.Nodes {
		if n.Jobs() > n.Called && n.Started >= latest {
			nodeID, latest = n.Node, n.Started
		}
	}
	return nodeID
}
