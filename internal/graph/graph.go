// Package graph joins a workflow's document to the catalogue: each node gets
// its type and ports, and each edge its ends and its kind. A broken workflow
// binds too, so that the validator can describe all of it.
package graph

import (
	"slices"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/workflow"
)

// Graph is a workflow whose names have been looked up.
type Graph struct {
	Workflow *workflow.Workflow
	Catalog  *catalog.Catalog
	// Nodes and Edges are in the document's order.
	Nodes []*Node
	Edges []*Edge
	byID  map[string]*Node
}

// Bind looks up a workflow's types in the catalogue. What the document says
// about a node's type, beyond its id, is never trusted (SCH-28, CMP-2).
func Bind(w *workflow.Workflow, c *catalog.Catalog) *Graph {
	g := &Graph{Workflow: w, Catalog: c, byID: make(map[string]*Node, len(w.Nodes))}
	for i := range w.Nodes {
		n := bindNode(&w.Nodes[i], i, c)
		g.bindPrimaryForm(n)
		g.Nodes = append(g.Nodes, n)
		if n.ID != "" && g.byID[n.ID] == nil {
			g.byID[n.ID] = n
		}
	}
	for i := range w.Edges {
		g.Edges = append(g.Edges, g.bindEdge(&w.Edges[i], i))
	}
	return g
}

// Node returns the node with this id, or nil.
func (g *Graph) Node(id string) *Node { return g.byID[id] }

// NodeIDs lists the nodes' ids.
func (g *Graph) NodeIDs() []string {
	ids := make([]string, len(g.Nodes))
	for i, n := range g.Nodes {
		ids[i] = n.ID
	}
	return ids
}

// Upstream lists the nodes from which forward edges lead to n, nearest first.
func (n *Node) Upstream() []*Node {
	seen := map[*Node]bool{n: true}
	queue := []*Node{n}
	for i := 0; i < len(queue); i++ {
		for _, e := range queue[i].In {
			if e.IsForward() && !seen[e.From] {
				seen[e.From] = true
				queue = append(queue, e.From)
			}
		}
	}
	return queue[1:]
}

// Named returns the upstream nodes that a flow tag in n could mean. An id is
// never ambiguous, and a label may be.
func (n *Node) Named(ref *tags.Ref) []*Node { return namedAmong(n.Upstream(), ref) }

func namedAmong(nodes []*Node, ref *tags.Ref) []*Node {
	if i := slices.IndexFunc(nodes, func(u *Node) bool { return u.ID == ref.Node }); i >= 0 {
		return nodes[i : i+1]
	}
	return slices.DeleteFunc(nodes, func(u *Node) bool {
		return u.Label != ref.Node && u.Settings().Text("instanceTitle") != ref.Node || ref.Node == ""
	})
}
