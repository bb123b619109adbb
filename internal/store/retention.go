package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
)

const (
	// PruneEvery is how often some process looks for runs to delete.
	PruneEvery = 30 * time.Second

	day Time = 24 * 60 * 60 * 1e6
	// readingTime lets a caller who waits for a run read its end.
	readingTime Time = 10e6
	// runsAtOnce and recordsAtOnce bound one transaction, since it holds up all other writes.
	runsAtOnce, recordsAtOnce = 64, 20_000
	pagesAtOnce               = "2000"
)

// Keep bounds what is kept of a workflow's past. Zero is no bound.
type Keep struct {
	Runs int `json:"runs"`
	Days int `json:"days"`
}

// TakePruningTurn gives [ErrConflict] if another process has just had it.
func (tx *Tx) TakePruningTurn() error {
	return tx.change(ErrConflict, `UPDATE counters SET value = {now} WHERE name = 'pruned_at' AND abs({now} - value) > $1`, PruneEvery.Microseconds()/2)
}

// WorkflowsWithAPast lists the ids that have runs or sessions, those of deleted workflows too.
func (q Queries) WorkflowsWithAPast(ctx context.Context) ([]string, error) {
	return all(ctx, q, scanText, `WITH RECURSIVE
		ran (id) AS (SELECT min(workflow_id) FROM runs UNION ALL SELECT (SELECT min(workflow_id) FROM runs WHERE workflow_id > ran.id) FROM ran WHERE id IS NOT NULL),
		met (id) AS (SELECT min(workflow_id) FROM sessions UNION ALL SELECT (SELECT min(workflow_id) FROM sessions WHERE workflow_id > met.id) FROM met WHERE id IS NOT NULL)
		SELECT id FROM ran WHERE id IS NOT NULL UNION SELECT id FROM met WHERE id IS NOT NULL`)
}

// doomed is a run that may be deleted, if all of its family have ended.
type doomed struct {
	id, rootID string
	records    int64
	ended      bool
}

const doomedRuns = `SELECT id, root_id, records, ended_at > 0 FROM runs WHERE `

func scanDoomed(scan scanner) (d doomed, err error) {
	err = scan(&d.id, &d.rootID, &d.records, &d.ended)
	return d, err
}

// lastOfThread finds the run whose state a thread's next run starts from.
const lastOfThread = `SELECT 1 FROM thread_runs t WHERE t.run_id = runs.id AND NOT EXISTS (SELECT 1 FROM thread_runs later JOIN runs r ON r.id = later.run_id
	WHERE later.workflow_id = t.workflow_id AND later.owner_id = t.owner_id AND later.thread_id = t.thread_id AND later.run_id > t.run_id)`

// Prune deletes a workflow's ended runs that are beyond its bounds, each with the runs
// under it, and its sessions that have been idle for too long. It returns how many runs went.
func (s *Store) Prune(ctx context.Context, workflowID string, keep Keep, now Time) (deleted int, err error) {
	var tooOld Time
	var surplus, newest string
	if keep.Days > 0 && Time(keep.Days) < now/day {
		tooOld = now - Time(keep.Days)*day
		newest = firstIDAt(tooOld + idSlack)
	}
	if keep.Runs > 0 {
		surplus, err = one(ctx, s.Queries, scanText, `SELECT id FROM runs WHERE workflow_id = $1 AND root_id = id AND ended_at > 0
			ORDER BY id DESC LIMIT 1 OFFSET $2`, workflowID, keep.Runs-1)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return 0, err
		}
	}
	for after := ""; ; { // It moves past what is spared (DUR-10).
		// A key must outlast the retries of its launch (DUR-8).
		roots, err := all(ctx, s.Queries, scanDoomed, doomedRuns+`workflow_id = $1 AND id > $2 AND id < $3 AND root_id = id AND ended_at > 0
			AND (ended_at < $4 OR id < $5 AND ended_at < $6 AND (idempotency_key = '' OR ended_at < $7) AND NOT EXISTS (`+lastOfThread+`))
			ORDER BY id LIMIT $8`, workflowID, after, max(surplus, newest), tooOld, surplus, now-readingTime, now-day, runsAtOnce)
		if err != nil {
			return deleted, err
		} else if len(roots) == 0 {
			return deleted, s.pruneSessions(ctx, workflowID, tooOld)
		}
		after = roots[len(roots)-1].id
		count, err := s.deleteFamilies(ctx, roots)
		if deleted += count; err != nil {
			return deleted, err
		}
	}
}

// someRuns is a list of a fixed length, so that each statement is prepared once.
var someRuns = func() string {
	var c conditions
	c.add("(?"+strings.Repeat(", ?", runsAtOnce-1)+")", make([]any, runsAtOnce)...)
	return c.clauses[0]
}()

func idsOf(runs []doomed) []any {
	ids := make([]any, runsAtOnce)
	for i := range ids {
		ids[i] = runs[min(i, len(runs)-1)].id
	}
	return ids
}

// deleteFamilies takes children before their parents, so that the next sweep finds whatever a crash leaves.
func (s *Store) deleteFamilies(ctx context.Context, runs []doomed) (deleted int, err error) {
	live := map[string]bool{}
	for seen := 0; seen < len(runs); {
		parents := runs[seen:min(seen+runsAtOnce, len(runs))]
		children, err := all(ctx, s.Queries, scanDoomed, doomedRuns+`parent_id IN `+someRuns+` AND parent_id <> '' AND root_id <> id`, idsOf(parents)...)
		if err != nil {
			return 0, err
		}
		for _, child := range children {
			live[child.rootID] = live[child.rootID] || !child.ended
		}
		runs, seen = append(runs, children...), seen+len(parents)
	}
	runs = slices.DeleteFunc(runs, func(d doomed) bool { return live[d.rootID] })
	slices.Reverse(runs)
	for len(runs) > 0 {
		count := 0
		for records := int64(0); count < min(len(runs), runsAtOnce) && records < recordsAtOnce; count++ {
			records += runs[count].records
		}
		if err := s.Write(ctx, func(tx *Tx) error { return tx.deleteRuns(idsOf(runs[:count])) }); err != nil {
			return deleted, err
		}
		runs, deleted = runs[count:], deleted+count
	}
	return deleted, nil
}

// runTables hold rows by "run_id" that outlast a run's end.
var runTables = []string{"journal", "blobs", "run_files", "thread_runs", "ended_invocations", "run_labels", "schedule_runs"}

func (tx *Tx) deleteRuns(ids []any) error {
	var s steps
	s.exec(tx, `DELETE FROM runs WHERE id IN `+someRuns, ids...)
	for _, table := range runTables {
		s.exec(tx, `DELETE FROM `+table+` WHERE run_id IN `+someRuns, ids...)
	}
	s.exec(tx, `DELETE FROM approvers WHERE question_id IN (SELECT id FROM questions WHERE root_id IN `+someRuns+`)`, ids...)
	s.exec(tx, `DELETE FROM questions WHERE root_id IN `+someRuns, ids...)
	return s.err
}

func (s *Store) pruneSessions(ctx context.Context, workflowID string, tooOld Time) error {
	for more := tooOld > 0; more; {
		err := s.Write(ctx, func(tx *Tx) error {
			ids, err := all(tx, tx.Queries, scanText, `SELECT id FROM sessions WHERE workflow_id = $1 AND changed_at < $2 AND status <> 'running'
				ORDER BY changed_at LIMIT $3 {skip locked}`, workflowID, tooOld, runsAtOnce)
			w := steps{err}
			for _, id := range ids {
				w.do(func() error { return tx.DeleteSession(id) })
			}
			more = len(ids) == runsAtOnce
			return w.err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Shrink gives the disk back what SQLite no longer uses. Postgres's own vacuum frees space for its later rows.
func (s *Store) Shrink(ctx context.Context) (err error) {
	if s.Shared() {
		return nil
	}
	skip := func(scanner) (struct{}, error) { return struct{}{}, nil }
	for pages := make([]struct{}, 1); len(pages) > 0; {
		if err := s.Write(ctx, func(tx *Tx) error { // It answers with a row for each page.
			pages, err = all(tx, tx.Queries, skip, `PRAGMA incremental_vacuum(`+pagesAtOnce+`)`)
			return err
		}); err != nil {
			return err
		}
	}
	_, err = all(ctx, s.Queries, skip, `PRAGMA wal_checkpoint(PASSIVE)`) // Only that shortens the file.
	return err
}
