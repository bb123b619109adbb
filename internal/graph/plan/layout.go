package plan

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/weirflow/weir/node"
)

// item is a node or a loop, while the plan is laid out.
type item struct {
	node   *Node   // The head, for a loop.
	extent *extent // Nil for a node.
	loop   *Loop
	place  *Place

	// around are the loops that have it in their bodies, innermost first.
	around []*item
	// upstream holds its ancestors. What feeds a body is an ancestor of all of it.
	upstream *bitset.BitSet
	memberOf []*item
	parent   *item
	children []*item
	feeders  []*item // The siblings with edges into it, or into its members.
	depth    int
}

type layout struct {
	*builder
	nodes []*item // By the nodes' first ranks.
	loops []*item // Smallest body first.
}

// layOut nests the loops, and puts nodes and loops in plan order.
func (b *builder) layOut(extents []*extent) {
	l := layout{builder: b}
	slices.SortStableFunc(extents, func(x, y *extent) int { return cmp.Compare(x.body.Count(), y.body.Count()) })
	for _, x := range extents {
		loop := &Loop{Head: x.head}
		l.loops = append(l.loops, &item{node: x.head, extent: x, loop: loop, place: &loop.Place})
	}
	for _, n := range b.Nodes {
		l.nodes = append(l.nodes, &item{node: n, place: &n.Place})
	}
	all := slices.Concat(l.loops, l.nodes)
	for _, it := range all {
		it.around = slices.DeleteFunc(slices.Clone(l.loops), func(outer *item) bool { return !outer.surrounds(it) })
	}
	for _, it := range all {
		l.findMemberships(it)
	}
	root := &item{}
	for _, it := range all {
		it.parent = root
		if len(it.memberOf) > 0 {
			it.parent = slices.MaxFunc(it.memberOf, func(x, y *item) int { return cmp.Compare(len(x.memberOf), len(y.memberOf)) })
		}
		it.parent.children = append(it.parent.children, it)
	}
	for _, e := range b.forward {
		l.liftEdge(e)
	}
	l.attachLoopbacks()
	b.Nodes = nil
	l.place(root)
}

func (it *item) surrounds(inner *item) bool {
	if inner.extent != nil {
		return it.extent.body.IsStrictSuperSet(inner.extent.body)
	}
	return it.extent.holds(inner.node)
}

func (l *layout) upstreamOf(it *item) *bitset.BitSet {
	if it.upstream != nil {
		return it.upstream
	}
	it.upstream = &bitset.BitSet{}
	for _, e := range l.forward {
		if e.To == it.node && it.extent == nil || it.extent != nil && it.extent.holds(e.To) && !it.extent.holds(e.From) {
			it.upstream.Set(uint(e.From.Rank)).InPlaceUnion(l.upstreamOf(l.nodes[e.From.Rank]))
		}
	}
	if len(it.around) > 0 {
		it.upstream.InPlaceUnion(l.upstreamOf(it.around[0]))
	}
	return it.upstream
}

func (l *layout) parallel(x, y *item) bool {
	return !overlap(x.extent.body, y.extent.body) &&
		!overlap(x.extent.body, l.upstreamOf(y)) && !overlap(y.extent.body, l.upstreamOf(x))
}

// findMemberships lists the loops around an item, and those that it follows.
func (l *layout) findMemberships(it *item) {
	it.memberOf = slices.Clone(it.around)
	above := slices.DeleteFunc(slices.Clone(l.loops), func(loop *item) bool {
		return slices.Contains(it.around, loop) || !overlap(loop.extent.body, l.upstreamOf(it))
	})
	var unfollowed []*item
	for _, loop := range above {
		if slices.ContainsFunc(above, func(other *item) bool { return l.parallel(loop, other) }) {
			unfollowed = append(unfollowed, loop)
		} else {
			it.memberOf = append(it.memberOf, loop)
		}
	}
	if it.extent == nil {
		l.warnOfLostRounds(it.node, unfollowed)
	}
}

func (l *layout) warnOfLostRounds(n *Node, unfollowed []*item) {
	var feeding []*item
	for _, loop := range unfollowed {
		for e := range n.Entries {
			if loop.extent.holds(e.From) && e.Rounds != LastRound && !e.From.IsBranch(e.Output) {
				feeding = append(feeding, loop)
				break
			}
		}
	}
	for i, loop := range feeding {
		if j := slices.IndexFunc(feeding[:i], func(other *item) bool { return l.parallel(loop, other) }); j >= 0 {
			l.Warn("LOOPS_FEED_ONE_NODE", n.Locator(), "The loops at %q and %q both feed node %q in each round, and it runs only once, after both.",
				feeding[j].node.ID, loop.node.ID, n.ID).Hint = "Wire each loop's collected_results, or put one loop inside the other."
			return
		}
	}
}

// liftEdge orders the two siblings that hold an edge's ends.
func (l *layout) liftEdge(e *Edge) {
	for from := l.nodes[e.From.Rank]; from.parent != nil; from = from.parent {
		for to := l.nodes[e.To.Rank]; to.parent != nil; to = to.parent {
			if from.parent != to.parent {
				continue
			}
			to.feeders = append(to.feeders, from)
			e.Within = from.parent.loop
			if i := slices.IndexFunc(l.loops, func(loop *item) bool { return loop.extent.holds(e.From) && loop.extent.holds(e.To) }); i >= 0 {
				e.InBody = l.loops[i].loop
			}
			return
		}
	}
}

func (l *layout) attachLoopbacks() {
	for _, it := range l.loops {
		for _, head := range it.extent.heads {
			if head.Has(node.IteratesCollection) {
				head.Iterates, it.loop.Iterators = it.loop, append(it.loop.Iterators, head)
			}
		}
		for _, e := range l.loopbacks {
			if slices.Contains(it.extent.heads, e.To) {
				e.Repeats = it.loop
				e.From.Exits = append(e.From.Exits, e)
			}
		}
	}
}

// longestPath counts the items on the longest path of siblings that ends here.
func (it *item) longestPath() int {
	if it.depth == 0 {
		it.depth = 1
		for _, feeder := range it.feeders {
			it.depth = max(it.depth, feeder.longestPath()+1)
		}
	}
	return it.depth
}

func (l *layout) place(scope *item) {
	slices.SortFunc(scope.children, func(x, y *item) int {
		return cmp.Or(cmp.Compare(x.longestPath(), y.longestPath()), cmp.Compare(x.node.Index, y.node.Index))
	})
	for _, it := range scope.children {
		it.place.Slot, it.place.Loop = uint(len(l.Slots)), scope.loop
		if len(it.around) > 0 {
			it.place.Body = it.around[0].loop
		}
		if it.loop == nil {
			it.node.Rank = len(l.Nodes)
			l.Nodes, l.Slots = append(l.Nodes, it.node), append(l.Slots, Slot{Node: it.node})
			continue
		}
		it.loop.Rank, it.loop.Depth = len(l.Loops), len(it.memberOf)+1
		l.Loops, l.Slots = append(l.Loops, it.loop), append(l.Slots, Slot{Loop: it.loop})
		l.place(it)
		it.loop.Close = uint(len(l.Slots))
		l.Slots = append(l.Slots, Slot{Loop: it.loop})
	}
}
