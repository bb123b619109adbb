package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Confirmation is a node type's say on its gate. It is taken literally: an empty list grants nothing (RT-GATE-7).
type Confirmation struct {
	Policy  string   `json:"policy,omitzero" enum:"ask,skip" doc:"Without one, a processor with side effects asks."`
	Authors []string `json:"author_controls" enum:"waive,require" doc:"What an author may choose for one node."`
	Dynamic []string `json:"dynamic_controls" enum:"require" doc:"What a wire may do."`
}

func (c *Confirmation) equal(other *Confirmation) bool {
	if c == nil || other == nil {
		return c == other
	}
	return c.Policy == other.Policy && slices.Equal(c.Authors, other.Authors) && slices.Equal(c.Dynamic, other.Dynamic)
}

func (c *Confirmation) check() error {
	among := func(given []string, allowed ...string) bool {
		return !slices.ContainsFunc(given, func(word string) bool { return !slices.Contains(allowed, word) })
	}
	if c == nil || among([]string{c.Policy}, "", "ask", "skip") && among(c.Authors, catalog.Waive, catalog.Require) && among(c.Dynamic, catalog.Require) {
		return nil
	}
	return invalidType("A confirmation's policy is ask or skip, its author_controls are waive and require, and its dynamic_controls only require.")
}

// governed lets only those who hold the grant change a gate, by any path: a
// save, a file, a reset, or another processor under the same policy (RT-GATE-14).
func governed(actor *Actor, c *itemChange[NodeType], p *node.Processor) error {
	var standing *Confirmation
	if c.before != nil {
		standing = c.before.Confirmation
	} else if p != nil && p.Description().Confirmation != "" {
		standing = &Confirmation{Policy: p.Description().Confirmation, Authors: []string{catalog.Waive, catalog.Require}}
	}
	if !c.whole {
		c.after.Confirmation = cmp.Or(c.after.Confirmation, standing)
	}
	swapped := c.before != nil && c.before.Processor != c.after.Processor
	if (swapped || !standing.equal(c.after.Confirmation)) && !actor.May(AdministerConfirmation) {
		return forbidden(AdministerConfirmation)
	}
	return c.after.Confirmation.check()
}

// SetConfirmation changes a node type's gate and nothing else. With nil, its processor decides again.
func (s *Service) SetConfirmation(ctx context.Context, id string, confirmation *Confirmation) (*Item[NodeType], error) {
	types := NodeTypes.On(s)
	l, err := types.read(ctx, AdministerConfirmation)
	if err != nil {
		return nil, err
	}
	document, _ := l.top(id)
	if document == nil {
		return nil, types.missing(id)
	} else if err := confirmation.check(); err != nil {
		return nil, err
	}
	document = document.Clone()
	if document.Delete("confirmation"); confirmation != nil {
		mapping, err := documentOf(confirmation)
		if err != nil {
			return nil, err
		}
		document.Set("confirmation", mapping)
	}
	if err := types.write(ctx, l, "govern", id, document); err != nil {
		return nil, err
	}
	return types.get(ctx, id, AdministerConfirmation)
}

// foldLegacyConfirmation restates the flag of FlowDrop 2.1, over which a mapping wins (RT-GATE-10).
func foldLegacyConfirmation(document *value.Object, warn func(string, ...any)) {
	always, flagged := document.Get("requires_confirmation").(bool)
	document.Delete("requires_confirmation")
	if !isHollow(document.Get("confirmation")) {
		return
	} else if document.Delete("confirmation"); !flagged {
		return
	}
	mapping := value.ObjectOf("policy", "skip", "author_controls", []any{catalog.Waive, catalog.Require})
	if always {
		mapping = value.ObjectOf("policy", "ask", "author_controls", []any{catalog.Require})
	}
	document.Set("confirmation", mapping)
	warn(`The flag "requires_confirmation" is read as the policy %q.`, mapping.Text("policy"))
}
