package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/weirflow/weir/node"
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
	run := c.driver.Run
	if c.spawned < len(c.job.Broods) {
		defer unlock()
		c.spawned++
		return c.job.Broods[c.spawned-1], nil
	}
	unlock()
	switch {
	case run.engine.Workflows == nil:
		return nil, &node.Error{Code: "workflow_not_found", Message: "No other workflow can be run from here."}
	case run.depth() >= MaxDepth:
		return nil, &node.Error{Code: "too_deep", Message: fmt.Sprintf("Sub-workflows may nest only %d deep.", MaxDepth)}
	}
	definition, err := run.engine.Workflows.Define(c.driver.ctx, run.Launch.Definition, &children)
	if err != nil {
		return nil, err
	}
	children.Inline = nil // The definition has it.
	c.children = &Children{children, definition}
	return nil, node.ErrPaused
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
	case b.PerSecond > 0:
		return b.LastStart + Instant(1e6/b.PerSecond)
	}
	return 1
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
		r.Children = map[string]childPlace{}
	}
	r.Children[child.RunID] = childPlace{j.Ordinal, index}
	if !b.Detached {
		b.Running++
	} else if r.Detached == nil {
		r.Detached = map[string]node.Child{child.RunID: child}
	} else {
		r.Detached[child.RunID] = child
	}
	r.effects.Spawned = append(r.effects.Spawned, Record{Kind: Launched, At: spawned.At, Secrets: slices.Clip(r.Secrets), Launch: &Launch{
		RunID: child.RunID, Inputs: b.Inputs[index], Definition: b.Definition, TimeoutSeconds: b.TimeoutSeconds,
		Parent: &Parent{r.ID(), j.Ordinal, index, r.depth() + 1, b.Detached, b.Unlisted},
	}})
	r.settleBrood(j)
}

func (r *Run) takeChild(child node.Child, at Instant) {
	place := r.Children[child.RunID]
	delete(r.Children, child.RunID)
	if _, detached := r.Detached[child.RunID]; detached {
		r.Detached[child.RunID] = child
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
	j.Brood.Results[place.Index] = child
	j.Brood.Running--
	if child.Status != string(StatusCompleted) {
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
	if b.Running > 0 || !b.stopped() && len(b.Results) < len(b.Inputs) {
		return
	}
	for len(b.Results) < len(b.Inputs) {
		b.Results = append(b.Results, node.Child{Status: "skipped"})
	}
	j.Brood, j.Broods = nil, append(j.Broods, b.Results)
	r.wake(j)
}

func (r *Run) returnToParent() {
	if r.Launch.Parent == nil {
		return
	}
	child := &node.Child{RunID: r.ID(), Status: string(r.Status), Outputs: r.Outputs, TookMS: float64(r.EndedAt-r.StartedAt) / 1e3}
	if r.Status != StatusCompleted {
		child.Error = cmp.Or(r.Failure, &Failure{Code: string(StatusCancelled), Message: "The run was cancelled."}).Envelope().Object("error")
	}
	r.effects.Return = &Mail{Kind: Returned, Child: child, Secrets: r.Secrets}
}
