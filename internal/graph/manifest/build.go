package manifest

import (
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const laneKey = "x-data-type"

var (
	// contractKeys are the keywords that a snapshot keeps (MAN-5).
	contractKeys = []string{
		"type", "enum", "format", "default", "required", "properties", "items", "minimum", "maximum", "minLength", "maxLength", "pattern",
	}
	noteKeys = []string{"title", "description", "examples"}
)

type builder struct {
	*graph.Graph
	warnings []string
}

func (b *builder) warn(name, message string) {
	b.warnings = append(b.warnings, fmt.Sprintf("%q of workflow %q: %s", name, b.Workflow.ID, message))
}

// schema describes the declared entries alone, exposed or not (MAN-1).
func (b *builder) schema(side graph.Side) *value.Object {
	if len(b.Interface(side)) == 0 {
		return nil
	}
	fragments := &value.Object{}
	var required []any
	for _, entry := range b.Interface(side) {
		port := b.port(side, entry)
		if port == nil {
			continue
		}
		fragment := b.contract(entry.Name, port.Schema)
		fragment.Set(laneKey, b.Catalog.Lane(port))
		if side == graph.Inputs {
			for key, note := range notes(entry).All() {
				fragment.Set(key, note)
			}
			if entry.Required {
				required = append(required, entry.Name)
			}
		}
		fragments.Set(entry.Name, fragment)
	}
	schema := value.ObjectOf("type", "object", "properties", fragments)
	if required != nil {
		schema.Set("required", required)
	}
	return schema
}

// port is nil for an entry that is left out (MAN-8).
func (b *builder) port(side graph.Side, entry workflow.Port) *catalog.Port {
	isUnbound := side == graph.Inputs && entry.NodeID == "" && entry.Port == ""
	switch {
	case isUnbound && entry.Name != "": // Flow tags read it, and take any value.
		return &catalog.Port{}
	case entry.Name == "" || entry.NodeID == "" || entry.Port == "":
		return nil
	}
	port := boundPort(b.Graph, side, entry)
	if port == nil {
		b.warn(entry.Name, fmt.Sprintf("it is left out of the schema, as there is no port %q on a node %q", entry.Port, entry.NodeID))
	}
	return port
}

func boundPort(g *graph.Graph, side graph.Side, entry workflow.Port) *catalog.Port {
	if n := g.Node(entry.NodeID); n != nil {
		return n.ValuePorts(side).Find(entry.Port)
	}
	return nil
}

func (b *builder) contract(name string, schema *value.Object) *value.Object {
	kept := &value.Object{}
	for key, v := range schema.All() {
		switch {
		case !slices.Contains(contractKeys, key):
		case key == "required" && schema.List(key) == nil: // A parameter's own flag, and no list of members (MAN-2).
		case key == "default" && !isFlat(v):
			b.warn(name, "its default is left out of the schema, which holds only plain values and flat lists or objects")
		case key == "items":
			kept.Set(key, b.contract(name, schema.Object(key)))
		case key == "properties":
			members := &value.Object{}
			for member := range schema.Object(key).All() {
				members.Set(member, b.contract(name, schema.Object(key).Object(member)))
			}
			kept.Set(key, members)
		default:
			kept.Set(key, v)
		}
	}
	return kept
}

// isFlat follows MAN-7, which keeps an empty list and not an empty object.
func isFlat(v any) bool {
	items, _ := v.([]any)
	if object, ok := v.(*value.Object); ok {
		if items = object.Values(); len(items) == 0 {
			return false
		}
	}
	return !slices.ContainsFunc(items, func(item any) bool { return value.TypeOf(item) == "array" || value.TypeOf(item) == "object" })
}

// notes is what an author says about an input, less what is empty (MAN-6).
func notes(entry workflow.Port) *value.Object {
	said := &value.Object{}
	if entry.Title != "" {
		said.Set("title", entry.Title)
	}
	if entry.Description != "" {
		said.Set("description", entry.Description)
	}
	if len(entry.Examples) > 0 {
		said.Set("examples", entry.Examples)
	}
	return said
}
