package edit

import (
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func noNode(g *graph.Graph, id string) error {
	return refuse("NODE_MISSING", "There is no node %q. %s", id, suggest.Hint(id, g.NodeIDs()))
}

// onNodes makes a change to each node that the operation selects.
func onNodes(change func(*graph.Graph, *graph.Node, Op) error) func(*graph.Graph, Op) error {
	return func(g *graph.Graph, op Op) error {
		if op.Node != "" && g.Node(op.Node) == nil {
			return noNode(g, op.Node)
		}
		for _, n := range g.Nodes {
			if !op.Selects(n.Node) {
				continue
			}
			if list, isList := n.Config.([]any); n.Config != nil && n.Settings() == nil && (!isList || len(list) > 0) {
				return refuse("CONFIG_INVALID", "The config of node %q is not an object.", n.ID)
			} else if err := change(g, n, op); err != nil {
				return err
			}
		}
		return nil
	}
}

func replaceType(g *graph.Graph, n *graph.Node, op Op) error {
	if n.Type == op.Type {
		return nil
	}
	n.Type = op.Type
	if data := n.Extra.Object("data"); data.Has("metadata") { // It describes the old type.
		if data.Delete("metadata"); data.Len() == 0 {
			n.Extra.Delete("data")
		}
	}
	movePorts(g, n, graph.Inputs, op.Inputs)
	movePorts(g, n, graph.Outputs, op.Outputs)
	exposeUsed(g, n.ID)
	return nil
}

func insertBetween(g *graph.Graph, op Op) error {
	w, edges := g.Workflow, edgesBetween(g, op.From, op.To)
	switch existing := g.Node(op.Node); {
	case existing != nil && existing.Type != op.Type: // MIG-5
		return refuse("NODE_EXISTS", "There is already a node %q, of the type %q.", op.Node, existing.Type)
	case existing != nil && len(edges) > 0:
		return refuse("NODE_EXISTS", "There is already a node %q, and it is not between %s and %s.", op.Node, op.From, op.To)
	case existing != nil:
		return nil
	case len(edges) == 0:
		return noEdge(op)
	}
	e, inserted := edges[0], workflow.Node{ID: op.Node, Type: op.Type, Label: op.Node}
	if op.Config != nil {
		inserted.Config = copyOf(op.Config)
	}
	if position := midway(e.From, e.To); position != nil {
		inserted.Extra = value.ObjectOf("type", "universalNode", "position", position)
	}
	onward := workflow.Connect(op.Node, op.Output, e.Target, e.Input)
	moveEdge(e.Edge, graph.Inputs, op.Node, op.Input)
	if e.Data().Has("edgeType") { // It was that of the old ports.
		e.Data().Delete("edgeType")
	}
	place := len(w.Nodes)
	if e.To != nil {
		place = e.To.Index
	}
	w.Nodes, w.Edges = slices.Insert(w.Nodes, place, inserted), slices.Insert(w.Edges, e.Index+1, onward)
	exposeUsed(g, op.Node)
	return nil
}

// midway is nil unless both nodes have a place on the canvas.
func midway(a, b *graph.Node) *value.Object {
	if a == nil || b == nil {
		return nil
	}
	position := &value.Object{}
	for _, axis := range []string{"x", "y"} {
		from, hasFrom := value.Number(a.Extra.Object("position").Get(axis))
		to, hasTo := value.Number(b.Extra.Object("position").Get(axis))
		if !hasFrom || !hasTo {
			return nil
		}
		position.Set(axis, int64((from+to)/2))
	}
	return position
}

// removeNodes also removes their edges, and what the interface binds to them.
func removeNodes(g *graph.Graph, op Op) error {
	w, gone := g.Workflow, map[string]bool{}
	w.Nodes = slices.DeleteFunc(w.Nodes, func(n workflow.Node) bool {
		if op.Selects(&n) && n.ID != "" {
			gone[n.ID] = true
		}
		return op.Selects(&n)
	})
	w.Edges = slices.DeleteFunc(w.Edges, func(e workflow.Edge) bool { return gone[e.Source] || gone[e.Target] })
	isBound := func(p workflow.Port) bool { return gone[p.NodeID] }
	w.Inputs, w.Outputs = slices.DeleteFunc(w.Inputs, isBound), slices.DeleteFunc(w.Outputs, isBound)
	return nil
}

// setNodeID is for a node that nothing can refer to: its id is missing, or an earlier node's.
func setNodeID(g *graph.Graph, op Op) error {
	n, err := at(g.Workflow.Nodes, op.Index, "node")
	if err == nil {
		n.ID = op.Name
	}
	return err
}
