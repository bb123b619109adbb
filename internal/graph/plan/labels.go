package plan

import (
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/lang/tags"
)

// Label is one that the workflow gives its runs.
type Label struct {
	graph.Label
	// Tagged lacks the nodes that never run in turn.
	Tagged map[*tags.Ref]*Node
}

func (b *builder) addLabels() {
	for _, bound := range b.Graph.Labels() {
		label := Label{bound, map[*tags.Ref]*Node{}}
		for _, ref := range label.Template.Refs() {
			if named := b.Graph.Named(ref); ref.Root == tags.Node && len(named) == 1 {
				label.Tagged[ref] = b.byID[named[0].ID]
			}
		}
		b.Labels = append(b.Labels, label)
	}
}
