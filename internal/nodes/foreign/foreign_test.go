package foreign_test

import (
	"slices"
	"testing"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/nodes/foreign"
)

// Nodes cannot import the catalogue, so this keeps the two in step.
func TestEveryNameThatThePlatformAddsIsReserved(t *testing.T) {
	c, err := catalog.New(nodes.All()...)
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range c.Offered() {
		names := append(kind.ReservedSettings().Keys(), catalog.OutputBranches, catalog.OutputStateUpdate)
		for _, port := range slices.Concat(kind.Inputs, kind.Outputs) {
			if port.Reserved && port.Name != catalog.PortUnifiedInput && port.Name != catalog.PortUnifiedOutput { // A node's own port replaces these.
				names = append(names, port.Name)
			}
		}
		for _, name := range names {
			if !foreign.IsReserved(name) {
				t.Fatalf("%s has %q, which is not reserved", kind.ID, name)
			}
		}
	}
}
