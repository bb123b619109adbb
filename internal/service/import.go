package service

import (
	"context"
	"slices"

	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// ImportNeed lets a caller try. Each file then needs the permission for its kind.
var ImportNeed = Need{PublishWorkflows, AdministerNodeTypes, AdministerCategories, AdministerTriggers, AdministerForms}

const kindWorkflow store.Kind = "workflow"

// File is a workflow in any format, an OpenAPI document, or an export of a trigger, a form or an item of the catalogue.
type File struct {
	Name string
	Data []byte
	// API is for an OpenAPI document.
	API openapi.Choice
}

// ImportOptions says how files are taken.
type ImportOptions struct {
	// DryRun judges them, and writes nothing.
	DryRun bool
	// KeepDrafts stores a workflow that is refused for a missing processor as a draft.
	KeepDrafts bool
}

// Imported says what became of a file.
type Imported struct {
	File string
	// Kind is "workflow", "node_type", "category", "shape", "port_config", "api", "form" or "trigger".
	Kind, ID string
	Version  int64
	// Changed is false if the same was there already.
	Changed bool
	// Draft marks a refused workflow that is kept as one.
	Draft bool
	// Skipped says why a file is none of Weir's.
	Skipped  string
	Warnings workflow.Problems
	Repairs  []string
	Missing  []Missing
	// Diff is what a dry run would change in something that is there.
	Diff  string
	Hooks []Hook
	// NodeTypes are an API's.
	NodeTypes []string
	// Refusal is nil if the file was taken.
	Refusal *Refusal
}

// part is a file that has been read.
type part struct {
	*Imported
	kind store.Kind
	// A workflow has its own field, and any other kind a document.
	workflow *workflow.Workflow
	document *value.Object
	choice   openapi.Choice
}

// importer is one import.
type importer struct {
	*Service
	*stage
	ImportOptions
	// onlyNew never overwrites a workflow.
	onlyNew bool
	claimed map[[2]string]*Imported
}

// Import takes each file that is valid, over whatever has its id. The files may
// use each other, in any order.
func (s *Service) Import(ctx context.Context, options ImportOptions, files ...File) ([]Imported, error) {
	if _, err := Allow(ctx, ImportNeed...); err != nil {
		return nil, err
	}
	results, parts := make([]Imported, len(files)), make([]*part, len(files))
	for i, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		parts[i] = readPart(file, &results[i])
	}
	ctx, st, err := s.newStage(ctx, options.DryRun)
	if err != nil {
		return nil, err
	}
	return results, (&importer{Service: s, stage: st, ImportOptions: options}).take(ctx, parts)
}

// take goes from what others are judged by to what depends on them. Forms follow the
// workflows that declare them, so as to keep later edits. Its error is no fault of a file's.
func (m *importer) take(ctx context.Context, parts []*part) error {
	m.claimed = map[[2]string]*Imported{}
	for _, kind := range []store.Kind{kindAPI, kindCategory, kindShape, kindLanes, kindNodeType, kindWorkflow, store.KindForm, kindTrigger} {
		ofKind := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.kind != kind || p.Refusal != nil })
		if kind == kindWorkflow {
			if err := m.takeWorkflows(ctx, ofKind); err != nil {
				return err
			}
			continue
		}
		for _, p := range ofKind {
			if err := p.settle(m.takeItem(ctx, p)); err != nil {
				return err
			}
		}
		if err := m.followLanes(ctx, kind, ofKind); err != nil {
			return err
		}
	}
	return m.findMissing(ctx, parts)
}

func (m *importer) followLanes(ctx context.Context, kind store.Kind, parts []*part) error {
	i := slices.IndexFunc(parts, func(p *part) bool { return p.Changed && p.Refusal == nil })
	switch {
	case i >= 0 && kind == kindShape:
		return m.restageLanes(ctx, m.stage, nil)
	case i >= 0 && kind == kindLanes:
		return m.restageLanes(ctx, m.stage, parts[i].document)
	}
	return nil
}

// settle records a file's own fault, and returns any other error.
func (r *Imported) settle(err error) error {
	if err != nil {
		if r.Refusal = RefusalOf(err); r.Refusal.Reason <= Unavailable {
			return err
		}
	}
	return nil
}

// claim refuses the second file of one kind and id.
func (m *importer) claim(r *Imported) error {
	key := [2]string{r.Kind, r.ID}
	if other := m.claimed[key]; other != nil {
		r.Missing = nil
		return Refuse(Conflict, "DUPLICATE_ID", "%s has the same id, %q.", other.File, r.ID)
	}
	m.claimed[key] = r
	return nil
}
