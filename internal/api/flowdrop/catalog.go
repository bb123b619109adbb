package flowdrop

import (
	"net/http"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

func (d *doors) catalog() {
	view := service.Need{service.ViewNodeTypes}
	d.add("GET /nodes", view, d.listNodes)
	d.add("GET /nodes/{id}", view, d.nodeOrCategory)
	d.add("GET /nodes/{id}/metadata", view, func(r request) (any, error) { return d.Entry(r.Context(), r.id()) })
	d.add("GET /port-config", view, d.portConfig)
	d.addRefusing("GET /categories", service.Need{service.ViewCategories}, d.listCategories, func(f *api.Failure) any {
		if f.Status >= http.StatusInternalServerError {
			f.Message = "Failed to fetch categories" // META-3
		}
		return enveloped(f)
	})
	d.addRefusing("GET /workflows/{id}/schema", service.Need{service.ViewSchemas}, d.schema, func(f *api.Failure) any {
		if f.Status == http.StatusNotFound { // META-5
			return value.ObjectOf("error", "Workflow not found.", "error_code", f.Code)
		}
		return enveloped(f)
	})
}

func (d *doors) portConfig(r request) (any, error) {
	c, err := d.Catalog(r.Context())
	if err != nil {
		return nil, err
	}
	return c.Lanes(), nil
}

func (d *doors) listNodes(r request) (any, error) {
	category, err := r.query("category")
	if err != nil {
		return nil, err
	}
	search, err := r.query("search")
	if err != nil {
		return nil, err
	}
	return d.nodesIn(r, category, search)
}

func (d *doors) nodesIn(r request, category, search string) ([]*value.Object, error) {
	entries, err := d.Entries(r.Context())
	return slices.DeleteFunc(entries, func(e *value.Object) bool {
		about := strings.ToLower(e.Text("id") + "\n" + e.Text("name") + "\n" + e.Text("description"))
		return category != "" && e.Text("category") != category || !strings.Contains(about, strings.ToLower(search))
	}), err
}

// nodeOrCategory serves two routes that share a path. A node type's id wins.
func (d *doors) nodeOrCategory(r request) (any, error) {
	entry, err := d.Entry(r.Context(), r.id())
	if err == nil {
		return entry, nil
	} else if members, _ := d.nodesIn(r, r.id(), ""); len(members) > 0 {
		return members, nil
	}
	return nil, err
}

func (d *doors) listCategories(r request) (any, error) {
	categories, err := d.Categories(r.Context())
	return api.Project(slices.DeleteFunc(categories, func(c service.Category) bool { return !c.Enabled }), func(c service.Category) any {
		return value.ObjectOf("name", c.ID, "label", c.Label, "icon", c.Icon, "color", c.Color, "description", c.Description)
	}), err
}

// schema is a bare document, and each of its two variants has a tag of its own (META-4, META-6).
func (d *doors) schema(r request) (any, error) {
	annotated := r.flag("annotated")
	snapshot, err := d.Schema(r.Context(), r.id(), annotated)
	if err != nil {
		return nil, err
	}
	tag, caching := `"`+snapshot.Version+`"`, "public, max-age=60"
	if annotated {
		tag, caching = `"`+snapshot.Version+`+annotated"`, "no-cache"
	}
	header := r.w.Header()
	header.Set("ETag", tag)
	header.Set("Cache-Control", caching)
	header.Set("Vary", "Authorization, Cookie") // Or a shared cache would serve it to anybody.
	if r.Header.Get("If-None-Match") == tag {
		return reply{http.StatusNotModified, &value.Object{}}, nil
	}
	return reply{http.StatusOK, snapshot}, nil
}
