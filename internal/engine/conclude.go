package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const longestBackoff = time.Hour

// conclude records how a call went.
func (d *driver) conclude(c *call, outputs *value.Object, err error) {
	c.flushProgress(true)
	if d.noticeContext(); d.broken != nil {
		return
	}
	j := c.job
	d.urgent = d.urgent || j.Node.Waits || j.Node.HasEffects
	if errors.Is(err, node.ErrPaused) && d.suspend(c) {
		return
	}
	finished := c.finished()
	if err != nil && errors.Is(err, node.ErrStop) {
		finished.Status, err = StatusCompleted, nil
	}
	if err == nil {
		err = checkBranches(j.Node, outputs)
	}
	if err == nil {
		j.Node.Publish(outputs)
		finished.Outputs = c.confined.Object(outputs)
	} else if d.fail(c, err, &finished) {
		return
	}
	c.respond(&finished)
	d.close(c, finished)
}

func (d *driver) close(c *call, finished Record) {
	if finished.Call != nil {
		c.liftArtifacts(&finished)
	}
	d.emit(finished)
}

// suspend records what a call waits for, and reports whether there is anything.
func (d *driver) suspend(c *call) bool {
	j := c.job
	switch {
	case c.awaited != nil:
		d.emit(c.record(Awaiting, func(r *Record) { r.Awaits = c.awaited }))
		return true // Nobody outside can tell, until one of those jobs says so.
	case c.children != nil:
		d.emit(c.record(Spawning, func(r *Record) { r.Children = c.children }))
		d.parents = append(d.parents, j)
	case c.question != nil && d.hasEnded(c.question.Awaits), c.expecting && j.Question == nil:
		d.queue = append(d.queue, j) // The wait ended while it was still asking.
	case c.expecting:
		d.emit(c.record(Asked, func(r *Record) { r.Warnings = c.warnings })) // Those of send, which is not called again.
	case c.question != nil:
		d.emit(c.record(Asked, func(r *Record) { r.Question = c.question }))
		c.startNotifier()
	default:
		return false
	}
	d.urgent = true
	return true
}

// fail fills in a failed job's record, or else reports that it will be retried.
func (d *driver) fail(c *call, err error, finished *Record) (retrying bool) {
	j := c.job
	coded, ok := errors.AsType[*node.Error](err)
	if !ok {
		coded = &node.Error{}
	}
	finished.Failure = c.confined.failure(&Failure{
		Message: strings.ToValidUTF8(err.Error(), "\uFFFD"), Code: cmp.Or(coded.Code, "node_failed"), NodeID: j.Node.ID,
		Retryable: coded.Retryable, RetryAfter: coded.RetryAfter, Details: coded.Details,
	})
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
	default:
		finished.route(j.Node)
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

func (r *Run) reusable(j *job) (Outcome, bool) {
	if outputs := r.Launch.Pinned[j.Node.ID]; outputs != nil {
		return Outcome{Outputs: outputs}, true
	}
	earlier, found := r.earlier(j)
	return earlier, found && earlier.Children == nil
}

func (r *Run) earlier(j *job) (Outcome, bool) {
	if j.Call != nil || r.sealed() { // Its caller's outcome stands for it, or it is taken past the gate.
		return Outcome{}, false
	}
	if earlier, nth := r.Launch.Reuse[j.Node.ID], r.Nodes[j.Rank].Jobs()-r.Nodes[j.Rank].Called; nth < len(earlier) {
		return earlier[nth], true
	}
	return Outcome{}, false
}

// finishAs ends a job without calling its node.
func (d *driver) finishAs(c *call, outcome Outcome, reused bool) {
	finished := c.finished()
	finished.Outputs, finished.Failure, finished.TimedOut, finished.Reused = outcome.Outputs, outcome.Failure, outcome.TimedOut, reused
	switch {
	case outcome.Failure == nil && c.job.Node.Has(node.IsTerminal):
		finished.Status = StatusCompleted
	case outcome.Failure != nil:
		finished.route(c.job.Node)
	}
	d.close(c, finished)
}

// route sends a failure along the node's error edges, or else fails the run.
// That of a tool goes to its caller (RT-GATE-6).
func (record *Record) route(n *plan.Node) {
	if record.Routed = record.Call != nil || slices.ContainsFunc(n.Exits, func(e *plan.Edge) bool { return e.Fails }); !record.Routed {
		record.Status = StatusFailed
	}
}
