package service

import (
	"context"
	"errors"

	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// Shapes are the ports' data types that have a schema: those that processors declare, and the site's own.
var Shapes = &ItemKind[lanes.Shape]{
	kind: kindShape, noun: "port shape", code: "SHAPE", filePrefix: "flowdrop_node_type.flowdrop_port_shape.",
	View: ViewNodeTypes, Change: AdministerNodeTypes,
	builtIn: func(current *site) (map[string]*value.Object, error) {
		return documentsByID(current.shipped.Shapes())
	},
	admit: func(_ context.Context, _ *Service, c *itemChange[lanes.Shape]) error {
		if c.after == nil {
			return nil // Its ports fall back to the lane of their JSON type.
		} else if err := c.after.Check(); err != nil {
			return Refuse(Unprocessable, "SHAPE_INVALID", "The shape cannot be saved: %v.", err)
		}
		return nil
	},
	fromExport: func(document *value.Object, _ func(string, ...any)) {
		emptyAs(document, []any{}, "widens_to")
		emptyAs(document, &value.Object{}, "schema")
		if document.Get("status") == true {
			document.Delete("status")
		}
	},
}

func documentsByID[T any](definitions []T) (map[string]*value.Object, error) {
	byID := map[string]*value.Object{}
	for _, definition := range definitions {
		document, err := documentOf(definition)
		if err != nil {
			return nil, err
		}
		byID[document.Text("id")] = document
	}
	return byID, nil
}

// overlayID is that of the one document of its kind.
const overlayID = "port_config"

// PortOverlay returns the site's changes to the ports' data types (SCH-41).
func (s *Service) PortOverlay(ctx context.Context) (*value.Object, error) {
	if _, err := Allow(ctx, ViewNodeTypes, AdministerNodeTypes); err != nil {
		return nil, err
	}
	stored, err := s.store.Document(ctx, kindLanes, overlayID)
	if errors.Is(err, store.ErrNotFound) {
		return &value.Object{}, nil
	}
	return stored.Body, err
}

// SetPortOverlay replaces them, and reports whether they differ.
func (s *Service) SetPortOverlay(ctx context.Context, overlay *value.Object) (bool, error) {
	if _, err := Allow(ctx, AdministerNodeTypes); err != nil {
		return false, err
	} else if _, err := lanes.ReadOverlay(overlay); err != nil {
		return false, Refuse(Unprocessable, "PORT_CONFIG_INVALID", "The port configuration cannot be saved: %v.", err)
	}
	before, err := s.PortOverlay(ctx)
	if overlay = orEmpty(overlay); err != nil || value.Equal(before, overlay) {
		return false, err
	}
	return true, s.audited(ctx, "port_config.change", overlayID, differences(before, overlay), func(tx *store.Tx) error {
		return tx.PutDocument(kindLanes, overlayID, overlay)
	})
}
