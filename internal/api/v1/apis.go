package v1

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/workflow"
)

// APIChoice is what is decided at the import of an OpenAPI document. What it leaves out stays as it was.
type APIChoice openapi.Choice

// ImportedAPI is one whose operations are node types.
type ImportedAPI struct {
	ID         string            `json:"id"`
	Label      string            `json:"label"`
	Version    string            `json:"version,omitzero" doc:"The document's own."`
	BaseURL    string            `json:"base_url,omitzero" doc:"If it replaces the document's servers."`
	Credential string            `json:"credential,omitzero"`
	Chosen     bool              `json:"chosen" doc:"False if it takes all of a document's operations."`
	Operations []APIOperation    `json:"operations"`
	ChangedAt  time.Time         `json:"changed_at"`
	Warnings   workflow.Problems `json:"warnings,omitempty" doc:"Of a save."`
}

// APIOperation is one method on one path.
type APIOperation struct {
	ID       string `json:"id"`
	Method   string `json:"method"`
	Path     string `json:"path"`
	Summary  string `json:"summary"`
	Server   string `json:"server,omitzero" doc:"The document's address for it."`
	Asks     bool   `json:"asks" doc:"Whether its node waits for confirmation by default."`
	NodeType string `json:"node_type,omitzero" doc:"Once it is imported."`
}

// SkippedOperation cannot be imported.
type SkippedOperation openapi.Skipped

// APIOffer is what an OpenAPI document has.
type APIOffer struct {
	ID         string             `json:"id" doc:"The id that its title gives."`
	Title      string             `json:"title"`
	Version    string             `json:"version"`
	Servers    []string           `json:"servers" doc:"They may be relative."`
	Operations []APIOperation     `json:"operations"`
	Skipped    []SkippedOperation `json:"skipped"`
}

// APIList is by id.
type APIList struct {
	Items []*ImportedAPI `json:"items"`
}

// APIChange imports a document, or changes what was imported.
type APIChange struct {
	Text       string   `json:"text,omitzero" doc:"An OpenAPI 3.0 or 3.1 document, in JSON or YAML. A new API needs it."`
	Label      string   `json:"label,omitzero" maxLength:"100"`
	BaseURL    *string  `json:"base_url,omitzero" doc:"Replaces the document's servers, unless empty."`
	Credential *string  `json:"credential,omitzero" doc:"The one that its nodes use unless they name another."`
	Operations []string `json:"operations,omitzero" doc:"Those to take, by id or operationId. The default is those chosen before, or else all."`
	All        bool     `json:"all_operations,omitzero" doc:"Take all, whichever were chosen before."`
}

func apiOperationOf(o openapi.Operation) APIOperation {
	return APIOperation{ID: o.ID, Method: o.Method, Path: o.Path, Summary: o.Summary, Server: o.Server, Asks: o.Changes()}
}

func importedAPIOf(a *service.API) *ImportedAPI {
	described := &ImportedAPI{a.ID, a.Label, a.Version, a.BaseURL, a.Credential, a.Chosen, api.Project(a.Operations, apiOperationOf), a.ChangedAt.Time(), nil}
	for i := range a.Operations {
		described.Operations[i].NodeType = a.TypeID(&a.Operations[i])
	}
	return described
}

func (d *doors) apis() {
	need := service.Need{service.AdministerNodeTypes}
	add(d, door{route: "GET /apis", id: "listAPIs", summary: "List the APIs whose operations are node types", need: need},
		func(ctx context.Context, _ *nothing) (*APIList, error) {
			apis, err := d.APIs(ctx)
			return &APIList{api.Project(apis, importedAPIOf)}, err
		})
	add(d, door{route: "POST /apis/read", id: "readAPI", summary: "List an OpenAPI document's operations, and store nothing", need: need}, d.readAPI)
	add(d, door{route: "PUT /apis/{id}", id: "putAPI", summary: "Import an OpenAPI document, or change what was imported", need: need}, d.putAPI)
	addWhole(d, door{route: "DELETE /apis/{id}", id: "deleteAPI", summary: "Remove an API, and its node types", need: need},
		func(ctx context.Context, in *ByID) (*nothing, error) { return nil, d.DeleteAPI(ctx, in.ID) })
}

func (d *doors) readAPI(ctx context.Context, in *struct{ Body File }) (*APIOffer, error) {
	offered, err := d.ReadAPI(ctx, service.File{Name: in.Body.Name, Data: []byte(in.Body.Text)})
	if err != nil {
		return nil, err
	}
	return APIOfferOf(offered), nil
}

// APIOfferOf describes a document.
func APIOfferOf(offered *openapi.Document) *APIOffer {
	skipped := api.Project(offered.Skipped, func(s openapi.Skipped) SkippedOperation { return SkippedOperation(s) })
	return &APIOffer{offered.ID, offered.Title, offered.Version, offered.Servers, api.Project(offered.Operations, apiOperationOf), skipped}
}

func (d *doors) putAPI(ctx context.Context, in *struct {
	ByID
	Body APIChange
},
) (*ImportedAPI, error) {
	b := in.Body
	api, result, err := d.PutAPI(ctx, []byte(b.Text), openapi.Choice{ID: in.ID, Label: b.Label, BaseURL: b.BaseURL, Credential: b.Credential, Operations: b.Operations, All: b.All})
	if err != nil {
		return nil, err
	}
	described := importedAPIOf(api)
	described.Warnings = result.Warnings
	return described, nil
}
