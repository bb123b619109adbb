package v1

import (
	"context"

	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// NodeTypeList is the catalogue.
type NodeTypeList struct {
	Items []*value.Object `json:"items" doc:"FlowDrop's catalogue entries, with capabilities."`
}

// CategoryList is in the palette's order.
type CategoryList struct {
	Items []service.Category `json:"items"`
}

func (d *doors) catalog() {
	view := service.Need{service.ViewNodeTypes}
	add(d, door{route: "GET /node-types", id: "listNodeTypes", summary: "List the node types that an author may pick", need: view},
		func(ctx context.Context, _ *nothing) (*NodeTypeList, error) {
			entries, err := d.Entries(ctx)
			return &NodeTypeList{entries}, err
		})
	add(d, door{route: "GET /categories", id: "listCategories", summary: "List the palette's groups", need: service.Need{service.ViewCategories}},
		func(ctx context.Context, _ *nothing) (*CategoryList, error) {
			categories, err := d.Categories(ctx)
			return &CategoryList{categories}, err
		})
	add(d, door{route: "GET /port-config", id: "getPortConfig", summary: "Get the ports' data types, and which may be joined", need: view},
		func(ctx context.Context, _ *nothing) (*lanes.Config, error) {
			c, err := d.Catalog(ctx)
			if err != nil {
				return nil, err
			}
			return c.Lanes(), nil
		})
	d.items()
}
