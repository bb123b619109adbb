package catalog

import "github.com/weirflow/weir/value"

// Entry describes a node type as the editor and API clients see it.
func (c *Catalog) Entry(t *Type) *value.Object {
	return value.ObjectOf(
		"id", t.ID, "name", t.Label, "description", t.Stored.Text("description"), "category", t.Category,
		"capabilities", t.Processor.Capabilities(),
	)
}
