package service

import (
	"context"
	"errors"

	"github.com/weirflow/weir/internal/graph/doctor"
	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/workflow"
)

func (s *Service) doctorFor(ctx context.Context, workflowID string, need Permission) (doctor.Doctor, error) {
	actor, err := Allow(ctx, need)
	if err != nil {
		return doctor.Doctor{}, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return doctor.Doctor{}, err
	}
	d := doctor.Doctor{Catalog: current.catalog, Check: func(w *workflow.Workflow) (*plan.Plan, workflow.Problems) {
		return plan.Compile(w, current.catalog, s.engine.Expressions)
	}}
	if actor.May(EditWorkflows) || actor.May(AdministerSecrets) { // Only they may learn which secrets there are.
		d.Lacks = s.engine.Lacking(ctx, workflowID)
	}
	return d, nil
}

// Diagnose finds all that is wrong with a document, and what would mend it.
func (s *Service) Diagnose(ctx context.Context, document *workflow.Workflow) (doctor.Diagnosis, error) {
	d, err := s.doctorFor(ctx, document.ID, ViewWorkflows)
	if err != nil {
		return doctor.Diagnosis{}, err
	}
	return d.Diagnose(document), nil
}

var remedyReasons = map[string]Reason{doctor.CodeGone: Conflict, doctor.CodeInvalid: Invalid, doctor.CodeHarmful: Unprocessable}

// Treat returns a document with one remedy taken. It stores nothing: the caller saves the draft.
func (s *Service) Treat(ctx context.Context, document *workflow.Workflow, finding, remedy string, params map[string]string) (*doctor.Treatment, error) {
	d, err := s.doctorFor(ctx, document.ID, EditWorkflows)
	if err != nil {
		return nil, err
	}
	treatment, err := d.Treat(document, finding, remedy, params)
	if refusal, refused := errors.AsType[*edit.Refusal](err); refused {
		return nil, Refuse(remedyReasons[refusal.Code], refusal.Code, "%s", refusal.Message)
	}
	return treatment, guard(ActorOf(ctx), d.Catalog, document, treatment.Result)
}
