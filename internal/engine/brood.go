package engine

import (
	"slices"

	"github.com/weirflow/weir/node"
)

// brood is the children of one request.
type brood struct {
	*Children
	// Results has an entry for each that has started.
	Results         []node.Child
	Running, Failed int
	LastStart       Instant
	Recalled        bool
}

type childPlace struct{ Job, Index int }

func (b *brood) stopped() bool { return b.Recalled || b.Failed > 0 && !b.KeepGoing }

// nextStart is when another child may start, and 0 if that is not up to the clock.
func (b *brood) nextStart() Instant {
	switch {
	case b == nil || b.stopped() || len(b.Results) == len(b.Inputs) || b.Concurrency > 0 && b.Running >= b.Concurrency:
		return 0
	case b.PerSecond > 0 && b.LastStart != 0:
		return b.LastStart + Instant(min(1e6/b.PerSecond, 1e18))
	}
	return 1
}

func completed(child node.Child) bool { return child.Status == string(StatusCompleted) }

// passKept takes over the earlier outcomes that are next in line.
func (b *brood) passKept() {
	for len(b.Results) < len(b.Kept) && completed(b.Kept[len(b.Results)]) {
		b.Results = append(b.Results, b.Kept[len(b.Results)])
	}
}

func (b *brood) skipRest() {
	for b.passKept(); len(b.Results) < len(b.Inputs); b.passKept() {
		b.Results = append(b.Results, node.Child{Status: "skipped"})
	}
}

// reopenBrood lets a retry run again the children that failed it.
func (j *job) reopenBrood() {
	last := len(j.Broods) - 1
	if last >= 0 && slices.ContainsFunc(j.Broods[last], func(child node.Child) bool { return child.Error != nil }) {
		j.Kept, j.Broods = j.Broods[last], j.Broods[:last]
	}
}

// tendChildren starts the children that may start, and recalls those that must stop.
func (d *driver) tendChildren() {
	for _, j := range d.parents {
		for at := j.Brood.nextStart(); at != 0 && at <= d.now() && d.mayStart(); at = j.Brood.nextStart() {
			d.emit(Record{Kind: Spawned, Job: j.Ordinal, Node: j.Node.ID, Child: &node.Child{RunID: NewID(), Status: string(StatusRunning)}})
			d.urgent = true
		}
		if b := j.Brood; b != nil && !b.Recalled && d.broken == nil && (b.stopped() || d.Ending != "") {
			d.emit(Record{Kind: Recalled, Job: j.Ordinal, Node: j.Node.ID})
			d.urgent = true
		}
	}
	d.parents = slices.DeleteFunc(d.parents, func(j *job) bool { return j.Brood == nil })
}

func (r *Run) addChild(j *job, spawned *Record) {
	b, child := j.Brood, *spawned.Child
	index := len(b.Results)
	b.Results, b.LastStart = append(b.Results, child), spawned.At
	if r.Children == nil {
		r.Children, r.Detached = map[string]childPlace{}, map[string]node.Child{}
	}
	forgotten := b.Detached && b.Forgotten
	switch {
	case forgotten:
	case b.Detached:
		r.Children[child.RunID], r.Detached[child.RunID] = childPlace{j.Ordinal, index}, child
	default:
		r.Children[child.RunID] = childPlace{j.Ordinal, index}
		b.Running++
	}
	r.effects.Spawned = append(r.effects.Spawned, Record{Kind: Launched, At: spawned.At, Secrets: slices.Clip(r.Secrets), Launch: &Launch{
		RunID: child.RunID, Inputs: b.Inputs[index], Definition: b.Definition, TimeoutSeconds: b.TimeoutSeconds,
		Session: r.sessionForChild(child.RunID), TokenBudget: r.tokensLeft(), Test: r.Launch.Test, Causes: r.Launch.Causes,
		Parent: &Parent{
			RunID: r.ID(), Job: j.Ordinal, Index: index, Depth: r.depth() + 1,
			Detached: b.Detached, Unlisted: b.Unlisted, Forgotten: forgotten,
		},
	}})
	r.settleBrood(j)
}

func (r *Run) takeChild(child node.Child, at Instant) {
	if j := r.notifiedBy(child.RunID); j != nil {
		r.withdraw(j)
		j.Unsent = child.Error
		r.wake(j)
		return
	}
	place := r.Children[child.RunID]
	delete(r.Children, child.RunID)
	if _, detached := r.Detached[child.RunID]; detached {
		r.Detached[child.RunID] = child
		r.use(nil, child.Usage)
		for _, j := range r.openJobs() {
			if j.Question != nil && j.Question.Awaits == child.RunID {
				r.withdraw(j)
				j.Answers = append(j.Answers, node.Answer{At: at.Time()})
				r.wake(j)
			}
		}
		return
	}
	j := r.Open[place.Job]
	r.use(j, child.Usage)
	j.Brood.Results[place.Index] = child
	j.Brood.Running--
	if !completed(child) {
		j.Brood.Failed++
	}
	r.settleBrood(j)
}

func (r *Run) recall(j *job) {
	j.Brood.Recalled = true
	for _, child := range j.Brood.Results {
		if !j.Brood.Detached && !Status(child.Status).Final() {
			r.effects.Recalled = append(r.effects.Recalled, child.RunID)
		}
	}
	r.settleBrood(j)
}

// settleBrood wakes a job that has no more children to start or to wait for.
func (r *Run) settleBrood(j *job) {
	b := j.Brood
	if b.passKept(); b.Running > 0 || !b.stopped() && len(b.Results) < len(b.Inputs) {
		return
	}
	b.skipRest()
	j.Brood, j.Broods = nil, append(j.Broods, b.Results)
	r.wake(j)
}
