package catalog

import (
	"slices"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	policyAsk  = "ask"
	policySkip = "skip"
)

// What an author may choose for one node's confirmation gate.
const (
	Waive   = "waive"
	Require = "require"
)

// Governance is a node type's say on its confirmation gate.
type Governance struct {
	// Asks is what happens when the author has no say, or says nothing.
	Asks             bool
	AuthorMayWaive   bool
	AuthorMayRequire bool
	// WireMayRequire adds an input port that can arm the gate, and never disarm it.
	WireMayRequire bool
}

func defaultGovernance(policy string) *value.Object {
	if policy == "" {
		return &value.Object{}
	}
	return value.ObjectOf("policy", policy, "author_controls", []any{Waive, Require}, "dynamic_controls", []any{})
}

func governanceOf(stored *value.Object, p *node.Processor) Governance {
	mapping := stored.Object("confirmation")
	if mapping.Len() == 0 {
		// The flag of FlowDrop 2.1 counts only where there is no mapping (RT-GATE-10).
		switch stored.Get("requires_confirmation") {
		case true:
			return Governance{Asks: true, AuthorMayRequire: true}
		case false:
			return Governance{AuthorMayWaive: true, AuthorMayRequire: true}
		}
		return Governance{Asks: p.Has(node.HasSideEffects), AuthorMayWaive: true, AuthorMayRequire: true}
	}
	policy := mapping.Text("policy")
	return Governance{
		Asks:             policy == policyAsk || policy != policySkip && p.Has(node.HasSideEffects),
		AuthorMayWaive:   slices.Contains(mapping.List("author_controls"), any(Waive)),
		AuthorMayRequire: slices.Contains(mapping.List("author_controls"), any(Require)),
		WireMayRequire:   slices.Contains(mapping.List("dynamic_controls"), any(Require)),
	}
}

// Gates reports whether a node asks, given its own "requiresConfirmation" and
// its workflow's. A choice that is not allowed has no effect (RT-GATE-7, RT-GATE-8).
func (g Governance) Gates(nodeChoice, workflowChoice any) bool {
	switch {
	case g.AuthorMayRequire && (nodeChoice == Require || nodeChoice == true):
		return true
	case g.AuthorMayWaive && (nodeChoice == Waive || nodeChoice == false || workflowChoice == Waive):
		return false
	}
	return g.Asks
}

func (g Governance) choices() []any {
	choices := []any{""}
	if g.AuthorMayRequire {
		choices = append(choices, Require)
	}
	if g.AuthorMayWaive {
		choices = append(choices, Waive)
	}
	return choices
}
