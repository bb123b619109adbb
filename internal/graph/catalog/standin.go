package catalog

import "github.com/weirflow/weir/node"

// SettingInTest is an author's choice of what one node does in a test run.
const SettingInTest = "inTest"

// Its values, besides "" for the processor's default.
const (
	CallStandIn = "stand_in"
	CallReal    = "real"
)

// StandsIn reports whether a test calls the stand-in of a node with this choice.
func (t *Type) StandsIn(choice any) bool {
	if p := t.Parameter(SettingInTest); p != nil && p.Configurable { // The name means something else here.
		choice = nil
	}
	return t.Processor.Has(node.HasTestOverride) && (choice == CallStandIn || choice != CallReal && t.Processor.StandsInByDefault())
}

func (t *Type) aboutInTest() string {
	const about = "Whether a test run makes the real call, or has a stand-in answer, which changes nothing. "
	if t.Processor.StandsInByDefault() {
		return about + "Unless this is set, the stand-in answers."
	}
	return about + "Unless this is set, the call is real."
}
