package v1

import (
	"context"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// WorkflowSummary is a workflow without its document.
type WorkflowSummary struct {
	ID               string    `json:"id"`
	Name             string    `json:"name"`
	Description      string    `json:"description"`
	Revision         int64     `json:"revision" doc:"Goes up at every change. A write names the one that it is based on."`
	PublishedVersion int64     `json:"published_version,omitzero" doc:"The version that runs. Absent if there is none."`
	HasDraft         bool      `json:"has_draft" doc:"Whether there are changes that have not been published."`
	CreatedAt        time.Time `json:"created_at"`
	ChangedAt        time.Time `json:"changed_at"`
}

// Workflow is a workflow with its draft.
type Workflow struct {
	WorkflowSummary
	Document *value.Object     `json:"document" doc:"The draft, as FlowDrop's document."`
	Warnings workflow.Problems `json:"warnings,omitempty" doc:"After publishing: what may surprise, such as a confirmation that nobody is there to give."`
}

// WorkflowPage is a part of the list.
type WorkflowPage struct {
	Items []WorkflowSummary `json:"items"`
	Total int64             `json:"total"`
}

// Version is a workflow as it was published.
type Version struct {
	Number    int64         `json:"number"`
	Author    string        `json:"author"`
	Note      string        `json:"note"`
	CreatedAt time.Time     `json:"created_at"`
	Document  *value.Object `json:"document,omitzero" doc:"Absent in a list."`
}

// VersionPage is a part of a workflow's history, newest first.
type VersionPage struct {
	Items []Version `json:"items"`
}

func summaryOf(w *store.Workflow) WorkflowSummary {
	return WorkflowSummary{w.ID, w.Name, w.Description, w.Revision, w.Published, w.Draft != nil, w.CreatedAt.Time(), w.ChangedAt.Time()}
}

func workflowOf(w *service.Workflow, err error) (*Workflow, error) {
	if err != nil {
		return nil, err
	}
	return &Workflow{summaryOf(w.Workflow), w.Document.Object(), w.Warnings}, nil
}

func versionOf(v *store.Version) Version {
	return Version{Number: v.Number, Author: v.Author, Note: v.Note, CreatedAt: v.CreatedAt.Time()}
}

func (d *doors) workflows() {
	view, edit, publish := service.Need{service.ViewWorkflows}, service.Need{service.EditWorkflows}, service.Need{service.PublishWorkflows}
	add(d, door{route: "GET /workflows", id: "listWorkflows", summary: "List workflows, the last changed first", need: view}, d.listWorkflows)
	add(d, door{
		route: "POST /workflows", id: "createWorkflow", summary: "Create a draft, which may be invalid",
		need: service.Need{service.CreateWorkflows}, status: http.StatusCreated,
	}, d.createWorkflow)
	add(d, door{route: "GET /workflows/{id}", id: "getWorkflow", summary: "Get a workflow with its draft", need: view},
		func(ctx context.Context, in *ByID) (*Workflow, error) {
			return workflowOf(d.Workflow(ctx, in.ID, service.Draft))
		})
	addWhole(d, door{route: "DELETE /workflows/{id}", id: "deleteWorkflow", summary: "Delete a workflow, and keep its runs", need: service.Need{service.DeleteWorkflows}},
		func(ctx context.Context, in *ByID) (*nothing, error) { return nil, d.DeleteWorkflow(ctx, in.ID) })
	add(d, door{route: "PUT /workflows/{id}/draft", id: "saveDraft", summary: "Replace the draft, unless it has changed", need: edit}, d.saveDraft)
	add(d, door{route: "POST /workflows/{id}/publish", id: "publishWorkflow", summary: "Make the draft the version that runs", need: publish}, d.publish)
	add(d, door{route: "POST /workflows/{id}/unpublish", id: "unpublishWorkflow", summary: "Stop new runs, and keep all else", need: publish},
		func(ctx context.Context, in *ByID) (*Workflow, error) { return workflowOf(d.Unpublish(ctx, in.ID)) })
	add(d, door{route: "GET /workflows/{id}/versions", id: "listVersions", summary: "List versions, newest first", need: view}, d.listVersions)
	add(d, door{route: "GET /workflows/{id}/versions/{number}", id: "getVersion", summary: "Get a version", need: view}, d.getVersion)
	add(d, door{route: "POST /workflows/{id}/versions/{number}/restore", id: "restoreVersion", summary: "Make a version the draft", need: edit}, d.restore)
}

func (d *doors) listWorkflows(ctx context.Context, in *struct {
	Paged
	Offset int    `query:"offset" minimum:"0"`
	Search string `query:"search" doc:"A part of the name, in any case."`
},
) (*WorkflowPage, error) {
	rows, total, err := d.Workflows(ctx, store.WorkflowFilter{Search: in.Search, Limit: in.Limit, Offset: in.Offset})
	return &WorkflowPage{api.Project(rows, summaryOf), total}, err
}

func (d *doors) createWorkflow(ctx context.Context, in *struct {
	Body struct {
		Document *value.Object `json:"document" doc:"FlowDrop's document. It needs a name. Without an id, one is made."`
	}
},
) (*Workflow, error) {
	document, err := workflow.FromObject(in.Body.Document)
	if err != nil {
		return nil, err
	}
	return workflowOf(d.CreateDraft(ctx, document))
}

func (d *doors) saveDraft(ctx context.Context, in *struct {
	ByID
	Body struct {
		Revision int64         `json:"revision" minimum:"1"`
		Document *value.Object `json:"document"`
	}
},
) (*Workflow, error) {
	document, err := workflow.FromObject(in.Body.Document)
	if err != nil {
		return nil, err
	}
	return workflowOf(d.SaveDraft(ctx, in.ID, in.Body.Revision, document))
}

func (d *doors) publish(ctx context.Context, in *struct {
	ByID
	Body struct {
		Revision int64  `json:"revision,omitzero" doc:"Refuses a draft that has changed since."`
		Note     string `json:"note,omitzero" maxLength:"2000"`
	} `required:"false"`
},
) (*Workflow, error) {
	return workflowOf(d.Publish(ctx, in.ID, in.Body.Revision, in.Body.Note))
}

func (d *doors) listVersions(ctx context.Context, in *struct {
	ByID
	Paged
	Before int64 `query:"before" doc:"The last number of the page before."`
},
) (*VersionPage, error) {
	versions, err := d.Versions(ctx, in.ID, in.Before, in.Limit)
	return &VersionPage{api.Project(versions, versionOf)}, err
}

func (d *doors) getVersion(ctx context.Context, in *struct {
	ByID
	Number int64 `path:"number"`
},
) (*Version, error) {
	stored, err := d.Version(ctx, in.ID, in.Number)
	if err != nil {
		return nil, err
	}
	version := versionOf(stored.Version)
	version.Document = stored.Document.Object()
	return &version, nil
}

func (d *doors) restore(ctx context.Context, in *struct {
	ByID
	Number int64 `path:"number"`
	Body   struct {
		Revision int64 `json:"revision,omitzero" doc:"Refuses a draft that has changed since."`
	} `required:"false"`
},
) (*Workflow, error) {
	return workflowOf(d.Restore(ctx, in.ID, in.Body.Revision, in.Number))
}
