package service

import (
	"context"
	"errors"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Workflow is a stored workflow, with one of its documents.
type Workflow struct {
	*store.Workflow
	Document *workflow.Workflow
	// NewVersion is set by a call that has published something different.
	NewVersion bool
	// Warnings are those of a call that publishes.
	Warnings workflow.Problems
}

// Side picks one of a workflow's two documents. Each stands in for the other where there is only one.
type Side bool

// The sides.
const (
	Draft     Side = false
	Published Side = true
)

// Version is a workflow as it was published.
type Version struct {
	*store.Version
	Document *workflow.Workflow
}

func noWorkflow(id string) *Refusal {
	return Refuse(NotFound, "WORKFLOW_NOT_FOUND", "There is no workflow %q.", id)
}

func (s *Service) workflowRow(ctx context.Context, id string) (*store.Workflow, error) {
	row, err := s.store.Workflow(ctx, id)
	return row, instead(err, store.ErrNotFound, noWorkflow(id))
}

// decode reads a stored document. A draft may have faults of form, which are the validator's to report.
func decode(data []byte) (*workflow.Workflow, error) {
	var document *value.Object
	if err := value.Unmarshal(data, &document); err != nil {
		return nil, err
	}
	w, err := workflow.FromObject(document)
	if w == nil {
		return nil, err
	}
	return w, nil
}

func (s *Service) version(ctx context.Context, id string, number int64) (*Version, error) {
	row, err := s.store.Version(ctx, id, number)
	if err != nil {
		return nil, instead(err, store.ErrNotFound, Refuse(NotFound, "VERSION_NOT_FOUND", "The workflow %q has no version %d.", id, number))
	}
	document, err := decode(row.Document)
	return &Version{row, document}, err
}

func (s *Service) document(ctx context.Context, row *store.Workflow, side Side) (*workflow.Workflow, error) {
	if row.Published == 0 || side == Draft && row.Draft != nil {
		return decode(row.Draft)
	}
	version, err := s.version(ctx, row.ID, row.Published)
	if err != nil {
		return nil, err
	}
	return version.Document, nil
}

func (s *Service) workflow(ctx context.Context, id string, side Side) (*Workflow, error) {
	row, err := s.workflowRow(ctx, id)
	if err != nil {
		return nil, err
	}
	document, err := s.document(ctx, row, side)
	return &Workflow{Workflow: row, Document: document}, err
}

// Workflow returns one.
func (s *Service) Workflow(ctx context.Context, id string, side Side) (*Workflow, error) {
	if _, err := Allow(ctx, ViewWorkflows); err != nil {
		return nil, err
	}
	w, err := s.workflow(ctx, id, side)
	return s.shown(ctx, w, err)
}

// Workflows returns a page, the last changed first, and how many match in all.
func (s *Service) Workflows(ctx context.Context, filter store.WorkflowFilter) ([]*store.Workflow, int64, error) {
	if _, err := Allow(ctx, ViewWorkflows); err != nil {
		return nil, 0, err
	}
	return s.store.Workflows(ctx, filter)
}

// WorkflowsWithDocuments is [Service.Workflows], with each as [Service.Workflow] gives it.
func (s *Service) WorkflowsWithDocuments(ctx context.Context, filter store.WorkflowFilter, side Side) (page []*Workflow, total int64, err error) {
	rows, total, err := s.Workflows(ctx, filter)
	if err != nil {
		return nil, 0, err
	}
	for _, row := range rows {
		document, err := s.document(ctx, row, side)
		if err == nil {
			page, err = append(page, &Workflow{Workflow: row, Document: document}), s.showTokens(ctx, row.ID, document)
		}
		if err != nil && RefusalOf(err).Reason != NotFound { // It may just have been deleted.
			return nil, 0, err
		}
	}
	return page, total, nil
}

// Versions lists those before a number, or the newest for 0, without their documents.
func (s *Service) Versions(ctx context.Context, id string, before int64, limit int) ([]*store.Version, error) {
	if _, err := Allow(ctx, ViewWorkflows); err != nil {
		return nil, err
	} else if _, err := s.workflowRow(ctx, id); err != nil {
		return nil, err
	}
	return s.store.Versions(ctx, id, before, limit)
}

// Version returns one.
func (s *Service) Version(ctx context.Context, id string, number int64) (*Version, error) {
	if _, err := Allow(ctx, ViewWorkflows); err != nil {
		return nil, err
	}
	version, err := s.version(ctx, id, number)
	if err != nil {
		return nil, err
	}
	return version, s.showTokens(ctx, id, version.Document)
}

// DeleteWorkflow removes a workflow with its versions. Its runs stay, and finish.
func (s *Service) DeleteWorkflow(ctx context.Context, id string) error {
	if _, err := Allow(ctx, DeleteWorkflows); err != nil {
		return err
	}
	return s.audited(ctx, "workflow.delete", id, nil, func(tx *store.Tx) error {
		if err := tx.DeleteWorkflow(id); err != nil {
			return instead(err, store.ErrNotFound, noWorkflow(id))
		}
		return s.deactivate(tx, id)
	})
}

func withdrawInterface(tx *store.Tx, id string) error {
	if err := tx.DeleteDocument(kindInterface, id); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return nil
}
