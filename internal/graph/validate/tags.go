package validate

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

// RunFacts are the names that may follow "run." in a flow tag.
var RunFacts = []string{"id", "workflow_id", "workflow_name", "started_at", "node_id", "job_id"}

var (
	bareSecret = regexp.MustCompile(`(?:^|[^$])\{\{\s*(secrets|vars)\.`)
	bareName   = regexp.MustCompile(`\{\{\s*['“”‘’]?([\w-]+)['“”‘’]?[.\[\s}]`)
)

func (c *checker) flowTags(n *graph.Node) {
	if n.Kind == nil {
		return
	}
	for name, setting := range n.Settings().All() {
		text := strings.Join(textsIn(setting), "\x00")
		if match := bareSecret.FindStringSubmatch(text); match != nil {
			c.Warn("R6_SECRET_SYNTAX", n.SettingLocator(name), "The setting %q of node %q has {{ %s.… }} without its dollar sign, so it stays plain text.", name, n.ID, match[1]).
				Hint = "Write ${{ " + match[1] + ".NAME }}."
		}
		if p := n.Kind.Parameter(name); p != nil && p.Configurable && n.TakesFlowTags(p) {
			c.nearTags(n, p, text)
		}
		for _, ref := range n.Templates[name].Refs() {
			c.flowTag(n, n.SettingLocator(name), ref)
		}
	}
}

// nearTags points out plain text that was probably meant as a tag.
func (c *checker) nearTags(n *graph.Node, p *catalog.Parameter, text string) {
	for _, match := range bareName.FindAllStringSubmatch(text, -1) {
		var hint string
		switch name := tags.Root(match[1]); {
		case name == tags.Item && p.Schema.Text("x-flow-tags") != string(tags.Item):
			hint = `{{ item }} works only in list nodes. In a loop, read the ForEach node's "current_item".`
		case name != tags.Inputs && name != tags.Run && name != tags.Item && c.Node(match[1]) != nil:
			hint = `A tag has the node's name in double quotes: {{ "` + match[1] + `".port }}.`
		default:
			continue
		}
		c.Warn("TAG_IS_TEXT", n.SettingLocator(p.Name), "In the setting %q of node %q, %s… is plain text.", p.Name, n.ID, match[0]).Hint = hint
		return
	}
}

func (c *checker) flowTag(n *graph.Node, locator string, ref *tags.Ref) {
	var known []string
	switch ref.Root {
	case tags.Node:
		c.nodeTag(n, locator, ref)
		return
	case tags.Run:
		known = RunFacts
	case tags.Inputs:
		for _, input := range c.Workflow.Inputs {
			known = append(known, input.Name)
		}
	default:
		return
	}
	if len(ref.Path) > 0 && !slices.Contains(known, ref.Path[0]) {
		c.Refuse("TAG_UNKNOWN_NAME", locator, "Node %q reads %s, and there is no %s.%s.", n.ID, ref.Text, ref.Root, ref.Path[0]).
			Hint = hintOr(ref.Path[0], known, "Declare it among the workflow's inputs.")
	}
}

func (c *checker) nodeTag(n *graph.Node, locator string, ref *tags.Ref) {
	named := n.Named(ref)
	switch {
	case len(named) == 0:
		var upstream []string
		for _, u := range n.Upstream() {
			upstream = append(upstream, u.ID)
			if u.Label != "" && u.Label != u.ID {
				upstream = append(upstream, u.Label)
			}
		}
		const connect = "A tag reads only nodes that edges lead from. Connect that node to this one; a trigger edge will do."
		hint := hintOr(ref.Node, upstream, connect)
		if slices.ContainsFunc(c.Nodes, func(other *graph.Node) bool { return other.ID == ref.Node || other.Label == ref.Node }) {
			hint = connect
		}
		c.Refuse("TAG_NOT_UPSTREAM", locator, "Node %q reads %s, and no node upstream is called %q.", n.ID, ref.Text, ref.Node).Hint = hint
	case len(named) > 1:
		ids := make([]string, len(named))
		for i, u := range named {
			ids[i] = u.ID
		}
		c.Refuse("TAG_AMBIGUOUS", locator, "Node %q reads %s, and %d nodes upstream have that label.", n.ID, ref.Text, len(named)).
			Hint = "Use one of their ids: " + strings.Join(ids, ", ") + "."
	case len(ref.Path) == 0 || named[0].Kind == nil:
	case !named[0].HasPort(graph.Outputs, ref.Path[0]):
		c.Add(c.unknownName(), UnknownPort, locator, "Node %q reads %s, and node %q has no output %q.", n.ID, ref.Text, named[0].ID, ref.Path[0]).
			Hint = portHint(named[0], graph.Outputs, ref.Path[0], named[0].ValuePorts(graph.Outputs).Names())
	case named[0].Hides(graph.Outputs, ref.Path[0]):
		c.Add(workflow.Warning, "TAG_HIDDEN_OUTPUT", locator, "Node %q reads %s, which finds nothing, since node %q hides that output.", n.ID, ref.Text, named[0].ID).
			Hint = exposeHint
	}
}

// readsInput reports whether any flow tag reads the workflow input.
func (c *checker) readsInput(name string) bool {
	reads := func(ref *tags.Ref) bool {
		return ref.Root == tags.Inputs && (len(ref.Path) == 0 || ref.Path[0] == name)
	}
	for _, n := range c.Nodes {
		for _, template := range n.Templates {
			if slices.ContainsFunc(template.Refs(), reads) {
				return true
			}
		}
	}
	return slices.ContainsFunc(c.Labels(), func(l graph.Label) bool { return slices.ContainsFunc(l.Template.Refs(), reads) })
}

func textsIn(v any) (texts []string) {
	switch v := v.(type) {
	case string:
		return []string{v}
	case *value.Object:
		return textsIn(v.Values())
	case []any:
		for _, item := range v {
			texts = append(texts, textsIn(item)...)
		}
	}
	return texts
}
