package workflow

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/value"
)

// FromObject reads FlowDrop's document, as [Workflow.Object] returns it. Every
// member may be absent. The results are those of [Parse], without lines. The
// workflow shares values with doc.
func FromObject(doc *value.Object) (*Workflow, error) {
	return read("", &document.Document{Value: doc}, readFlowDrop)
}

// UnmarshalJSON reads FlowDrop's document, within the limits of [Parse].
func (w *Workflow) UnmarshalJSON(data []byte) error {
	doc, err := document.Parse(data)
	if err != nil || doc.Value == nil {
		return refusal("", err)
	}
	parsed, err := read("", doc, readFlowDrop)
	if err == nil {
		*w = *parsed
	}
	return err
}

// readFlowDrop reads the editor's document and Drupal's export alike. They
// differ only in the keys for the name and the interface.
func readFlowDrop(root part) *Workflow {
	top := root.members()
	w := &Workflow{ID: top.take("id").text(), origin: origin{format: FlowDrop}}
	if top.object.Has("label") && !top.object.Has("name") {
		w.Name, w.origin.format = top.take("label").text(), Drupal
	} else {
		w.Name = top.take("name").text()
	}
	w.Description = top.take("description").text()
	for _, item := range top.take("nodes").items() {
		w.addFlowDropNode(item)
	}
	for _, item := range top.take("edges").items() {
		if m, ok := item.named(edgeLocator(len(w.Edges))).mapping(`Give it a "source" and a "target".`); ok {
			edge := readEdgeFields(m)
			edge.Extra = m.rest()
			w.Edges = append(w.Edges, edge)
		}
	}
	w.Metadata = top.take("metadata").members().rest()
	for _, s := range sides {
		for _, item := range top.take(s.drupalKey).items() {
			w.addDrupalPort(s, item)
		}
	}
	unbound := w.addInterface(top.take("interface").members())
	w.Extra = withInner(top.rest(), "interface", unbound)
	return w
}

func (w *Workflow) addFlowDropNode(item part) {
	m, ok := item.mapping(`Give it an "id" and "data".`)
	if !ok {
		return
	}
	n := Node{ID: m.take("id").text()}
	m.part = m.named(nodeLocator(cmp.Or(n.ID, strconv.Itoa(len(w.Nodes)))))
	data := m.take("data").members()
	n.Label = data.take("label").text()
	n.Config = readConfig(data.take("config"))
	metadata := data.take("metadata").members()
	if n.Type = metadata.take("node_type_id").text(); n.Type == "" {
		n.Type = metadata.object.Text("id") // As 1.x has it (STORE-6).
	}
	n.Extra = withInner(m.rest(), "data", withInner(data.rest(), "metadata", metadata.rest()))
	w.Nodes = append(w.Nodes, n)
}

// readConfig passes on a config of any type, for the validator to judge (R6.a).
func readConfig(config part) any {
	if config.value == nil {
		return nil
	}
	config = config.named(config.locator + ".config")
	if isHollow(config.value) {
		return &value.Object{}
	}
	settings, _ := config.value.(*value.Object)
	for key := range settings.All() {
		config.child(key, nil).named(config.locator + "." + key)
	}
	return config.value
}

func readEdgeFields(m *members) Edge {
	return Edge{
		ID:           m.take("id").text(),
		Source:       m.take("source").text(),
		Target:       m.take("target").text(),
		SourceHandle: m.take("sourceHandle").text(),
		TargetHandle: m.take("targetHandle").text(),
	}
}

// readPortNotes reads what describes a port. Formats differ in the title's key.
func readPortNotes(m *members, titleKey string) Port {
	p := Port{
		Title:       m.take(titleKey).text(),
		Description: m.take("description").text(),
		Examples:    m.take("examples").list(),
	}
	p.Required, _ = m.take("required").flag()
	return p
}

func (w *Workflow) addDrupalPort(s side, item part) {
	m, ok := item.named(s.nextLocator(w)).mapping(`Give it a "name", a "node_id" and a "port".`)
	if !ok {
		return
	}
	p := readPortNotes(m, "title")
	p.Name, p.NodeID, p.Port = m.take("name").text(), m.take("node_id").text(), m.take("port").text()
	p.Extra = m.rest()
	s.add(w, p)
}

// addInterface reads the editor's "interface" (MAN-20), and returns what is
// left of it. That includes entries with no binding: drafts, and not yet ports.
func (w *Workflow) addInterface(contract *members) *value.Object {
	drafts := &value.Object{}
	for _, s := range sides {
		var unbound []any
		for _, item := range contract.take(s.key).items() {
			m, ok := item.named(s.nextLocator(w)).mapping(`Give it an "id" and "bindings".`)
			if !ok {
				continue
			}
			if bindings := m.take("bindings").items(); len(bindings) > 0 {
				s.add(w, readBoundPort(m, bindings))
			} else {
				unbound = append(unbound, item.value)
			}
		}
		drafts = withInner(drafts, s.key, unbound)
	}
	return filled(drafts, contract.rest())
}

func readBoundPort(m *members, bindings []part) Port {
	p := readPortNotes(m, "name")
	p.Name = m.take("id").text()
	if len(bindings) > 1 {
		bindings[1].report(codeConflict, fmt.Sprintf("%.80q has %d bindings, but may have only one", p.Name, len(bindings)),
			"Bind it to one port, and wire the others from that node.")
	}
	binding := bindings[0].members()
	p.NodeID, p.Port = binding.take("nodeId").text(), binding.take("portId").text()
	p.Extra = m.rest()
	if rest := binding.rest(); rest != nil {
		p.Extra = with(p.Extra, "bindings", []any{rest})
	}
	return p
}
