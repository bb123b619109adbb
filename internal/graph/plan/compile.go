package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Compile validates a workflow and plans it. The plan is nil if any problem is
// an error. The workflow must not be changed afterwards.
func Compile(w *workflow.Workflow, c *catalog.Catalog, expressions node.Expressions) (*Plan, workflow.Problems) {
	g := graph.Bind(w, c)
	b := &builder{Plan: &Plan{Graph: g, byID: map[string]*Node{}}}
	b.Problems = validate.Check(g, expressions)
	if len(g.Nodes) > validate.MaxNodes || len(g.Edges) > validate.MaxEdges {
		return nil, b.Problems
	}
	b.checkLaunchable()
	b.readSettings()
	b.checkInline(expressions)
	b.wireTools()
	sorted := b.sortForward()
	if b.refusePanics(); b.HasErrors() {
		return nil, b.Problems
	}
	b.addNodes(sorted)
	b.addEdges()
	b.addLabels()
	b.addTools()
	b.findSources()
	b.warnOfUnsetParams()
	b.warnOfUnattendedGates()
	b.layOut(b.findLoops())
	b.findBlockers()
	b.findModels()
	b.checkChatPage()
	if b.refusePanics(); b.HasErrors() {
		return nil, b.Problems
	}
	if err := b.Settings.Strategy.Accepts(b.Plan); err != nil {
		b.Refuse("STRATEGY_CANNOT_LOOP", "workflow", "%v.", err).Hint = "Use the stategraph strategy, which is the default."
		return nil, b.Problems
	}
	return b.Plan, b.Problems
}

func (b *builder) refusePanics() {
	for _, n := range b.Graph.Nodes {
		if n.Panic != nil {
			b.Refuse("NODE_PANICKED", n.Locator(), "Node %q panicked while it read its settings: %v.", n.ID, n.Panic).
				Hint = fmt.Sprintf("That is a fault in the Go code of %q.", n.Kind.Processor.ID())
		}
	}
}

type builder struct {
	*Plan
	validate.Report
	toolWiring
	forward   []*Edge
	loopbacks []*Edge
}

func (b *builder) checkLaunchable() {
	if b.Graph.Workflow.ID == "" {
		b.Refuse("WORKFLOW_MISSING_ID", "workflow", "The workflow has no id.").Hint = `Give it an "id".`
	}
	if len(b.Graph.Nodes) == 0 {
		b.Refuse("WORKFLOW_EMPTY", "workflow", "The workflow has no nodes.").Hint = "Add one. `weir nodes` lists the types."
	}
}

// sortForward puts each node after its ancestors, and reports the cycles that
// prevent it (CMP-5).
func (b *builder) sortForward() []*graph.Node {
	var sorted, path []*graph.Node
	done := map[*graph.Node]bool{}
	var visit func(*graph.Node)
	visit = func(n *graph.Node) {
		if done[n] {
			return
		}
		path = append(path, n)
		for _, e := range b.leadingTo(n) {
			if !e.IsForward() || e.From == n {
				continue
			}
			if start := slices.Index(path, e.From); start >= 0 {
				b.Refuse("GRAPH_CYCLE", e.Locator(), "The edges form a cycle: %s.", describeCycle(path[start:])).
					Hint = "To loop, lead the edge that goes back into the loop_back port."
			} else {
				visit(e.From)
			}
		}
		path, done[n] = path[:len(path)-1], true
		sorted = append(sorted, n)
	}
	for _, n := range b.Graph.Nodes {
		visit(n)
	}
	return sorted
}

func describeCycle(backwards []*graph.Node) string {
	ids := []string{backwards[0].ID}
	for _, n := range slices.Backward(backwards) {
		ids = append(ids, n.ID)
	}
	return strings.Join(ids, " -> ")
}

// addNodes ranks the nodes in a forward order, until the plan order is known.
func (b *builder) addNodes(sorted []*graph.Node) {
	for _, bound := range sorted {
		if bound.Runs() {
			n := &Node{Node: bound, Rank: len(b.Nodes)}
			b.Nodes, b.byID[n.ID] = append(b.Nodes, n), n
			b.describe(n)
		}
	}
}

func (b *builder) describe(n *Node) {
	settings := n.Settings()
	retries, _ := settings.Get(catalog.SettingMaxRetries).(int64)
	n.MaxRetries = int(retries)
	n.RetryDelay, _ = value.Number(settings.Get(catalog.SettingRetryDelay))
	n.Gated = n.Kind.Governance.Gates(settings.Get(catalog.SettingConfirmation), b.Graph.Workflow.Metadata.Get(catalog.SettingConfirmation))
	n.Waits, n.HasEffects, n.UsesState = n.Has(node.Waits), n.Has(node.HasSideEffects), n.Has(node.UsesState)
	n.StandsIn = n.Kind.StandsIn(settings.Get(catalog.SettingInTest))
	n.Joins = n.Has(node.Joins)
	n.Ask(func(p *node.Processor) { n.Quorum = p.Quorum(n.Effective) })
	n.UnifiedInput = n.Kind.UnifiedInput && !n.Hides(graph.Inputs, catalog.PortUnifiedInput)
	n.UnifiedOutput = n.Kind.UnifiedOutput && !n.Hides(graph.Outputs, catalog.PortUnifiedOutput)
	n.Params = paramsOf(n.Node)
	n.Stripped = slices.Clone(n.Kind.Withheld)
	for _, port := range n.Kind.Outputs {
		if !port.Reserved && n.Hides(graph.Outputs, port.Name) {
			n.Stripped = append(n.Stripped, port.Name)
		}
	}
	n.Tagged = map[*tags.Ref]*Node{}
	for _, template := range n.Templates {
		for _, ref := range template.Refs() {
			if ref.Root == tags.Node {
				n.Tagged[ref] = b.byID[n.Named(ref)[0].ID]
			}
		}
	}
}

func (b *builder) addEdges() {
	for _, bound := range b.Graph.Edges {
		e := &Edge{Edge: bound, From: b.byID[bound.Source], To: b.byID[bound.Target], Fails: bound.OnError()}
		if e.From == nil || e.To == nil {
			continue
		}
		e.TimesOut = e.Output == PortTimeout && e.From.Has(node.PausesRun)
		if e.From.Has(node.IteratesCollection) {
			e.Rounds = ItemRounds
			if port := e.From.Kind.Outputs.Find(e.Output); port != nil {
				e.Rounds = cmp.Or(Rounds(port.Schema.Text("x-round")), ItemRounds)
			}
		}
		switch e.Kind {
		case graph.Loopback:
			b.loopbacks = append(b.loopbacks, e)
		case graph.Trigger, graph.Data:
			b.forward = append(b.forward, e)
			e.From.Exits = append(e.From.Exits, e)
			e.To.wire(e)
		default: // Tool edges offer a node, and order nothing (DATA-5).
		}
	}
	for _, n := range b.Nodes {
		if inputs := len(n.Triggers) + len(n.Ports); n.Quorum > inputs {
			b.Warn("JOIN_NEVER_RUNS", n.Locator(), "Node %q waits for %d inputs, and only %d are wired, so it never runs.", n.ID, n.Quorum, inputs).
				Hint = "Wire more inputs, or wait for fewer."
		}
	}
}

func (n *Node) wire(e *Edge) {
	if e.Kind == graph.Trigger {
		n.Triggers = append(n.Triggers, e)
		return
	}
	i := slices.IndexFunc(n.Ports, func(p Port) bool { return p.Name == e.Input })
	if i < 0 {
		i, n.Ports = len(n.Ports), append(n.Ports, Port{Name: e.Input})
	}
	n.Ports[i].Edges = append(n.Ports[i].Edges, e)
}

// Entries yields the forward edges that enter the node.
func (n *Node) Entries(yield func(*Edge) bool) {
	for _, e := range n.Triggers {
		if !yield(e) {
			return
		}
	}
	for _, port := range n.Ports {
		for _, e := range port.Edges {
			if !yield(e) {
				return
			}
		}
	}
}
