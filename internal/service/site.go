package service

import (
	"context"
	"fmt"
	"sync"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// The kinds of document that make up a site's catalogue.
const (
	kindNodeType  store.Kind = "node_type"
	kindCategory  store.Kind = "category"
	kindShape     store.Kind = "shape"
	kindLanes     store.Kind = "port_config"
	kindInterface store.Kind = "interface"
)

// site is the catalogue as it stands, and the workflows compiled against it.
type site struct {
	catalog *catalog.Catalog
	workflowTypes
	// nodeTypes are those that are stored, by id.
	nodeTypes map[string]*value.Object
	// published holds a *definition for each workflow that has been launched.
	published sync.Map
}

func (s *Service) site(ctx context.Context) (*site, error) {
	if st := stageOf(ctx); st != nil {
		return st.site, nil
	}
	return s.sites.get(ctx, s.store, s.readSite)
}

func (s *Service) readSite(ctx context.Context) (*site, error) {
	stored := map[store.Kind][]*value.Object{}
	for _, kind := range []store.Kind{kindNodeType, kindShape, kindLanes} {
		bodies, err := s.bodies(ctx, kind)
		if err != nil {
			return nil, err
		}
		stored[kind] = bodies
	}
	current := &site{nodeTypes: map[string]*value.Object{}}
	for _, t := range stored[kindNodeType] {
		current.nodeTypes[t.Text("id")] = t
	}
	if earlier := s.sites.kept; earlier != nil { // Its lock is held.
		current.workflowTypes = earlier.workflowTypes
	}
	var err error
	if current.workflowTypes, err = s.readWorkflowTypes(ctx, current.workflowTypes); err != nil {
		return nil, err
	}
	c, err := current.shipped.With(stored[kindNodeType]...)
	if err != nil {
		return nil, err
	}
	current.catalog, err = withLanes(c, stored[kindShape], stored[kindLanes])
	return current, err
}

func (s *Service) bodies(ctx context.Context, kind store.Kind) (bodies []*value.Object, err error) {
	documents, err := s.store.Documents(ctx, kind)
	for _, d := range documents {
		bodies = append(bodies, d.Body)
	}
	return bodies, err
}

func withLanes(c *catalog.Catalog, storedShapes, overlays []*value.Object) (_ *catalog.Catalog, err error) {
	shapes := make([]lanes.Shape, len(storedShapes))
	for i, shape := range storedShapes {
		if err := value.Decode(shape, &shapes[i]); err != nil {
			return nil, fmt.Errorf("the shape %q: %w", shape.Text("id"), err)
		}
	}
	var overlay lanes.Config
	for _, document := range overlays {
		if overlay, err = lanes.ReadOverlay(document); err != nil {
			return nil, fmt.Errorf("the port configuration: %w", err)
		}
	}
	return c.WithLanes(shapes, overlay), nil
}

// catalogWith adds workflows and outside systems, as node types, and stored node types to the binary's.
func (s *Service) catalogWith(interfaces []*value.Object, outside sources, nodeTypes []*value.Object) (*catalog.Catalog, error) {
	processors, err := outside.processors()
	if err != nil {
		return nil, err
	}
	for _, described := range interfaces {
		processors = append(processors, workflowProcessor(described))
	}
	c, err := s.config.Catalog.WithProcessors(processors...)
	if err != nil {
		return nil, err
	}
	return c.With(nodeTypes...)
}
