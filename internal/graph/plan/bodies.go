package plan

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/weirflow/weir/node"
)

// extent is a loop while its body is being worked out. Its sets hold the ranks
// that nodes have before they are put in plan order.
type extent struct {
	head *Node
	body *bitset.BitSet
	// heads are the nodes that its rounds start at: several, if it is a tangle.
	heads []*Node
}

func (x *extent) holds(n *Node) bool { return x.body.Test(uint(n.Rank)) }

// takeIn reports whether the body grew.
func (x *extent) takeIn(nodes *bitset.BitSet) bool {
	if x.body.IsSuperSet(nodes) {
		return false
	}
	x.body.InPlaceUnion(nodes)
	return true
}

func overlap(a, b *bitset.BitSet) bool { return a.IntersectionCardinality(b) > 0 }

// reach holds, for each node, itself and everything before it or after it.
type reach []*bitset.BitSet

func (b *builder) reaches() (before, after reach) {
	before, after = make(reach, len(b.Nodes)), make(reach, len(b.Nodes))
	for i, n := range b.Nodes {
		before[i] = bitset.New(uint(len(b.Nodes))).Set(uint(i))
		for _, e := range slices.AppendSeq(slices.Clip(n.Awaited), n.Entries) {
			before[i].InPlaceUnion(before[e.From.Rank])
		}
	}
	for i, n := range slices.Backward(b.Nodes) {
		after[i] = bitset.New(uint(len(b.Nodes))).Set(uint(i))
		for _, e := range append(slices.Clip(n.Exits), n.Awaiting...) {
			after[i].InPlaceUnion(after[e.To.Rank])
		}
	}
	return before, after
}

// from returns all that x's body reaches, where each separate loop is one node.
func (r reach) from(x *extent, all []*extent) *bitset.BitSet {
	reached := &extent{body: &bitset.BitSet{}}
	add := func(nodes *bitset.BitSet) (grew bool) {
		for i := range nodes.EachSet() {
			grew = reached.takeIn(r[i]) || grew
		}
		return grew
	}
	for grew := add(x.body); grew; {
		grew = false
		for _, other := range all {
			if !overlap(other.body, x.body) && overlap(other.body, reached.body) && !reached.body.IsSuperSet(other.body) {
				grew = add(other.body) || grew
			}
		}
	}
	return reached.body
}

// findLoops starts from the bodies of SG-16, and grows and merges them until
// any two are either apart or nested.
func (b *builder) findLoops() []*extent {
	before, after := b.reaches()
	var all []*extent
	extentOf := func(head *Node) *extent {
		i := slices.IndexFunc(all, func(x *extent) bool { return x.head == head })
		if i < 0 {
			i, all = len(all), append(all, &extent{head, new(bitset.BitSet).Set(uint(head.Rank)), []*Node{head}})
		}
		return all[i]
	}
	for _, n := range b.Nodes {
		if n.Has(node.IteratesCollection) {
			extentOf(n)
		}
	}
	b.loopbacks = slices.DeleteFunc(b.loopbacks, func(e *Edge) bool {
		if !after[e.To.Rank].Test(uint(e.From.Rank)) {
			b.Warn("LOOP_CLOSES_NO_CYCLE", e.Locator(), "No edges lead from %q to %q, so this edge back does nothing.", e.Target, e.Source).
				Hint = "A loop_back edge must start downstream of the node that it returns to."
			return true
		}
		extentOf(e.To).takeIn(after[e.To.Rank].Intersection(before[e.From.Rank]))
		return false
	})
	for changed := true; changed; {
		changed = nestAroundIterators(all)
		for _, x := range all {
			changed = x.takeIn(after.from(x, all).Intersection(before.from(x, all))) || changed
		}
		if merged := b.mergeTangle(all); merged != nil {
			all, changed = merged, true
		}
	}
	return all
}

// nestAroundIterators keeps a ForEach from tangling with another loop.
func nestAroundIterators(all []*extent) (changed bool) {
	for _, each := range all {
		for _, other := range all {
			switch {
			case other == each || !each.head.Has(node.IteratesCollection) || !overlap(each.body, other.body):
			case other.holds(each.head):
				changed = other.takeIn(each.body) || changed
			default:
				changed = each.takeIn(other.body) || changed
			}
		}
	}
	return changed
}

// mergeTangle makes one loop of two that share nodes without nesting (SG-18).
// It returns nil if there are no such two.
func (b *builder) mergeTangle(all []*extent) []*extent {
	for i, x := range all {
		for j, y := range all[:i] {
			if !overlap(x.body, y.body) || x.body.IsStrictSuperSet(y.body) || y.body.IsStrictSuperSet(x.body) {
				continue
			}
			b.Warn("LOOPS_TANGLED", x.head.Locator(), "The loops at %q and %q share nodes, and neither is inside the other, so they run as one.", y.head.ID, x.head.ID).
				Hint = "Move one edge back so that one loop holds the other."
			if x.body.Count() > y.body.Count() || x.body.Count() == y.body.Count() && x.head.ID < y.head.ID {
				y.head = x.head
			}
			all[j].takeIn(x.body)
			y.heads = append(y.heads, x.heads...)
			return slices.Delete(all, i, i+1)
		}
	}
	return nil
}
