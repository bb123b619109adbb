package graph

import (
	"fmt"
	"math"
	"slices"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// unknownNames is the metadata key by which a short file accepts, as FlowDrop
// does, ports and settings that their nodes do not have.
const unknownNames = "unknown_names"

// Load finishes reading a file, where that takes the catalogue. It spells out
// what the short format leaves unsaid, and repairs what FlowDrop sites run but
// would no longer save. The result is a copy, and each repair is a warning.
func Load(w *workflow.Workflow, c *catalog.Catalog) (*workflow.Workflow, workflow.Problems) {
	l := loader{Graph: Bind(w.Clone(), c)}
	for _, n := range l.Nodes {
		if n.Kind == nil || n.Config != nil && n.Settings() == nil {
			continue
		}
		l.repairEmptyLists(n)
		restoreWholeNumbers(n)
		l.exposeLoopbacks(n)
		if w.Format() == workflow.Short {
			spellOut(n, func(p *catalog.Parameter) any { return p.Schema.Get("x-initial") })
			exposeTagged(n)
		}
	}
	if w.Format() == workflow.Short {
		l.exposeLabelled()
	}
	for _, side := range []Side{Inputs, Outputs} {
		l.exposeInterface(side)
	}
	return l.Workflow, l.repairs
}

// ForShortFormat returns a copy that means the same once it is written in the
// short format, whose defaults are friendlier and whose checks are stricter.
func ForShortFormat(w *workflow.Workflow, c *catalog.Catalog, hasUnknownNames bool) *workflow.Workflow {
	g := Bind(w.Clone(), c)
	for _, n := range g.Nodes {
		if n.Kind != nil {
			spellOut(n, func(p *catalog.Parameter) any { return p.Default })
		}
	}
	if hasUnknownNames {
		g.Workflow.Metadata = g.Workflow.Metadata.Clone()
		g.Workflow.Metadata.Set(unknownNames, "warn")
	}
	return g.Workflow
}

// RefusesUnknownNames reports whether a port or a setting that its node does
// not have is an error. FlowDrop accepts both (R6.c, R7.d).
func (g *Graph) RefusesUnknownNames() bool {
	return g.Workflow.Format() == workflow.Short && g.Workflow.Metadata.Text(unknownNames) != "warn"
}

// Interface returns one side of the workflow's own ports.
func (g *Graph) Interface(side Side) []workflow.Port {
	if side == Inputs {
		return g.Workflow.Inputs
	}
	return g.Workflow.Outputs
}

// InterfaceLocator names an entry of the interface in a problem.
func InterfaceLocator(side Side, index int) string {
	return fmt.Sprintf("schema.%s.%d", side.Singular(), index)
}

type loader struct {
	*Graph
	repairs workflow.Problems
}

func (l *loader) repaired(locator, format string, args ...any) {
	l.repairs = append(l.repairs, workflow.Problem{
		Code: "REPAIRED", Severity: workflow.Warning, Locator: locator, Message: fmt.Sprintf(format, args...),
	})
}

func (l *loader) repairEmptyLists(n *Node) {
	for _, p := range n.Kind.Parameters {
		if catalog.IsEmptyListAsObject(p.Schema, n.Settings().Get(p.Name)) {
			n.set(p.Name, []any{})
			l.repaired(n.SettingLocator(p.Name), "The setting %q of node %q is {}, and is read as an empty list.", p.Name, n.ID)
		}
	}
}

// restoreWholeNumbers reads 200.0, as some tools write 200, where an integer is wanted.
func restoreWholeNumbers(n *Node) {
	for name, setting := range n.Settings().All() {
		number, isFloat := setting.(float64)
		if !isFloat || number != math.Trunc(number) || math.Abs(number) >= 1<<53 {
			continue
		}
		schema := n.Kind.ReservedSettings().Object(name)
		if p := n.Kind.Parameter(name); p != nil && schema == nil {
			schema = p.Schema
		}
		if schema.Text("type") == "integer" {
			n.set(name, int64(number))
		}
	}
}

func (l *loader) exposeLoopbacks(n *Node) {
	for _, e := range n.In {
		if e.Kind == Loopback && n.Hides(Inputs, e.Input) {
			n.Expose(Inputs, e.Input)
			l.repaired(e.Locator(), "Node %q hid the port %q, which an edge uses. It is now exposed.", n.ID, e.Input)
		}
	}
}

func (l *loader) exposeInterface(side Side) {
	for i, entry := range l.Interface(side) {
		if n := l.Node(entry.NodeID); n != nil && n.Hides(side, entry.Port) {
			n.Expose(side, entry.Port)
			l.repaired(InterfaceLocator(side, i), "Node %q hid the port %q, which %q uses. It is now exposed.", n.ID, entry.Port, entry.Name)
		}
	}
}

// spellOut writes down each setting that the formats would default differently.
func spellOut(n *Node, meaning func(*catalog.Parameter) any) {
	for _, p := range n.Kind.Parameters {
		if p.Configurable && p.Schema.Has("x-initial") && !n.Settings().Has(p.Name) {
			n.set(p.Name, meaning(&p))
		}
	}
}

func exposeTagged(n *Node) {
	for _, p := range n.Kind.Parameters {
		for _, ref := range n.Templates[p.Name].Refs() {
			if ref.Root != tags.Node || len(ref.Path) == 0 {
				continue
			}
			if named := n.Named(ref); len(named) == 1 && named[0].Hides(Outputs, ref.Path[0]) {
				named[0].Expose(Outputs, ref.Path[0])
			}
		}
	}
}

func (n *Node) set(name string, v any) {
	settings := n.Settings().Clone()
	settings.Set(name, v)
	n.Config = settings
}

// Expose shows a port, by changing the node's "ports" setting (R7.c).
func (n *Node) Expose(side Side, name string) {
	ports := n.Settings().Object(catalog.SettingPorts).Clone()
	entries := slices.Clone(ports.List(string(side)))
	found := false
	for i, item := range entries {
		if entry, _ := item.(*value.Object); entry.Text("id") == name {
			entry = entry.Clone()
			entry.Set("exposed", true)
			entries[i], found = entry, true
		}
	}
	if !found {
		entries = append(entries, value.ObjectOf("id", name, "exposed", true))
	}
	ports.Set(string(side), entries)
	n.set(catalog.SettingPorts, ports)
}
