package v1

import (
	"context"
	"slices"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// File is a workflow in any format.
type File struct {
	Name string `json:"name,omitzero" doc:"It appears in problems, and is the id of a short file that has none."`
	Text string `json:"text"`
}

// Verdict is all that is wrong with a workflow.
type Verdict struct {
	Valid    bool              `json:"valid"`
	Problems workflow.Problems `json:"problems"`
	Gates    []Gate            `json:"gates" doc:"The nodes that would stop an unattended run for approval."`
	Ports    []AddedPorts      `json:"ports" doc:"Of each node whose settings add any."`
}

// Gate is a node that asks before it runs.
type Gate struct {
	NodeID   string `json:"node_id"`
	MayWaive bool   `json:"may_waive" doc:"Whether its type lets an author turn that off."`
}

// Converted is a workflow in another format.
type Converted struct {
	Text     string            `json:"text"`
	Document *value.Object     `json:"document"`
	Problems workflow.Problems `json:"problems"`
	Notes    []string          `json:"notes,omitempty" doc:"What an export has left out."`
}

// Imported says what became of a file.
type Imported struct {
	File      string            `json:"file"`
	Kind      string            `json:"kind"`
	ID        string            `json:"id,omitzero"`
	Version   int64             `json:"version,omitzero"`
	Outcome   string            `json:"outcome" enum:"imported,unchanged,refused,draft,skipped"`
	Changed   bool              `json:"changed,omitzero" doc:"Whether anything was written, or in a dry run would be."`
	Reason    string            `json:"reason,omitzero" doc:"Why it was skipped."`
	Error     string            `json:"error,omitzero"`
	Code      string            `json:"error_code,omitzero"`
	Problems  workflow.Problems `json:"problems"`
	Hooks     []Hook            `json:"hooks,omitempty" doc:"Where it takes requests, for a caller who may edit it."`
	NodeTypes []string          `json:"node_types,omitempty" doc:"Those of an OpenAPI document."`
	Repairs   []string          `json:"repairs,omitempty" doc:"What was mended. Each is among the problems too."`
	Missing   []service.Missing `json:"missing,omitempty" doc:"What it needs, and the server lacks."`
	Diff      string            `json:"diff,omitzero" doc:"In a dry run, a unified diff against what is there."`
}

// ExportedFile is a file with no secret in it.
type ExportedFile struct {
	File
	Notes []string `json:"notes,omitempty" doc:"What was left out."`
}

// SiteFiles are a site's own node types, categories, shapes, APIs and forms.
type SiteFiles struct {
	Files []File   `json:"files"`
	Notes []string `json:"notes" doc:"What was left out."`
}

// ImportRequest has the files of one import.
type ImportRequest struct {
	Files      []File    `json:"files" maxItems:"20000"`
	OpenAPI    APIChoice `json:"openapi,omitzero" doc:"For each OpenAPI document among them."`
	DryRun     bool      `json:"dry_run,omitzero" doc:"Judge the files, and write nothing."`
	KeepDrafts bool      `json:"keep_drafts,omitzero" doc:"Keep a workflow that lacks a processor as a draft. Its outcome is then draft, and not refused."`
}

// ImportReport has an item for each file, in their order.
type ImportReport struct {
	Items []Imported `json:"items"`
}

func (d *doors) files() {
	view := service.Need{service.ViewWorkflows}
	add(d, door{route: "POST /validate", id: "validate", summary: "Find all that is wrong with a document", need: view}, d.validate)
	add(d, door{route: "POST /convert", id: "convert", summary: "Read a file in any format, and write it in another", need: view}, d.convert)
	add(d, door{route: "POST /import", id: "import", summary: "Take the workflows, OpenAPI documents, triggers, forms, node types, categories and shapes that are valid, updating by id", need: service.ImportNeed, inflates: true}, d.importFiles)
	add(d, door{route: "GET /export", id: "exportSite", summary: "Write the site's own node types, categories, shapes, APIs and forms as files", need: view}, d.exportSite)
	add(d, door{route: "GET /workflows/{id}/export", id: "exportWorkflow", summary: "Write a workflow as a file", need: view}, d.export)
}

func (d *doors) validate(ctx context.Context, in *struct {
	Body struct {
		Document *value.Object `json:"document"`
	}
},
) (*Verdict, error) {
	document, err := workflow.FromObject(in.Body.Document)
	if err != nil {
		return &Verdict{Problems: service.RefusalOf(err).Problems}, nil
	}
	checked, err := d.Check(ctx, document)
	if err != nil {
		return nil, err
	}
	return d.verdictOf(ctx, checked)
}

func (d *doors) verdictOf(ctx context.Context, checked *service.Checked) (verdict *Verdict, err error) {
	verdict = &Verdict{Valid: checked.Plan != nil, Problems: checked.Problems}
	if verdict.Valid {
		for n := range checked.Plan.All {
			if n.Gated && !slices.ContainsFunc(verdict.Gates, func(g Gate) bool { return g.NodeID == n.ID }) {
				verdict.Gates = append(verdict.Gates, Gate{n.ID, n.Kind.Governance.AuthorMayWaive || !n.Kind.Governance.Asks})
			}
		}
	}
	verdict.Ports, err = d.addedPorts(ctx, checked.Document)
	return verdict, err
}

func (d *doors) convert(ctx context.Context, in *struct {
	Body struct {
		File
		To     workflow.Format `json:"to" enum:"flowdrop,drupal,short,mermaid"`
		Export bool            `json:"export,omitzero" doc:"Leave webhook tokens and secrets out of the text, as an export does."`
	}
},
) (*Converted, error) {
	checked, err := d.Read(ctx, in.Body.Name, []byte(in.Body.Text))
	if err != nil {
		return nil, err
	}
	converted := &Converted{Document: checked.Document.Object(), Problems: checked.Problems}
	var text []byte
	if in.Body.Export {
		text, converted.Notes, err = d.ExportDocument(ctx, checked.Document, in.Body.To)
	} else {
		text, err = d.Write(ctx, checked.Document, in.Body.To)
	}
	converted.Text = string(text)
	return converted, err
}

func (d *doors) importFiles(ctx context.Context, in *struct{ Body ImportRequest }) (*ImportReport, error) {
	options := service.ImportOptions{DryRun: in.Body.DryRun, KeepDrafts: in.Body.KeepDrafts}
	results, err := d.Import(ctx, options, api.Project(in.Body.Files, func(f File) service.File {
		return service.File{Name: f.Name, Data: []byte(f.Text), API: openapi.Choice(in.Body.OpenAPI)}
	})...)
	return &ImportReport{api.Project(results, ImportedOf)}, err
}

// ImportedOf describes a file's result.
func ImportedOf(r service.Imported) Imported {
	imported := Imported{
		File: r.File, Kind: r.Kind, ID: r.ID, Version: r.Version, Outcome: "unchanged", Reason: r.Skipped, Problems: r.Warnings,
		Hooks: api.Project(r.Hooks, hookOf), NodeTypes: r.NodeTypes, Missing: r.Missing,
	}
	if r.Refusal == nil || r.Draft {
		imported.Changed, imported.Repairs, imported.Diff = r.Changed, r.Repairs, r.Diff
	}
	if r.Refusal != nil {
		imported.Error, imported.Code, imported.Problems = r.Refusal.Message, r.Refusal.Code, r.Refusal.Problems
	}
	switch {
	case r.Draft:
		imported.Outcome = "draft"
	case r.Refusal != nil:
		imported.Outcome = "refused"
	case r.Skipped != "":
		imported.Outcome = "skipped"
	case r.Changed:
		imported.Outcome = "imported"
	}
	return imported
}

func (d *doors) exportSite(ctx context.Context, _ *nothing) (*SiteFiles, error) {
	site, err := d.ExportSite(ctx)
	if err != nil {
		return nil, err
	}
	return &SiteFiles{api.Project(site.Files, func(f service.File) File { return File{f.Name, string(f.Data)} }), site.Notes}, nil
}

func (d *doors) export(ctx context.Context, in *struct {
	ByID
	Format workflow.Format `query:"format" enum:"flowdrop,drupal,short,mermaid" default:"short"`
	Draft  bool            `query:"draft" doc:"Write the draft, and not what is published."`
},
) (*ExportedFile, error) {
	text, notes, err := d.Export(ctx, in.ID, service.Side(!in.Draft), in.Format)
	name := in.ID + extensions[in.Format]
	if document.IsCases(name) { // An import would pass over it.
		name = in.ID + ".workflow" + extensions[in.Format]
	}
	return &ExportedFile{File{name, string(text)}, notes}, err
}

var extensions = map[workflow.Format]string{workflow.FlowDrop: ".json", workflow.Drupal: ".yml", workflow.Short: ".yaml", workflow.Mermaid: ".mmd"}
