// Package catalog holds the node types. A node type is stored configuration
// over a processor: which parameters are settings or ports, their defaults, and
// whether it asks before it runs.
package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Catalog is a set of processors and node types. It never changes, so a plan
// keeps the types that it was compiled with.
type Catalog struct {
	processors map[string]*node.Processor
	types      map[string]*Type
	// shapes are those that the processors declare.
	shapes []lanes.Shape
	// siteShapes and overlay are the site's own.
	siteShapes []lanes.Shape
	overlay    lanes.Config
	lanes      *lanes.Config
}

// New returns a catalogue with each processor's default node type.
func New(processors ...*node.Processor) (*Catalog, error) {
	empty := &Catalog{processors: map[string]*node.Processor{}, types: map[string]*Type{}, lanes: lanes.Compose(nil, lanes.Config{})}
	return empty.WithProcessors(processors...)
}

// WithProcessors returns a catalogue in which these processors and their default
// types are added, or replace those of the same id. A stored type keeps its
// place, and follows its new processor. The error names each faulty processor;
// the catalogue that comes with it has all the others.
func (c *Catalog) WithProcessors(processors ...*node.Processor) (*Catalog, error) {
	extended := *c
	extended.processors, extended.types, extended.shapes = maps.Clone(c.processors), maps.Clone(c.types), slices.Clip(c.shapes)
	var faults []error
	for _, p := range processors {
		if err := extended.register(p, c); err != nil {
			faults = append(faults, fmt.Errorf("node %q: %w", p.ID(), err))
		}
	}
	for id, t := range extended.types {
		if p := extended.processors[t.Stored.Text("executor_plugin")]; p != t.Processor {
			extended.types[id] = derive(t.Stored, p)
		}
	}
	if len(extended.shapes) > len(c.shapes) {
		return extended.WithLanes(c.siteShapes, c.overlay), errors.Join(faults...)
	}
	return &extended, errors.Join(faults...)
}

// register may replace only what the earlier catalogue had.
func (c *Catalog) register(p *node.Processor, earlier *Catalog) error {
	if err := contradiction(p); err != nil {
		return err
	}
	suggested := derive(DefaultType(p), p)
	holder := c.types[suggested.ID]
	if holder != nil && holder.isDefault && (holder != earlier.types[holder.ID] || holder.Processor.ID() != p.ID()) {
		return errors.New("its id is already registered")
	}
	for _, declared := range p.Shapes() {
		shape := lanes.ShapeOf(declared)
		if err := shape.Check(); err != nil {
			return err
		}
		c.shapes = append(c.shapes, shape)
	}
	c.processors[p.ID()] = p
	c.suggest(suggested)
	for _, variant := range p.Variants() {
		stored := overlay(suggested.Stored, variant.Changes)
		stored.Set("id", variant.ID)
		c.suggest(derive(stored, p))
	}
	return nil
}

// suggest leaves a stored type in its place.
func (c *Catalog) suggest(t *Type) {
	if holder := c.types[t.ID]; holder == nil || holder.isDefault {
		t.isDefault, c.types[t.ID] = true, t
	}
}

func overlay(under, over *value.Object) *value.Object {
	merged := under.Clone()
	for key, v := range over.All() {
		if inner, nested := v.(*value.Object); nested {
			v = overlay(under.Object(key), inner)
		}
		merged.Set(key, v)
	}
	return merged
}

// With returns a catalogue in which these node types, in the form of a Drupal
// export, are added or replace those of the same id.
func (c *Catalog) With(stored ...*value.Object) (*Catalog, error) {
	extended := *c
	extended.types = maps.Clone(c.types)
	for _, s := range stored {
		if !IsNodeType(s) {
			return nil, errors.New(`a node type needs an "id" and an "executor_plugin"`)
		}
		extended.types[s.Text("id")] = derive(s, c.processors[s.Text("executor_plugin")])
	}
	return &extended, nil
}

// WithLanes returns a catalogue with a site's own shapes and overlay, in place
// of any that it had.
func (c *Catalog) WithLanes(shapes []lanes.Shape, overlay lanes.Config) *Catalog {
	extended := *c
	extended.siteShapes, extended.overlay = shapes, overlay
	extended.lanes = lanes.Compose(slices.Concat(c.shapes, shapes), overlay)
	return &extended
}

// Lanes returns the editor's port configuration. It must not be changed.
func (c *Catalog) Lanes() *lanes.Config { return c.lanes }

// IsNodeType reports whether a document describes a node type.
func IsNodeType(document *value.Object) bool {
	return document.Text("id") != "" && document.Text("executor_plugin") != ""
}

// Type returns the node type with this id, or nil.
func (c *Catalog) Type(id string) *Type { return c.types[id] }

// Processor returns the processor with this id, or nil.
func (c *Catalog) Processor(id string) *node.Processor { return c.processors[id] }

// Processors lists them by id.
func (c *Catalog) Processors() []*node.Processor {
	return slices.SortedFunc(maps.Values(c.processors), func(a, b *node.Processor) int { return cmp.Compare(a.ID(), b.ID()) })
}

// Shapes returns those that the processors declare. They must not be changed.
func (c *Catalog) Shapes() []lanes.Shape { return c.shapes }

// IDs lists the ids of all node types, sorted.
func (c *Catalog) IDs() []string { return slices.Sorted(maps.Keys(c.types)) }

// Offered lists the types that an author may pick, by category and then label.
func (c *Catalog) Offered() []*Type {
	types := slices.DeleteFunc(slices.Collect(maps.Values(c.types)), func(t *Type) bool {
		return !t.Enabled || t.Processor == nil
	})
	slices.SortFunc(types, func(a, b *Type) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Label, b.Label), cmp.Compare(a.ID, b.ID))
	})
	return types
}
