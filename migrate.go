package weir

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/weirflow/weir/internal/graph/migrate"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Operation is one edit, as a migration file writes it:
//
//	weir.Operation{"op": "rename_setting", "of_type": "crm_lookup", "setting": "key", "name": "account"}
//
// docs/migrations.md lists the operations and their members.
type Operation map[string]any

// Migration is a batch of edits that a workflow takes whole, or not at all.
type Migration struct {
	Operations []Operation
	// Note goes with the version that it publishes.
	Note string
	// DryRun reports what would happen, and stores nothing.
	DryRun bool
}

// MigrationReport says what became of one workflow.
type MigrationReport struct {
	Workflow string `json:"workflow"`
	// Outcome is "applied", "refused", "noop" if there was nothing left to do, or "skipped" if another stopped [App.MigrateAll].
	Outcome string `json:"outcome"`
	// Steps has the outcome of each operation, which is "skipped" after a refused one.
	Steps []string `json:"steps"`
	// Problems are the reasons for a refusal, or else the result's warnings.
	Problems workflow.Problems `json:"problems"`
	// Version is the one that the migration published, if any.
	Version int64 `json:"version,omitzero"`
}

// Migrate edits the started server's workflows with these ids: what is published, and
// the draft. One that would be left invalid is refused, stays exactly as it was, and does
// not stop the others. It is in the error too, with its [workflow.Problems].
func (a *App) Migrate(ctx context.Context, m Migration, ids ...string) ([]MigrationReport, error) {
	s := a.server.Load()
	if s == nil {
		return nil, ErrNotStarted
	}
	stored, err := m.on(ctx, s.Service)
	if err != nil {
		return nil, err
	}
	return migrationReports(stored.Each(ids, m.DryRun))
}

// MigrateAll is [App.Migrate] for every stored workflow. It tries them all first, and changes none if one is refused.
func (a *App) MigrateAll(ctx context.Context, m Migration) ([]MigrationReport, error) {
	s := a.server.Load()
	if s == nil {
		return nil, ErrNotStarted
	}
	stored, err := m.on(ctx, s.Service)
	if err != nil {
		return nil, err
	}
	rows, _, err := s.Service.Workflows(service.As(ctx, service.System), store.WorkflowFilter{Limit: math.MaxInt32})
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	reports, _, failures := stored.All(ids, m.DryRun)
	return migrationReports(reports, failures)
}

func (m Migration) on(ctx context.Context, s *service.Service) (migrate.Stored, error) {
	written, err := value.From(m.Operations)
	if err != nil {
		return nil, fmt.Errorf("weir: the migration: %w", err)
	}
	list, _ := written.([]any)
	ops, err := migrate.Read(list)
	if err != nil {
		return nil, fmt.Errorf("weir: %w", err)
	}
	return func(id string, dryRun bool) (*migrate.Report, error) {
		return s.Migrate(service.As(ctx, service.System), id, service.Migration{Operations: ops, Note: m.Note, DryRun: dryRun})
	}, nil
}

// migrationReports adds the refusals to the error.
func migrationReports(made []migrate.Report, failures error) (reports []MigrationReport, err error) {
	for _, report := range made {
		if reports = append(reports, MigrationReport(report)); report.Outcome == migrate.Refused {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", report.Workflow, report.Problems))
		}
	}
	if failures != nil {
		return reports, fmt.Errorf("weir: migrating %w", failures)
	}
	return reports, nil
}
