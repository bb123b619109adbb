package workflow

import "github.com/weirflow/weir/value"

// Object returns the workflow as FlowDrop's document. It shares values with w.
func (w *Workflow) Object() *value.Object {
	doc := w.graphObject("name")
	contract := &value.Object{}
	for _, s := range sides {
		entries := append(listOf(*s.ports(w), interfaceEntry), w.Extra.Object("interface").List(s.key)...)
		contract = withInner(contract, s.key, entries)
	}
	if contract.Len() > 0 {
		doc.Set("interface", contract)
	}
	return filled(doc, w.Extra)
}

// MarshalJSON writes FlowDrop's document. The receiver is a value so that a
// Workflow inside another value is written the same way.
func (w Workflow) MarshalJSON() ([]byte, error) {
	doc, err := value.From(w.Object())
	if err != nil {
		return nil, err
	}
	return value.AppendJSON(nil, doc), nil
}

// graphObject holds what the editor's document and Drupal's export share.
func (w *Workflow) graphObject(nameKey string) *value.Object {
	doc := &value.Object{}
	doc.Set("id", w.ID)
	doc.Set(nameKey, w.Name)
	doc.Set("description", w.Description)
	doc.Set("nodes", listOf(w.Nodes, nodeObject))
	doc.Set("edges", listOf(w.Edges, func(e Edge) *value.Object { return filled(edgeFields(e), e.Extra) }))
	doc.Set("metadata", w.Metadata.Clone())
	return doc
}

func listOf[T any](items []T, write func(T) *value.Object) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = write(item)
	}
	return list
}

func nodeObject(n Node) *value.Object {
	data := object("label", n.Label)
	if isHollow(n.Config) {
		n.Config = &value.Object{}
	}
	data.Set("config", n.Config)
	data = withInner(data, "metadata", object("node_type_id", n.Type))
	return filled(object("id", n.ID, "type", n.Extra.Get("type"), "position", n.Extra.Get("position"), "data", data), n.Extra)
}

func edgeFields(e Edge) *value.Object {
	return object("id", e.ID, "source", e.Source, "target", e.Target, "sourceHandle", e.SourceHandle, "targetHandle", e.TargetHandle)
}

func portNotes(p Port, titleKey string) *value.Object {
	notes := object(titleKey, p.Title, "description", p.Description, "examples", p.Examples)
	if p.Required {
		notes.Set("required", true)
	}
	return notes
}

func interfaceEntry(p Port) *value.Object {
	binding := with(with(nil, "nodeId", p.NodeID), "portId", p.Port)
	if kept := p.Extra.List("bindings"); len(kept) > 0 {
		rest, _ := kept[0].(*value.Object)
		binding = filled(binding, rest)
	}
	entry := filled(object("id", p.Name), portNotes(p, "name"))
	entry.Set("bindings", []any{binding})
	return filled(entry, p.Extra)
}
