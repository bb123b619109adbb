package engine

import (
	"cmp"
	"context"
	"fmt"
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
