package migrate

import (
	"errors"
	"fmt"
	"slices"
)

// Stored migrates one of a server's workflows.
type Stored func(id string, dryRun bool) (*Report, error)

// Each goes on past a workflow that is refused, or that fails and so has no report.
func (migrate Stored) Each(ids []string, dryRun bool) (reports []Report, failures error) {
	for _, id := range ids {
		if report, err := migrate(id, dryRun); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", id, err))
		} else {
			reports = append(reports, *report)
		}
	}
	return reports, failures
}

// All tries every workflow first. Unless all can be migrated it stops, and those that would have changed are skipped.
func (migrate Stored) All(ids []string, dryRun bool) (reports []Report, stopped bool, failures error) {
	if reports, failures = migrate.Each(ids, true); dryRun {
		return reports, false, failures
	}
	if failures == nil && !slices.ContainsFunc(reports, func(r Report) bool { return r.Outcome == Refused }) {
		reports, failures = migrate.Each(ids, false)
		return reports, false, failures
	}
	for i := range reports {
		if reports[i].Outcome == Applied {
			reports[i].Outcome = Skipped
		}
	}
	return reports, true, failures
}
