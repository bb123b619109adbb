package store

import "context"

// ScheduleKey names a schedule. ConfigID is empty for a node's own.
type ScheduleKey struct{ WorkflowID, NodeID, ConfigID string }

// Schedule is a scheduled trigger's row.
type Schedule struct {
	ScheduleKey
	// DueAt is when it next needs attention.
	DueAt       Time
	Plan, State []byte
}

const (
	selectSchedules = `SELECT workflow_id, node_id, config_id, due_at, plan, state FROM schedules `
	bySchedule      = ` WHERE workflow_id = $1 AND node_id = $2 AND config_id = $3`
)

func scanSchedule(scan scanner) (s Schedule, err error) {
	err = scan(&s.WorkflowID, &s.NodeID, &s.ConfigID, &s.DueAt, &s.Plan, &s.State)
	return s, err
}

// LockTriggers has all changes to a workflow's schedules and trigger configurations take turns.
func (tx *Tx) LockTriggers(workflowID string) error { return tx.Lock("triggers " + workflowID) }

// Schedule returns one.
func (q Queries) Schedule(ctx context.Context, key ScheduleKey) (Schedule, error) {
	return one(ctx, q, scanSchedule, selectSchedules+bySchedule, key.WorkflowID, key.NodeID, key.ConfigID)
}

// SchedulesOf lists those of a workflow.
func (q Queries) SchedulesOf(ctx context.Context, workflowID string) ([]Schedule, error) {
	return all(ctx, q, scanSchedule, selectSchedules+`WHERE workflow_id = $1 ORDER BY config_id, node_id`, workflowID)
}

// DueSchedules lists them, the longest due first.
func (q Queries) DueSchedules(ctx context.Context, now Time, limit int) ([]Schedule, error) {
	return all(ctx, q, scanSchedule, selectSchedules+`WHERE due_at > 0 AND due_at <= $1 ORDER BY due_at LIMIT $2`, now, limit)
}

// PutSchedule adds or replaces one.
func (tx *Tx) PutSchedule(s Schedule) error {
	_, err := tx.exec(`INSERT INTO schedules VALUES ($1, $2, $3, $4, $5, $6, 0) ON CONFLICT (workflow_id, config_id, node_id)
		DO UPDATE SET due_at = excluded.due_at, plan = excluded.plan, state = excluded.state`, s.WorkflowID, s.NodeID, s.ConfigID, s.DueAt, s.Plan, s.State)
	return err
}

// PostponeSchedule has the scheduler leave one alone for a while (DUR-10).
func (tx *Tx) PostponeSchedule(key ScheduleKey, until Time) error {
	_, err := tx.exec(`UPDATE schedules SET due_at = $4`+bySchedule+` AND due_at > 0`, key.WorkflowID, key.NodeID, key.ConfigID, until)
	return err
}

// DeleteSchedule removes one, if it is there.
func (tx *Tx) DeleteSchedule(key ScheduleKey) error {
	_, err := tx.exec(`DELETE FROM schedules`+bySchedule, key.WorkflowID, key.NodeID, key.ConfigID)
	return err
}

// UnfinishedRuns lists the ids of a workflow's, the oldest first, but for those of one source.
func (q Queries) UnfinishedRuns(ctx context.Context, workflowID, exceptSource string) ([]string, error) {
	return all(ctx, q, scanText, `SELECT id FROM runs WHERE status IN ('pending', 'running', 'paused') AND status <> 'completed'
		AND workflow_id = $1 AND source <> $2 ORDER BY id || ''`, workflowID, exceptSource) // Ordering by the bare id would walk all its runs.
}
