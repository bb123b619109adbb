package local

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Clock stands still until a run has nothing to do but wait. A nil one is the real clock.
type Clock struct{ now atomic.Int64 }

// Now returns the time.
func (c *Clock) Now() time.Time {
	if c == nil {
		return time.Now()
	}
	return engine.Instant(c.now.Load()).Time()
}

// Sandbox is a runner with stores and a clock of its own.
type Sandbox struct{ Runner }

// NewSandbox shares only a host's sub-workflows and its hook. The host may be nil.
// Its engine has no clients and no vault: the caller gives it those.
func NewSandbox(host *Runner, start time.Time) *Sandbox {
	clock := &Clock{}
	clock.now.Store(start.UnixMicro())
	s := &Sandbox{Runner{clock: clock, memory: &memory{clock: clock, scopes: map[scope]map[string]engine.Remembered{}}}}
	s.entries.numbers = map[string]int64{}
	s.Engine = &engine.Engine{
		Expressions: lang.Service(lang.NewCache(), clock.Now), Limiter: &limiter{clock: clock}, Now: clock.Now, Log: slog.New(slog.DiscardHandler),
		MaxParallel: 1, MaxSleep: time.Nanosecond, // One order every time, and a backoff pauses the run.
		Documents: &s.documents, Memory: s.memory, Entries: &s.entries, Files: engine.Files{Store: &s.files, MaxBytes: engine.DefaultMaxFileBytes},
	}
	if host != nil {
		s.workflows, s.Engine.Workflows, s.Engine.OutputHook = host.workflows, host.workflows, host.Engine.OutputHook
	}
	return s
}

// Close removes what its runs have stored.
func (s *Sandbox) Close() {
	s.documents.Close()
	s.files.close()
}

// ChildPlan returns the plan of the workflow that a node runs, or nil if only a run can tell.
func (r *Runner) ChildPlan(parent *plan.Plan, n *plan.Node) *plan.Plan {
	children := node.Children{WorkflowID: n.Kind.Processor.Wraps()}
	for setting, held := range n.Workflows {
		if inline, isInline := held.(*value.Object); setting != catalog.SettingApproval && isInline {
			children.Inline = parent.Graph.Inherited(inline)
		} else if setting != catalog.SettingApproval && held != "" {
			children.WorkflowID = value.Text(held)
		}
	}
	name, err := r.workflows.Define(context.Background(), "", &children)
	if err != nil {
		return nil
	}
	return r.workflows.plan(name)
}

// settleAtOnce is [Run.settle] in a sandbox, where the clock moves only while nothing is driven.
func (r *Run) settleAtOnce(ctx context.Context) {
	for {
		for !r.idle() {
			<-r.changed
		}
		if ctx.Err() != nil {
			return
		}
		_, expired, needsPerson := r.expire()
		if !expired && !r.wakeDue() && (needsPerson || !r.PassTime()) {
			return
		}
	}
}

func (r *Run) wakeDue() (woke bool) {
	for _, m := range r.all() {
		if at := m.Report().WakeAt; at != 0 && !at.Time().After(r.runner.clock.Now()) && !m.Held() {
			r.post(m)
			woke = true
		}
	}
	return woke
}

// PassTime moves a sandbox's clock to the next end of a wait, and reports whether there is one.
func (r *Run) PassTime() bool {
	var next engine.Instant
	consider := func(at engine.Instant) {
		if at > 0 && (next == 0 || at < next) {
			next = at
		}
	}
	for _, m := range r.all() {
		if !m.Held() {
			consider(m.Report().WakeAt)
		}
		for _, q := range m.Questions() {
			if !q.ExpiresAt.IsZero() {
				consider(engine.InstantOf(q.ExpiresAt.Add(time.Microsecond - 1)))
			}
		}
	}
	if now := &r.runner.clock.now; int64(next) > now.Load() {
		now.Store(int64(next))
	}
	return next != 0
}
