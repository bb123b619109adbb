package engine

import (
	"cmp"
	"fmt"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// emit is the only way in which a live run changes.
func (r *Run) emit(record Record) {
	if record.At == 0 {
		record.At = r.now()
	}
	if r.fresh != nil {
		record.Secrets, r.fresh = append(record.Secrets, r.fresh...), nil
	}
	r.uncommitted = append(r.uncommitted, record)
	added := &r.uncommitted[len(r.uncommitted)-1]
	r.mask.Load().hideStarts(added)
	r.apply(added)
	if r.hooks.Watch != nil {
		r.hooks.Watch(r.mask.Load().Record(added))
	}
	if r.hooks.Journal == nil {
		r.uncommitted, r.effects = r.uncommitted[:0], Effects{}
	}
	for _, w := range r.sched.TakeWarnings() {
		r.emit(Record{Kind: Warned, At: record.At, Node: w.Node, Warnings: []string{w.Message}})
	}
}

func (r *Run) replay(records []Record) error {
	for i := range records {
		record := &records[i]
		if j := r.Open[record.Job]; record.aboutJob() && (j == nil || j.Node.ID != record.Node) {
			return fmt.Errorf("the journal does not fit its workflow: job %d is not one of node %q", record.Job, record.Node)
		}
		for _, call := range record.Calls {
			if call.Refusal == "" && toolOf(r.Open[record.Job], call.Node) == nil {
				return fmt.Errorf("the journal does not fit its workflow: node %q has no tool %q", record.Node, call.Node)
			}
		}
		r.queue = r.queue[:0]
		r.apply(record)
		r.sched.TakeWarnings() // They have records of their own.
	}
	r.stored, r.lastCommit, r.effects = true, r.now(), Effects{}
	return nil
}

func (record *Record) aboutJob() bool { return record.Node != "" && record.Kind != Warned }

func (r *Run) apply(record *Record) {
	r.learn(record.Secrets)
	r.warn(record.Node, record.Warnings)
	if record.aboutJob() {
		r.applyToJob(r.Open[record.Job], record)
	} else {
		r.applyToRun(record)
	}
	for _, decided := range r.sched.Take() {
		j := &job{Job: decided, Rank: decided.Node.Rank}
		r.Open[j.Ordinal], r.queue = j, append(r.queue, j)
	}
}

func (r *Run) applyToRun(record *Record) {
	switch record.Kind {
	case Launched:
		r.Launch, r.Status, r.StartedAt, r.lastCommit = record.Launch, StatusPending, record.At, record.At
		r.sched = sched.New(r.plan, r.Launch.Trigger)
		r.Stepping = stepping{On: r.Launch.Step, Turn: r.Launch.Step}
		r.bindLaunch()
		r.Shared.update(r.Launch.State)
		r.warn("", r.Launch.Warnings)
	case OutOfTurn:
		r.sched.GoOutOfTurn()
	case Halting:
		r.halt(record.Status, record.Failure)
	case Returned:
		r.takeChild(*record.Child, record.At)
	case Held:
		r.Hold = true
	case Released:
		r.Hold, r.Reason, r.Stepping = false, "", stepping{}
	case Next:
		r.Stepping.Turn = true
	case Paused:
		r.stopClock(StatusPaused, record.At)
		r.Reason, r.WakeAt, r.Hold = record.Reason, record.Until, r.Hold || record.Reason != "" && record.Reason != ReasonStep
	case Yielded:
		r.stopClock(StatusPending, record.At)
	case Recovered:
		r.noteCrash()
		fallthrough
	case Resumed:
		r.Status, r.WakeAt, r.Since = StatusRunning, 0, record.At
		if r.Reason == ReasonStep {
			r.Reason = ""
		}
	case Ended:
		r.stopClock(record.Status, record.At)
		r.Reason, r.WakeAt = "", 0
		r.EndedAt, r.Outputs, r.Skips = record.At, record.Outputs, record.Skips
		r.Unfinished = r.unfinished()
		clear(r.Open)
		r.returnToParent()
		r.effects.Forget = r.Scratch
	default:
	}
}

func (r *Run) bindLaunch() { r.seeds = r.plan.Seeds(r.Launch.Inputs) }

func (r *Run) stopClock(status Status, at Instant) {
	if r.Status == StatusRunning {
		r.Worked += at - r.Since
	}
	r.Status = status
}

// carefulAfter is the number of recoveries after which every job has an intent,
// to find the one that kills its worker.
const carefulAfter = 2

func (r *Run) noteCrash() {
	for _, j := range r.Open {
		j.Lost = j.Lost || j.InFlight && !j.Repeatable
		if j.InFlight && r.Recoveries >= carefulAfter {
			j.Crashes++
		}
		j.InFlight = false
	}
	r.Recoveries++
}

// halt keeps the first verdict, except that a failure outranks a stop (ORC-11).
func (r *Run) halt(status Status, failure *Failure) {
	if r.Ending == "" || r.Ending == StatusCompleted && status == StatusFailed {
		r.Ending, r.Failure = status, failure
	}
	r.sched.Halt()
	for _, j := range r.Open {
		r.withdraw(j)
	}
}

func (r *Run) applyToJob(j *job, record *Record) {
	if j.Started == 0 {
		j.Started = record.At
	}
	switch record.Kind {
	case Admitted:
		r.Stepping.Turn = false
	case Intent:
		j.InFlight, j.Repeatable, j.RetryAt = true, record.Repeatable, 0
	case Stepped:
		if j.Steps == nil {
			j.Steps = &value.Object{}
		}
		j.Steps.Set(record.Step, record.Value)
		r.Scratch = r.Scratch || record.Scratch
	case Used:
		r.use(j, record.Usage)
	case Noted:
		r.Notes = cmp.Or(r.Notes, &value.Object{})
		r.Notes.Set(record.Step, record.Value)
	case Homed:
		r.Home, r.effects.Homed = record.Step, true
	case Called:
		r.enter(j, record.Calls)
	case Awaiting:
		r.await(j, record.Awaits)
	case Opened:
		j.InFlight, j.Repeatable, j.Staying = true, j.Repeatable && record.Repeatable, record.Repeatable
		r.open(j, record.Question)
	case Asked:
		j.InFlight, j.RetryAt, j.Waiting = false, 0, true
		r.open(j, record.Question)
	case Answered:
		r.takeAnswer(j, node.Answer{Value: record.Value, At: record.At.Time(), UserID: record.User})
		r.wake(j)
	case Expired:
		r.closeQuestion(j)
		j.Expired, j.InFlight, j.Lost = true, false, false
		r.wake(j)
	case Spawning:
		j.InFlight, j.RetryAt, j.Waiting = false, 0, true
		j.Brood, j.Kept, j.Acted = &brood{Children: record.Children}, nil, true
		r.settleBrood(j)
	case Spawned:
		r.addChild(j, record)
	case Recalled:
		r.recall(j)
	case Retrying:
		r.withdraw(j)
		j.InFlight, j.Acted, j.RetryAt = false, false, record.Until
		j.reopenBrood()
		j.Retries++
	case Finished:
		r.finish(j, record)
	default:
	}
}

// wake queues a job whose wait is over. One that has not begun to wait is still
// in its function, and finds out when that returns.
func (r *Run) wake(j *job) {
	if j.Waiting {
		j.Waiting, r.queue = false, append(r.queue, j)
	}
}

func (r *Run) finish(j *job, record *Record) {
	delete(r.Open, j.Ordinal)
	r.withdraw(j)
	r.count(j, record)
	if record.Response != nil {
		r.RespondedBy, r.Response = new(record.Job), record.Response
	}
	outcome := sched.Outcome{Outputs: record.Outputs, Failed: record.Failure != nil, TimedOut: record.TimedOut}
	if outcome.Failed {
		outcome.Outputs = record.Failure.Envelope()
	} else if j.Node.Iterates == nil {
		r.Shared.update(outcome.Outputs.Object(catalog.OutputStateUpdate))
	}
	if record.Status != "" {
		r.halt(record.Status, record.Failure)
	}
	if limit := r.plan.Settings.MaxIterations; limit > 0 && r.Shared.iterations() > limit {
		r.halt(StatusExceeded, exceeded(j.Node.ID, limit, r.Shared.iterations()))
	}
	if j.Call != nil {
		r.answer(j, record)
		return
	}
	r.produce(j.Node.Rank, outcome.Outputs)
	r.sched.Finish(j.Job, outcome)
}

// produce keeps an older value for each port that the newest job left out.
func (r *Run) produce(rank int, outputs *value.Object) {
	merged := outputs
	for port, v := range r.Produced[rank].All() {
		if !outputs.Has(port) {
			if merged == outputs {
				merged = outputs.Clone()
			}
			merged.Set(port, v)
		}
	}
	r.Produced[rank] = merged
}

func exceeded(nodeID string, limit, count int) *Failure {
	return &Failure{
		Code: string(StatusExceeded), NodeID: nodeID,
		Message: fmt.Sprintf("The state counts %d iterations, and the limit is %d.", count, limit),
		Details: value.ObjectOf("max_iterations", limit, "current_iterations", count, "node_id", nodeID),
	}
}
