package graph

import (
	"slices"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// NamedWorkflows lists, sorted, the ids of the workflows that w's nodes name:
// as their type, in a setting, or inside an inline workflow. An id that only a
// run can know, from an edge or a tag, is not among them.
func NamedWorkflows(w *workflow.Workflow, c *catalog.Catalog) []string {
	var ids []string
	for _, n := range Bind(w, c).Nodes {
		if n.Kind == nil {
			continue
		}
		ids = append(ids, n.Kind.Processor.Wraps())
		for _, held := range n.Workflows {
			switch held := held.(type) {
			case string:
				ids = append(ids, held)
			case *value.Object:
				if inline, _ := ParseInline(held); inline != nil { // Validation reports its faults.
					ids = append(ids, NamedWorkflows(inline, c)...)
				}
			}
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

// Inlines lists the workflows that are written inside this one's nodes.
func (g *Graph) Inlines() (inlines []*value.Object) {
	for _, n := range g.Nodes {
		for setting, held := range n.Workflows {
			if inline, ok := held.(*value.Object); ok && setting != catalog.SettingApproval {
				inlines = append(inlines, inline)
			}
		}
	}
	return inlines
}

// Workflows yields the settings that hold a workflow, by name: its id, or the
// workflow itself as an object.
func (n *Node) Workflows(yield func(setting string, held any) bool) {
	if n.Kind == nil {
		return
	}
	for _, p := range n.Kind.Parameters {
		held := n.Effective.Get(p.Name)
		if _, isID := held.(string); isID && p.Schema.Text("type") == "object" {
			continue // Validation refuses its type.
		}
		if p.Schema.Text("format") == node.WorkflowFormat && n.Templates[p.Name] == nil && held != nil && !yield(p.Name, held) {
			return
		}
	}
	if held := n.Settings().Object(catalog.SettingApproval).Get("notify"); held != nil {
		yield(catalog.SettingApproval, held)
	}
}

// Inherited returns an inline workflow with its parent's waiver of the gates,
// since to their author the two are one file.
func (g *Graph) Inherited(inline *value.Object) *value.Object {
	if g.Workflow.Metadata.Get(catalog.SettingConfirmation) != catalog.Waive || inline.Object("nodes") == nil || inline.Has("confirm") {
		return inline
	}
	inline = inline.Clone()
	inline.Set("confirm", false)
	return inline
}

// ParseInline reads a workflow that is written inside another, as [workflow.Parse] does.
func ParseInline(inline *value.Object) (*workflow.Workflow, error) {
	return workflow.Parse("inline", value.AppendJSON(nil, inline))
}
