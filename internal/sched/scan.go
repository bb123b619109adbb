package sched

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/weirflow/weir/internal/graph/plan"
)

// settle decides everything that can be decided now.
func (s *State) settle() {
	for again := true; again; {
		again = s.scan()
	}
}

// scan visits the slots in order, which is enough because each waits only for
// earlier ones. It stops, and reports true, when it ends a round.
func (s *State) scan() (endedRound bool) {
	s.live.ClearAll()
	s.parked.ClearAll()
	s.held = nil
	for i, ok := s.watched.NextSet(0); ok; i, ok = s.watched.NextSet(i + 1) {
		switch slot := s.plan.Slots[i]; {
		case slot.Node != nil:
			s.visitNode(slot.Node)
		case i == slot.Loop.Slot:
			if !s.mustWait(&slot.Loop.Place, slot.Loop.Head) {
				s.open(slot.Loop)
			}
		case s.hasLiveMember(slot.Loop):
			s.live.Set(i)
		default:
			s.endRound(slot.Loop)
			return true
		}
	}
	return false
}

func (s *State) hasLiveMember(loop *plan.Loop) bool {
	first, found := s.live.NextSet(loop.Slot)
	return found && first < loop.Close
}

func (s *State) visitNode(n *plan.Node) {
	switch status := s.Slots[n.Slot].Status; {
	case status == active:
		s.live.Set(n.Slot)
	case status == idle: // A race stands in for its ancestors until it has run.
		if !s.Nodes[n.Rank].Spent && !s.dormant(&n.Place) {
			s.blocked(&n.Place)
		}
	case !s.mustWait(&n.Place, n):
		s.decide(n)
	}
}

// mustWait reports whether a candidate cannot be decided yet, and notes how it
// holds up others. first is the node itself, or a loop's head.
func (s *State) mustWait(p *plan.Place, first *plan.Node) bool {
	if s.dormant(p) {
		return true
	}
	if round := s.runningAround(p.Loop); round != p.Body && s.Slots[p.Slot].Fed < round.Level() {
		// It follows the loop, and this round has not fed it.
		s.parked.SetTo(p.Slot, s.canRun(first))
		return true
	}
	if s.plan.Races.Test(p.Slot) && s.canRun(first) {
		return false
	}
	return s.blocked(p)
}

// dormant reports whether a slot is in a body whose loop, which stands for it, has not opened.
func (s *State) dormant(p *plan.Place) bool { return p.Body != nil && !s.running(p.Body) }

func (s *State) blocked(p *plan.Place) bool {
	switch {
	case overlap(p.Blockers, s.live):
		s.live.Set(p.Slot)
	case overlap(p.Blockers, s.parked):
		s.parked.Set(p.Slot)
	default:
		return false
	}
	return true
}

func overlap(a, b *bitset.BitSet) bool { return a.IntersectionCardinality(b) > 0 }

func (s *State) decide(n *plan.Node) {
	switch {
	case !s.canRun(n):
		if reason := s.unfillable(n); reason != "" {
			s.start(n, reason)
			return
		}
		s.setStatus(n.Slot, idle)
		s.Slots[n.Slot].Fed = 0
	case n.StateBlockers != nil && overlap(n.StateBlockers, s.live):
		s.live.Set(n.Slot)
		if s.held == nil {
			s.held = n
		}
	default:
		s.start(n, "")
	}
}

func (s *State) start(n *plan.Node, unfillable string) {
	state := &s.Nodes[n.Rank]
	job := &Job{Ordinal: s.Jobs, Node: n, Pass: 1, Unfillable: unfillable, Epochs: s.epochs(n.Loop)}
	s.gather(job)
	if loop := s.runningAround(n.Loop); loop != nil {
		job.Round = s.Loops[loop.Rank].Round + 1
	}
	if n.Iterates != nil {
		if job.Iterator = state.Iterator.position(); n.DropsResults {
			job.Iterator.Set("dropped", true)
		}
	}
	if n.Body != nil && n.Body.Head == n {
		s.Loops[n.Body.Rank].Lenient = false
	}
	s.Jobs++
	state.Return, state.Spent = nil, n.Quorum > 0
	s.setStatus(n.Slot, active)
	s.Slots[n.Slot].Fed = 0
	s.live.Set(n.Slot)
	s.decided = append(s.decided, job)
}
