package v1

import (
	"context"
	"net/http"
	"strings"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Stored is an item of the catalogue as an admin edits it.
type Stored[T any] struct {
	ID         string             `json:"id"`
	Origin     service.ItemOrigin `json:"origin" enum:"built_in,changed,custom" doc:"A changed one can be reset, and a custom one deleted."`
	Definition T                  `json:"definition"`
}

// ListOf has all the items of one kind, by id.
type ListOf[T any] struct {
	Items []Stored[T] `json:"items"`
}

// Processor is the behaviour that a node type configures.
type Processor struct {
	ID           string            `json:"id"`
	Parameters   *value.Object     `json:"parameters" doc:"A JSON Schema."`
	Outputs      *value.Object     `json:"outputs" doc:"A JSON Schema."`
	Capabilities []node.Capability `json:"capabilities"`
	Suggested    *value.Object     `json:"suggested" doc:"The node type that it suggests for itself."`
}

// ProcessorList is by id.
type ProcessorList struct {
	Items []Processor `json:"items"`
}

// PortOverlay is the site's changes to the port configuration.
type PortOverlay struct {
	Overlay *value.Object `json:"overlay" doc:"In the form of the port configuration, with every part optional."`
}

func storedOf[T any](item *service.Item[T], err error) (*Stored[T], error) {
	return (*Stored[T])(item), err
}

func (d *doors) items() {
	addItems(d, service.NodeTypes.On(d.Service), "node-types", "NodeType", "node type")
	addItems(d, service.Categories.On(d.Service), "categories", "Category", "category")
	addItems(d, service.Shapes.On(d.Service), "shapes", "Shape", "port shape")

	view := service.Need{service.ViewNodeTypes, service.AdministerNodeTypes}
	add(d, door{
		route: "PUT /catalog/node-types/{id}/confirmation", id: "setConfirmation", summary: "Set a node type's confirmation policy",
		need: service.Need{service.AdministerConfirmation},
	}, func(ctx context.Context, in *struct {
		ByID
		Body struct {
			Confirmation *service.Confirmation `json:"confirmation,omitzero" doc:"Without it, the processor decides, and authors may waive or require."`
		}
	},
	) (*Stored[service.NodeType], error) {
		return storedOf(d.SetConfirmation(ctx, in.ID, in.Body.Confirmation))
	})
	add(d, door{route: "GET /catalog/processors", id: "listProcessors", summary: "List what a node type can be made over", need: view},
		func(ctx context.Context, _ *nothing) (*ProcessorList, error) {
			processors, err := d.Processors(ctx)
			return &ProcessorList{api.Project(processors, func(p *node.Processor) Processor {
				return Processor{p.ID(), p.Parameters(), p.Outputs(), p.Capabilities(), catalog.DefaultType(p)}
			})}, err
		})
	add(d, door{route: "GET /catalog/port-config", id: "getPortOverlay", summary: "Get the site's changes to the port configuration", need: view},
		func(ctx context.Context, _ *nothing) (*PortOverlay, error) {
			overlay, err := d.PortOverlay(ctx)
			return &PortOverlay{overlay}, err
		})
	add(d, door{
		route: "PUT /catalog/port-config", id: "setPortOverlay", summary: "Replace the site's changes to the port configuration",
		need: service.Need{service.AdministerNodeTypes},
	}, func(ctx context.Context, in *struct{ Body PortOverlay }) (*PortOverlay, error) {
		_, err := d.SetPortOverlay(ctx, in.Body.Overlay)
		return &in.Body, err
	})
}

func addItems[T any](d *doors, items service.Items[T], segment, name, noun string) {
	view, change := service.Need{items.View, items.Change}, service.Need{items.Change}
	doorFor := func(route, verb, summary string, need service.Need) door {
		method, rest, _ := strings.Cut(route, " ")
		return door{route: method + " /catalog/" + segment + rest, id: verb + name, summary: strings.Replace(summary, "ITEM", noun, 1), need: need}
	}
	add(d, doorFor("GET", "listEvery", "List every ITEM, enabled or not", view), func(ctx context.Context, _ *nothing) (*ListOf[T], error) {
		all, err := items.List(ctx)
		return &ListOf[T]{api.Project(all, func(item *service.Item[T]) Stored[T] { return Stored[T](*item) })}, err
	})
	create := doorFor("POST", "create", "Create a ITEM", change)
	create.status = http.StatusCreated
	add(d, create, func(ctx context.Context, in *struct{ Body T }) (*Stored[T], error) {
		return storedOf(items.Create(ctx, in.Body))
	})
	add(d, doorFor("GET /{id}", "get", "Get a ITEM", view), func(ctx context.Context, in *ByID) (*Stored[T], error) {
		return storedOf(items.Get(ctx, in.ID))
	})
	add(d, doorFor("PUT /{id}", "replace", "Change a ITEM", change), func(ctx context.Context, in *struct {
		ByID
		Body T
	},
	) (*Stored[T], error) {
		return storedOf(items.Replace(ctx, in.ID, in.Body))
	})
	addWhole(d, doorFor("DELETE /{id}", "delete", "Delete a ITEM that is not built in", change), func(ctx context.Context, in *ByID) (*nothing, error) {
		return nil, items.Delete(ctx, in.ID)
	})
	add(d, doorFor("POST /{id}/reset", "reset", "Drop the changes to a built-in ITEM", change), func(ctx context.Context, in *ByID) (*Stored[T], error) {
		return storedOf(items.Reset(ctx, in.ID))
	})
	add(d, doorFor("GET /{id}/export", "export", "Write a ITEM as Drupal's file", view), func(ctx context.Context, in *ByID) (*File, error) {
		file, err := items.Export(ctx, in.ID)
		if err != nil {
			return nil, err
		}
		return &File{file.Name, string(file.Data)}, nil
	})
}
