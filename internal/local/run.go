package local

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
)

// Run is a run in memory with its descendants. It does for them what the store
// and the worker do on a server: it starts children, carries mail and keeps time.
// Its methods are for one goroutine at a time.
type Run struct {
	runner *Runner
	root   *member
	pauses bool
	// Adopt, if set, may add to a child's launch, and gives what watches its records.
	Adopt func(*plan.Plan, *engine.Launch) (watch func(*engine.Record))

	mu      sync.Mutex
	members map[string]*member
	// descendants are the ids of all its other members, ended or not.
	descendants []string
	// busy counts the goroutines that deliver and drive, and ctx is theirs.
	busy    int
	ctx     context.Context
	changed chan struct{}
}

type member struct {
	*engine.Run
	family *Run
	// calls counts the requests to drive that its one driver has yet to serve.
	calls atomic.Int64
}

// Start checks a launch. watch may be nil, and sees the records of this run alone.
func (r *Runner) Start(p *plan.Plan, launch engine.Launch, watch func(*engine.Record)) (*Run, error) {
	run := &Run{runner: r, changed: make(chan struct{}, 1)}
	run.root = &member{family: run}
	r.entries.declare(p.Forms)
	run.pauses = slices.ContainsFunc(slices.Collect(p.All), func(n *plan.Node) bool { return n.Has(node.PausesRun) || n.Has(node.RunsWorkflows) || n.Gated })
	var err error
	if run.root.Run, err = r.Engine.Start(p, launch, engine.Hooks{Journal: run.root, Watch: watch}); err != nil {
		return nil, err
	}
	run.members = map[string]*member{run.ID(): run.root}
	return run, nil
}

// ID returns the run's id.
func (r *Run) ID() string { return r.root.ID() }

// Report returns where the run stands.
func (r *Run) Report() engine.Summary { return r.root.Report() }

// Advance drives the run until it ends or needs a person. It waits for timers,
// and renews a budget that was used up. The end of ctx cancels the run.
func (r *Run) Advance(ctx context.Context) error {
	members := r.all()
	if len(members) == 0 {
		return engine.ErrEnded
	}
	r.ctx = ctx
	for _, m := range members {
		if m.Held() {
			m.Deliver(engine.Mail{Kind: engine.Released})
		}
		if m != r.root {
			r.post(m)
		}
	}
	if r.pauses { // Timers must be kept while it is driven.
		r.post(r.root)
	} else {
		r.root.drive()
	}
	if r.runner.clock != nil {
		r.settleAtOnce(ctx)
	} else {
		r.settle(ctx)
	}
	return nil
}

// settle returns once nothing is being driven, and nothing will be without a person.
func (r *Run) settle(ctx context.Context) {
	cancelled := ctx.Done()
	for {
		idle := r.idle() // Before looking, so that no question is asked unseen.
		next, expired, needsPerson := r.expire()
		if ctx.Err() != nil && cancelled != nil {
			cancelled = nil
			for _, m := range r.all() {
				r.post(m)
			}
			continue
		}
		if idle && !expired && (needsPerson || next.IsZero()) {
			return
		}
		var alarm <-chan time.Time
		if !next.IsZero() {
			alarm = time.After(time.Until(next))
		}
		select {
		case <-r.changed:
		case <-alarm:
		case <-cancelled:
		}
	}
}

func (r *Run) idle() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.busy == 0
}

// expire ends the waits that are over, and returns when the next one is.
func (r *Run) expire() (next time.Time, expired, needsPerson bool) {
	for _, m := range r.all() {
		for _, q := range m.Questions() {
			switch at := q.ExpiresAt; {
			case !at.IsZero() && !at.After(r.runner.clock.Now()):
				m.Deliver(engine.Mail{Kind: engine.Expired, Question: q.ID})
				r.post(m)
				expired = true
				continue
			case !at.IsZero() && (next.IsZero() || at.Before(next)):
				next = at
			}
			needsPerson = needsPerson || q.Kind != node.Timer
		}
	}
	return next, expired, needsPerson
}

// all lists the runs that have not ended, oldest first.
func (r *Run) all() []*member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.members), func(a, b *member) int { return strings.Compare(a.ID(), b.ID()) })
}

// Questions lists what the run and its descendants ask of a person or, since
// no route takes a callback here, of another system.
func (r *Run) Questions() (questions []engine.Question) {
	for _, m := range r.all() {
		questions = append(questions, slices.DeleteFunc(m.Questions(), func(q engine.Question) bool { return q.Kind == node.Timer })...)
	}
	return questions
}

// Answer checks an answer. The run goes on at the next [Run.Advance], as it
// does after [engine.ErrExpired].
func (r *Run) Answer(ctx context.Context, questionID string, answer any) error {
	for _, m := range r.all() {
		for _, q := range m.Questions() {
			if q.ID == questionID {
				return m.Answer(ctx, questionID, answer, "")
			}
		}
	}
	return r.root.Answer(ctx, questionID, answer, "")
}

// Cancel ends a run that waits, and its descendants.
func (r *Run) Cancel(ctx context.Context) error {
	for _, m := range r.all() {
		m.Deliver(engine.Mail{Kind: engine.Halting})
	}
	return r.Advance(ctx)
}

// post delivers on a goroutine, since its caller may hold another run's lock.
func (r *Run) post(m *member, mail ...engine.Mail) {
	if m == nil {
		return
	}
	r.note(1)
	go func() {
		defer r.note(-1)
		m.Deliver(mail...)
		m.drive()
	}()
}

func (r *Run) note(busy int) {
	r.mu.Lock()
	r.busy += busy
	r.mu.Unlock()
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

func (r *Run) member(id string) *member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.members[id]
}

func (m *member) drive() {
	if m.calls.Add(1) > 1 {
		return
	}
	for served := int64(1); served > 0; served = m.calls.Add(-served) {
		_ = m.Advance(m.family.ctx) // It fails only for a run that has ended.
	}
}

// Commit stores nothing, and brings about the batch's effects.
func (m *member) Commit(_ context.Context, batch *engine.Batch) error {
	r := m.family
	if err := r.runner.memory.commit(m.ID(), &batch.Effects); err != nil {
		return err
	}
	for _, change := range batch.Entries {
		if err := r.runner.entries.commit(change); err != nil {
			return err
		}
	}
	for _, launched := range batch.Spawned {
		child, p := &member{family: r}, r.runner.workflows.plan(launched.Launch.Definition)
		r.runner.entries.declare(p.Forms)
		hooks := engine.Hooks{Journal: child}
		if r.Adopt != nil {
			hooks.Watch = r.Adopt(p, launched.Launch)
		}
		var err error
		child.Run, err = r.runner.Engine.Restore(p, nil, []engine.Record{launched}, hooks)
		if err != nil {
			return err
		}
		r.mu.Lock()
		r.members[child.ID()], r.descendants = child, append(r.descendants, child.ID())
		r.mu.Unlock()
		r.post(child)
	}
	for _, id := range batch.Recalled {
		r.post(r.member(id), engine.Mail{Kind: engine.Halting})
	}
	if batch.Return != nil {
		r.post(r.member(m.Launch.Parent.RunID), *batch.Return)
	}
	if parent := m.Launch.Parent; parent != nil && parent.Forgotten && batch.Status.Final() && batch.Failure != nil {
		r.runner.Engine.Log.Warn("a sub-workflow that nothing waits for failed", "run_id", m.ID(), "node_id", batch.Failure.NodeID, "error", batch.Failure.Message)
	}
	if batch.Status.Final() {
		r.mu.Lock()
		delete(r.members, m.ID())
		r.mu.Unlock()
	}
	if len(batch.Asked) > 0 {
		r.note(0)
	}
	return nil
}
