package sched

import (
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// follows reports whether the job took an edge that leaves its node.
func (r *result) follows(e *plan.Edge) bool {
	switch {
	case r == nil || r.Failed != e.Fails || r.TimedOut != e.TimesOut:
		return false
	case r.Failed || r.TimedOut:
		return true
	case e.Rounds == plan.ItemRounds && r.Finishing, e.Rounds == plan.LastRound && !r.Finishing:
		return false
	}
	return TakesPort(e.From.Node, r.Outputs, e.Output)
}

// TakesPort reports whether a node's outputs leave a port open (BR-1, BR-2).
func TakesPort(n *graph.Node, outputs *value.Object, port string) bool {
	taken := ActiveBranches(outputs)
	if len(taken) == 0 || port == "" || port == catalog.PortTrigger {
		return true
	}
	isBranch := n.IsBranch(port) || len(n.Dynamic.Branches) == 0 && !outputs.Has(port)
	return !isBranch || slices.ContainsFunc(taken, func(branch string) bool { return graph.SameBranch(branch, port) })
}

// ActiveBranches reads a gateway's decision. Bare text is one name (BR-3).
func ActiveBranches(outputs *value.Object) []string {
	var names []string
	switch decision := outputs.Get(catalog.OutputBranches).(type) {
	case string:
		if decision != "" {
			names = []string{decision}
		}
	case []any:
		for _, item := range decision {
			if name, ok := item.(string); ok {
				names = append(names, name)
			}
		}
	}
	return names
}

func (s *State) source(e *plan.Edge) *result { return s.Nodes[e.From.Rank].Newest }

// behind reports whether an edge's last delivery is from an earlier round
// (SG-19). Data goes stale in a body, and a signal between any two members.
func (s *State) behind(e *plan.Edge) bool {
	loop := e.InBody
	if e.Fails || e.Kind == graph.Trigger {
		loop = s.runningAround(e.Within)
	}
	return loop != nil && s.source(e).Ordinal < s.Loops[loop.Rank].RoundStart
}

func (s *State) satisfies(e *plan.Edge) bool { return s.source(e).follows(e) && !s.behind(e) }

func (s *State) anySatisfies(edges []*plan.Edge) bool {
	return slices.ContainsFunc(edges, s.satisfies)
}

// canRun says whether a node's inputs let it run: an error edge is enough, then
// any trigger, and with no triggers every wired port must be filled (DATA-4, ERR-10).
func (s *State) canRun(n *plan.Node) bool {
	if s.Nodes[n.Rank].Return != nil {
		return true
	}
	if n.Joins {
		return s.hasQuorum(n)
	}
	for e := range n.Entries {
		if e.Fails && s.satisfies(e) {
			return true
		}
	}
	if len(n.Triggers) > 0 {
		return s.anySatisfies(n.Triggers)
	}
	for _, port := range n.Ports {
		if !s.anySatisfies(port.Edges) {
			return false
		}
	}
	return true
}

func (s *State) hasQuorum(n *plan.Node) bool {
	arrived := 0
	for _, e := range n.Triggers {
		if s.satisfies(e) {
			arrived++
		}
	}
	for _, port := range n.Ports {
		if s.anySatisfies(port.Edges) {
			arrived++
		}
	}
	switch inputs := len(n.Triggers) + len(n.Ports); n.Quorum {
	case node.JoinAll:
		return arrived == inputs
	case node.JoinSettled:
		return arrived >= min(1, inputs)
	default:
		return arrived >= n.Quorum
	}
}
