package service

import (
	"context"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// CreateDraft stores a new workflow, which may be invalid. An empty id is made from its name.
func (s *Service) CreateDraft(ctx context.Context, document *workflow.Workflow) (*Workflow, error) {
	return s.save(ctx, change{id: document.ID, create: true, edit: replaceWith(document)})
}

// SaveDraft replaces a workflow's draft, unless that has changed since the given revision.
func (s *Service) SaveDraft(ctx context.Context, id string, revision int64, document *workflow.Workflow) (*Workflow, error) {
	return s.save(ctx, change{id: id, update: true, revision: revision, edit: replaceWith(document)})
}

// Restore makes an earlier version the draft.
func (s *Service) Restore(ctx context.Context, id string, revision, number int64) (*Workflow, error) {
	return s.save(ctx, change{id: id, update: true, revision: revision, edit: func(*workflow.Workflow) (*workflow.Workflow, error) {
		version, err := s.version(ctx, id, number)
		if err != nil {
			return nil, err
		}
		return version.Document, nil
	}})
}

// Publish makes the draft the version that runs. A revision of 0 takes the draft as it is.
func (s *Service) Publish(ctx context.Context, id string, revision int64, note string) (*Workflow, error) {
	return s.save(ctx, change{id: id, update: true, revision: revision, publish: true, note: note})
}

// Unpublish stops new runs of a workflow, and keeps its draft and its versions.
func (s *Service) Unpublish(ctx context.Context, id string) (*Workflow, error) {
	if _, err := Allow(ctx, PublishWorkflows); err != nil {
		return nil, err
	}
	w, err := s.workflow(ctx, id, Draft)
	if err != nil || w.Published == 0 {
		return s.shown(ctx, w, err)
	}
	detail := value.ObjectOf("version", w.Published)
	w.Published, w.Draft, w.Revision, w.ChangedAt = 0, encode(w.Document), w.Revision+1, store.Now()
	return s.shown(ctx, w, s.audited(ctx, "workflow.unpublish", id, detail, func(tx *store.Tx) error {
		if err := tx.SaveWorkflow(w.Workflow); err != nil {
			return instead(err, store.ErrConflict, stale(id))
		}
		return s.deactivate(tx, id)
	}))
}

// CreatePublished stores and publishes a new workflow at once, as FlowDrop's API does.
func (s *Service) CreatePublished(ctx context.Context, document *workflow.Workflow) (*Workflow, error) {
	return s.save(ctx, change{id: document.ID, create: true, edit: replaceWith(document), publish: true, direct: true, saveRulesOnly: true})
}

// EditPublished changes and publishes a workflow at once, as FlowDrop's API does.
func (s *Service) EditPublished(ctx context.Context, id string, revision int64, edit Edit) (*Workflow, error) {
	return s.save(ctx, change{id: id, update: true, revision: revision, edit: edit, publish: true, direct: true, saveRulesOnly: true})
}

// Edit returns a new document in place of the current one, which it may change.
type Edit func(current *workflow.Workflow) (*workflow.Workflow, error)

func replaceWith(document *workflow.Workflow) Edit {
	return func(*workflow.Workflow) (*workflow.Workflow, error) { return document.Clone(), nil }
}
