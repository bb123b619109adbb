package graph

import (
	"cmp"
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

// reaching lists the nodes before n, and for a tool also those before its callers.
func (n *Node) reaching() []*Node {
	found, callers := n.Upstream(), []*Node{n}
	for i := 0; i < len(callers); i++ {
		for _, e := range callers[i].Out {
			if e.Kind == Tool && !slices.Contains(callers, e.To) {
				callers, found = append(callers, e.To), append(found, e.To.Upstream()...)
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
		s.Providers = providers[i : i+1]
	default:
		s.Literal = value.Text(written)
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
	s := g.source(n, node.SettingEntrySource, func(u *Node) bool { return u.Has(node.ProvidesEntry) || g.walksEntries(u) })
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

// walksEntries reports whether each round of a loop is about one entry.
func (g *Graph) walksEntries(n *Node) bool {
	findsEntries := func(u *Node) bool { return u.Has(node.FindsRows) && u.Has(node.ProvidesForm) }
	return n.Has(node.IteratesCollection) && (slices.ContainsFunc(g.CollectionSource(n).Providers, findsEntries) ||
		slices.ContainsFunc(n.In, func(e *Edge) bool { return e.Input == ParamItems && findsEntries(e.From) }))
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
		s := g.FormSource(queue[0])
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
