package plan

import (
	"slices"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Sources are those that a node's contracts give it.
type Sources struct {
	Form, Entry, Collection graph.Source
}

// DeclaredForms returns the forms of a workflow that is valid.
func DeclaredForms(w *workflow.Workflow) map[string]*forms.Form {
	written, _ := graph.DeclaredForms(w).(*value.Object)
	declared := map[string]*forms.Form{}
	for id, short := range written.All() {
		if form, err := forms.Read(id, short); err == nil {
			declared[id] = form
		}
	}
	return declared
}

func (b *builder) findSources() {
	b.Forms = DeclaredForms(b.Graph.Workflow)
	for n := range b.All {
		if n.Has(node.RequiresForm) || n.Has(node.ProvidesForm) {
			n.From.Form = b.Graph.FormSource(n.Node)
		}
		if n.Has(node.RequiresEntry) {
			n.From.Entry = b.Graph.EntrySource(n.Node)
		}
		if n.Has(node.ConsumesCollection) || n.Has(node.IteratesCollection) {
			n.From.Collection = b.Graph.CollectionSource(n.Node)
			n.DropsResults = len(n.From.Collection.Providers) > 0 && !b.readsResults(n)
		}
	}
}

// readsResults reports whether anything reads a list that a loop gives at its end.
func (b *builder) readsResults(loop *Node) bool {
	gathered := func(output string) bool {
		port := loop.Kind.Outputs.Find(output)
		return port != nil && Rounds(port.Schema.Text("x-round")) == LastRound && port.Schema.Text("type") == "array"
	}
	for n := range b.All {
		for ref, source := range n.Tagged {
			if source == loop && (len(ref.Path) == 0 || gathered(ref.Path[0])) {
				return true
			}
		}
	}
	return slices.ContainsFunc(loop.Out, func(e *graph.Edge) bool { return gathered(e.Output) }) ||
		slices.ContainsFunc(b.Graph.Workflow.Outputs, func(p workflow.Port) bool { return p.NodeID == loop.ID && gathered(p.Port) })
}
