package service

import (
	"context"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/value"
)

// Entries describes the types that an author may pick, as the caller may see them.
func (s *Service) Entries(ctx context.Context) ([]*value.Object, error) {
	c, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	var entries []*value.Object
	for _, t := range c.Offered() {
		entries = append(entries, EntryFor(ActorOf(ctx), c, t))
	}
	return entries, nil
}

// Entry describes one of them.
func (s *Service) Entry(ctx context.Context, id string) (*value.Object, error) {
	c, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	} else if t := c.Type(id); t != nil && t.Enabled && t.Processor != nil {
		return EntryFor(ActorOf(ctx), c, t), nil
	}
	return nil, Refuse(NotFound, "NODE_TYPE_NOT_FOUND", "There is no node type %q.", id)
}

// EntryFor describes a node type, or gives nil as [catalog.Catalog.Entry] does.
// One whose permission the actor lacks is marked so, and shows no settings.
func EntryFor(actor *Actor, c *catalog.Catalog, t *catalog.Type) *value.Object {
	entry := c.Entry(t)
	if entry == nil {
		return nil
	}
	if needed := t.Processor.Needs().Permission; needed != "" && !actor.May(Permission(needed)) {
		entry.Set("available", false)
		entry.Set("requires", needed)
		entry.Set("config", &value.Object{})
		entry.Set("configSchema", value.ObjectOf("type", "object", "properties", &value.Object{}))
		entry.Delete("uiSchema")
	}
	return entry
}
