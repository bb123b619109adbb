package plan

import (
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/node"
)

// ModelsOf returns the models that a node will call, as far as its settings tell before a run.
func (p *Plan) ModelsOf(n *Node) []node.ModelUse {
	if !n.Has(node.CallsModels) {
		return nil
	}
	var fed []string
	for _, e := range n.In {
		if e.Kind == graph.Data {
			fed = append(fed, e.Input)
		}
	}
	for _, input := range p.Graph.Workflow.Inputs {
		if input.NodeID == n.ID {
			fed = append(fed, input.Port)
		}
	}
	known := n.Effective.Clone()
	for _, param := range n.Params {
		if param.Template != nil || param.Open && (slices.Contains(fed, param.Name) || slices.Contains(fed, catalog.PortUnifiedInput)) {
			known.Delete(param.Name)
		}
	}
	return n.Kind.Processor.Models(known)
}
