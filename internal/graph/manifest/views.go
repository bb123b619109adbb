package manifest

import (
	"cmp"
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

var sides = []graph.Side{graph.Inputs, graph.Outputs}

// Annotated returns the stored snapshot, with the titles, descriptions and
// examples that its ports have today wherever the author gave none (MAN-6).
func Annotated(g *graph.Graph) Snapshot {
	s := Stored(g.Workflow)
	for _, side := range sides {
		schema := s.side(side)
		if *schema == nil {
			continue
		}
		fragments := (*schema).Object("properties").Clone()
		for _, entry := range g.Interface(side) {
			port := boundPort(g, side, entry)
			if port == nil || !fragments.Has(entry.Name) {
				continue
			}
			fragment := fragments.Object(entry.Name).Clone()
			for _, key := range noteKeys {
				if note := port.Schema.Get(key); note != nil && !fragment.Has(key) {
					fragment.Set(key, note)
				}
			}
			fragments.Set(entry.Name, fragment)
		}
		*schema = (*schema).Clone()
		(*schema).Set("properties", fragments)
	}
	return s
}

// Interface returns the "interface" that the editor is served (MAN-20, MAN-21).
// It reads only the stored snapshot, and is nil if the workflow has no ports.
func Interface(w *workflow.Workflow) *value.Object {
	if len(w.Inputs)+len(w.Outputs) == 0 {
		return nil
	}
	s, inputs, outputs := Stored(w), []any{}, []any{}
	for _, p := range w.Inputs {
		entry := interfaceEntry(p, s.Inputs)
		for key, note := range notes(p).All() {
			if key == "title" {
				key = "name"
			}
			entry.Set(key, note)
		}
		if p.Required {
			entry.Set("required", true)
		}
		inputs = append(inputs, entry)
	}
	for _, p := range w.Outputs {
		outputs = append(outputs, interfaceEntry(p, s.Outputs))
	}
	return value.ObjectOf("inputs", inputs, "outputs", outputs)
}

func interfaceEntry(p workflow.Port, published *value.Object) *value.Object {
	fragment := published.Object("properties").Object(p.Name)
	entry := value.ObjectOf("id", p.Name, "dataType", cmp.Or(fragment.Text(laneKey), lanes.OfType(fragment.Get("type"))),
		"bindings", []any{value.ObjectOf("nodeId", p.NodeID, "portId", p.Port)})
	structure := &value.Object{}
	for key, v := range fragment.All() {
		if key != laneKey && !slices.Contains(noteKeys, key) && (key != "required" || fragment.List(key) != nil) {
			structure.Set(key, v)
		}
	}
	if structure.Len() > 0 {
		entry.Set("schema", structure)
	}
	return entry
}
