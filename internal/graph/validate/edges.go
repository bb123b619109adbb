package validate

import (
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/node"
)

const exposeHint = `Show the port in the editor, or list it as exposed in the node's "ports" setting.`

func (c *checker) edgeID(e *graph.Edge) {
	earlier := c.Edges[:e.Index]
	twin := slices.IndexFunc(earlier, func(other *graph.Edge) bool {
		return other.Source == e.Source && other.SourceHandle == e.SourceHandle &&
			other.Target == e.Target && other.TargetHandle == e.TargetHandle
	})
	if e.ID == "" {
		c.Refuse("R3_EDGE_MISSING_ID", e.Locator(), "The edge at position %d has no id.", e.Index).Hint = "Give it one that no other edge has."
	} else if slices.ContainsFunc(earlier, func(other *graph.Edge) bool { return other.ID == e.ID }) {
		c.Refuse("R3_EDGE_DUPLICATE_ID", e.Locator(), "More than one edge has the id %q.", e.ID).Hint = "Rename or remove one of them."
	}
	if twin >= 0 && e.Source != "" && e.Target != "" {
		c.Refuse("R13_EDGE_PARALLEL_DUPLICATE", e.Locator(), "This edge repeats the one at position %d.", twin).Hint = "Remove one of them."
	}
}

func (c *checker) edgeEnds(e *graph.Edge) {
	const advice = "Add the node, or remove the edge."
	if e.From == nil {
		c.Refuse("R8_EDGE_SOURCE_MISSING", e.Locator(), "The edge starts at %q, and there is no such node.", e.Source).
			Hint = hintOr(e.Source, c.NodeIDs(), advice)
	}
	if e.To == nil {
		c.Refuse("R8_EDGE_TARGET_MISSING", e.Locator(), "The edge ends at %q, and there is no such node.", e.Target).
			Hint = hintOr(e.Target, c.NodeIDs(), advice)
	}
	if e.Source != "" && e.Source == e.Target {
		c.Refuse("R12_EDGE_SELF", e.Locator(), "The edge leads from node %q to itself.", e.Source).
			Hint = "A loop needs a second node, with an edge back to loop_back."
	}
}

func (c *checker) edgeData(e *graph.Edge) {
	if declared := e.Data().Text("edgeType"); declared != "" && !slices.Contains(graph.DeclarableKinds, declared) {
		c.Refuse("R14_EDGE_TYPE_UNKNOWN", e.Locator(), "The edge declares the unknown type %q.", declared).
			Hint = hintOr(declared, graph.DeclarableKinds, "")
	}
	if e.Data().Text("condition") != "" {
		c.Warn("EDGE_CONDITION_IGNORED", e.Locator(), "The edge from %q to %q has a condition, which is ignored.", e.Source, e.Target).
			Hint = "Put a gateway between the two nodes."
	}
}

func (c *checker) edgePorts(e *graph.Edge) {
	c.edgePort(e, e.From, graph.Outputs, e.Output, "R7_EDGE_SOURCE_NOT_EXPOSED")
	c.edgePort(e, e.To, graph.Inputs, e.Input, "R7_EDGE_TARGET_NOT_EXPOSED")
	if e.Kind == graph.Data && e.From != nil && e.To != nil && e.To.HasPort(graph.Inputs, e.Input) && !e.To.Has(node.Joins) &&
		(e.Output == catalog.PortTrigger || e.From.IsBranch(e.Output)) {
		c.Warn("EDGE_CARRIES_NOTHING", e.Locator(), "The port %q of node %q carries no value, so the edge gives nothing to %q of node %q.", e.Output, e.Source, e.Input, e.Target).
			Hint = "Lead it to the trigger port, and bring the value by another edge."
	}
}

func (c *checker) edgePort(e *graph.Edge, n *graph.Node, side graph.Side, port, hiddenCode string) {
	switch {
	case n == nil || n.Kind == nil || port == "":
	case n.Hides(side, port):
		c.Refuse(hiddenCode, e.Locator(), "The edge uses the port %q, which node %q hides.", port, n.ID).Hint = exposeHint
	case !n.HasPort(side, port):
		c.Add(c.unknownName(), UnknownPort, e.Locator(), "Node %q (%s) has no %s %q.", n.ID, n.Type, side.Singular(), port).
			Hint = portHint(n, side, port, n.PortNames(side))
	}
}

// modelText keeps whoever talks to a model from writing a template through it.
func (c *checker) modelText(e *graph.Edge) {
	if e.From == nil || e.To == nil || e.To.Kind == nil || !e.From.Has(node.CallsModels) {
		return
	}
	if p := e.To.Kind.Parameter(e.Input); p != nil && p.Schema.Text("format") == "template" {
		c.Refuse("MODEL_TEXT_AS_TEMPLATE", e.Locator(), "Node %q would run what the model of node %q writes as its template.", e.Target, e.Source).
			Hint = "Write the template in the node, and give it the model's text as a variable."
	}
}

func portHint(n *graph.Node, side graph.Side, port string, known []string) string {
	if p := n.Kind.Parameter(port); p != nil && p.Configurable && side == graph.Inputs {
		return "It is a setting, which no edge can feed."
	}
	return hintOr(port, known, "`weir nodes "+n.Type+"` lists its ports.")
}

func (c *checker) afterTerminal(e *graph.Edge) {
	if e.From != nil && e.From.Has(node.IsTerminal) {
		c.Warn("TERMINAL_HAS_EDGE", e.Locator(), "Node %q ends the run, so this edge never reaches %q.", e.Source, e.Target).Hint = "Remove the edge."
	}
}
