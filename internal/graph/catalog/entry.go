package catalog

import (
	"cmp"
	"slices"

	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Entry describes a node type as the editor and API clients see it. It is nil
// if there is no such type, or if this binary lacks its processor (SCH-24).
func (c *Catalog) Entry(t *Type) *value.Object { return c.entry(t, nil) }

// Entries describes the types that an author may pick (SCH-26).
func (c *Catalog) Entries() []any {
	entries := []any{}
	for _, t := range c.Offered() {
		entries = append(entries, c.Entry(t))
	}
	return entries
}

// Enrich returns a node of FlowDrop's document with its type's entry as its
// "data.metadata", or else the node itself if there is no entry (SCH-25).
func (c *Catalog) Enrich(stored *value.Object) *value.Object {
	data := stored.Object("data").Clone()
	entry := c.entry(c.Type(data.Object("metadata").Text("node_type_id")), data.Object("config"))
	if entry == nil {
		return stored
	}
	data.Set("metadata", entry)
	enriched := stored.Clone()
	enriched.Set("type", "universalNode")
	enriched.Set("data", data)
	return enriched
}

// entry opens the form's groups in which one node has settings.
func (c *Catalog) entry(t *Type, settings *value.Object) *value.Object {
	if t == nil || t.Processor == nil {
		return nil
	}
	form := t.configSchema()
	entry := value.ObjectOf(
		"id", t.ID, "node_type_id", t.ID, "name", t.Label, "type", t.visual(), "supportedTypes", t.visuals(),
		"description", t.Stored.Text("description"), "category", t.Category, "icon", t.Stored.Text("icon"),
		"plugin_version", cmp.Or(t.Stored.Text("plugin_version"), "1.0.0"), "enabled", t.Enabled,
		"tags", append([]any{}, t.Stored.List("tags")...), "executor_plugin", t.Processor.ID(),
		"inputs", c.portEntries(t.Inputs, "input"), "outputs", c.portEntries(t.Outputs, "output"),
		"config", t.configDefaults(), "configSchema", form, "uiSchema", uiSchema(form, settings),
		"capabilities", t.Processor.Capabilities(),
	)
	if color := t.Stored.Text("color"); color != "" {
		entry.Set("color", color)
	}
	if edit := configEdit(t.Processor.ConfigEdit()); edit.Len() > 0 {
		entry.Set("configEdit", edit)
	}
	return entry
}

func (t *Type) visual() string { return cmp.Or(t.Stored.Text("visual_type"), "default") }

func (t *Type) visuals() []any {
	if supported := t.Stored.List("supported_visual_types"); len(supported) > 0 {
		return supported
	}
	return []any{t.visual()}
}

// Lane returns a port's data type in the editor. A control port has its lane by
// its role, whatever its processor declares (SCH-37).
func (c *Catalog) Lane(p *Port) string {
	if slices.Contains([]string{PortTrigger, PortLoopBack}, p.Name) {
		return lanes.Trigger
	}
	return c.lanes.Of(p.Schema)
}

// portEntries states only what differs from the editor's defaults (SCH-27).
func (c *Catalog) portEntries(ports Ports, direction string) []any {
	entries := make([]any, len(ports))
	for i, p := range ports {
		entry := value.ObjectOf("id", p.Name, "name", cmp.Or(p.Schema.Text("title"), p.Name), "type", direction,
			"dataType", c.Lane(&p), "required", p.Required, "description", p.Schema.Text("description"))
		if p.Default != nil {
			entry.Set("defaultValue", p.Default)
		}
		if !p.Exposed {
			entry.Set("exposedByDefault", false)
		}
		if p.Order != 0 {
			entry.Set("displayOrder", int64(p.Order))
		}
		entries[i] = entry
	}
	return entries
}

func configEdit(declared node.ConfigEdit) *value.Object {
	edit := &value.Object{}
	if declared.PageURL != "" {
		edit.Set("externalEditLink", value.ObjectOf("url", declared.PageURL))
	}
	if declared.SchemaURL != "" {
		edit.Set("dynamicSchema", value.ObjectOf("url", declared.SchemaURL))
	}
	return edit
}
