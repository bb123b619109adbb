package flowdrop

import (
	"net/http"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/graph/manifest"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const usualPage = 50

func (d *doors) workflows() {
	view := service.Need{service.ViewWorkflows}
	d.add("GET /workflows", view, d.listWorkflows)
	d.add("POST /workflows", service.Need{service.CreateWorkflows}, d.createWorkflow)
	d.add("GET /workflows/{id}", view, func(r request) (any, error) { return d.readWorkflow(r, r.id()) })
	d.add("PUT /workflows/{id}", service.Need{service.EditWorkflows}, d.updateWorkflow)
	d.add("DELETE /workflows/{id}", service.Need{service.DeleteWorkflows}, func(r request) (any, error) {
		if err := d.DeleteWorkflow(r.Context(), r.id()); err != nil {
			return nil, err
		}
		return value.ObjectOf("id", r.id()), nil
	})
}

func (d *doors) listWorkflows(r request) (any, error) {
	search, err := r.query("search")
	if err != nil {
		return nil, err
	}
	filter := store.WorkflowFilter{Search: search, Limit: r.number("limit", usualPage, 1, largestPage), Offset: r.offset()}
	listed, total, err := d.WorkflowsWithDocuments(r.Context(), filter, service.Published)
	if err != nil {
		return nil, err
	}
	var objects []*value.Object
	for _, w := range listed {
		object, err := d.workflowObject(r, w)
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return page(objects, total, filter.Limit, filter.Offset), nil
}

func (d *doors) readWorkflow(r request, id string) (*value.Object, error) {
	w, err := d.Workflow(r.Context(), id, service.Published)
	if err != nil {
		return nil, err
	}
	return d.workflowObject(r, w)
}

func (d *doors) createWorkflow(r request) (any, error) {
	body, err := r.body()
	if err != nil {
		return nil, err
	}
	return d.createFrom(r, body)
}

func (d *doors) createFrom(r request, body *value.Object) (any, error) {
	id, isText := body.Get("id").(string)
	if !isText && body.Get("id") != nil {
		return nil, service.Refuse(service.Invalid, "INVALID_ID", "A workflow's id must be text.")
	}
	edit, err := editOf(body)
	if err != nil {
		return nil, err
	}
	document, err := edit(&workflow.Workflow{ID: id})
	if err != nil {
		return nil, err
	}
	w, err := d.CreatePublished(r.Context(), document)
	if err != nil {
		return nil, err
	}
	object, err := d.workflowObject(r, w)
	return success(http.StatusCreated, object), err
}

func (d *doors) updateWorkflow(r request) (any, error) {
	body, err := r.body()
	if err != nil {
		return nil, err
	}
	return d.updateFrom(r, body)
}

func (d *doors) updateFrom(r request, body *value.Object) (any, error) {
	revision, isWhole := body.Get("revision").(int64)
	if body.Get("revision") != nil && (!isWhole || revision < 1) {
		return nil, invalid(`The "revision" must be a whole number, from 1.`)
	}
	edit, err := editOf(body)
	if err != nil {
		return nil, err
	}
	w, err := d.EditPublished(r.Context(), r.id(), revision, edit)
	if err != nil {
		return nil, err
	}
	object, err := d.workflowObject(r, w)
	if err == nil && revision > 0 {
		object.Set("revision", w.Revision)
	}
	return object, err
}

// workflowObject is the one builder of STORE-14.
func (d *doors) workflowObject(r request, w *service.Workflow) (*value.Object, error) {
	c, err := d.Catalog(r.Context())
	if err != nil {
		return nil, err
	}
	document := w.Document.Object()
	nodes := api.Project(document.List("nodes"), func(n any) any { return c.Enrich(n.(*value.Object)) })
	metadata := w.Document.Metadata.Clone()
	for key, v := range clientMetadata.All() {
		metadata.Set(key, v)
	}
	object := value.ObjectOf("id", w.ID, "name", w.Document.Name, "description", w.Document.Description,
		"nodes", nodes, "edges", document.Get("edges"), "metadata", metadata)
	if ports := manifest.Interface(w.Document); ports != nil {
		object.Set("interface", ports)
	}
	object.Set("created", w.CreatedAt.Time().Unix())
	object.Set("changed", w.ChangedAt.Time().Unix())
	object.Set("uid", w.OwnerID)
	return object, nil
}
