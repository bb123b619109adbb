package store

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/engine"
)

// Observer is told what this process has stored. It must not block.
type Observer interface {
	Launched(run *Origin)
	Wrote(took time.Duration, err error)
}

// SetObserver must be called before the store is used from several goroutines.
func (s *Store) SetObserver(o Observer) { s.observer = o }

// Backlog is one workflow's part of the queue.
type Backlog struct {
	WorkflowID string
	Runs       int64
	// Oldest is the launch of the first that has not begun, if any. One that was woken may be weeks old.
	Oldest Time
}

// Backlogs lists them by lane, so a workflow may come twice. It reads the queue's index.
func (q Queries) Backlogs(ctx context.Context) ([]Backlog, error) {
	return all(ctx, q, func(scan scanner) (b Backlog, err error) {
		err = scan(&b.WorkflowID, &b.Runs, &b.Oldest)
		return b, err
	}, `SELECT workflow_id, length, coalesce((SELECT started_at FROM runs WHERE `+queued+` AND workflow_id = lanes.workflow_id
			AND max_concurrent = lanes.max_concurrent AND records = 1 ORDER BY started_at, id LIMIT 1), 0)
		FROM (SELECT workflow_id, max_concurrent, count(*) AS length FROM runs WHERE `+queued+` GROUP BY workflow_id, max_concurrent) lanes`)
}

// Waiting counts each workflow's paused runs.
func (q Queries) Waiting(ctx context.Context) ([]Backlog, error) {
	return all(ctx, q, func(scan scanner) (b Backlog, err error) {
		err = scan(&b.WorkflowID, &b.Runs)
		return b, err
	}, `SELECT workflow_id, count(*) FROM runs WHERE status = 'paused' AND status <> 'completed' GROUP BY workflow_id`)
}

// SourceSchedule is that of a run that a tick has started.
const SourceSchedule = "schedule"

// NoteTick remembers which schedule has started a run.
func (tx *Tx) NoteTick(key ScheduleKey, runID string) error {
	_, err := tx.exec(`INSERT INTO schedule_runs VALUES ($1, $2, $3)`, runID, key.NodeID, key.ConfigID)
	return err
}

func (tx *Tx) noteScheduleSuccess(c *Commit) error {
	if c.status != engine.StatusCompleted || c.run.Source != SourceSchedule || c.run.ParentID != "" {
		return nil
	}
	_, err := tx.exec(`UPDATE schedules SET succeeded_at = $3 WHERE workflow_id = $1 AND succeeded_at < $3
		AND (node_id, config_id) IN (SELECT node_id, config_id FROM schedule_runs WHERE run_id = $2)`, c.run.WorkflowID, c.run.ID, c.endedAt)
	return err
}

// ScheduleHealth says when a schedule's run last completed, and whether it will tick again.
type ScheduleHealth struct {
	ScheduleKey
	SucceededAt Time
	Active      bool
}

// ScheduleHealth lists that of all schedules.
func (q Queries) ScheduleHealth(ctx context.Context) ([]ScheduleHealth, error) {
	return all(ctx, q, func(scan scanner) (s ScheduleHealth, err error) {
		err = scan(&s.WorkflowID, &s.NodeID, &s.ConfigID, &s.SucceededAt, &s.Active)
		return s, err
	}, `SELECT workflow_id, node_id, config_id, succeeded_at, due_at > 0 FROM schedules`)
}
