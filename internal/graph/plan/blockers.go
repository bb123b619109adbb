package plan

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// findBlockers works out, slot by slot, what each must wait for.
func (b *builder) findBlockers() {
	b.Races = bitset.New(uint(len(b.Slots)))
	var stateful []*Node
	for i, slot := range b.Slots {
		switch n := slot.Node; {
		case n != nil:
			b.startBlockers(&n.Place)
			for _, e := range slices.AppendSeq(slices.Clip(n.Awaited), n.Entries) {
				b.waitFor(e.From, n.Slot, n.Blockers)
			}
			b.Races.SetTo(n.Slot, n.Quorum > 0)
			if n.UsesState {
				n.StateBlockers = bitset.New(uint(len(b.Slots)))
				for _, earlier := range stateful {
					b.waitFor(earlier, n.Slot, n.StateBlockers)
				}
				stateful = append(stateful, n)
			}
		case slot.Loop.Slot == uint(i):
			loop := slot.Loop
			b.startBlockers(&loop.Place)
			for _, e := range b.forward {
				if e.To.InBodyOf(loop) && !e.From.InBodyOf(loop) {
					b.waitFor(e.From, loop.Slot, loop.Blockers)
				}
			}
		}
	}
}

// startBlockers makes whatever is in a body wait for its loop to open.
func (b *builder) startBlockers(p *Place) {
	p.Blockers = bitset.New(uint(len(b.Slots)))
	if p.Body != nil {
		p.Blockers.Set(p.Body.Slot).InPlaceUnion(p.Body.Blockers)
	}
}

// waitFor adds a node, its ancestors, and those of its loops that the waiting
// slot is no member of. A race stands in for its own ancestors, until it has run.
func (b *builder) waitFor(n *Node, waiting uint, blockers *bitset.BitSet) {
	blockers.Set(n.Slot)
	switch {
	case !b.Races.Test(n.Slot):
		blockers.InPlaceUnion(n.Blockers)
	case n.Body != nil:
		blockers.Set(n.Body.Slot).InPlaceUnion(n.Body.Blockers)
	}
	for loop := n.Loop; loop != nil && !loop.Holds(waiting); loop = loop.Loop {
		blockers.Set(loop.Close)
	}
}

// InBodyOf reports whether the place is in a loop's body, at any depth.
func (p *Place) InBodyOf(loop *Loop) bool {
	for body := p.Body; body != nil; body = body.Body {
		if body == loop {
			return true
		}
	}
	return false
}
