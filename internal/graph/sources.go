package graph

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// ParamItems is where a node that iterates takes a list, or a collection.
const ParamItems = "items"

// outputCount is the output of a query that holds none of its rows.
const outputCount = "count"

// Source says where a node finds its form, its entry or its collection.
type Source struct {
	// Providers are nearest first. The first that has run in the round is taken.
	Providers []*Node
	// Pick, unless nil, selects one row of a provider's.
	Pick *Pick
	// Literal is an id that the author wrote. For a form, Primary is the fallback.
	Literal, Primary string
	// Wired is set if a run may give the value, through an edge, an input or a tag.
	Wired bool
	// Named is set if the author wrote an id, or a node's.
	Named bool
}

// Pick is a position in a list or a collection. -1 is the last.
type Pick struct {
	Port  string
	Index int
}

// PrimaryForm is the id of the workflow's own form, or empty.
func (g *Graph) PrimaryForm() string {
	settings := g.Workflow.Metadata.Object("orchestrator_settings")
	if declared := settings.Object("forms"); declared.Len() == 1 && !settings.Has("form") {
		return declared.Keys()[0]
	}
	return settings.Text("form")
}

// DeclaredForms are those that the workflow brings, as they were written, by id.
func DeclaredForms(w *workflow.Workflow) any {
	return w.Metadata.Object("orchestrator_settings").Get("forms")
}

// bindPrimaryForm lets a trigger, which has nothing upstream, read its form from its settings.
func (g *Graph) bindPrimaryForm(n *Node) {
	if n.Has(node.ProvidesForm) && !n.Has(node.RequiresForm) && isFromInput(n.Effective.Get(node.SettingFormSource)) && g.PrimaryForm() != "" {
		n.Effective.Set(node.SettingFormSource, g.PrimaryForm())
	}
}

func isFromInput(setting any) bool {
	return setting == nil || setting == "" || setting == node.FromInput
}

// withCallers lists n, and for a tool also the nodes that may call it.
func (n *Node) withCallers() []*Node {
	callers := []*Node{n}
	for i := 0; i < len(callers); i++ {
		for _, e := range callers[i].Out {
			if e.Kind == Tool && !slices.Contains(callers, e.To) {
				callers = append(callers, e.To)
			}
		}
	}
	return callers
}

// reaching lists the nodes before n, and for a tool also those before its callers.
func (n *Node) reaching() (found []*Node) {
	for _, caller := range n.withCallers() {
		found = append(found, caller.Upstream()...)
	}
	return found
}

// readsFrom lists the nodes whose outputs fill the ports that are wanted, through edges or tags.
func (n *Node) readsFrom(wanted func(port, output string) bool) (found []*Node) {
	for _, e := range n.In {
		if e.Kind == Data && e.IsForward() && wanted(e.Input, e.Output) {
			found = append(found, e.From)
		}
	}
	for _, setting := range slices.Sorted(maps.Keys(n.Templates)) {
		for _, ref := range n.Templates[setting].Refs() {
			if ref.Root == tags.Node && len(ref.Path) > 0 && wanted(setting, ref.Path[0]) {
				found = append(found, n.Named(ref)...)
			}
		}
	}
	return found
}

func (g *Graph) source(n *Node, setting string, provides func(*Node) bool) Source {
	s := Source{Wired: n.Templates[setting] != nil || g.feeds(n, setting)}
	providers := slices.DeleteFunc(n.reaching(), func(u *Node) bool { return !provides(u) })
	written := n.Effective.Get(setting)
	switch i := slices.IndexFunc(providers, func(u *Node) bool { return u.ID == written }); {
	case n.Templates[setting] != nil:
	case isFromInput(written):
		s.Providers = providers
	case i >= 0:
		s.Providers, s.Named = providers[i:i+1], true
	default:
		s.Literal, s.Named = value.Text(written), true
	}
	return s
}

// feeds reports whether an edge, an input of the workflow or a model can fill a port.
func (g *Graph) feeds(n *Node, port string) bool {
	for _, input := range g.Workflow.Inputs {
		if input.NodeID == n.ID && input.Port == port {
			return true
		}
	}
	return slices.ContainsFunc(n.In, func(e *Edge) bool { return e.Input == port }) ||
		slices.ContainsFunc(n.Out, func(e *Edge) bool { return e.Kind == Tool }) && n.HasPort(Inputs, port) && !n.Hides(Inputs, port)
}

// FormSource is that of a node with the setting "form_source".
func (g *Graph) FormSource(n *Node) Source {
	s := g.source(n, node.SettingFormSource, func(u *Node) bool { return u.Has(node.ProvidesForm) || u.Has(node.ProvidesEntry) })
	if isFromInput(n.Effective.Get(node.SettingFormSource)) {
		s.Primary = g.PrimaryForm()
	}
	return s
}

var selector = regexp.MustCompile(`^(.*)@(\w+):(first|last|index:(\d{1,9}))$`)

// EntrySource is that of a node with the setting "entry_source".
func (g *Graph) EntrySource(n *Node) Source {
	s := g.source(n, node.SettingEntrySource, func(u *Node) bool { return u.Has(node.ProvidesEntry) || len(g.queriesOf(u)) > 0 && inRoundsOf(u, n) })
	match := selector.FindStringSubmatch(s.Literal)
	if match == nil {
		return s
	}
	s.Literal, s.Pick = "", &Pick{Port: match[2]}
	if s.Pick.Index, _ = strconv.Atoi(match[4]); match[3] == "last" {
		s.Pick.Index = -1
	}
	s.Providers = slices.DeleteFunc(n.reaching(), func(u *Node) bool {
		return u.ID != match[1] && (match[1] != "" || !u.Has(node.FindsRows)) || !u.HasPort(Outputs, match[2])
	})
	return s
}

// EntryOutput is where one of an entry source's providers gives it. A loop's row is its first output.
func (n *Node) EntryOutput() string {
	if n.Has(node.ProvidesEntry) {
		return node.OutputEntry
	}
	return n.Kind.Outputs[0].Name
}

// queriesOf lists the queries whose entries a loop walks, perhaps after nodes that filter or sort them.
func (g *Graph) queriesOf(loop *Node) []*Node {
	if !loop.Has(node.IteratesCollection) {
		return nil
	}
	found := g.CollectionSource(loop).Providers
	if len(found) == 0 {
		found = loop.readsFrom(func(port, output string) bool { return port == ParamItems && output != outputCount })
	}
	for i := 0; i < len(found); i++ {
		if u := found[i]; !u.Has(node.FindsRows) && !u.Has(node.IteratesCollection) && !u.Has(node.ProvidesEntry) {
			for _, from := range u.readsFrom(func(_, output string) bool { return output != outputCount }) {
				if !slices.Contains(found, from) {
					found = append(found, from)
				}
			}
		}
	}
	return slices.DeleteFunc(found, func(u *Node) bool { return !u.Has(node.FindsRows) || !u.Has(node.ProvidesForm) })
}

// inRoundsOf is false for a node that only follows a loop's end, when it has no row.
func inRoundsOf(loop, n *Node) bool {
	before := append(n.withCallers(), n.reaching()...)
	return slices.ContainsFunc(loop.Out, func(e *Edge) bool {
		port := loop.Kind.Outputs.Find(e.Output)
		return slices.Contains(before, e.To) && (port == nil || port.Schema.Text("x-round") != "last")
	})
}

// CollectionSource is that of a node that consumes one, or iterates. Only the
// graph makes a value a collection, so data from outside cannot pose as one.
func (g *Graph) CollectionSource(n *Node) (s Source) {
	for _, e := range n.In {
		if e.Kind == Data && e.Output == node.OutputCollection && e.From.Has(node.FindsRows) {
			s.Providers, s.Wired = append(s.Providers, e.From), true
		}
	}
	for _, ref := range n.Templates[ParamItems].Refs() {
		if ref.Root == tags.Node && slices.Equal(ref.Path, []string{node.OutputCollection}) {
			s.Providers = append(s.Providers, n.Named(ref)...)
		}
	}
	ownList := n.Has(node.IteratesCollection) && (n.Effective.Get(ParamItems) != nil || g.feeds(n, ParamItems))
	if s.Providers == nil && !ownList {
		s.Providers = n.reaching()
	}
	s.Providers = slices.DeleteFunc(s.Providers, func(u *Node) bool { return !u.Has(node.FindsRows) })
	return s
}

// Forms lists those that a node is known, before any run, to work on.
func (g *Graph) Forms(n *Node) (ids []string) {
	seen := map[*Node]bool{n: true}
	for queue := []*Node{n}; len(queue) > 0; queue = queue[1:] {
		s := g.formOrigin(queue[0])
		if id := cmp.Or(s.Literal, s.Primary); id != "" && len(s.Providers) == 0 {
			ids = append(ids, id)
		}
		for _, u := range s.Providers { // One that lies behind another never gets to say.
			if !seen[u] && !slices.ContainsFunc(s.Providers, func(other *Node) bool { return slices.Contains(other.Upstream(), u) }) {
				seen[u], queue = true, append(queue, u)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// formOrigin is where the form of a node's work comes from. An entry brings its own.
func (g *Graph) formOrigin(n *Node) Source {
	if n.Has(node.IteratesCollection) {
		return Source{Providers: g.queriesOf(n)}
	} else if !n.Has(node.RequiresForm) && !n.Has(node.ProvidesForm) {
		return Source{}
	}
	form := g.FormSource(n)
	if form.Literal != "" || !n.Has(node.RequiresEntry) {
		return form
	}
	entry := g.EntrySource(n)
	if entry.Wired {
		entry.Providers = slices.DeleteFunc(n.readsFrom(func(port, _ string) bool { return port == node.SettingEntrySource }),
			func(u *Node) bool {
				return !u.Has(node.ProvidesEntry) && !u.Has(node.ProvidesForm) && len(g.queriesOf(u)) == 0
			})
	}
	if len(entry.Providers) == 0 {
		return form
	}
	return Source{Providers: entry.Providers}
}
