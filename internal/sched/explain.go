package sched

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
)

// Skip says why a node never ran.
type Skip struct {
	Node string `json:"node"`
	// Reason is "branch_not_active" (BR-7), or "run_ended".
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Skips explains each node that has no finished job, once the run has ended.
func (s *State) Skips() []Skip {
	var skips []Skip
	unreached := map[*plan.Node]bool{}
	for _, n := range s.plan.Nodes {
		if s.Nodes[n.Rank].Newest != nil {
			continue
		}
		unreached[n] = s.Slots[n.Slot].Status != idle
		for e := range n.Entries {
			unreached[n] = unreached[n] || unreached[e.From] || s.Halted && s.source(e).follows(e) && s.canRun(n)
		}
		if unreached[n] {
			skips = append(skips, Skip{n.ID, "run_ended", "The run ended first."})
		} else {
			skips = append(skips, Skip{n.ID, "branch_not_active", s.whyNot(n)})
		}
	}
	return skips
}

func (s *State) whyNot(n *plan.Node) string {
	var causes []string
	needed := n.Entries
	if len(n.Triggers) > 0 && !n.Joins {
		needed = slices.Values(n.Triggers)
	}
	for e := range needed {
		if cause := s.whyNotFollowed(e); cause != "" && !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	switch {
	case len(causes) > 0:
		return "Skipped because " + strings.Join(causes, ", and ") + "."
	case n.Has(node.IsTrigger):
		return "Skipped because another trigger fired."
	}
	return "Skipped because its inputs never arrived together."
}

func (s *State) whyNotFollowed(e *plan.Edge) string {
	switch r := s.source(e); {
	case r.follows(e):
		return ""
	case r == nil:
		return fmt.Sprintf("%q did not run", e.From.ID)
	case r.Failed:
		return fmt.Sprintf("%q failed", e.From.ID)
	case e.Fails:
		return fmt.Sprintf("%q did not fail", e.From.ID)
	case r.TimedOut:
		return fmt.Sprintf("%q got no answer in time", e.From.ID)
	case e.TimesOut:
		return fmt.Sprintf("%q was answered in time", e.From.ID)
	case e.Rounds == plan.LastRound:
		return fmt.Sprintf("the loop at %q did not finish", e.From.ID)
	case e.Rounds == plan.ItemRounds:
		return fmt.Sprintf("the loop at %q had no item for it", e.From.ID)
	default:
		return fmt.Sprintf("%q took the branch %q", e.From.ID, strings.Join(ActiveBranches(r.Outputs), ", "))
	}
}

// unfillable says why a node in a body must fail and not be skipped: a port
// that earlier rounds filled can no longer be filled in this one (SG-20).
func (s *State) unfillable(n *plan.Node) string {
	if n.Body == nil || n.Joins || len(n.Triggers) > 0 {
		return ""
	}
	for e := range n.Entries {
		if e.Fails {
			return ""
		}
	}
	for loop := n.Body; loop != nil; loop = loop.Body {
		if s.Loops[loop.Rank].Lenient {
			return ""
		}
	}
	for _, port := range n.Ports {
		if s.anySatisfies(port.Edges) || slices.ContainsFunc(port.Edges, func(e *plan.Edge) bool { return e.InBody == nil }) {
			continue
		}
		for _, e := range port.Edges {
			if s.source(e).follows(e) {
				return fmt.Sprintf("The port %q cannot be filled in round %d: its source %q %s.",
					port.Name, s.Loops[e.InBody.Rank].Round, e.From.ID, s.whyStale(e.From))
			}
		}
	}
	return ""
}

func (s *State) whyStale(source *plan.Node) string {
	for e := range source.Entries {
		if e.From.IsBranch(e.Output) && s.source(e) != nil && !s.source(e).follows(e) {
			return fmt.Sprintf("was routed around by the gateway %q", e.From.ID)
		}
	}
	return "can no longer produce a value for this round"
}
