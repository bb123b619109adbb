package service

import (
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes/subflow"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// eachNode visits the nodes of inline workflows too.
func eachNode(w *workflow.Workflow, c *catalog.Catalog, visit func(*graph.Graph, *graph.Node)) {
	g := graph.Bind(w, c)
	for _, n := range g.Nodes {
		visit(g, n)
		for _, held := range n.Workflows {
			if written, isInline := held.(*value.Object); isInline {
				if inline, _ := graph.ParseInline(written); inline != nil { // Validation reports its faults.
					eachNode(inline, c, visit)
				}
			}
		}
	}
}

// wrappedBy names the workflow that a node type runs, whether or not there is one yet.
func wrappedBy(c *catalog.Catalog, typeID string) (id string, wraps bool) {
	if t := c.Type(typeID); t != nil {
		return strings.CutPrefix(t.Stored.Text("executor_plugin"), subflow.ProcessorPrefix)
	}
	return strings.CutPrefix(typeID, subflow.TypePrefix)
}

// calleesFirst puts each workflow after those that it uses as node types. Those that
// use each other share a group: these are Tarjan's strongly connected components.
func calleesFirst(parts []*part, c *catalog.Catalog) (groups [][]*part, calls map[*part][]*part) {
	byID := map[string][]*part{}
	for _, p := range parts {
		byID[p.workflow.ID] = append(byID[p.workflow.ID], p)
	}
	calls = map[*part][]*part{}
	var stack []*part
	depth, done := map[*part]int{}, map[*part]bool{}
	var visit func(p *part) (highest int)
	visit = func(p *part) int {
		if own, seen := depth[p]; seen {
			return own
		}
		own := len(stack)
		highest := own
		depth[p], stack = own, append(stack, p)
		eachNode(p.workflow, c, func(_ *graph.Graph, n *graph.Node) {
			if id, wraps := wrappedBy(c, n.Type); wraps {
				calls[p] = append(calls[p], byID[id]...)
			}
		})
		for _, callee := range calls[p] {
			if reached := visit(callee); !done[callee] {
				highest = min(highest, reached)
			}
		}
		if highest == own {
			groups, stack = append(groups, slices.Clone(stack[own:])), stack[:own]
			for _, member := range groups[len(groups)-1] {
				done[member] = true
			}
		}
		return highest
	}
	for _, p := range parts {
		visit(p)
	}
	return groups, calls
}
