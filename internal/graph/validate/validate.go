// Package validate finds everything that is wrong with a workflow.
package validate

import (
	"cmp"
	"fmt"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/workflow"
)

// The largest workflow (R5).
const (
	MaxNodes = 500
	MaxEdges = 1000
)

// The codes for a name that its node does not have.
const (
	UnknownSetting = "R6_CONFIG_UNKNOWN"
	UnknownPort    = "R7_EDGE_PORT_MISSING"
)

// Check applies the rules of a save, in the order that GR-VAL gives them.
func Check(g *graph.Graph, expressions node.Expressions) workflow.Problems {
	c := &checker{Graph: g, expressions: expressions}
	if c.size(); c.HasErrors() {
		return c.Problems
	}
	each(g.Nodes, c.nodeID)
	each(g.Edges, c.edgeID)
	each(g.Nodes, c.nodeType, c.settings, c.flowTags, c.ownChecks, c.secrets, c.sources)
	c.forms()
	c.labels()
	each(g.Edges, c.edgeEnds, c.edgeData, c.edgePorts, c.modelText)
	c.interfaceSide(graph.Inputs)
	c.interfaceSide(graph.Outputs)
	each(g.Edges, c.afterTerminal)
	return c.Problems
}

// each finishes one check before it starts the next.
func each[T any](parts []T, checks ...func(T)) {
	for _, check := range checks {
		for _, part := range parts {
			check(part)
		}
	}
}

// Report collects problems.
type Report struct{ workflow.Problems }

// Add records a problem, and returns it so that a hint can be set.
func (r *Report) Add(severity workflow.Severity, code, locator, format string, args ...any) *workflow.Problem {
	r.Problems = append(r.Problems, workflow.Problem{
		Code: code, Severity: severity, Locator: locator, Message: fmt.Sprintf(format, args...),
	})
	return &r.Problems[len(r.Problems)-1]
}

// Refuse records an error.
func (r *Report) Refuse(code, locator, format string, args ...any) *workflow.Problem {
	return r.Add(workflow.Error, code, locator, format, args...)
}

// Warn records a warning.
func (r *Report) Warn(code, locator, format string, args ...any) *workflow.Problem {
	return r.Add(workflow.Warning, code, locator, format, args...)
}

type checker struct {
	*graph.Graph
	Report
	expressions node.Expressions
}

// unknownName is the severity of a port or a setting that its node lacks.
func (c *checker) unknownName() workflow.Severity {
	if c.RefusesUnknownNames() {
		return workflow.Error
	}
	return workflow.Warning
}

func (c *checker) size() {
	const hint = "Move part of it into a sub-workflow."
	if len(c.Nodes) > MaxNodes {
		c.Refuse("R5_TOO_MANY_NODES", "workflow", "The workflow has %d nodes, and the limit is %d.", len(c.Nodes), MaxNodes).Hint = hint
	}
	if len(c.Edges) > MaxEdges {
		c.Refuse("R5_TOO_MANY_EDGES", "workflow", "The workflow has %d edges, and the limit is %d.", len(c.Edges), MaxEdges).Hint = hint
	}
}

func (c *checker) nodeID(n *graph.Node) {
	switch {
	case n.ID == "":
		c.Refuse("R5_NODE_MISSING_ID", n.Locator(), "The node at position %d has no id.", n.Index).
			Hint = "Give it one that no other node has."
	case c.Node(n.ID) != n:
		c.Refuse("R2_NODE_DUPLICATE_ID", n.Locator(), "More than one node has the id %q.", n.ID).Hint = "Rename one of them."
	}
}

func (c *checker) nodeType(n *graph.Node) {
	switch t := c.Catalog.Type(n.Type); {
	case n.Type == "":
		if len(n.In)+len(n.Out) > 0 {
			c.Warn("NODE_WITHOUT_TYPE", n.Locator(), "Node %q has no type, so it never runs and its edges do nothing.", n.ID).
				Hint = `Name its type in "data.metadata.node_type_id".`
		}
	case t == nil:
		c.Refuse("R9_NODE_TYPE_UNKNOWN", n.Locator(), "Node %q has the unknown type %q.", n.ID, n.Type).
			Hint = cmp.Or(drupalHint(n.Type), hintOr(n.Type, c.Catalog.IDs(), "`weir nodes` lists the types."))
	case t.Processor == nil:
		c.Refuse("R1_PLUGIN_MISSING", n.Locator(), "The type %q of node %q needs the processor %q, which this program does not have.",
			n.Type, n.ID, t.Stored.Text("executor_plugin")).
			Hint = cmp.Or(drupalHint(t.Stored.Text("executor_plugin")), "Use another type, or build Weir with a node of that id.")
	}
}

// hintOr suggests a known name, or else gives general advice.
func hintOr(name string, known []string, advice string) string {
	return cmp.Or(suggest.Hint(name, known), advice)
}
