package v1

import (
	"context"

	"github.com/weirflow/weir/internal/graph/doctor"
	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/graph/migrate"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Diagnosis is a [Verdict] whose problems are the doctor's.
type Diagnosis struct {
	Valid    bool             `json:"valid"`
	Problems []doctor.Finding `json:"problems"`
	Gates    []Gate           `json:"gates" doc:"The nodes that would stop an unattended run for approval."`
	Ports    []AddedPorts     `json:"ports" doc:"Of each node whose settings add any."`
}

// Treated is a document after a remedy. Nothing has been stored.
type Treated struct {
	Label      string        `json:"label" doc:"What was done."`
	Operations []any         `json:"operations" doc:"The edits that were made, each as {op, …}."`
	Document   *value.Object `json:"document"`
}

// Migration is a batch of edits.
type Migration struct {
	Operations []any  `json:"operations" doc:"Each is {op, …}."`
	Note       string `json:"note,omitzero" maxLength:"2000" doc:"For the version that is published."`
	DryRun     bool   `json:"dry_run,omitzero"`
}

// Migrated says what became of a workflow.
type Migrated struct {
	Workflow string            `json:"workflow"`
	Outcome  string            `json:"outcome" enum:"applied,noop,refused"`
	Steps    []string          `json:"steps" enum:"applied,noop,refused,skipped" doc:"The outcome of each operation. None is kept if the batch is refused."`
	Problems workflow.Problems `json:"problems" doc:"The reasons for a refusal, or else the result's warnings."`
	Version  int64             `json:"version,omitzero" doc:"The one that was published, if any."`
}

func (d *doors) doctor() {
	editing := service.Need{service.EditWorkflows}
	add(d, door{route: "POST /diagnose", id: "diagnose", summary: "Find all that is wrong with a document, with remedies", need: service.Need{service.ViewWorkflows}}, d.diagnose)
	add(d, door{route: "POST /remedy", id: "remedy", summary: "Take one remedy on a document, and store nothing", need: editing}, d.remedy)
	add(d, door{route: "POST /workflows/{id}/migrate", id: "migrateWorkflow", summary: "Edit what is published and the draft, wholly or not at all", need: editing}, d.migrate)
}

func (d *doors) diagnose(ctx context.Context, in *struct {
	Body struct {
		Document *value.Object `json:"document"`
	}
},
) (*Diagnosis, error) {
	document, err := workflow.FromObject(in.Body.Document)
	if err != nil {
		return &Diagnosis{Problems: doctor.OfForm(service.RefusalOf(err).Problems)}, nil
	}
	found, err := d.Diagnose(ctx, document)
	if err != nil {
		return nil, err
	}
	verdict, err := d.verdictOf(ctx, &service.Checked{Document: document, Plan: found.Plan})
	return &Diagnosis{verdict.Valid, found.Findings, verdict.Gates, verdict.Ports}, err
}

func (d *doors) remedy(ctx context.Context, in *struct {
	Body struct {
		Document *value.Object     `json:"document"`
		Problem  string            `json:"problem" doc:"The id of one of the document's problems. The answer is 409 if it is gone."`
		Remedy   string            `json:"remedy"`
		Params   map[string]string `json:"params,omitzero"`
	}
},
) (*Treated, error) {
	document, err := workflow.FromObject(in.Body.Document)
	if err != nil {
		return nil, err
	}
	treatment, err := d.Treat(ctx, document, in.Body.Problem, in.Body.Remedy, in.Body.Params)
	if err != nil {
		return nil, err
	}
	return &Treated{treatment.Label, value.ObjectOf("list", treatment.Operations).List("list"), treatment.Result.Object()}, nil
}

func (d *doors) migrate(ctx context.Context, in *struct {
	ByID
	Body Migration
},
) (*Migrated, error) {
	ops, err := migrate.Read(in.Body.Operations)
	if err != nil {
		return nil, service.Refuse(service.Invalid, edit.CodeInvalid, "The migration cannot be read: %v", err)
	}
	report, err := d.Migrate(ctx, in.ID, service.Migration{Operations: ops, Note: in.Body.Note, DryRun: in.Body.DryRun})
	return (*Migrated)(report), err
}
