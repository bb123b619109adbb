package engine

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Run is one execution of a plan. Its methods may be called from any goroutine.
type Run struct {
	engine *Engine
	plan   *plan.Plan
	hooks  Hooks
	log    *slog.Logger

	// mu is held except while a node's function runs, or the driver sleeps.
	mu sync.Mutex
	folded
	sched *sched.State
	seeds map[int]*value.Object
	// queue holds the open jobs that can start.
	queue []*job

	uncommitted []Record
	effects     Effects
	// urgent is set when the outside could notice the loss of those records.
	urgent bool
	// responding is set while a sender waits for one of them.
	responding bool
	lastCommit Instant
	stored     bool
	// broken is the failure of a commit. The run in memory is then of no use.
	broken  error
	crashed bool

	// taken counts, by node, the outcomes that a sealed test has used. Such a run is never restored.
	taken map[string]int

	driver *driver
	// mask covers Secrets, and fresh holds those of them that no record has yet.
	mask  atomic.Pointer[Mask]
	fresh []Secret
}

// folded is what the records so far add up to, the scheduler's part aside.
type folded struct {
	Summary
	Launch *Launch
	// Open holds the jobs that have been decided and have not finished.
	Open   map[int]*job
	Shared sharedState
	// Produced holds, by node rank, the newest value of each output (MAN-17).
	Produced []*value.Object
	// Ending is the status that the run will have once its last job stops.
	Ending     Status
	Recoveries int
	// Hold is set while the run must not go on until it is released.
	Hold     bool
	Stepping stepping `json:",omitzero"`
	// Scratch is set once the run has memory that ends with it.
	Scratch bool
	Secrets []Secret
	Notes   *value.Object `json:",omitzero"`
	// Children holds the child runs that have not ended, and Detached those
	// that a job may yet ask about.
	Children map[string]childPlace
	Detached map[string]node.Child
	// Ledger holds the tool calls whose ids are the whole run's.
	Ledger                       ledger
	ArtifactCount, ArtifactBytes int
	// Worked is the time spent running, up to Since.
	Worked, Since Instant
}

// job is a decided job, and what has happened to it.
type job struct {
	*sched.Job `json:"Job"`
	// Rank finds the job's node again after a snapshot.
	Rank    int
	Started Instant
	Retries int
	RetryAt Instant
	Steps   *value.Object
	Usage   node.Usage
	// Question is the one that the job waits on. Answers are those of its node's own.
	Question *Question
	Answers  []node.Answer
	Consent  *consent
	// Brood is the children that the job waits on. Broods are those that have ended.
	Brood  *brood
	Broods [][]node.Child
	// Kept are the children of the last attempt. Those that completed do not run again.
	Kept []node.Child
	// Call is the one that a tool's job answers. Ledger holds the calls that only
	// this job can repeat, and Awaits the jobs of those that it waits on.
	Call   *ToolCall
	Ledger ledger
	Awaits []int
	// Acted is set once an approved call has gone out, and only its outcome is
	// awaited. The gate then has nothing more to guard (RT-GATE-1).
	Acted bool
	// Unsent is the error of a notifier that failed while its question was open.
	Unsent *value.Object
	// Waiting is set while the job needs its question or its children, and
	// Expired once that question has run out of time.
	Waiting, Expired bool
	// InFlight is set from an intent to the next outcome.
	InFlight, Repeatable bool
	// Staying is set if its work goes on once its question is answered.
	Staying bool `json:",omitzero"`
	// Lost marks a job whose unrepeatable intent has no outcome, and Crashes
	// counts the times that it alone was to blame for one.
	Lost    bool
	Crashes int

	// stirred is there while the job stays in flight for an answer.
	stirred chan struct{}
}

func (e *Engine) newRun(p *plan.Plan, hooks Hooks) *Run {
	r := &Run{engine: e, plan: p, hooks: hooks}
	r.Open, r.Produced, r.Nodes = map[int]*job{}, make([]*value.Object, len(p.Nodes)), make([]NodeStats, 0, len(p.Nodes))
	for n := range p.All {
		if n.Rank < len(p.Nodes) || p.Node(n.ID) == nil {
			r.Nodes = append(r.Nodes, NodeStats{Node: n.ID})
		}
	}
	return r
}

// ID returns the run's id.
func (r *Run) ID() string { return r.Launch.RunID }

// Strategy returns the profile that the run follows.
func (r *Run) Strategy() plan.Strategy {
	if r.Launch.Strategy == "" {
		return r.plan.Settings.Strategy
	}
	strategy, _ := plan.StrategyOf(r.Launch.Strategy)
	return strategy
}

// Report returns where the run stands, with the outputs so far. It is masked.
func (r *Run) Report() Summary {
	r.mu.Lock()
	defer r.mu.Unlock()
	summary := r.summary()
	summary.Warnings, summary.Nodes = slices.Clip(summary.Warnings), slices.Clone(summary.Nodes)
	if summary.Outputs == nil {
		outputs, _ := r.declaredOutputs()
		summary.Outputs = r.mask.Load().Object(outputs)
	}
	return summary
}

// Held reports whether the run waits to be released.
func (r *Run) Held() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Hold
}

// State returns what the run's nodes share, masked.
func (r *Run) State() *value.Object {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.mask.Load().Object(r.Shared.whole())
}

// Rehook connects a run that nobody drives to a new host.
func (r *Run) Rehook(hooks Hooks) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hooks = hooks
}

// AfterCrash tells a restored run that its last driver vanished, which the
// journal does not show if that driver committed nothing.
func (r *Run) AfterCrash() { r.crashed = true }

// Suspect reports whether a restored run may be what keeps killing its worker.
func (r *Run) Suspect() bool {
	return (r.crashed || r.Status == StatusRunning) && r.Recoveries >= carefulAfter
}

// Commit stores all that has happened, as it must be before the run's id is given out.
func (r *Run) Commit(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.commit(ctx)
}

func (r *Run) commit(ctx context.Context) error {
	if len(r.uncommitted) > 0 && r.broken == nil {
		// What has happened must be stored even if the run has been cancelled.
		err := r.hooks.Journal.Commit(context.WithoutCancel(ctx), &Batch{r.uncommitted, r.effects, r.summary(), r.mask.Load(), r.save, r.Launch.Session, r.plan, r.Launch.Causes})
		if errors.Is(err, ErrChanged) {
			return err
		}
		r.broken, r.effects = err, Effects{}
		r.lastCommit = r.uncommitted[len(r.uncommitted)-1].At
	}
	clear(r.uncommitted)
	r.uncommitted, r.urgent, r.responding, r.stored = r.uncommitted[:0], false, false, true
	return r.broken
}

func (r *Run) now() Instant { return InstantOf(r.engine.Now()) }

func (r *Run) openJobs() []*job {
	return slices.SortedFunc(maps.Values(r.Open), func(a, b *job) int { return a.Ordinal - b.Ordinal })
}

// declaredOutputs also returns the names whose nodes ran and did not produce them.
func (r *Run) declaredOutputs() (outputs *value.Object, missing []string) {
	outputs = value.NewObject(len(r.plan.Graph.Workflow.Outputs))
	for _, declared := range r.plan.Graph.Workflow.Outputs {
		n := r.plan.Node(declared.NodeID)
		if n == nil || r.Produced[n.Rank] == nil {
			continue
		}
		produced := r.Produced[n.Rank]
		if v, ok := produced.Lookup(declared.Port); ok {
			outputs.Set(declared.Name, v)
		} else if declared.Port != "error" && !produced.Has("error") && (!n.Has(node.PausesRun) || produced.Get(plan.PortTimeout) != true) {
			missing = append(missing, declared.Name)
		}
	}
	return outputs, missing
}
