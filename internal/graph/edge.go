package graph

import (
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// EdgeKind is what an edge does. It follows from the ports that it joins.
type EdgeKind string

// The kinds, by the names that an edge's "data.edgeType" may declare. An edge
// that leaves the error port is of any of the first three.
const (
	Data        EdgeKind = "data"
	Trigger     EdgeKind = "trigger"
	Loopback    EdgeKind = "loopback"
	Tool        EdgeKind = "tool_availability"
	AgentResult EdgeKind = "agent_result"
)

// DeclarableKinds are the values that "data.edgeType" may have.
var DeclarableKinds = []string{string(Data), string(Trigger), "error", string(Loopback), string(Tool), string(AgentResult)}

// Edge is an edge with its ends looked up.
type Edge struct {
	*workflow.Edge
	Index int
	// From and To are nil where the document names no such node.
	From, To *Node
	// Output and Input are empty where a handle names no port.
	Output, Input string
	Kind          EdgeKind
}

func (g *Graph) bindEdge(stored *workflow.Edge, index int) *Edge {
	e := &Edge{
		Edge: stored, Index: index,
		From: g.Node(stored.Source), To: g.Node(stored.Target),
		Output: stored.SourcePort(), Input: stored.TargetPort(),
	}
	declared := EdgeKind(e.Data().Text("edgeType"))
	switch {
	case declared == Tool || declared == AgentResult:
		e.Kind = declared
	case e.Input == catalog.PortTool && !slices.Contains(DeclarableKinds, string(declared)): // EDGE-5
		e.Kind = Tool
	case e.Input == catalog.PortLoopBack:
		e.Kind = Loopback
	case e.Input == catalog.PortTrigger:
		e.Kind = Trigger
	default:
		e.Kind = Data
	}
	if e.From != nil && e.To != nil {
		e.From.Out = append(e.From.Out, e)
		e.To.In = append(e.To.In, e)
	}
	return e
}

// Data returns the edge's "data" member.
func (e *Edge) Data() *value.Object { return e.Extra.Object("data") }

// IsForward reports whether the edge puts its target after its source.
func (e *Edge) IsForward() bool { return e.Kind == Data || e.Kind == Trigger }

// OnError reports whether the edge is followed when its source fails.
func (e *Edge) OnError() bool { return e.Output == catalog.PortError }

// Locator names the edge in a problem.
func (e *Edge) Locator() string { return fmt.Sprintf("edge.%d", e.Index) }
