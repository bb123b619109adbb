package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	mostCrashes    = 3
	longestBackoff = time.Hour
)

// startQueued runs the queued jobs that do not wait, and then launches those
// that do, together, so that their intents share one commit.
func (d *driver) startQueued() {
	d.batch, d.queue = d.queue, d.batch[:0]
	var waiting []*call
	for _, j := range d.batch {
		switch {
		case !d.mayStart():
			d.queue = append(d.queue, j)
		case d.exhausted(j) != "":
			d.overBudget = append(d.overBudget, j)
		case j.Node.Waits && d.inFlight+len(waiting) >= d.engine.MaxParallel:
			d.backlog = append(d.backlog, j)
		default:
			if c := d.prepare(j); c != nil && j.Node.Waits {
				waiting = append(waiting, c)
			} else if c != nil {
				d.launch(c)
			}
		}
	}
	d.launch(waiting...)
	if d.inFlight == 0 {
		d.admitBacklog()
	}
}

func (d *driver) admitBacklog() { d.queue, d.backlog = append(d.queue, d.backlog...), d.backlog[:0] }

// prepare resolves a job's parameters. It returns nil if the job has failed
// already, or waits at its gate.
func (d *driver) prepare(j *job) *call {
	c := d.newCall(j)
	var err error
	switch {
	case j.Unfillable != "":
		err = &node.Error{Code: "port_unfillable", Message: j.Unfillable}
	case j.Lost:
		err = &node.Error{Code: "outcome_unknown", Message: "Weir stopped while this step was running. It is not safe to repeat, and may or may not have taken effect."}
	case j.Crashes >= mostCrashes:
		err = &node.Error{Code: "job_keeps_crashing", Message: fmt.Sprintf("Weir stopped %d times while this step was running, so it is not tried again.", j.Crashes)}
	default:
		if c.params, err = j.Node.Resolve(c.inputs, c); err == nil {
			err = c.passGate()
		}
	}
	if err != nil {
		d.conclude(c, nil, err)
		return nil
	}
	return c
}

// launch commits what must be stored before these calls, and then makes them.
func (d *driver) launch(calls ...*call) {
	if !d.mayStart() {
		for _, c := range calls {
			d.queue = append(d.queue, c.job)
		}
		return
	}
	mustCommit := false
	for _, c := range calls {
		n, careful := c.job.Node, d.Recoveries >= carefulAfter
		if n.HasEffects || n.Waits || careful {
			d.emit(c.record(Intent, func(r *Record) { r.Repeatable = n.Kind.Processor.SafeToRepeat(c.params) }))
		}
		mustCommit = mustCommit || n.HasEffects || careful || n.Waits && !d.stored || c.started.Sub(d.lastCommit) >= commitEvery
	}
	if mustCommit && d.commit(d.ctx) != nil {
		return
	}
	for _, c := range calls {
		// A run's only job needs no goroutine, since there is nothing else to drive.
		if !c.job.Node.Waits || len(d.Open) == 1 && len(d.uncommitted) == 0 {
			d.mu.Unlock()
			outputs, err := c.invoke()
			d.mu.Lock()
			d.conclude(c, outputs, err)
			continue
		}
		d.inFlight++
		go d.overlap(c)
	}
}

func (d *driver) overlap(c *call) {
	outputs, err := c.invoke()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.inFlight--
	d.conclude(c, outputs, err)
	d.admitBacklog()
	d.nudge()
}

// fault is a panic in a node. It fails the run, and takes no error edge (ERR-3).
type fault struct{ cause any }

func (f fault) Error() string { return fmt.Sprintf("The node panicked: %v", f.cause) }

func (c *call) invoke() (outputs *value.Object, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.Log.Error("a node panicked", "node_id", c.NodeID, "stack", string(debug.Stack()))
			outputs, err = nil, fault{cause}
		}
	}()
	return c.job.Node.Kind.Processor.Run(node.WithJob(c.driver.ctx, &c.Job), c.params)
}

// conclude records how a call went.
func (d *driver) conclude(c *call, outputs *value.Object, err error) {
	if d.noticeContext(); d.broken != nil {
		return
	}
	j := c.job
	d.urgent = d.urgent || j.Node.Waits || j.Node.HasEffects
	if c.question != nil && errors.Is(err, node.ErrPaused) {
		d.urgent = true
		d.emit(c.record(Asked, func(r *Record) { r.Question = c.question }))
		return
	}
	finished := Record{
		Kind: Finished, Job: j.Ordinal, Node: j.Node.ID, Started: c.started, Retries: j.Retries,
		Sources: j.Sources, Warnings: c.warnings, Replies: c.replies,
	}
	if j.Started != 0 {
		finished.Started = min(j.Started, c.started)
	}
	if err != nil && errors.Is(err, node.ErrStop) {
		finished.Status, err = StatusCompleted, nil
	}
	if err == nil {
		err = checkBranches(j.Node, outputs)
	}
	if err == nil {
		j.Node.Publish(outputs)
		finished.Outputs = outputs
	} else if d.fail(c, err, &finished) {
		return
	}
	d.emit(finished)
}

// fail fills in a failed job's record, or else reports that it will be retried.
func (d *driver) fail(c *call, err error, finished *Record) (retrying bool) {
	j := c.job
	coded, ok := errors.AsType[*node.Error](err)
	if !ok {
		coded = &node.Error{}
	}
	finished.Failure = &Failure{
		Message: strings.ToValidUTF8(err.Error(), "\uFFFD"), Code: cmp.Or(coded.Code, "node_failed"), NodeID: j.Node.ID,
		Retryable: coded.Retryable, RetryAfter: coded.RetryAfter, Details: coded.Details,
	}
	_, panicked := errors.AsType[fault](err)
	switch {
	case panicked:
		finished.Failure.Code, finished.Status = "node_panicked", StatusFailed
	case d.ctx.Err() != nil:
		finished.Failure.Code, finished.Status = string(StatusCancelled), StatusCancelled
		finished.Failure.Message = "The step was cancelled: " + context.Cause(d.ctx).Error() + "."
	case coded.Retryable && j.Retries < j.Node.MaxRetries && d.Ending == "":
		delay := max(coded.RetryAfter, backoff(j.Node.RetryDelay, j.Retries))
		d.emit(c.record(Retrying, func(r *Record) {
			r.Failure, r.Until = finished.Failure, d.now()+Instant(delay.Microseconds())
		}))
		d.sleeping = append(d.sleeping, j)
		return true
	case slices.ContainsFunc(j.Node.Exits, func(e *plan.Edge) bool { return e.Fails }):
		finished.Routed = true
	default:
		finished.Status = StatusFailed
	}
	return false
}

func backoff(firstSeconds float64, retries int) time.Duration {
	return time.Duration(min(math.Ldexp(firstSeconds, retries), longestBackoff.Seconds()) * float64(time.Second))
}

// checkBranches keeps a gateway from closing all its exits in silence (BR-4).
func checkBranches(n *plan.Node, outputs *value.Object) error {
	if len(n.Dynamic.Branches) == 0 {
		return nil
	}
	for _, branch := range sched.ActiveBranches(outputs) {
		if !n.IsBranch(branch) {
			return &node.Error{
				Code:    "no_matching_branch",
				Message: fmt.Sprintf("The gateway chose %q, and its branches are %s.", branch, strings.Join(n.Dynamic.Branches, ", ")),
			}
		}
	}
	return nil
}
