package workflow

import (
	"fmt"
	"strings"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/value"
)

// shortYAML writes what people read first, and gathers the rest under "extra"
// at the end, one line for each node or edge.
func (w *Workflow) shortYAML() ([]byte, error) {
	w.undress()
	w.omitUsedPorts()

	doc := with(nil, "id", w.ID)
	if w.Name != w.ID {
		doc.Set("name", w.Name)
	}
	settings, metadata := shortRunSettings(w.Metadata)
	doc = filled(filled(doc, object("description", w.Description)), settings)

	nodes, nodeExtras := &value.Object{}, &value.Object{}
	for _, n := range w.Nodes {
		if nodes.Has(n.ID) {
			return nil, fmt.Errorf("two nodes have the id %q", n.ID)
		}
		entry, extra := shortNode(n)
		nodes.Set(n.ID, entry)
		if extra != nil {
			nodeExtras.Set(n.ID, inline(extra))
		}
	}
	var ports [len(sides)]*value.Object
	for i, s := range sides {
		var err error
		if ports[i], err = shortPorts(s, *s.ports(w), nodes); err != nil {
			return nil, err
		}
	}
	edges, edgeExtras := shortEdges(w.Edges, nodes)
	extra := filled(w.Extra, object("metadata", metadata, "nodes", nodeExtras, "edges", edgeExtras))

	doc = filled(doc, object("inputs", ports[0]))
	doc.Set("nodes", nodes)
	return document.YAML(filled(doc, object("edges", edges, "outputs", ports[1], "extra", extra)))
}

func inline(v any) document.Inline { return document.Inline{Value: v} }

// shortRunSettings splits metadata into the format's own keys and the rest.
func shortRunSettings(metadata *value.Object) (keys, rest *value.Object) {
	keys = &value.Object{}
	if metadata.Get(confirmationKey) == waive {
		keys.Set("confirm", false)
		metadata = without(metadata, confirmationKey)
	}
	for _, setting := range runSettings {
		if stored := metadata.Object(runSettingsKey); setting.accepts(stored.Get(setting.member)) {
			keys.Set(setting.key, stored.Get(setting.member))
			metadata = withInner(metadata, runSettingsKey, without(stored, setting.member))
		}
	}
	return keys, metadata
}

func shortPorts(s side, ports []Port, nodes *value.Object) (*value.Object, error) {
	entries := &value.Object{}
	for _, p := range ports {
		if entries.Has(p.Name) {
			return nil, fmt.Errorf("two %s have the name %q", s.key, p.Name)
		}
		reference := p.NodeID + "." + p.Port
		if s.mayBeUnbound && reference == "." {
			reference = ""
		} else if !isNameable(p.NodeID, p.Port, nodes) {
			return nil, fmt.Errorf("the %s %q is bound to the port %q of the node %q, which NODE.PORT cannot express",
				s.name, p.Name, p.Port, p.NodeID)
		}
		entries.Set(p.Name, reference)
		details := portNotes(p, "title")
		if p.Extra != nil {
			details.Set("extra", inline(p.Extra))
		}
		if details.Len() > 0 || reference == "" {
			entries.Set(p.Name, filled(object(s.binding, reference), details))
		}
	}
	return entries, nil
}

// isNameable reports whether "node.port" would be read as that node and port.
func isNameable(nodeID, port string, nodes *value.Object) bool {
	text := nodeID + "." + port
	readID, readPort, ok := splitReference(text)
	return ok && readID == nodeID && readPort == port && (nodes.Has(nodeID) || !nodes.Has(text))
}

func shortEdges(edges []Edge, nodes *value.Object) (list []any, extras *value.Object) {
	extras = &value.Object{}
	uses := map[string]int{}
	for _, e := range edges {
		uses[link(e)]++
	}
	for _, e := range edges {
		text, plain := link(e), Connect(e.Source, e.SourcePort(), e.Target, e.TargetPort())
		fitsArrow := uses[text] == 1 && strings.Count(text, arrow) == 1 &&
			e.SourceHandle == plain.SourceHandle && isNameable(e.Source, e.SourcePort(), nodes) &&
			e.TargetHandle == plain.TargetHandle && isNameable(e.Target, e.TargetPort(), nodes)
		if !fitsArrow {
			required := with(with(with(nil, "id", e.ID), "source", e.Source), "target", e.Target)
			list = append(list, inline(withInner(filled(required, edgeFields(e)), "extra", e.Extra)))
			continue
		}
		list = append(list, text)
		if e.ID != plain.ID {
			e.Extra = filled(with(nil, "id", e.ID), e.Extra)
		}
		if e.Extra != nil {
			extras.Set(text, inline(e.Extra))
		}
	}
	return list, extras
}
