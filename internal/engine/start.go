package engine

import (
	"fmt"
	"runtime/debug"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const mostCrashes = 3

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
		case !d.admits(j):
			d.unstepped = append(d.unstepped, j)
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
	switch earlier, reused := d.reusable(j); {
	case reused:
		d.finishAs(c, earlier, true)
		return nil
	case j.Expired:
		d.finishAs(c, Outcome{Outputs: value.ObjectOf(plan.PortTimeout, true), TimedOut: true}, false)
		return nil
	case j.Unsent != nil:
		err = &node.Error{
			Code: "notification_failed", Details: value.ObjectOf("error", j.Unsent),
			Message: "The question was withdrawn, because its notify workflow failed: " + j.Unsent.Text("message"),
		}
	case j.Unfillable != "":
		err = &node.Error{Code: "port_unfillable", Message: j.Unfillable}
	case j.Lost:
		err = &node.Error{Code: "outcome_unknown", Message: "Weir stopped while this step was running. It is not safe to repeat, and may or may not have taken effect."}
	case j.Crashes >= mostCrashes:
		err = &node.Error{Code: "job_keeps_crashing", Message: fmt.Sprintf("Weir stopped %d times while this step was running, so it is not tried again.", j.Crashes)}
	case j.Question != nil: // It was staying for the answer at a crash.
		c.expecting, err = true, node.ErrPaused
	case d.sealed():
		return d.prepareSealed(c)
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
	mustCommit := len(calls) > 0 && (d.responding || len(d.uncommitted) >= mostUncommitted)
	for _, c := range calls {
		n, careful := c.job.Node, d.Recoveries >= carefulAfter
		if n.HasEffects || n.Waits || careful {
			d.emit(c.record(Intent, func(r *Record) { r.Repeatable = c.standsIn() || c.safeToRepeat() }))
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

// catch is deferred around the code of a node's author.
func (c *call) catch(err *error) {
	if cause := recover(); cause != nil {
		c.Log.Error("a node panicked", "node_id", c.NodeID, "stack", string(debug.Stack()))
		*err = fault{cause}
	}
}

func (c *call) safeToRepeat() bool {
	defer c.catch(&c.broken)
	return c.job.Node.Kind.Processor.SafeToRepeat(c.params)
}

func (c *call) invoke() (_ *value.Object, err error) {
	if c.broken != nil {
		return nil, c.broken
	}
	defer c.catch(&err)
	ctx := node.WithJob(c.driver.ctx, &c.Job)
	if c.MayRunCommands {
		ctx = c.driver.engine.Workshop.Lend(ctx)
	}
	return c.perform(ctx)
}
