package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

const (
	// commitEvery is how long progress that nobody could notice stays uncommitted.
	commitEvery = 250 * time.Millisecond
	// mostUncommitted bounds its records, of which a fast loop makes tens of thousands in that time (H31).
	mostUncommitted = 4096
)

var (
	// ErrEnded refuses any change to a run that has ended (INT-11).
	ErrEnded = errors.New("the run has ended")
	// ErrBusy refuses a second driver.
	ErrBusy = errors.New("the run is already being driven")
	// ErrAbandoned drops the run as a crash would, if it is the cause of a
	// context's end: nothing more is recorded. Any other cause cancels the run.
	ErrAbandoned = errors.New("the run was abandoned")

	errTimeout = errors.New("the run timed out")
)

// driver is the state of one call to [Run.Advance].
type driver struct {
	*Run
	ctx    context.Context
	cancel context.CancelCauseFunc
	wake   chan struct{}

	resources resources

	inFlight int
	// backlog holds the jobs that wait for a place among those in flight, and
	// overBudget those that wait for a new budget.
	backlog, overBudget, sleeping []*job
	batch                         []*job
	// unstepped holds those that wait for the next step.
	unstepped []*job
	// parents holds the jobs that have children to start or to wait for.
	parents  []*job
	lastPass int
	deadline Instant
	yielding bool
	clears   bool
}

// Advance drives the run until it ends or pauses. The end of ctx cancels the
// run. An error means that the journal failed or the run was abandoned: what was
// committed is then all that counts.
func (r *Run) Advance(ctx context.Context) error {
	d := &driver{Run: r, wake: make(chan struct{}, 1)}
	defer d.leave() // It may take a while, so it comes after the unlock.
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.Status.Final():
		return ErrEnded
	case r.driver != nil:
		return ErrBusy
	}
	d.ctx, d.cancel = context.WithCancelCause(ctx)
	defer d.cancel(nil)
	if timeout := r.timeout(); timeout > 0 {
		defer time.AfterFunc(timeout-r.Worked.Sub(0), func() { d.cancel(errTimeout) }).Stop()
	}
	r.driver = d
	defer func() { r.driver = nil }()
	d.begin()
	err := d.drive()
	d.clears = err == nil && r.Status.Final() && r.Home != ""
	return err
}

func (d *driver) leave() {
	if d.resources.close(); d.clears {
		d.engine.Workshop.Clear(d.ID()) // Only after the last commit (DUR-22).
	}
}

// Yield asks the driver to start nothing more, and to return once the jobs in
// flight have finished. The run is left pending.
func (r *Run) Yield() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.driver != nil {
		r.driver.yielding = true
		r.driver.nudge()
		for _, j := range r.Open {
			j.stir()
		}
	}
}

func (r *Run) timeout() time.Duration {
	given, own := time.Duration(r.Launch.TimeoutSeconds*float64(time.Second)), r.plan.Settings.Timeout
	if r.Launch.Parent != nil && own > 0 && own < given { // A parent can only shorten it.
		return own
	}
	return cmp.Or(given, own)
}

func (d *driver) begin() {
	if d.log == nil {
		d.log = slog.New(&runLog{run: d.Run, next: d.engine.Log.Handler()})
	}
	if d.Launch.Parent != nil && d.Since == 0 { // A parent does not check its children's inputs.
		if err := checkLaunch(d.plan, d.Launch); err != nil {
			d.emit(Record{Kind: Halting, Status: StatusFailed, Failure: &Failure{Code: "invalid_input", Message: err.Error()}})
		}
	}
	if d.Status == StatusRunning || d.crashed { // Its last driver never let go.
		d.crashed = false
		d.emit(Record{Kind: Recovered})
		_ = d.commit(d.ctx) // A job that kills the process must not erase this count. drive sees a failure.
	} else {
		d.emit(Record{Kind: Resumed})
	}
	d.queue = d.queue[:0]
	for _, j := range d.openJobs() {
		switch {
		case j.Brood != nil:
			d.parents = append(d.parents, j)
		case j.Waiting:
		case j.RetryAt != 0:
			d.sleeping = append(d.sleeping, j)
		default:
			d.queue = append(d.queue, j)
		}
	}
	d.renewBudget()
}

func (d *driver) renewBudget() {
	d.queue, d.overBudget = append(d.overBudget, d.queue...), nil
	if passes := d.plan.Settings.MaxIterations; passes > 0 {
		first := 1
		for _, j := range d.queue {
			first = max(first, j.Pass)
		}
		d.lastPass = first + passes - 1
	}
	if budget := d.plan.Settings.TimeBudget; budget > 0 {
		d.deadline = d.now() + Instant(budget.Microseconds())
	}
}

// exhausted names the budget that a job would exceed, if any (ORC-10).
func (d *driver) exhausted(j *job) string {
	switch {
	case d.lastPass > 0 && j.Pass > d.lastPass:
		return ReasonPasses
	case d.deadline > 0 && d.now() > d.deadline:
		return ReasonTime
	}
	return ""
}

func (d *driver) drive() error {
	for {
		d.noticeContext()
		d.wakeSleepers()
		d.tendChildren()
		d.admitUnstepped()
		switch {
		case d.mayStart() && len(d.queue) > 0:
			d.startQueued()
		case d.inFlight > 0:
			d.sleep()
		case d.broken != nil:
			return d.broken
		case d.rest():
			return d.commit(d.ctx)
		}
	}
}

func (d *driver) mayStart() bool {
	return d.Ending == "" && !d.Hold && d.broken == nil && !d.yielding && d.ctx.Err() == nil
}

func (d *driver) noticeContext() {
	if d.broken != nil {
		d.cancel(ErrAbandoned)
	}
	if d.ctx.Err() == nil || d.broken != nil {
		return
	}
	switch cause := context.Cause(d.ctx); {
	case errors.Is(cause, ErrAbandoned):
		d.broken = ErrAbandoned
	case d.Ending != "":
	case errors.Is(cause, errTimeout):
		d.emit(Record{Kind: Halting, Status: StatusFailed, Failure: &Failure{
			Code: "run_timeout", Message: fmt.Sprintf("The run took longer than its timeout of %v.", d.timeout()),
		}})
	default:
		d.emit(Record{Kind: Halting, Status: StatusCancelled})
	}
}

// rest decides what a run with no job in flight does next, and reports whether
// the driver is done.
func (d *driver) rest() bool {
	wakeAt := d.nextWake()
	switch {
	case d.Ending != "" && len(d.parents) > 0: // Its children must stop first (DUR-6).
		d.emit(Record{Kind: Paused})
	case d.Ending != "" || len(d.Open) == 0:
		d.end()
	case d.ctx.Err() != nil:
		return false
	case d.Hold:
		d.emit(Record{Kind: Paused, Reason: d.Reason})
	case d.yielding:
		d.emit(Record{Kind: Yielded})
	case len(d.overBudget) > 0 && !d.Strategy().CallerWaits: // It resumes by itself (INT-12).
		d.renewBudget()
		return false
	case len(d.overBudget) > 0:
		d.emit(Record{Kind: Paused, Reason: d.exhausted(d.overBudget[0])})
	case len(d.unstepped) > 0:
		d.emit(Record{Kind: Paused, Reason: ReasonStep, Until: wakeAt})
	case wakeAt == 0 && len(d.parents) == 0 && d.sched.Holding():
		d.emit(Record{Kind: OutOfTurn})
		return false
	case wakeAt != 0 && (d.engine.MaxSleep == 0 || wakeAt.Sub(d.now()) <= d.engine.MaxSleep):
		d.sleep()
		return false
	default:
		d.emit(Record{Kind: Paused, Until: wakeAt})
	}
	return true
}

func (r *Run) end() {
	ended := Record{Kind: Ended, Status: r.Ending, Failure: r.Failure, Skips: r.sched.Skips()}
	if ended.Status == "" {
		ended.Status = StatusCompleted
	}
	_, ended.Warnings = r.labels()
	var missing []string
	ended.Outputs, missing = r.declaredOutputs()
	for _, name := range missing {
		ended.Warnings = append(ended.Warnings, fmt.Sprintf("The output %q is absent: its node ran, and did not produce it.", name))
	}
	r.emit(ended)
}
