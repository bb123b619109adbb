package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// MaxDepth is how deeply child runs may nest.
const MaxDepth = 10

// Workflows finds what a run's children run.
type Workflows interface {
	// Define returns the [Launch] Definition for the children of a run that has this one.
	Define(ctx context.Context, parent string, children *node.Children) (string, error)
}

// Children is a job's request, with its workflow pinned (DUR-7).
type Children struct {
	node.Children
	Definition string `json:"definition"`
	// Kept, unless nil, has an earlier outcome for each input. Those that
	// completed stand, and do not run.
	Kept []node.Child `json:"kept,omitzero"`
}

// Parent says whose child a run is.
type Parent struct {
	RunID string `json:"run_id"`
	Job   int    `json:"job"`
	// Index is the child's position among its job's.
	Index    int  `json:"index"`
	Depth    int  `json:"depth"`
	Detached bool `json:"detached,omitzero"`
	Unlisted bool `json:"unlisted,omitzero"`
	// Forgotten marks a child that reports nothing, and Notifies one that tells
	// somebody about a question, and reports only its failure.
	Forgotten bool `json:"forgotten,omitzero"`
	Notifies  bool `json:"notifies,omitzero"`
}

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

func (r *recorder) RunChildren(children node.Children) ([]node.Child, error) {
	c, unlock := r.locked()
	if c.spawned < len(c.job.Broods) {
		defer unlock()
		c.spawned++
		return c.job.Broods[c.spawned-1], nil
	}
	kept := c.job.Kept
	if earlier, _ := c.driver.earlier(c.job); kept == nil && c.spawned == 0 {
		kept = earlier.Children
	}
	unlock()
	defined, err := c.define(children)
	if err != nil {
		return nil, err
	}
	if len(kept) == len(children.Inputs) {
		defined.Kept = kept
	}
	c.children = defined
	return nil, node.ErrPaused
}

func (c *call) define(children node.Children) (*Children, error) {
	run := c.driver.Run
	switch {
	case run.engine.Workflows == nil:
		return nil, &node.Error{Code: "workflow_not_found", Message: "No other workflow can be run from here."}
	case run.depth() >= MaxDepth:
		return nil, &node.Error{Code: "too_deep", Message: fmt.Sprintf("Sub-workflows may nest only %d deep.", MaxDepth)}
	}
	children.Inline = run.plan.Graph.Inherited(children.Inline)
	definition, err := run.engine.Workflows.Define(c.driver.ctx, run.Launch.Definition, &children)
	children.Inline = nil // The definition has it.
	return &Children{Children: children, Definition: definition}, err
}

// ChildrenOf returns the children that a job last asked for, as far as a whole
// journal knows them, for [Outcome]. It is nil if the job asked for none.
func ChildrenOf(records []Record, job int) []node.Child {
	var b *brood
	places := map[string]int{}
	for _, record := range records {
		switch {
		case record.Kind == Spawning && record.Job == job:
			b = &brood{Children: record.Children}
			b.passKept()
			clear(places)
		case record.Kind == Spawned && record.Job == job:
			places[record.Child.RunID], b.Results = len(b.Results), append(b.Results, *record.Child)
			b.passKept()
		case record.Kind == Returned:
			if index, ours := places[record.Child.RunID]; ours {
				b.Results[index] = *record.Child
			}
		}
	}
	if b == nil {
		return nil
	}
	b.skipRest()
	return b.Results
}

func (r *recorder) AwaitChild(runID string, until time.Time) (node.Child, error) {
	c, unlock := r.locked()
	defer unlock()
	child, known := c.driver.Detached[runID]
	if !known {
		return child, &node.Error{Code: "run_not_found", Message: fmt.Sprintf("This run has started no detached run %q.", runID)}
	}
	if _, waited := c.nextAnswer(); waited || Status(child.Status).Final() || !until.After(c.Now()) {
		return child, nil
	}
	err := c.ask(node.Question{Kind: node.Timer, Message: "Waiting for run " + runID + ".", ExpiresAt: until})
	c.question.Awaits = runID
	return child, err
}

func (r *Run) hasEnded(detachedID string) bool {
	child, known := r.Detached[detachedID]
	return known && Status(child.Status).Final()
}

func (r *Run) depth() int {
	if r.Launch.Parent == nil {
		return 0
	}
	return r.Launch.Parent.Depth
}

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

// ChildError is what a parent learns of a child that did not complete. With no failure, it was cancelled.
func ChildError(failure *Failure) *value.Object {
	return cmp.Or(failure, &Failure{Code: string(StatusCancelled), Message: "The run was cancelled."}).Envelope().Object("error")
}

const mostReturnedWarnings = 10

func (r *Run) returnToParent() {
	parent := r.Launch.Parent
	if parent == nil || parent.Forgotten {
		return
	}
	child := node.Child{RunID: r.ID(), Status: string(r.Status), TookMS: float64(r.EndedAt-r.StartedAt) / 1e3, Usage: r.Usage}
	if r.Status != StatusCompleted {
		child.Error = ChildError(r.Failure)
	}
	if parent.Notifies {
		if r.Failure != nil { // Masked here, so that the parent never holds the link.
			r.effects.Return = &Mail{Kind: Returned, Child: new(r.mask.Load().child(child))}
		}
		return
	}
	child.Outputs = r.Outputs
	for _, w := range r.Warnings[:min(len(r.Warnings), mostReturnedWarnings)] {
		child.Warnings = append(child.Warnings, strings.TrimPrefix(w.Node+": "+w.Message, ": "))
	}
	if more := len(r.Warnings) + r.MoreWarnings - len(child.Warnings); more > 0 {
		child.Warnings = append(child.Warnings, fmt.Sprintf("There were %d more warnings.", more))
	}
	r.effects.Return = &Mail{Kind: Returned, Child: &child, Secrets: r.Secrets}
}
