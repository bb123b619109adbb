package service

import (
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes/coding"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// guard refuses a change that adds a node whose permission the actor lacks, or
// alters its restricted settings or what feeds it. There is no sandbox for such
// nodes, so every path by which a workflow is written or tested comes through here.
func guard(actor *Actor, c *catalog.Catalog, before, after *workflow.Workflow) error {
	if before == nil {
		before = &workflow.Workflow{}
	}
	was, is := graph.Bind(before, c), graph.Bind(after, c)
	for _, n := range is.Nodes {
		if n.Kind == nil {
			continue
		}
		needs := n.Kind.Processor.Needs()
		if needs.Permission == "" || actor.May(Permission(needs.Permission)) {
			continue
		}
		if old := was.Node(n.ID); old == nil || old.Type != n.Type || !value.Equal(restricted(was, old, needs.Open), restricted(is, n, needs.Open)) {
			return Refuse(Forbidden, "NODE_FORBIDDEN", "Adding or changing the node %q (%s) needs the permission %q.", n.ID, n.Kind.Label, needs.Permission)
		}
	}
	return guardGates(actor, was, is)
}

// guardGates keeps a gate for as long as a node of its permission stays, since a promotion waits for all gates, wired to it or not.
func guardGates(actor *Actor, was, is *graph.Graph) error {
	for _, gate := range was.Nodes {
		if !gate.Has(coding.JudgesCommits) {
			continue
		}
		needed, now := gate.Kind.Processor.Needs().Permission, is.Node(gate.ID)
		needsIt := func(n *graph.Node) bool { return n.Kind != nil && n.Kind.Processor.Needs().Permission == needed }
		if (now == nil || now.Type != gate.Type) && !actor.May(Permission(needed)) && slices.ContainsFunc(is.Nodes, needsIt) {
			return Refuse(Forbidden, "NODE_FORBIDDEN", "Removing the node %q (%s) needs the permission %q.", gate.ID, gate.Kind.Label, needed)
		}
	}
	return nil
}

// restricted describes all that decides what a node does.
func restricted(g *graph.Graph, n *graph.Node, open []string) *value.Object {
	settings := n.Settings().Clone()
	for _, name := range open {
		settings.Delete(name)
	}
	var feeds []string
	feed := func(parts ...any) { feeds = append(feeds, value.JSON(parts)) }
	for _, e := range g.Edges {
		if e.Target == n.ID {
			feed("edge", e.Source, e.Output, e.Input)
		}
	}
	for _, input := range g.Workflow.Inputs {
		if input.NodeID == n.ID {
			feed("input", input.Name, input.Port)
		}
	}
	for name, template := range n.Templates { // A tag is a wire too, and relabelling can move it.
		for _, ref := range template.Refs() {
			for _, source := range n.Named(ref) {
				if !slices.Contains(open, name) {
					feed("tag", name, source.ID)
				}
			}
		}
	}
	slices.Sort(feeds)
	return value.ObjectOf("settings", settings, "feeds", feeds)
}
