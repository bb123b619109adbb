package validate

import (
	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func (c *checker) forms() {
	declared, isMapping := graph.DeclaredForms(c.Workflow).(*value.Object)
	if !isMapping && graph.DeclaredForms(c.Workflow) != nil {
		c.Refuse("FORM_INVALID", "workflow", `The workflow's "forms" is not a mapping.`).Hint = "Write each form under its id."
	}
	for id, written := range declared.All() {
		if _, err := forms.Read(id, written); err != nil {
			c.Refuse("FORM_INVALID", "form."+id, "The form %.80q cannot be used: %s", id, forms.Sentence(err))
		}
	}
	if id := c.PrimaryForm(); id != "" && !declared.Has(id) && forms.CheckID(id) != nil {
		c.Refuse("FORM_INVALID", "workflow", `The workflow's "form" names none: %v.`, forms.CheckID(id))
	}
}

func (c *checker) sources(n *graph.Node) {
	if n.Has(node.RequiresForm) || n.Has(node.ProvidesForm) {
		c.formSource(n)
	}
	if n.Has(node.RequiresEntry) {
		c.entrySource(n)
	}
	if n.Has(node.ConsumesCollection) || n.Has(node.IteratesCollection) {
		s := c.CollectionSource(n)
		if c.exposes(n, s, func(*graph.Node) string { return node.OutputCollection }); n.Has(node.ConsumesCollection) && len(s.Providers) == 0 {
			c.Refuse("COLLECTION_MISSING", n.Locator(), "Node %q reads a collection, and no node upstream gives one.", n.ID).
				Hint = "Put a node such as entry_query before it."
		}
	}
}

func (c *checker) formSource(n *graph.Node) {
	locator := n.SettingLocator(node.SettingFormSource)
	switch s := c.FormSource(n); {
	case s.Literal != "" && forms.CheckID(s.Literal) != nil:
		c.Refuse("FORM_MISSING", locator, "Node %q names no form: %v.", n.ID, forms.CheckID(s.Literal))
	case s.Literal == "" && s.Primary == "" && len(s.Providers) == 0 && !s.Wired:
		c.Refuse("FORM_MISSING", locator, "Node %q needs a form, and neither the workflow nor a node upstream gives one.", n.ID).
			Hint = `Set its "form_source", or the workflow's "form".`
	case (n.Has(node.ManagesFeed) || n.Has(node.ManagesNotification)) && len(c.Forms(n)) == 0:
		c.Warn("FORM_NOT_MANAGED", locator, "The form of node %q is known only in a run, so that form's own delivery is not held back.", n.ID).
			Hint = `Set its "form_source" to the form's id.`
	case !n.Has(node.RequiresEntry) && !s.Wired:
		c.exposes(n, s, func(provider *graph.Node) string {
			if provider.Has(node.ProvidesEntry) && (!provider.Has(node.ProvidesForm) || provider.Hides(graph.Outputs, node.OutputFormID)) {
				return node.OutputEntry
			}
			return node.OutputFormID
		})
	}
}

func (c *checker) entrySource(n *graph.Node) {
	locator := n.SettingLocator(node.SettingEntrySource)
	const hint = "Use $input, the id of a node upstream that gives an entry, NODE@items:first, an entry's id, or a flow tag."
	switch s := c.EntrySource(n); {
	case s.Literal != "" && uuid.Validate(s.Literal) != nil:
		c.Refuse("ENTRY_MISSING", locator, "Node %q takes its entry from %.80q, which gives none.", n.ID, s.Literal).Hint = hint
	case s.Literal == "" && len(s.Providers) == 0 && !s.Wired:
		c.Refuse("ENTRY_MISSING", locator, "Node %q needs an entry, and no node upstream gives it one.", n.ID).Hint = hint
	case s.Pick == nil && !s.Wired:
		c.exposes(n, s, (*graph.Node).EntryOutput)
	}
}

// exposes refuses a hidden output, which would have a node further upstream selected in its place.
func (c *checker) exposes(n *graph.Node, s graph.Source, outputOf func(*graph.Node) string) {
	for _, provider := range s.Providers {
		if output := outputOf(provider); provider.Hides(graph.Outputs, output) {
			c.Refuse("SOURCE_HIDDEN", provider.Locator(), "Node %q hides its output %q, which node %q may read.", provider.ID, output, n.ID).Hint = exposeHint
		}
	}
}
