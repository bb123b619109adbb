package service

import (
	"cmp"
	"context"

	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/graph/migrate"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/workflow"
)

// Migration is a batch of edits to a stored workflow.
type Migration struct {
	Operations []edit.Op
	// Note goes with the version that it publishes.
	Note   string
	DryRun bool
}

// Migrate edits what is published, and the draft too, so that publishing that later does not undo it.
// Both change in one write, or neither does (MIG-2). A refusal of the edits is in the report.
func (s *Service) Migrate(ctx context.Context, id string, m Migration) (*migrate.Report, error) {
	if _, err := Allow(ctx, EditWorkflows); err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := s.workflow(ctx, id, Published)
	if err != nil {
		return nil, err
	}
	migrator := migrate.Migrator{Catalog: current.catalog, Check: func(w *workflow.Workflow) workflow.Problems {
		_, problems := plan.Compile(w, current.catalog, s.engine.Expressions)
		return problems
	}}
	c := change{id: id, update: true, revision: stored.Revision, note: cmp.Or(m.Note, "Migration"), dryRun: m.DryRun, action: "workflow.migrate"}
	next, report := migrator.Run(stored.Document, m.Operations)
	if next != nil {
		c.edit, c.publish, c.direct = replaceWith(next), stored.Published > 0, stored.Published > 0
	}
	if stored.Published > 0 && stored.Draft != nil && report.Outcome != migrate.Refused {
		draft, err := decode(stored.Draft)
		if err != nil {
			return nil, err
		}
		migrator.Unfinished = true
		switch nextDraft, ofDraft := migrator.Run(draft, m.Operations); {
		case ofDraft.Outcome == migrate.Refused:
			return inDraft(ofDraft), nil
		case nextDraft != nil && next == nil:
			c.edit, report = replaceWith(nextDraft), *inDraft(ofDraft)
		case nextDraft != nil:
			if err := guard(ActorOf(ctx), current.catalog, draft, nextDraft); err != nil {
				return nil, err
			}
			c.draft = nextDraft
		}
	}
	if c.edit == nil {
		return &report, nil
	}
	saved, err := s.save(ctx, c)
	if err == nil && saved.NewVersion && !m.DryRun {
		report.Version = saved.Published
	}
	return &report, err
}

func inDraft(report migrate.Report) *migrate.Report {
	for i := range report.Problems {
		report.Problems[i].Message = "In the draft: " + report.Problems[i].Message
	}
	return &report
}
