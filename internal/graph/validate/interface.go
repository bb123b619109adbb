package validate

import (
	"regexp"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/workflow"
)

var interfaceName = regexp.MustCompile(`^[a-z0-9_-]+$`)

func (c *checker) interfaceSide(side graph.Side) {
	seen := map[string]bool{}
	for i, entry := range c.Interface(side) {
		locator := graph.InterfaceLocator(side, i)
		if !interfaceName.MatchString(entry.Name) {
			c.Refuse("R4_NAME_FORMAT", locator, "%q cannot be the name of one of the workflow's %s.", entry.Name, side).
				Hint = "Use lower-case letters, digits, underscores and hyphens."
		}
		if entry.Name == "__interrupt_id__" {
			c.Refuse("R4_NAME_RESERVED", locator, "The name %q is reserved.", entry.Name).Hint = "Choose another."
		}
		if seen[entry.Name] {
			c.Refuse("R4_NAME_DUPLICATE", locator, "Two of the workflow's %s are called %q.", side, entry.Name).Hint = "Rename one of them."
		}
		seen[entry.Name] = true
		c.binding(side, locator, entry)
	}
}

func (c *checker) binding(side graph.Side, locator string, entry workflow.Port) {
	switch n := c.Node(entry.NodeID); {
	case entry.NodeID == "" && entry.Port == "" && side == graph.Inputs && c.readsInput(entry.Name):
	case entry.NodeID == "":
		c.Refuse("R4_NODE_MISSING", locator, "%q is bound to no node.", entry.Name).
			Hint = "Bind it to a node's port. An input may instead be read by a tag: {{ inputs.NAME }}."
	case n == nil:
		c.Refuse("R4_NODE_MISSING", locator, "%q is bound to %q, and there is no such node.", entry.Name, entry.NodeID).
			Hint = hintOr(entry.NodeID, c.NodeIDs(), "Bind it to a node that exists.")
	case n.Kind == nil:
	case n.ValuePorts(side).Find(entry.Port) == nil:
		c.Refuse("R4_PORT_MISSING", locator, "%q is bound to %q, and node %q has no such %s that carries a value.", entry.Name, entry.Port, n.ID, side.Singular()).
			Hint = portHint(n, side, entry.Port, n.ValuePorts(side).Names())
	case n.Hides(side, entry.Port):
		c.Refuse("R10_EXPOSURE_HIDDEN_PORT", locator, "%q is bound to the port %q, which node %q hides.", entry.Name, entry.Port, n.ID).Hint = exposeHint
	}
}
