package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/workflow"
)

// endOf returns an edge's source for the outputs, and its target for the inputs.
func endOf(e *workflow.Edge, side graph.Side) (nodeID, port string) {
	if side == graph.Outputs {
		return e.Source, e.SourcePort()
	}
	return e.Target, e.TargetPort()
}

// PlainID is the id that the short format gives an edge.
func PlainID(e *workflow.Edge) string {
	return workflow.Connect(e.Source, e.SourcePort(), e.Target, e.TargetPort()).ID
}

// moveEdge keeps the edge's id, unless that only spelt out its ends.
func moveEdge(e *workflow.Edge, side graph.Side, nodeID, port string) {
	wasPlain, moved := e.ID == PlainID(e), workflow.Connect(nodeID, port, nodeID, port)
	if side == graph.Outputs {
		e.Source, e.SourceHandle = nodeID, moved.SourceHandle
	} else {
		e.Target, e.TargetHandle = nodeID, moved.TargetHandle
	}
	if wasPlain {
		e.ID = PlainID(e)
	}
}

func edgesBetween(g *graph.Graph, from, to string) []*graph.Edge {
	return slices.DeleteFunc(slices.Clone(g.Edges), func(e *graph.Edge) bool {
		return e.Source+"."+e.Output != from || e.Target+"."+e.Input != to
	})
}

func noEdge(op Op) error {
	return refuse("EDGE_MISSING", "There is no edge from %s to %s.", op.From, op.To)
}

func selectedEdges(g *graph.Graph, op Op) ([]*graph.Edge, error) {
	if op.Index == nil {
		return edgesBetween(g, op.From, op.To), nil
	}
	e, err := at(g.Edges, op.Index, "edge")
	if err != nil {
		return nil, err
	}
	return []*graph.Edge{*e}, nil
}

// portNamed reads NODE.PORT, and exposes that port. Either name may hold dots, so the longest id that fits is meant.
func portNamed(g *graph.Graph, side graph.Side, reference string) (nodeID, port string, err error) {
	for id := reference; strings.Contains(id, "."); {
		id = id[:strings.LastIndexByte(id, '.')]
		if n := g.Node(id); n != nil {
			port = reference[len(id)+1:]
			expose(n, side, port)
			return id, port, nil
		}
	}
	return "", "", refuse("NODE_MISSING", "%q names no port of a node of this workflow. Write NODE.PORT.", reference)
}

func addEdge(g *graph.Graph, op Op) error {
	if len(edgesBetween(g, op.From, op.To)) > 0 {
		return nil
	}
	source, output, noSource := portNamed(g, graph.Outputs, op.From)
	target, input, noTarget := portNamed(g, graph.Inputs, op.To)
	g.Workflow.Edges = append(g.Workflow.Edges, workflow.Connect(source, output, target, input))
	return cmp.Or(noSource, noTarget)
}

func rewire(g *graph.Graph, op Op) error {
	edges, err := selectedEdges(g, op)
	if err != nil {
		return err
	} else if len(edges) == 0 && len(edgesBetween(g, cmp.Or(op.NewFrom, op.From), cmp.Or(op.NewTo, op.To))) == 0 {
		return noEdge(op)
	}
	for _, e := range edges {
		for _, end := range []struct {
			side      graph.Side
			reference string
		}{{graph.Outputs, op.NewFrom}, {graph.Inputs, op.NewTo}} {
			if end.reference == "" {
				continue
			}
			nodeID, port, err := portNamed(g, end.side, end.reference)
			if err != nil {
				return err
			}
			moveEdge(e.Edge, end.side, nodeID, port)
		}
	}
	return nil
}

func removeEdge(g *graph.Graph, op Op) error {
	edges, err := selectedEdges(g, op)
	for _, e := range slices.Backward(edges) {
		g.Workflow.Edges = slices.Delete(g.Workflow.Edges, e.Index, e.Index+1)
	}
	return err
}

func setEdgeID(g *graph.Graph, op Op) error {
	e, err := at(g.Workflow.Edges, op.Index, "edge")
	if err == nil {
		e.ID = op.Name
	}
	return err
}

func removeEdgeData(g *graph.Graph, op Op) error {
	e, err := at(g.Workflow.Edges, op.Index, "edge")
	if err == nil && e.Extra.Object("data").Has(op.Name) {
		e.Extra.Object("data").Delete(op.Name)
	}
	return err
}
