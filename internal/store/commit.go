package store

import (
	"errors"

	"github.com/weirflow/weir/internal/engine"
)

// ErrStale refuses a write by a holder that has lost its run (DUR-3).
var ErrStale = errors.New("the run has another holder")

// Runner is what drives the store's runs.
type Runner interface {
	// Queued says that a run may be ready for a claim. It is called in every process.
	Queued()
	// Mailed and Changed are called after a commit, in the process that made it.
	Mailed(runID string)
	Changed(run Origin)
}

// SetRunner must be called before any run is written.
func (s *Store) SetRunner(r Runner) { s.runner = r }

// Commit is a batch made ready for the database, so that the transaction, which
// others wait for, only writes it.
type Commit struct {
	// Size is that of the records, before compression.
	Size int
	// Widest is that of their largest row, and so about that of the largest record.
	Widest int
	// Keep leaves the run with its holder.
	Keep bool
	// LeaseIsFresh spares such a commit the lease's renewal.
	LeaseIsFresh bool
	// With, unless nil, is another write that stands or falls with this one.
	With func(*Tx) error

	run       *Run
	status    engine.Status
	wakeAt    Time
	endedAt   Time
	startedAt Time
	rows      []row
	summary   []byte
	snapshot  []byte
	effects   engine.Effects
	questions []*Question
	children  []*Commit

	changes    []MemoryChange
	entries    []EntryChange
	transcript *transcript
	usage      []Usage
	files      []string

	relabelling *relabelling
	home        string
}

// Prepare encodes a batch for a run as its holder last knew it.
func (s *Store) Prepare(run *Run, batch *engine.Batch) (c *Commit, err error) {
	c = &Commit{run: run, status: batch.Status, wakeAt: batch.WakeAt, startedAt: batch.StartedAt, endedAt: batch.EndedAt, effects: batch.Effects}
	c.Keep = batch.Status == engine.StatusRunning
	if c.rows, c.Size, err = s.encode(run.ID, run.Records, batch.Records, batch.Mask); err != nil {
		return nil, err
	}
	for _, r := range c.rows {
		c.Widest = max(c.Widest, r.size)
	}
	for _, q := range batch.Asked {
		c.questions = append(c.questions, newQuestion(run, batch.Mask.Question(q)))
	}
	for _, change := range batch.Changes {
		c.changes = append(c.changes, PrepareChange(change))
	}
	for _, change := range batch.Entries {
		c.entries = append(c.entries, PrepareEntry(change))
	}
	c.home = batch.Home
	c.transcript = transcriptOf(run, batch, c.questions)
	c.usage, c.files = usageOf(run, batch), filesOf(batch)
	c.relabelling = relabel(run, batch)
	c.summary, err = encodeSummary(batch.Summary)
	return c, err
}

// PrepareLaunch encodes a new run that waits in the queue.
func (s *Store) PrepareLaunch(origin Origin, launched engine.Record, labels ...engine.Label) (*Commit, error) {
	return s.Prepare(&Run{Origin: origin}, &engine.Batch{
		Records: []engine.Record{launched}, Mask: engine.NewMask(launched.Secrets),
		Summary: engine.Summary{Status: engine.StatusPending, StartedAt: launched.At, Labels: labels},
	})
}

// AddChild has the commit also store a new run.
func (c *Commit) AddChild(child *Commit) { c.children = append(c.children, child) }

// AddSnapshot has the commit also store a snapshot.
func (s *Store) AddSnapshot(c *Commit, snapshot []byte) {
	c.snapshot, c.run.snapshotted = s.pack(c.run.ID, snapshot), true
}

// Records is the length of the journal after the commit.
func (c *Commit) Records() int64 { return c.rows[len(c.rows)-1].last }

// Commit stores a run's records with all that follows from them (DUR-5). A new
// run whose idempotency key is taken gives [ErrConflict].
func (tx *Tx) Commit(c *Commit, lease Lease) error {
	query, args := c.fenced(lease)
	if err := tx.change(c.refusal(), query, args...); err != nil {
		return err
	}
	return tx.followRow(c)
}

// followRow writes the rest of a commit, whose run's row has let it in.
func (tx *Tx) followRow(c *Commit) error {
	run := c.run
	if err := tx.addRows(run.ID, c.rows); err != nil {
		return err
	}
	if err := tx.bringAbout(c); err != nil {
		return err
	}
	tx.After(func() { tx.store.runner.Changed(run.Origin) })
	if run.Records == 0 && tx.store.observer != nil {
		tx.After(func() { tx.store.observer.Launched(&run.Origin) })
	}
	if c.Keep {
		return nil
	}
	return tx.release(c)
}

// fenced is the statement that writes the run's row. If it changes none, the commit has its refusal.
func (c *Commit) fenced(lease Lease) (query string, args []any) {
	const stillOurs = ` WHERE id = $1 AND fence = $2 AND records = $3 AND status = 'running'`
	r, status, dueAt, fromNow := c.run, c.status, c.wakeAt, 0
	if c.Keep {
		status, dueAt, fromNow = engine.StatusRunning, lease.length(), 1
	} else if lease.Holder = ""; status == engine.StatusPending {
		dueAt = 0
	}
	switch {
	case r.Records == 0:
		return `INSERT INTO runs VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13,
			$14, '', 0, $15, FALSE, $16 + CAST($17 AS BIGINT) * {now}, $18, $19, $20, $21, '') ON CONFLICT DO NOTHING`,
			[]any{r.ID, r.WorkflowID, r.Version, r.Definition, r.OwnerID, r.Source, r.ParentID, r.RootID, r.RerunOf, r.Unlisted, r.MaxConcurrent,
				r.IdempotencyKey, r.PayloadDigest, string(status), lease.Holder, dueAt, fromNow, c.Records(), c.startedAt, c.endedAt, c.summary}
	case c.Keep && c.LeaseIsFresh: // It touches no index.
		return `UPDATE runs SET records = $4, summary = $5, crashed = FALSE` + stillOurs, []any{r.ID, r.Fence, r.Records, c.Records(), c.summary}
	}
	return `UPDATE runs SET status = $4, holder = $5, due_at = $6 + CAST($7 AS BIGINT) * {now}, records = $8, ended_at = $9, summary = $10, crashed = FALSE` + stillOurs,
		[]any{r.ID, r.Fence, r.Records, string(status), lease.Holder, dueAt, fromNow, c.Records(), c.endedAt, c.summary}
}

func (c *Commit) refusal() error {
	if c.run.Records == 0 {
		return ErrConflict
	}
	return ErrStale
}

// steps runs writes until one fails.
type steps struct{ err error }

func (s *steps) do(write func() error) {
	if s.err == nil {
		s.err = write()
	}
}

func (s *steps) exec(tx *Tx, query string, args ...any) {
	if s.err == nil {
		s.err = tx.put(query, args...)
	}
}

func (tx *Tx) bringAbout(c *Commit) error {
	var s steps
	if c.With != nil {
		s.err = c.With(tx)
	}
	s.do(func() error { return tx.remember(c) })
	for _, change := range c.entries {
		s.do(func() error { return tx.ChangeEntry(change) })
	}
	for _, id := range c.files {
		s.do(func() error { return tx.holdFile(c.run.ID, id) })
	}
	if c.effects.Homed {
		s.exec(tx, `UPDATE runs SET home = $2 WHERE id = $1`, c.run.ID, c.home)
	}
	if c.snapshot != nil {
		s.exec(tx, `INSERT INTO snapshots VALUES ($1, $2, $3, $4) ON CONFLICT (run_id)
			DO UPDATE SET format = excluded.format, records = excluded.records, sealed = excluded.sealed`,
			c.run.ID, engine.SnapshotFormat, c.Records(), c.snapshot)
	}
	for _, id := range c.effects.Delivered {
		s.exec(tx, `DELETE FROM mail WHERE id = $1`, id)
	}
	for _, q := range c.questions {
		s.do(func() error { return tx.addQuestion(q) })
	}
	for _, id := range c.effects.Withdrawn {
		s.exec(tx, `UPDATE questions SET status = 'cancelled', settled_at = {now} WHERE id = $1 AND status = 'pending'`, id)
	}
	for _, child := range c.children {
		s.do(func() error { return tx.Commit(child, Lease{}) })
	}
	if len(c.children) > 0 {
		s.do(func() error { return tx.passOnPause(c) })
	}
	for _, id := range c.effects.Recalled {
		s.do(func() error { return tx.sendTo(id, engine.Mail{Kind: engine.Halting}) })
	}
	if c.effects.Return != nil {
		s.do(func() error { return tx.sendTo(c.run.ParentID, *c.effects.Return) })
	}
	s.do(func() error { return tx.transcribe(c) })
	s.do(func() error { return tx.addUsage(c.usage) })
	s.do(func() error { return tx.noteEndedInvocation(c) })
	s.do(func() error { return tx.indexLabels(c) })
	s.do(func() error { return tx.noteScheduleSuccess(c) })
	return s.err
}

// passOnPause holds the children that were started while a pause was on its way.
func (tx *Tx) passOnPause(c *Commit) error {
	return tx.withRun(c.run.ID, func(parent *Run) error {
		if parent.Signal != Pause {
			return nil
		}
		var s steps
		for _, child := range c.children {
			if child.run.RootID == parent.RootID { // No resume would reach any other.
				s.do(func() error { return tx.sendTo(child.run.ID, engine.Mail{Kind: engine.Held}) })
			}
		}
		return s.err
	})
}

// withRun locks a run for a change, unless it is gone or has ended.
func (tx *Tx) withRun(id string, change func(*Run) error) error {
	run, err := tx.LockRun(id)
	if errors.Is(err, ErrNotFound) || err == nil && run.Status.Final() {
		return nil
	} else if err != nil {
		return err
	}
	return change(run)
}

// release follows a commit after which nobody holds the run.
func (tx *Tx) release(c *Commit) error {
	var s steps
	run, wasStored := c.run, c.run.Records > 0
	switch {
	case c.status == engine.StatusPending:
		tx.wakeWorkers()
	case !wasStored:
	case c.status.Final():
		s.exec(tx, `DELETE FROM mail WHERE run_id = $1`, run.ID)
		if run.snapshotted || run.Fence > 0 { // An earlier holder may have left one.
			s.exec(tx, `DELETE FROM snapshots WHERE run_id = $1`, run.ID)
		}
	default:
		s.do(func() error { return tx.wakeIfMailed(run.ID) })
	}
	if wasStored && run.MaxConcurrent > 0 {
		tx.wakeWorkers()
	}
	return s.err
}
