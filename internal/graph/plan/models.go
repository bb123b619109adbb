package plan

import (
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func (b *builder) findModels() {
	for n := range b.All {
		if n.Has(node.CallsModels) {
			n.Ask(func(p *node.Processor) { n.Models = p.Models(b.knownBeforeARun(n)) })
		}
	}
}

func (p *Plan) knownBeforeARun(n *Node) *value.Object {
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
	return known
}
