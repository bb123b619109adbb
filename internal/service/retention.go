package service

import (
	"cmp"
	"context"
	"errors"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// kindKeep holds a workflow's own bounds, as last published. They outlast it, as its runs do.
const kindKeep store.Kind = "keep"

func storeKeep(tx *store.Tx, w *workflow.Workflow) error {
	if settings := plan.SettingsOf(w); settings.KeepRuns+settings.KeepDays > 0 {
		return tx.PutDocument(kindKeep, w.ID, value.ObjectOf("runs", int64(settings.KeepRuns), "days", int64(settings.KeepDays)))
	} else if err := tx.DeleteDocument(kindKeep, w.ID); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return nil
}

func (s *Service) pruneIfDue(ctx context.Context) error {
	if own, err := s.store.DocumentTexts(ctx, kindKeep); err != nil || len(own) == 0 && s.config.Keep == (store.Keep{}) {
		return err
	}
	if err := s.store.Write(ctx, (*store.Tx).TakePruningTurn); errors.Is(err, store.ErrConflict) {
		return nil
	} else if err != nil {
		return err
	}
	return s.Prune(ctx, store.Now())
}

// Prune deletes what is no longer to be kept at a time. One workflow's failure does not spare the others (DUR-10).
func (s *Service) Prune(ctx context.Context, now store.Time) (failures error) {
	own, err := s.store.DocumentTexts(ctx, kindKeep)
	if err != nil {
		return err
	}
	ids, err := s.store.WorkflowsWithAPast(ctx)
	if err != nil {
		return err
	}
	for _, id := range ids {
		var keep store.Keep
		if text := own[id]; text != nil {
			if err := value.Unmarshal(text, &keep); err != nil {
				failures = errors.Join(failures, err)
				continue
			}
		}
		if keep.Runs, keep.Days = cmp.Or(keep.Runs, s.config.Keep.Runs), cmp.Or(keep.Days, s.config.Keep.Days); keep == (store.Keep{}) {
			continue
		}
		deleted, err := s.store.Prune(ctx, id, keep, now)
		if deleted > 0 {
			s.log.Debug("old runs are deleted", "workflow_id", id, "count", deleted)
		}
		if failures = errors.Join(failures, err); errors.Is(err, store.ErrUnavailable) {
			return failures
		}
	}
	return errors.Join(failures, s.store.Shrink(ctx))
}
