package catalog

import (
	"maps"
	"slices"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Growing is a catalogue that changes in place, for one goroutine that adds
// thousands of workflows, where a copy for each would take quadratic time.
// A plan that is compiled against it must not be kept.
type Growing struct {
	*Catalog
	// over has, by processor, the ids of the types that are or were over it.
	over map[string][]string
}

// Growing returns a copy that can be changed.
func (c *Catalog) Growing() *Growing {
	own := *c
	own.processors, own.types, own.shapes = maps.Clone(c.processors), maps.Clone(c.types), slices.Clip(c.shapes)
	g := &Growing{&own, map[string][]string{}}
	for _, t := range own.types {
		g.index(t.Stored)
	}
	return g
}

func (g *Growing) index(stored *value.Object) {
	if plugin := stored.Text("executor_plugin"); !slices.Contains(g.over[plugin], stored.Text("id")) {
		g.over[plugin] = append(g.over[plugin], stored.Text("id"))
	}
}

// AddType is [Catalog.With], in place.
func (g *Growing) AddType(stored *value.Object) {
	g.types[stored.Text("id")] = derive(stored, g.processors[stored.Text("executor_plugin")])
	g.index(stored)
}

// AddProcessor is [Catalog.WithProcessors] in place, for one with no variants or shapes.
func (g *Growing) AddProcessor(p *node.Processor) error {
	if err := g.register(p, g.Catalog); err != nil {
		return err
	}
	g.index(DefaultType(p))
	g.rejoin(p.ID())
	return nil
}

// RemoveProcessor takes its default type with it.
func (g *Growing) RemoveProcessor(id string) {
	delete(g.processors, id)
	g.rejoin(id)
}

func (g *Growing) rejoin(processorID string) {
	p := g.processors[processorID]
	for _, id := range g.over[processorID] {
		switch t := g.types[id]; {
		case t == nil || t.Processor == p || t.Stored.Text("executor_plugin") != processorID:
		case t.isDefault:
			delete(g.types, id)
		default:
			g.types[id] = derive(t.Stored, p)
		}
	}
}
