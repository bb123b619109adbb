package service

import (
	"cmp"
	"context"
	"errors"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

func noSnapshot() *Refusal { return Refuse(NotFound, "SNAPSHOT_NOT_FOUND", "Snapshot not found") }

// snapshotDenied has FlowDrop's wording (SNAP-2).
func snapshotDenied() *Refusal { return Refuse(Forbidden, "FORBIDDEN", "Access denied") }

// SaveSnapshot stores one, over any of the same execution. Replacing another
// user's needs the right to delete it.
func (s *Service) SaveSnapshot(ctx context.Context, snapshot *Snapshot) (saved *store.SavedSnapshot, err error) {
	actor, err := Allow(ctx, ExecuteWorkflows)
	if err != nil {
		return nil, err
	}
	if snapshot.ExecutionID == "" || snapshot.WorkflowID == "" ||
		max(len(snapshot.ExecutionID), len(snapshot.WorkflowID), len(snapshot.ThreadID), len(snapshot.Status)) > longestKey {
		return nil, Refuse(Invalid, "INVALID_SNAPSHOT", "A snapshot needs the ids of its execution and its workflow, and no id may have more than %d bytes.", longestKey)
	}
	snapshot.CreatedAt, snapshot.UpdatedAt = cmp.Or(snapshot.CreatedAt, store.Now()), cmp.Or(snapshot.UpdatedAt, store.Now())
	row := &store.SavedSnapshot{
		ExecutionID: snapshot.ExecutionID, WorkflowID: snapshot.WorkflowID, ThreadID: snapshot.ThreadID,
		OwnerID: actor.ID, Status: snapshot.Status, NodeCount: len(snapshot.Nodes),
	}
	if row.Body, err = value.Marshal(snapshot); err != nil {
		return nil, err
	}
	err = s.audited(ctx, "snapshot.save", row.ExecutionID, nil, func(tx *store.Tx) (err error) {
		if saved, err = tx.SaveSnapshot(row); err == nil && saved.OwnerID != actor.ID && !actor.May(CancelAnyRun) {
			return snapshotDenied()
		}
		return err
	})
	return saved, err
}

// savedFor answers absence before denial (SNAP-2).
func (s *Service) savedFor(ctx context.Context, executionID string, anyRow, ownRow Permission) (*store.SavedSnapshot, error) {
	actor, err := Allow(ctx, anyRow, ownRow)
	if err != nil {
		return nil, err
	}
	row, err := s.store.SavedSnapshot(ctx, executionID)
	if err == nil && !actor.mayOn(row.OwnerID, anyRow, ownRow) {
		return nil, snapshotDenied()
	}
	return row, instead(err, store.ErrNotFound, noSnapshot())
}

// SavedSnapshot returns one, to a caller who could see the jobs of its owner's runs.
func (s *Service) SavedSnapshot(ctx context.Context, executionID string) (snapshot *Snapshot, err error) {
	row, err := s.savedFor(ctx, executionID, ViewAnyJob, ViewOwnJob)
	if err != nil {
		return nil, err
	} else if err := value.Unmarshal(row.Body, &snapshot); err != nil {
		s.log.Error("cannot read a snapshot", "execution_id", executionID, "error", err)
		return nil, noSnapshot()
	}
	return snapshot, nil
}

// SavedSnapshots returns a page of those that the caller may see, and how many match in all.
func (s *Service) SavedSnapshots(ctx context.Context, filter store.SnapshotFilter, limit, offset int) ([]*store.SavedSnapshot, int64, error) {
	actor, err := Allow(ctx, ViewAnyJob, ViewOwnJob)
	if err != nil {
		return nil, 0, err
	} else if !actor.May(ViewAnyJob) {
		filter.OwnerID = actor.ID
	}
	return s.store.SavedSnapshots(ctx, filter, limit, offset)
}

// DeleteSnapshot removes one, for a caller who could cancel its owner's runs.
func (s *Service) DeleteSnapshot(ctx context.Context, executionID string) error {
	row, err := s.savedFor(ctx, executionID, CancelAnyRun, CancelOwnRun)
	if err != nil {
		return err
	}
	return s.audited(ctx, "snapshot.delete", executionID, nil, func(tx *store.Tx) error {
		_, err := tx.DeleteSavedSnapshots(store.SnapshotFilter{ExecutionID: executionID, OwnerID: row.OwnerID})
		return err
	})
}

// CleanSnapshots removes those saved before a time that have one of the
// statuses, or any if none is given. It returns how many (INT-9).
func (s *Service) CleanSnapshots(ctx context.Context, before store.Time, statuses ...string) (deleted int64, err error) {
	if _, err := Allow(ctx, CancelAnyRun); err != nil {
		return 0, err
	} else if before <= 0 {
		return 0, Refuse(Invalid, "INVALID_REQUEST", "Give the time before which snapshots are deleted.")
	} else if len(statuses) == 0 {
		statuses = []string{""}
	}
	err = s.audited(ctx, "snapshot.clean", "", value.ObjectOf("before", before.Time(), "statuses", statuses), func(tx *store.Tx) (err error) {
		deleted = 0
		for _, status := range statuses {
			count, failed := tx.DeleteSavedSnapshots(store.SnapshotFilter{Before: before, Status: status})
			deleted, err = deleted+count, errors.Join(err, failed)
		}
		return err
	})
	return deleted, err
}
