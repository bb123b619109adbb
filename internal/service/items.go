package service

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// ItemOrigin says where an item of the catalogue comes from.
type ItemOrigin string

// The origins. A changed item is stored over a built-in one.
const (
	OriginBuiltIn ItemOrigin = "built_in"
	OriginChanged ItemOrigin = "changed"
	OriginCustom  ItemOrigin = "custom"
)

// Item is a node type, a category or a port shape.
type Item[T any] struct {
	ID         string
	Origin     ItemOrigin
	Definition T
}

// ItemKind is what differs among them. T's JSON form is a stored format, and that of Drupal's export.
type ItemKind[T any] struct {
	kind store.Kind
	// noun is for messages, and code starts the codes of refusals.
	noun, code string
	// filePrefix starts the name of an exported file.
	filePrefix   string
	View, Change Permission

	// builtIn gives those that exist without being stored.
	builtIn func(current *site) (map[string]*value.Object, error)
	// show, unless nil, completes a definition for whoever edits it.
	show func(current *site, definition *T)
	// admit checks a change, and may complete its new side.
	admit func(ctx context.Context, s *Service, c *itemChange[T]) error
	// fromExport restates what only Drupal's files say.
	fromExport func(document *value.Object, warn func(string, ...any))
}

// Items is one kind of item, on one server.
type Items[T any] struct {
	*ItemKind[T]
	s *Service
}

// On returns the use cases for the kind.
func (k *ItemKind[T]) On(s *Service) Items[T] { return Items[T]{k, s} }

// layers are the items of a kind, by id.
type layers struct {
	site            *site
	builtIn, stored map[string]*value.Object
}

func (l *layers) top(id string) (*value.Object, ItemOrigin) {
	switch {
	case l.stored[id] == nil:
		return l.builtIn[id], OriginBuiltIn
	case l.builtIn[id] == nil:
		return l.stored[id], OriginCustom
	}
	return l.stored[id], OriginChanged
}

func (k Items[T]) read(ctx context.Context, need ...Permission) (*layers, error) {
	if _, err := Allow(ctx, need...); err != nil {
		return nil, err
	}
	return k.layersOf(ctx)
}

// layersOf reads them only once for a whole import.
func (k Items[T]) layersOf(ctx context.Context) (l *layers, err error) {
	st := stageOf(ctx)
	if st != nil && st.layers[k.kind] != nil {
		return st.layers[k.kind], nil
	}
	if l, err = k.bottomLayer(ctx); err != nil {
		return nil, err
	}
	documents, err := k.s.store.Documents(ctx, k.kind)
	for _, d := range documents {
		l.stored[d.ID] = d.Body
	}
	if st != nil && err == nil {
		st.layers[k.kind] = l
	}
	return l, err
}

// layersWith may lack the stored items but one.
func (k Items[T]) layersWith(ctx context.Context, id string) (*layers, error) {
	if stageOf(ctx) != nil {
		return k.layersOf(ctx)
	}
	l, err := k.bottomLayer(ctx)
	if err != nil {
		return nil, err
	}
	d, err := k.s.store.Document(ctx, k.kind, id)
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrBadText) {
		return l, nil
	}
	l.stored[id] = d.Body
	return l, err
}

func (k Items[T]) bottomLayer(ctx context.Context) (l *layers, err error) {
	l = &layers{stored: map[string]*value.Object{}}
	if l.site, err = k.s.site(ctx); err == nil {
		l.builtIn, err = k.builtIn(l.site)
	}
	return l, err
}

func (k Items[T]) missing(id string) *Refusal {
	return Refuse(NotFound, k.code+"_NOT_FOUND", "There is no %s %q.", k.noun, id)
}

// definitionIn gives nil for no document.
func definitionIn[T any](document *value.Object) (*T, error) {
	if document == nil {
		return nil, nil
	}
	definition := new(T)
	return definition, value.Decode(document, definition)
}

func documentOf(definition any) (*value.Object, error) {
	v, err := value.From(definition)
	document, _ := v.(*value.Object)
	return document, err
}

func (k Items[T]) item(l *layers, id string) (*Item[T], error) {
	document, origin := l.top(id)
	definition, err := definitionIn[T](document)
	if err != nil {
		return nil, err
	} else if definition == nil {
		return nil, k.missing(id)
	}
	if k.show != nil {
		k.show(l.site, definition)
	}
	return &Item[T]{id, origin, *definition}, nil
}

// List returns all, by id, whether enabled or not.
func (k Items[T]) List(ctx context.Context) ([]*Item[T], error) {
	l, err := k.read(ctx, k.View, k.Change)
	if err != nil {
		return nil, err
	}
	all := maps.Clone(l.stored)
	maps.Copy(all, l.builtIn)
	items := make([]*Item[T], len(all))
	for i, id := range slices.Sorted(maps.Keys(all)) {
		if items[i], err = k.item(l, id); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// Get returns one.
func (k Items[T]) Get(ctx context.Context, id string) (*Item[T], error) {
	return k.get(ctx, id, k.View, k.Change)
}

func (k Items[T]) get(ctx context.Context, id string, need ...Permission) (*Item[T], error) {
	if _, err := Allow(ctx, need...); err != nil {
		return nil, err
	}
	l, err := k.layersWith(ctx, id)
	if err != nil {
		return nil, err
	}
	return k.item(l, id)
}
