package store

import (
	"context"
	"fmt"

	"github.com/klauspost/compress/s2"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/value"
)

// Origin is what is settled about a run at its launch.
type Origin struct {
	ID, WorkflowID string
	// Version is 0 for a draft.
	Version    int64
	Definition string
	OwnerID    string
	// Source says what started it, such as "api" or "test".
	Source                    string
	ParentID, RootID, RerunOf string
	Unlisted                  bool
	// MaxConcurrent, unless 0, caps the workflow's running runs.
	MaxConcurrent                 int
	IdempotencyKey, PayloadDigest string
}

// Run is a run's row.
type Run struct {
	Origin
	// Status may be ahead of the journal's, as when mail has woken a paused run.
	Status engine.Status
	Signal Signal
	// Fence goes up at each change of holder. Crashed is set if the last one vanished.
	Fence   int64
	Crashed bool
	// Records is the length of the journal.
	Records            int64
	StartedAt, EndedAt Time

	summary []byte
	// indexed is nil until a commit has needed to know the stored labels.
	indexed *relabelling
	// snapshotted is set once this holder has made a snapshot.
	snapshotted bool
}

// Signal is what a run has been told and has not been released from.
type Signal string

// The signals.
const (
	NoSignal Signal = ""
	Pause    Signal = "pause"
	Cancel   Signal = "cancel"
)

const runColumns = `id, workflow_id, version, definition, owner_id, source, parent_id, root_id, rerun_of, unlisted, max_concurrent,
	idempotency_key, payload_digest, status, signal, fence, crashed, records, started_at, ended_at, summary`

func scanRun(scan scanner) (*Run, error) {
	r := &Run{}
	return r, scan(&r.ID, &r.WorkflowID, &r.Version, &r.Definition, &r.OwnerID, &r.Source, &r.ParentID, &r.RootID, &r.RerunOf, &r.Unlisted, &r.MaxConcurrent,
		&r.IdempotencyKey, &r.PayloadDigest, &r.Status, &r.Signal, &r.Fence, &r.Crashed, &r.Records, &r.StartedAt, &r.EndedAt, &r.summary)
}

// Summary is masked, and lacks the outputs, which are in the last record.
func (r *Run) Summary() (summary engine.Summary, err error) {
	data, err := s2.Decode(nil, r.summary)
	if err == nil {
		err = value.Unmarshal(data, &summary)
	}
	summary.Status = r.Status
	return summary, err
}

// Report is [Run.Summary] with the outputs of a run that has ended.
func (q Queries) Report(ctx context.Context, run *Run) (engine.Summary, error) {
	summary, err := run.Summary()
	if err != nil || !run.Status.Final() {
		return summary, err
	}
	ended, err := q.Event(ctx, run.ID, run.Records)
	if err == nil {
		summary.Outputs = ended.Outputs
	}
	return summary, err
}

func encodeSummary(summary engine.Summary) ([]byte, error) {
	summary.Outputs = nil
	data, err := value.Marshal(&summary)
	return s2.Encode(nil, data), err
}

// Run returns one.
func (q Queries) Run(ctx context.Context, id string) (*Run, error) {
	return one(ctx, q, scanRun, `SELECT `+runColumns+` FROM runs WHERE id = $1`, id)
}

// LockRun returns a run that nobody else can change until the transaction ends.
func (tx *Tx) LockRun(id string) (*Run, error) {
	return one(tx, tx.Queries, scanRun, `SELECT `+runColumns+` FROM runs WHERE id = $1 {for update}`, id)
}

// RunByKey returns the run that an owner launched with an idempotency key.
func (q Queries) RunByKey(ctx context.Context, workflowID, ownerID, key string) (*Run, error) {
	return one(ctx, q, scanRun, `SELECT `+runColumns+` FROM runs
		WHERE workflow_id = $1 AND owner_id = $2 AND idempotency_key = $3 AND idempotency_key <> ''`, workflowID, ownerID, key)
}

// RunFilter picks runs. Its zero fields pick all that are listed.
type RunFilter struct {
	WorkflowID, OwnerID, ParentID, Source string
	Status                                engine.Status
	// Since and Until bound the start. Until itself is left out.
	Since, Until Time
	// Unlisted also picks the runs that are not listed. So does ParentID.
	Unlisted bool
	// Labels are each a name with its value, or a value alone.
	Labels []string
	// ForPerson, unless nil, picks paused runs by whether a person is asked, by them or a run under them.
	ForPerson *bool
	// Before is the id of the last run of the page before.
	Before string
	Limit  int
}

// Runs lists runs, newest first.
func (q Queries) Runs(ctx context.Context, f RunFilter) ([]*Run, error) {
	return searchRuns(ctx, q, scanRun, runColumns, f)
}

func searchRuns[T any](ctx context.Context, q Queries, read func(scanner) (T, error), columns string, f RunFilter, clauses ...string) ([]T, error) {
	leader, err := q.rarest(ctx, f)
	if err != nil {
		return nil, err
	}
	c := conditions{clauses: clauses}
	query := `SELECT ` + columns + c.runs(f, leader)
	return all(ctx, q, read, query, c.args...)
}

// asksPerson keeps SQLite from the inbox's index, which would have it read all open questions for each run.
const asksPerson = `EXISTS (SELECT 1 FROM questions q WHERE q.root_id = runs.root_id AND runs.id IN (q.root_id, q.run_id) AND q.status || '' = 'pending' AND ` + forPeople + `)`

// runs returns all of a query for runs that follows its columns.
func (c *conditions) runs(f RunFilter, leader int) string {
	from, id := c.byLabels(f.Labels, leader)
	if f.ForPerson != nil {
		c.add("status = 'paused' AND status <> 'completed' AND "+asksPerson+" = ?", *f.ForPerson)
	}
	c.addText("workflow_id = ?", f.WorkflowID)
	c.addText("owner_id = ?", f.OwnerID)
	c.addText("source = ?", f.Source)
	bound := func(comparison, other string) {
		if c.addText(id+comparison, other); id != "id" { // Postgres does not carry a bound across a join.
			c.addText("id"+comparison, other)
		}
	}
	bound(" < ?", f.Before)
	c.addText("parent_id = ? AND parent_id <> ''", f.ParentID) // SQLite wants a partial index's own words.
	if f.Status == engine.StatusCompleted {
		c.add("status = 'completed'")
	} else {
		c.addText("status = ? AND status <> 'completed'", string(f.Status))
	}
	if f.Since > 0 {
		bound(" >= ?", firstIDAt(f.Since-idSlack))
		c.add("started_at >= ?", f.Since)
	}
	if f.Until > 0 {
		bound(" < ?", firstIDAt(f.Until+idSlack))
		c.add("started_at < ?", f.Until)
	}
	if !f.Unlisted && f.ParentID == "" {
		c.add("NOT unlisted")
	}
	return ` FROM ` + from + c.where() + ` ORDER BY ` + id + ` DESC LIMIT ` + c.bind(f.Limit)
}

// idSlack is how far the time in a run's id may be from its start.
const idSlack = 60e6

// firstIDAt lets a search by time seek, since an id starts with its millisecond.
func firstIDAt(t Time) string {
	ms := max(t, 0) / 1000
	return fmt.Sprintf("%08x-%04x", int64(ms>>16), int64(ms&0xffff))
}

// LiveChildren lists the ids of a run's children that have not ended.
func (q Queries) LiveChildren(ctx context.Context, runID string) ([]string, error) {
	return all(ctx, q, scanText, `SELECT id FROM runs WHERE parent_id = $1 AND parent_id <> '' AND ended_at = 0 ORDER BY id`, runID)
}
