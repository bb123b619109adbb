package doctor

import (
	"maps"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/workflow"
)

// The codes of what only the doctor finds. All are warnings.
const (
	codeUnreachable = "NODE_UNREACHABLE"
	codeUnconnected = "NODE_UNCONNECTED"
	codeUnfillable  = "LOOP_PORT_UNFILLABLE"
)

// cutOff works out which nodes cannot run while some edges are closed.
type cutOff struct {
	closed func(*graph.Edge) bool
	known  map[*graph.Node]bool
}

func (c cutOff) edge(e *graph.Edge) bool { return c.closed(e) || c.node(e.From) }

func (c cutOff) node(n *graph.Node) bool {
	if is, known := c.known[n]; known {
		return is
	}
	c.known[n] = false // A cycle is an error of its own.
	var triggers, failures, all []*graph.Edge
	ports := map[string][]*graph.Edge{}
	for _, e := range n.In {
		switch {
		case !e.IsForward() || e.From.Kind != nil && !e.From.Runs():
			continue
		case e.OnError():
			failures = append(failures, e)
		case e.Kind == graph.Trigger:
			triggers = append(triggers, e)
		default:
			ports[e.Input] = append(ports[e.Input], e)
		}
		all = append(all, e)
	}
	shut := func(edges []*graph.Edge) bool {
		return len(edges) > 0 && !slices.ContainsFunc(edges, func(e *graph.Edge) bool { return !c.edge(e) })
	}
	switch {
	case n.Has(node.Joins) || failures != nil:
		c.known[n] = shut(all)
	case triggers != nil:
		c.known[n] = shut(triggers)
	default:
		c.known[n] = slices.ContainsFunc(slices.Collect(maps.Values(ports)), shut)
	}
	return c.known[n]
}

func findUnreachable(r *validate.Report, g *graph.Graph, problems workflow.Problems) {
	stuck := map[string]bool{}
	for _, p := range problems {
		stuck[p.Locator] = stuck[p.Locator] || p.Code == "JOIN_NEVER_RUNS"
	}
	never := cutOff{known: map[*graph.Node]bool{}, closed: func(e *graph.Edge) bool {
		return e.From.Has(node.IsTerminal) && !e.OnError() || stuck[e.From.Locator()]
	}}
	for _, n := range g.Nodes {
		switch {
		case !n.Runs() || g.Node(n.ID) != n:
		case never.node(n):
			r.Warn(codeUnreachable, n.Locator(), "Node %q never runs: it waits for a node that ends the run, or that never runs.", n.ID).
				Hint = "Lead its edges from an earlier node, or remove it."
		case isStray(g, n):
			r.Warn(codeUnconnected, n.Locator(), "No edge, input or output uses node %q, yet it runs in every run.", n.ID).Hint = "Connect it, or remove it."
		}
	}
}

func isStray(g *graph.Graph, n *graph.Node) bool {
	return len(g.Edges) > 0 && len(n.In)+len(n.Out) == 0 && !n.Kind.Processor.StartsByItself() &&
		!slices.ContainsFunc(g.Edges, func(e *graph.Edge) bool { return e.Source == n.ID || e.Target == n.ID }) &&
		!slices.ContainsFunc(slices.Concat(g.Workflow.Inputs, g.Workflow.Outputs), func(p workflow.Port) bool { return p.NodeID == n.ID })
}

// findUnfillable is the third case of SG-18: a port that a gateway may leave empty in a later round, which fails its node (SG-20).
func findUnfillable(r *validate.Report, p *plan.Plan) {
	if p == nil {
		return
	}
	for _, n := range p.Nodes {
		handlesFailures := slices.ContainsFunc(n.In, (*graph.Edge).OnError)
		if n.Body == nil || len(n.Triggers) > 0 || handlesFailures || n.Joins {
			continue
		}
		outermost := n.Body
		for outermost.Body != nil {
			outermost = outermost.Body
		}
		gated := cutOff{known: map[*graph.Node]bool{}, closed: func(e *graph.Edge) bool {
			from := p.Node(e.Source)
			return from != nil && from.IsBranch(e.Output) && from.InBodyOf(outermost)
		}}
		for _, port := range n.Ports {
			if !slices.ContainsFunc(port.Edges, func(e *plan.Edge) bool { return e.InBody == nil || !gated.node(e.From.Node) }) {
				r.Warn(codeUnfillable, n.Locator(), "All that feeds the port %q of node %q is behind a gateway in its loop. In a round that takes another branch the node cannot run, and fails if another edge feeds it then.", port.Name, n.ID).
					Hint = "Feed the port on every branch, or lead the branch to this node's trigger too, so that it is skipped."
			}
		}
	}
}

var storingCommands = map[string]string{graph.NeedSecret: "secrets", graph.NeedVariable: "vars", graph.NeedCredential: "credentials"}

// findMissingValues gives SECRET_MISSING, VARIABLE_MISSING and CREDENTIAL_MISSING.
func (d Doctor) findMissingValues(r *validate.Report, g *graph.Graph) {
	if d.Lacks == nil {
		return
	}
	for _, n := range g.Nodes {
		for _, need := range n.Needs() {
			if why := d.Lacks(need.Kind, need.Name); why != "" {
				r.Warn(strings.ToUpper(need.Kind)+"_MISSING", n.SettingLocator(need.Setting), "Node %q: %s", n.ID, why).
					Hint = "On a server, `weir " + storingCommands[need.Kind] + " set " + need.Name + "` stores it."
			}
		}
	}
}
