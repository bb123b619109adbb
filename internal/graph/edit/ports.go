package edit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// UsedPorts lists those of a node's ports that an edge or the interface uses.
func UsedPorts(w *workflow.Workflow, nodeID string, side graph.Side) (used []string) {
	use := func(id, port string) {
		if id == nodeID && port != "" && !slices.Contains(used, port) {
			used = append(used, port)
		}
	}
	for i := range w.Edges {
		use(endOf(&w.Edges[i], side))
	}
	for _, entry := range *entries(w, side) {
		use(entry.NodeID, entry.Port)
	}
	return used
}

// exposeUsed shows the hidden ports that an edit has put to use. It looks the node up anew, since its type may have changed.
func exposeUsed(g *graph.Graph, nodeID string) {
	if n := graph.Bind(g.Workflow, g.Catalog).Node(nodeID); n != nil {
		for _, side := range []graph.Side{graph.Inputs, graph.Outputs} {
			expose(n, side, UsedPorts(g.Workflow, nodeID, side)...)
		}
	}
}

func expose(n *graph.Node, side graph.Side, ports ...string) {
	for _, port := range ports {
		if n != nil && n.Hides(side, port) {
			n.Expose(side, port)
		}
	}
}

func exposePort(_ *graph.Graph, n *graph.Node, op Op) error {
	if !n.HasPort(op.Side, op.Port) {
		return refuse("PORT_MISSING", "Node %q has no port %q among its %s.", n.ID, op.Port, op.Side)
	}
	expose(n, op.Side, op.Port)
	return nil
}

func renamePort(g *graph.Graph, n *graph.Node, op Op) error {
	if movePorts(g, n, op.Side, map[string]string{op.Port: op.Name}) {
		expose(n, op.Side, op.Name)
	}
	return nil
}

// movePorts points all that uses a node's ports at their new names, and reports whether anything did.
func movePorts(g *graph.Graph, n *graph.Node, side graph.Side, names map[string]string) (moved bool) {
	for _, e := range g.Edges {
		if id, port := endOf(e.Edge, side); id == n.ID && names[port] != "" {
			moveEdge(e.Edge, side, id, names[port])
			moved = true
		}
	}
	bound := *entries(g.Workflow, side)
	for i, entry := range bound {
		if entry.NodeID == n.ID && names[entry.Port] != "" {
			bound[i].Port, moved = names[entry.Port], true
		}
	}
	for _, item := range n.Settings().Object(catalog.SettingPorts).List(string(side)) {
		if entry, _ := item.(*value.Object); names[entry.Text("id")] != "" {
			entry.Set("id", names[entry.Text("id")])
		}
	}
	return side == graph.Outputs && moveTags(g, n, names) || moved
}

// firstStep finds the port in a tag that reads a node.
var (
	firstStep = regexp.MustCompile(`^(\{\{\s*"(?:[^"\\]|\\.)*")(?:\.[^\s.\[\]{}"|()]+|\."(?:[^"\\]|\\.)*"|\["(?:[^"\\]|\\.)*"\])`)
	plainStep = regexp.MustCompile(`^[\w-]+$`)
)

func moveTags(g *graph.Graph, source *graph.Node, names map[string]string) (moved bool) {
	move := func(settings *value.Object, setting string, template *tags.Template, named func(*tags.Ref) []*graph.Node) {
		var pairs []string
		for _, ref := range template.Refs() {
			found := firstStep.FindStringSubmatch(ref.Text)
			if ref.Root != tags.Node || found == nil || names[ref.Path[0]] == "" || !slices.Equal(named(ref), []*graph.Node{source}) {
				continue
			}
			step := names[ref.Path[0]]
			if !plainStep.MatchString(step) {
				step = value.JSON(step)
			}
			pairs = append(pairs, ref.Text, found[1]+"."+step+ref.Text[len(found[0]):])
		}
		if pairs != nil {
			settings.Set(setting, MapTexts(settings.Get(setting), strings.NewReplacer(pairs...).Replace))
			moved = true
		}
	}
	for _, n := range g.Nodes {
		for _, setting := range n.Settings().Keys() {
			template := n.Templates[setting]
			if n.Kind == nil || n.Kind.Parameter(setting) == nil { // It may be halfway through a change of its own type.
				template = tags.Parse(n.Settings().Get(setting), tags.Options{FlowTags: true})
			}
			move(n.Settings(), setting, template, n.Named)
		}
	}
	for _, label := range g.Labels() {
		move(g.LabelSettings().(*value.Object), label.Name, label.Template, g.Named)
	}
	return moved
}

func entries(w *workflow.Workflow, side graph.Side) *[]workflow.Port {
	if side == graph.Inputs {
		return &w.Inputs
	}
	return &w.Outputs
}

// onEntry changes one of the workflow's own inputs or outputs.
func onEntry(g *graph.Graph, op Op) error {
	list := entries(g.Workflow, op.Side)
	entry, err := at(*list, op.Index, "entry of the interface")
	switch {
	case err != nil:
		return err
	case op.Op == RenameEntry:
		entry.Name = op.Name
	case op.Op == BindEntry:
		entry.NodeID, entry.Port = op.Node, op.Port
		expose(g.Node(op.Node), op.Side, op.Port)
	default:
		*list = slices.Delete(*list, *op.Index, *op.Index+1)
	}
	return nil
}
