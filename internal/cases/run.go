package cases

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/value"
)

// trial is one run of a case.
type trial struct {
	*Case
	convert converter

	mu sync.Mutex
	// faults are what is wrong whatever the case expects.
	faults []string
	// jobs are the finished ones, by address, and path the root's nodes in the order in which they finished.
	jobs    map[string][]engine.Record
	path    []string
	replies []any
	// prefixes start the addresses of each child run, and children counts those runs by prefix.
	prefixes map[string]string
	children map[string]int
	asked    map[string]asker
	// answered and turns count the answers and the model's turns that were used.
	answered map[string]int
	turns    int
	summary  engine.Summary
}

// asker is the node that has asked a question.
type asker struct {
	address string
	stoodIn bool
}

// Run runs a case, and returns what is not as it expects.
func (s Suite) Run(ctx context.Context, c *Case) []string {
	_, failures := s.try(ctx, c)
	return failures
}

func (s Suite) try(ctx context.Context, c *Case) (*trial, []string) {
	sandbox := local.NewSandbox(s.Host, c.now)
	defer sandbox.Close()
	t := &trial{
		Case: c, convert: converter{ctx: ctx, files: sandbox.Engine.Files}, jobs: map[string][]engine.Record{},
		prefixes: map[string]string{}, children: map[string]int{}, asked: map[string]asker{}, answered: map[string]int{},
	}
	t.seal(sandbox.Engine)
	launch := c.launch
	launch.Inputs, launch.Event, launch.Test = t.convert.stored(launch.Inputs), t.convert.stored(launch.Event), &engine.Test{Sealed: true}
	watch := t.begin(s.Plan, &launch, "")
	run, err := sandbox.Start(s.Plan, launch, watch)
	if err != nil {
		return t, []string{"The run cannot start. " + err.Error()}
	}
	run.Adopt = func(p *plan.Plan, child *engine.Launch) func(*engine.Record) {
		t.mu.Lock()
		defer t.mu.Unlock()
		return t.begin(p, child, t.prefixes[child.RunID])
	}
	t.drive(ctx, run)
	if ctx.Err() != nil {
		return t, []string{fmt.Sprintf("The run was stopped: %v.", context.Cause(ctx))}
	}
	t.summary = run.Report()
	if t.faults != nil { // What differs would only follow from them.
		return t, t.faults
	}
	return t, t.check(s.Plan, run.Questions())
}

func (t *trial) fault(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.addFault(format, args...)
}

func (t *trial) addFault(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(t.faults, text) {
		t.faults = append(t.faults, text)
	}
}

// begin gives a launch its stand-ins, and returns what watches its run.
func (t *trial) begin(p *plan.Plan, launch *engine.Launch, prefix string) func(*engine.Record) {
	nth := t.children[prefix]
	t.children[prefix]++
	reuse := map[string][]engine.Outcome{}
	for n := range p.All {
		s := t.standIns[prefix+n.ID]
		if nth < len(s.byChild) {
			s.outcomes = s.byChild[nth]
		} else if s.byChild != nil {
			t.addFault("Node %q needs a stand-in for child number %d, and its list has %d.", prefix+n.ID, nth+1, len(s.byChild))
		}
		reuse[n.ID] = slices.Clone(s.outcomes)
		for i := range s.outcomes {
			reuse[n.ID][i].Outputs = t.convert.stored(s.outcomes[i].Outputs)
			if f := s.outcomes[i].Failure; f != nil {
				reuse[n.ID][i].Failure = &engine.Failure{Message: f.Message, Code: f.Code, Retryable: f.Retryable, Details: t.convert.stored(f.Details)}
			}
		}
	}
	launch.Reuse = reuse
	return func(r *engine.Record) {
		t.mu.Lock()
		defer t.mu.Unlock()
		address := prefix + r.Node
		if prefix == "" {
			for _, reply := range r.Replies {
				t.replies = append(t.replies, reply)
			}
		}
		switch {
		case r.Question != nil:
			t.asked[r.Question.ID] = asker{address, reuse[r.Node] != nil || nodeOf(p, r.Node).StandsIn}
		case r.Kind == engine.Spawned:
			t.prefixes[r.Child.RunID] = address + "/"
		case r.Kind == engine.Finished:
			t.jobs[address] = append(t.jobs[address], *r)
			if prefix == "" && r.InTurn() {
				t.path = append(t.path, r.Node)
			}
			if r.Failure != nil && r.Failure.Code == engine.CodeNoStandIn {
				t.addFault("Node %q %s.", address, r.Failure.Message)
			}
		}
	}
}

// drive lets a question that has no answer expire, unless the case expects to be left waiting and has no answer left.
func (t *trial) drive(ctx context.Context, run *local.Run) {
	ignored := map[string]bool{}
	for run.Advance(ctx) == nil && ctx.Err() == nil && t.faults == nil {
		answered := false
		for _, q := range run.Questions() {
			if answered = !ignored[q.ID] && t.answer(ctx, run, q); answered {
				break
			}
			ignored[q.ID] = true
		}
		if !answered && (t.expect.status == engine.StatusPaused && t.unused() == nil || !run.PassTime()) {
			return
		}
	}
}

func (t *trial) answer(ctx context.Context, run *local.Run, q engine.Question) bool {
	from := t.asked[q.ID]
	var answer any
	if given, listed := t.answers[from.address]; listed {
		if t.answered[from.address]++; t.answered[from.address] <= len(given) {
			answer = given[t.answered[from.address]-1]
		}
	} else if q.Gate != nil && from.stoodIn { // It guards nothing here.
		answer = true
	}
	if answer == nil {
		return false
	}
	if _, err := question.Check(q.Question, answer); err != nil {
		if typed, err := question.FromText(q.Question, value.Text(answer)); err == nil { // Such as yes, or an option's label.
			answer = typed
		}
	}
	err := run.Answer(ctx, q.ID, answer)
	if err != nil {
		t.fault("The answer %.80s does not fit node %q: %v.", value.Text(answer), from.address, err)
	}
	return err == nil
}

// unused names what the case lists for turns that never came.
func (t *trial) unused() (failures []string) {
	for _, address := range slices.Sorted(maps.Keys(t.answers)) {
		if asked, given := t.answered[address], len(t.answers[address]); asked < given {
			failures = append(failures, fmt.Sprintf("Node %q never asked for answer number %d.", address, asked+1))
		}
	}
	if t.turns < len(t.model) {
		failures = append(failures, fmt.Sprintf("No node asked for the model's turn number %d.", t.turns+1))
	}
	return failures
}
