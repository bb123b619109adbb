package plan

import (
	"slices"
)

// CodeUnattended is that of the warning about a gate that nobody may be there to pass.
const CodeUnattended = "UNATTENDED_CONFIRMATION"

func (b *builder) warnOfUnattendedGates() {
	i := slices.IndexFunc(b.Nodes, func(n *Node) bool { return n.Kind.Processor.StartsByItself() })
	if i < 0 {
		return
	}
	warned := map[string]bool{}
	for n := range b.All {
		if !n.Gated || warned[n.ID] {
			continue
		}
		warned[n.ID] = true
		problem := b.Warn(CodeUnattended, n.Locator(),
			"Node %q asks for confirmation, so a run that %q starts waits there until somebody answers in the inbox.", n.ID, b.Nodes[i].ID)
		problem.Hint = "To let it run unattended, waive its confirmation. In a file, that is confirm: false."
		if governance := n.Kind.Governance; governance.Asks && !governance.AuthorMayWaive {
			problem.Hint = "Its type does not let an author waive that. An admin can allow it."
		}
	}
}
