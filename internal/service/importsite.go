package service

import (
	"context"
	"errors"
	"maps"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// stage is the site as an import has made it so far. Each file is judged by it and
// not by the store, so nothing is read twice, and a dry run sees what a real one would.
type stage struct {
	site             *site
	catalog, shipped *catalog.Growing
	layers           map[store.Kind]*layers
	// workflows are those that it has published.
	workflows map[string]*workflow.Workflow
	// A rehearsal tries each write and undoes it, and keeps those that would succeed.
	rehearsal bool
	writes    []func(*store.Tx) error
}

type stageKey struct{}

// stageOf is nil outside an import.
func stageOf(ctx context.Context) *stage {
	st, _ := ctx.Value(stageKey{}).(*stage)
	return st
}

func (s *Service) newStage(ctx context.Context, rehearsal bool) (context.Context, *stage, error) {
	current, err := s.site(ctx)
	if err != nil {
		return nil, nil, err
	}
	st := &stage{
		site:    &site{workflowTypes: current.workflowTypes, nodeTypes: maps.Clone(current.nodeTypes)},
		catalog: current.catalog.Growing(), shipped: current.shipped.Growing(),
		layers: map[store.Kind]*layers{}, workflows: map[string]*workflow.Workflow{}, rehearsal: rehearsal,
	}
	st.site.catalog, st.site.shipped = st.catalog.Catalog, st.shipped.Catalog
	return context.WithValue(ctx, stageKey{}, st), st, nil
}

var errRehearsed = errors.New("undone, since it was a rehearsal")

// commit is how a use case that an import may call writes to the store.
func (s *Service) commit(ctx context.Context, change func(*store.Tx) error) error {
	st := stageOf(ctx)
	if st == nil || !st.rehearsal {
		return s.store.Write(ctx, change)
	}
	err := s.store.Write(ctx, func(tx *store.Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		return errRehearsed
	})
	if !errors.Is(err, errRehearsed) {
		return err
	}
	st.writes = append(st.writes, change)
	return nil
}

// perform makes all of a rehearsal's writes, or none.
func (st *stage) perform(tx *store.Tx) error {
	for _, change := range st.writes {
		if err := change(tx); err != nil {
			return err
		}
	}
	return nil
}

func (st *stage) putItem(kind store.Kind, id string, document *value.Object) {
	if st.layers[kind].stored[id] = document; kind == kindNodeType {
		st.site.nodeTypes[id] = document
		st.catalog.AddType(document)
	}
}

// putAPI comes before the node types' layers are first read. The earlier one may be nil.
func (st *stage) putAPI(api, earlier *openapi.API) error {
	for _, c := range []*catalog.Growing{st.catalog, st.shipped} {
		if earlier != nil {
			for _, p := range earlier.Processors() {
				c.RemoveProcessor(p.ID())
			}
		}
		for _, p := range api.Processors() {
			if err := c.AddProcessor(p); err != nil {
				return Refuse(Unprocessable, "OPENAPI_INVALID", "The operations cannot be node types: %v", err)
			}
		}
	}
	return nil
}

// offer makes a workflow a node type.
func (st *stage) offer(w *workflow.Workflow) error {
	return st.catalog.AddProcessor(workflowProcessor(interfaceOf(w)))
}

// restageLanes follows the shapes and the port configuration.
func (s *Service) restageLanes(ctx context.Context, st *stage, overlay *value.Object) error {
	shapes, err := Shapes.On(s).layersOf(ctx)
	if err != nil {
		return err
	}
	overlays := []*value.Object{overlay}
	if overlay == nil {
		if overlays, err = s.bodies(ctx, kindLanes); err != nil {
			return err
		}
	}
	c, err := withLanes(st.catalog.Catalog, inOrder(shapes.stored), overlays)
	if err == nil {
		st.catalog = c.Growing()
		st.site.catalog = st.catalog.Catalog
	}
	return err
}
