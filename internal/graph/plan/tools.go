package plan

import (
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/node"
)

// Tool is a node as a model may call it. A node that also runs in its turn has
// a second [Node] for that.
type Tool struct {
	*Node
	Offer node.Tool
	// Fillable names the arguments that a model may give (EXPO-15).
	Fillable []string
	// Feeds are the data edges that enter it, from nodes that run.
	Feeds []*Edge
}

// toolWiring is what the tool edges come to, before any node is planned.
type toolWiring struct {
	// offered holds each consumer's tools, with the toolboxes flattened (DATA-10).
	offered map[*graph.Node][]*graph.Node
	// awaited holds, for a consumer that runs, the edges that feed its tools.
	awaited map[*graph.Node][]*graph.Edge
}

func (b *builder) wireTools() {
	b.offered, b.awaited = map[*graph.Node][]*graph.Node{}, map[*graph.Node][]*graph.Edge{}
	for _, e := range b.Graph.Edges {
		b.checkToolEdge(e)
	}
	for _, n := range b.Graph.Nodes {
		b.flatten(n, nil)
	}
	if b.HasErrors() {
		return
	}
	for _, n := range b.Graph.Nodes {
		if n.Has(node.TakesTools) {
			b.checkToolNames(n)
		}
		if n.Runs() && len(b.offered[n]) > 0 {
			b.awaitFeeds(n)
		}
	}
}

func (b *builder) checkToolEdge(e *graph.Edge) {
	switch {
	case e.Kind != graph.Tool || e.From == nil || e.To == nil || e.From.Kind == nil || e.To.Kind == nil:
	case !takesOrPasses(e.To): // CMP-10
		b.Refuse("TOOL_CONSUMER_INVALID", e.Locator(), "Node %q is offered to node %q (%s), which cannot use tools.", e.Source, e.Target, e.To.Type).
			Hint = "Lead the edge to an agent, a reason or a tool_invoke node, or to a toolbox."
	case !e.From.Kind.Tool:
		b.Refuse("TOOL_NOT_EXPOSED", e.Locator(), "Node %q is offered as a tool, and its type, %s, is not one.", e.Source, e.From.Type).
			Hint = "Set tool_exposed on the node type, or offer a sub-workflow that has the node."
	}
}

func takesOrPasses(n *graph.Node) bool { return n.Has(node.TakesTools) || n.Has(node.PassesTools) }

// flatten also walks the tools of a tool, since an agent that can reach itself has no end.
func (b *builder) flatten(n *graph.Node, path []*graph.Node) []*graph.Node {
	if tools, done := b.offered[n]; done || !takesOrPasses(n) {
		return tools
	}
	var tools []*graph.Node
	path = append(path, n)
	for _, e := range n.In {
		if e.Kind != graph.Tool {
			continue
		}
		if start := slices.Index(path, e.From); start >= 0 {
			b.Refuse("TOOL_CYCLE", e.Locator(), "The tool edges form a cycle: %s.", describeCycle(path[start:])).Hint = "Remove one of them."
			continue
		}
		leaves := b.flatten(e.From, path)
		if !e.From.Has(node.PassesTools) {
			leaves = []*graph.Node{e.From}
		}
		tools = appendNew(tools, leaves)
	}
	b.offered[n] = tools
	return tools
}

func appendNew(list, more []*graph.Node) []*graph.Node {
	for _, n := range more {
		if !slices.Contains(list, n) {
			list = append(list, n)
		}
	}
	return list
}

// checkToolNames follows CMP-9. A node that lists its tools is checked when it does.
func (b *builder) checkToolNames(consumer *graph.Node) {
	named := map[string]*graph.Node{}
	for _, tool := range b.offered[consumer] {
		name := offeredName(tool)
		if other := named[name]; other != nil && !tool.Has(node.OffersTools) {
			b.Refuse("TOOL_NAME_COLLISION", tool.Locator(), "Node %q has two tools called %q: the nodes %q and %q.", consumer.ID, name, other.ID, tool.ID).
				Hint = "Give one of them another title."
		} else if !tool.Has(node.OffersTools) {
			named[name] = tool
		}
	}
}

// reachable lists a consumer's tools, and theirs in turn.
func (b *builder) reachable(consumer *graph.Node) []*graph.Node {
	tools := slices.Clone(b.offered[consumer])
	for i := 0; i < len(tools); i++ {
		tools = appendNew(tools, b.offered[tools[i]])
	}
	return tools
}

// awaitFeeds puts a consumer after whatever feeds its tools, unless that comes
// after the consumer. Such a tool reads what an earlier round left.
func (b *builder) awaitFeeds(consumer *graph.Node) {
	for _, tool := range b.reachable(consumer) {
		for _, e := range tool.In {
			if e.IsForward() && e.From.Runs() && !b.comesAfter(e.From, consumer, map[*graph.Node]bool{}) {
				b.awaited[consumer] = append(b.awaited[consumer], e)
			}
		}
	}
}

func (b *builder) comesAfter(n, earlier *graph.Node, seen map[*graph.Node]bool) bool {
	if n == earlier || seen[n] {
		return n == earlier
	}
	seen[n] = true
	return slices.ContainsFunc(b.leadingTo(n), func(e *graph.Edge) bool { return e.IsForward() && b.comesAfter(e.From, earlier, seen) })
}

// leadingTo lists the edges that enter a node, and those that it awaits.
func (b *builder) leadingTo(n *graph.Node) []*graph.Edge {
	return append(slices.Clip(n.In), b.awaited[n]...)
}

// addTools plans each tool once, however many consumers share it.
func (b *builder) addTools() {
	planned := map[*graph.Node]*Tool{}
	var equip func(*Node)
	equip = func(consumer *Node) {
		for _, bound := range b.offered[consumer.Node] {
			tool, known := planned[bound]
			if !known {
				tool = b.newTool(bound)
				planned[bound], b.Tools = tool, append(b.Tools, tool)
				equip(tool.Node)
			}
			consumer.Tools = append(consumer.Tools, tool)
			consumer.UsesState = consumer.UsesState || tool.UsesState
		}
	}
	for _, n := range b.Nodes {
		equip(n)
		for _, bound := range b.awaited[n.Node] {
			e := &Edge{Edge: bound, From: b.byID[bound.Source], To: n}
			b.forward, n.Awaited, e.From.Awaiting = append(b.forward, e), append(n.Awaited, e), append(e.From.Awaiting, e)
		}
	}
}

func (b *builder) newTool(bound *graph.Node) *Tool {
	n := &Node{Node: bound, Rank: len(b.Nodes) + len(b.Tools)}
	b.describe(n)
	// A waiver for the whole workflow is for the calls that its author wired, and not for a model's.
	n.Gated = n.Kind.Governance.Gates(n.Settings().Get(catalog.SettingConfirmation), nil)
	n.UnifiedOutput = false
	n.Stripped = slices.DeleteFunc(n.Stripped, func(name string) bool { return name == catalog.OutputArtifacts }) // RT-TOOL-2
	if n.Has(node.FindsRows) {                                                                                    // A model can do nothing with a handle.
		n.Stripped = append(n.Stripped, node.OutputCollection)
	}
	for i := range n.Params {
		if p := &n.Params[i]; p.Schema.Has("x-tool-default") && !n.Settings().Has(p.Name) {
			p.Saved = p.Schema.Get("x-tool-default")
		}
	}
	tool := &Tool{Node: n}
	for _, e := range bound.In {
		if from := b.byID[e.Source]; e.Kind == graph.Data && from != nil {
			tool.Feeds = append(tool.Feeds, &Edge{Edge: e, From: from, To: n, Fails: e.OnError()})
		}
	}
	tool.offer(b.Graph.Workflow.Inputs)
	return tool
}

// Ranked returns the node with this rank. Those of the tools follow the others.
func (p *Plan) Ranked(rank int) *Node {
	if rank < len(p.Nodes) {
		return p.Nodes[rank]
	}
	return p.Tools[rank-len(p.Nodes)].Node
}

// All yields the nodes that can run, and then the tools, by rank.
func (p *Plan) All(yield func(*Node) bool) {
	for rank := range len(p.Nodes) + len(p.Tools) {
		if !yield(p.Ranked(rank)) {
			return
		}
	}
}
