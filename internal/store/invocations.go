package store

import "context"

// SourceInvoked marks the runs that an outside platform has started, and may poll for (OCX-3).
const SourceInvoked = "orchestration"

// EndedInvocation is such a run, at its place in the order in which they ended.
type EndedInvocation struct {
	Millisecond int64
	RunID       string
}

// noteEndedInvocation takes its place from a counter, whose row stays locked until
// the commit. So no run can turn up behind a cursor, or share one (OCX-9).
func (tx *Tx) noteEndedInvocation(c *Commit) error {
	var s steps
	if c.status.Final() && c.run.Source == SourceInvoked && c.run.ParentID == "" {
		s.exec(tx, `UPDATE counters SET value = CASE WHEN value < $1 THEN $1 ELSE value + 1 END WHERE name = 'ended_invocations'`, int64(Now()/1000))
		s.exec(tx, `INSERT INTO ended_invocations SELECT value, $1 FROM counters WHERE name = 'ended_invocations'`, c.run.ID)
	}
	return s.err
}

// EndedInvocations lists those after a place, in order.
func (q Queries) EndedInvocations(ctx context.Context, after int64, limit int) ([]EndedInvocation, error) {
	return all(ctx, q, func(scan scanner) (e EndedInvocation, err error) {
		err = scan(&e.Millisecond, &e.RunID)
		return e, err
	}, `SELECT millisecond, run_id FROM ended_invocations JOIN runs ON id = run_id WHERE millisecond > $1 ORDER BY millisecond LIMIT $2`, after, limit)
}
