package sched

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/value"
)

type loopState struct {
	// Epoch goes up whenever a round starts or the loop ends.
	Epoch int
	// RoundStart is the first ordinal of this round. Earlier jobs are a round behind.
	RoundStart int
	// Round counts from 0 each time the loop opens, and Repeats counts those of
	// its rounds that no ForEach asked for.
	Round, Repeats int
	// Lenient skips a node that SG-20 would fail: the head did not run, or a
	// ForEach has finished.
	Lenient bool
	// Returns holds the loopback deliveries of this round, one for each target.
	Returns []*delivery
}

// delivery is a loopback edge that was followed.
type delivery struct {
	Target int // The node's rank.
	Output string
	From   *result
}

type iterator struct {
	Index, Total int
	Results      []any
	// InItem is true while an item's round runs.
	InItem bool
}

func (it *iterator) position() *value.Object {
	if it == nil {
		it = &iterator{}
	}
	position := value.NewObject(2)
	position.Set("index", int64(it.Index))
	position.Set("results", slices.Clip(it.Results))
	return position
}

func (s *State) running(loop *plan.Loop) bool { return s.Slots[loop.Close].Status == active }

// runningAround returns the innermost running loop, from this one outwards.
func (s *State) runningAround(loop *plan.Loop) *plan.Loop {
	for loop != nil && !s.running(loop) {
		loop = loop.Loop
	}
	return loop
}

// epochs lists the epochs of a loop and those around it, outermost first.
func (s *State) epochs(loop *plan.Loop) []int {
	if loop == nil {
		return nil
	}
	epochs := make([]int, loop.Depth)
	for ; loop != nil; loop = loop.Loop {
		epochs[loop.Depth-1] = s.Loops[loop.Rank].Epoch
	}
	return epochs
}

// sharedDepth counts the loops, from this one outwards, that hold a slot.
func sharedDepth(loop *plan.Loop, slot uint) int {
	for loop != nil && !loop.Holds(slot) {
		loop = loop.Loop
	}
	return loop.Level()
}

// runsAfter compares two jobs in run order: by the rounds of the loops that
// they share, and then by plan order. Ordinals would depend on timing.
func (s *State) runsAfter(a, b *result) bool {
	depth := sharedDepth(s.plan.Slots[a.Slot].Node.Loop, b.Slot)
	return cmp.Or(slices.Compare(a.Epochs[:depth], b.Epochs[:depth]), cmp.Compare(a.Slot, b.Slot)) >= 0
}

func (s *State) open(loop *plan.Loop) {
	s.setStatus(loop.Slot, idle)
	s.Slots[loop.Slot].Fed = 0
	s.setStatus(loop.Close, active)
	state := &s.Loops[loop.Rank]
	*state = loopState{Epoch: state.Epoch, Lenient: true}
	s.startRound(loop)
	for _, n := range loop.Iterators {
		s.Nodes[n.Rank].Iterator = nil
	}
	s.nominate(&loop.Head.Place, loop.Depth)
}

func (s *State) startRound(loop *plan.Loop) {
	state := &s.Loops[loop.Rank]
	state.Epoch++
	state.RoundStart = s.Jobs
	for i := loop.Slot + 1; i < loop.Close; i++ {
		s.Slots[i].Fed = min(s.Slots[i].Fed, loop.Depth-1)
		if n := s.plan.Slots[i].Node; n != nil {
			s.Nodes[n.Rank].Spent = false
		}
	}
}

// noteIteration reads the position that a ForEach reported.
func (s *State) noteIteration(n *plan.Node, r *result) {
	state := &s.Nodes[n.Rank]
	if state.Iterator == nil {
		state.Iterator = &iterator{}
	}
	reported := r.Outputs.Object(catalog.OutputStateUpdate).Object("iterator")
	total, _ := reported.Get("total").(int64)
	if index, _ := reported.Get("index").(int64); len(n.From.Collection.Providers) > 0 { // It skips the rows that have gone.
		state.Iterator.Index = max(state.Iterator.Index, int(index))
	}
	r.Finishing = !r.Failed && state.Iterator.Index >= int(total)
	state.Iterator.Total, state.Iterator.InItem = int(total), !r.Failed && !r.Finishing
	if r.Finishing {
		s.Loops[n.Iterates.Rank].Lenient = true
	}
}

// noteReturn keeps, for each target, the last delivery in run order, and one
// with a value before one without.
func (s *State) noteReturn(e *plan.Edge, r *result) {
	state := &s.Loops[e.Repeats.Rank]
	d := &delivery{Target: e.To.Rank, Output: e.Output, From: r}
	i := slices.IndexFunc(state.Returns, func(other *delivery) bool { return other.Target == d.Target })
	switch {
	case i < 0:
		state.Returns = append(state.Returns, d)
	case d.hasValue() == state.Returns[i].hasValue() && s.runsAfter(r, state.Returns[i].From),
		d.hasValue() && !state.Returns[i].hasValue():
		state.Returns[i] = d
	}
}

func (d *delivery) hasValue() bool { return d.From.Outputs.Has(d.Output) }

func (s *State) endRound(loop *plan.Loop) {
	state := &s.Loops[loop.Rank]
	limit := s.plan.Settings.MaxRounds
	var again, repeated bool
	for _, d := range state.Returns {
		target, it := s.plan.Nodes[d.Target], s.Nodes[d.Target].Iterator
		switch {
		case target.Iterates == nil && state.Repeats+1 >= limit:
			s.warn(target, "The loop stopped at its limit of %d rounds. The workflow's max_rounds sets it.", limit)
			continue
		case target.Iterates == nil:
			repeated = true
		case it == nil || !it.InItem: // A finishing round ignores loop_back.
			continue
		default:
			if !target.DropsResults {
				it.Results = append(it.Results, d.From.Outputs.Get(d.Output))
			}
			it.Index, it.InItem = it.Index+1, false
		}
		again, s.Nodes[d.Target].Return = true, d
		s.nominate(&target.Place, loop.Depth)
	}
	state.Returns = state.Returns[:0]
	if !again {
		s.close(loop)
		return
	}
	if repeated {
		state.Repeats++
	}
	state.Round++
	state.Lenient = false
	s.startRound(loop)
}

func (s *State) close(loop *plan.Loop) {
	s.setStatus(loop.Close, idle)
	s.Loops[loop.Rank].Epoch++
	for _, n := range loop.Iterators {
		if it := s.Nodes[n.Rank].Iterator; it != nil && it.InItem {
			s.warn(n, "The loop ended at item %d of %d, with %d left, because nothing reached its loop_back port in that round.",
				it.Index+1, it.Total, it.Total-it.Index-1)
		}
		s.Nodes[n.Rank].Iterator = nil
	}
}

func (s *State) warn(n *plan.Node, format string, args ...any) {
	s.warnings = append(s.warnings, Warning{n.ID, fmt.Sprintf(format, args...)})
}
