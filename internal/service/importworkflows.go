package service

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/manifest"
	"github.com/weirflow/weir/internal/nodes/subflow"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// kindImportedDraft has the digest of the draft that an import last left, by workflow.
const kindImportedDraft store.Kind = "imported_draft"

var semver = regexp.MustCompile(`^\d+\.\d+\.\d+$`)

func (m *importer) takeWorkflows(ctx context.Context, parts []*part) error {
	// Of two files with one id, Drupal's own comes before a copy of it.
	isCopy := func(p *part) bool {
		name := baseName(p.File)
		return strings.HasPrefix(name, workflowFilePrefix) && name != workflowFilePrefix+p.workflow.ID+".yml"
	}
	copies := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return !isCopy(p) })
	groups, calls := calleesFirst(append(slices.DeleteFunc(parts, isCopy), copies...), m.catalog.Catalog)
	for _, group := range groups {
		if len(group) > 1 || slices.Contains(calls[group[0]], group[0]) {
			m.introduce(ctx, group)
		}
		for _, p := range group {
			if err := p.settle(m.takeWorkflow(ctx, p)); err != nil {
				return err
			}
		}
	}
	return nil
}

// introduce makes node types of workflows that use each other, if all are then valid.
func (m *importer) introduce(ctx context.Context, group []*part) {
	var added []string
	for _, p := range group {
		if id := subflow.ProcessorPrefix + p.workflow.ID; m.catalog.Processor(id) == nil && m.offer(m.withSnapshot(p.workflow)) == nil {
			added = append(added, id)
		}
	}
	if slices.ContainsFunc(group, func(p *part) bool {
		read := m.load(m.catalog.Catalog, p.workflow)
		return read.Plan == nil || guard(ActorOf(ctx), m.catalog.Catalog, nil, read.Document) != nil
	}) {
		for _, id := range added {
			m.catalog.RemoveProcessor(id)
		}
	}
}

// withSnapshot gives a file's workflow the interface that publishing it would.
func (m *importer) withSnapshot(w *workflow.Workflow) *workflow.Workflow {
	w, _ = graph.Load(w, m.catalog.Catalog)
	if own := manifest.Stored(w); own.Inputs == nil && own.Outputs == nil {
		snapshot, _ := manifest.Next(nil, graph.Bind(w, m.catalog.Catalog), manifest.Patch, false)
		snapshot.Store(w)
	}
	return w
}

func (m *importer) takeWorkflow(ctx context.Context, p *part) error {
	if _, err := Allow(ctx, PublishWorkflows); err != nil {
		return err
	}
	read := m.load(m.catalog.Catalog, p.workflow)
	isShort := p.workflow.Format() == workflow.Short
	p.ID, p.workflow = read.Document.ID, read.Document
	for _, problem := range read.Problems {
		if problem.Code == "REPAIRED" {
			p.Repairs = append(p.Repairs, problem.Message)
		}
	}
	var isDraft bool
	if read.Plan == nil {
		if isDraft = m.lacksProcessors(p, isShort) && m.KeepDrafts; !isDraft {
			return invalidWorkflow(read.Problems)
		}
	}
	if p.ID == "" {
		return Refuse(Invalid, "INVALID_ID", "The workflow has no id, so importing it again would make a copy. Give it one.")
	} else if version := value.Text(p.workflow.Extra.Get("schema_version")); version != "" && !semver.MatchString(version) {
		return Refuse(Invalid, "INVALID_SCHEMA_VERSION", "The workflow's schema_version, %.80q, is not of the form 1.2.3.", version) // STORE-8
	} else if err := m.claim(p.Imported); err != nil {
		return err
	} else if isDraft {
		return m.keepDraft(ctx, p, read.Problems)
	}
	if p.Warnings = read.Problems; m.onlyNew {
		if exists, err := m.reuse(ctx, p); exists || err != nil {
			return err
		}
	}
	saved, err := m.save(ctx, change{
		id: p.ID, create: true, update: !m.onlyNew, edit: replaceWith(p.workflow),
		publish: true, direct: true, imported: true, fromShort: isShort, note: "Imported",
	})
	if err != nil {
		return err
	}
	p.Version, p.Changed, m.workflows[p.ID] = saved.Published, saved.NewVersion, saved.Document
	if err := m.offer(saved.Document); err != nil {
		return err
	}
	if p.Changed && saved.Draft != nil {
		p.warn("The workflow has a draft here, which is left as it is. Publishing that would undo this import.")
	}
	if m.DryRun && p.Changed {
		if err := m.diffWorkflow(ctx, p, saved.Document); err != nil {
			return err
		}
	}
	return m.importedHooks(ctx, m.catalog.Catalog, p.workflow, p.Imported)
}

// lacksProcessors lists them. It is false for an unknown type in a short file, where that is a typing mistake.
func (m *importer) lacksProcessors(p *part, isShort bool) bool {
	hasTypo := false
	eachNode(p.workflow, m.catalog.Catalog, func(_ *graph.Graph, n *graph.Node) {
		if n.Type == "" || n.Kind != nil {
			return
		}
		missing := Missing{Kind: "processor", Name: cmp.Or(claimedProcessor(n.Extra), n.Type), NodeID: n.ID}
		t := m.catalog.Type(n.Type)
		if id, wraps := wrappedBy(m.catalog.Catalog, n.Type); wraps {
			missing.Kind, missing.Name = "workflow", id
		} else if t != nil {
			missing.Name = t.Stored.Text("executor_plugin")
		}
		if t == nil && isShort {
			hasTypo = true
		} else {
			p.Missing = append(p.Missing, missing)
		}
	})
	return p.Missing != nil && !hasTypo
}

func claimedProcessor(node *value.Object) string {
	return node.Object("data").Object("metadata").Text("executor_plugin")
}

// keepDraft returns the refusal to publish. It never overwrites what somebody has edited here.
func (m *importer) keepDraft(ctx context.Context, p *part, problems workflow.Problems) error {
	row, err := m.store.Workflow(ctx, p.ID)
	exists := err == nil
	if errors.Is(err, store.ErrNotFound) {
		row = &store.Workflow{}
	} else if err != nil {
		return err
	}
	last, err := m.store.Document(ctx, kindImportedDraft, p.ID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	draft := m.asStored(p.workflow)
	sum, left, standing := digest(string(encode(draft))), last.Body.Text("digest"), digest(string(row.Draft))
	refusal := &Refusal{Reason: Unprocessable, Code: CodeValidation, Problems: problems, Message: "It needs what this server lacks, so it is not published."}
	switch {
	case standing == sum:
	case exists && left == sum:
		refusal.Message = "This file was kept as a draft before, and the workflow has been edited here since. It is left as it is."
	case row.Draft != nil && standing != left:
		refusal.Message = "It needs what this server lacks, and keeping it would overwrite a draft that was edited here. Publish or delete that first."
		return refusal
	default:
		if _, err := m.save(ctx, change{
			id: p.ID, create: true, update: exists, revision: row.Revision, edit: replaceWith(draft), imported: true,
			also: func(tx *store.Tx) error {
				return tx.PutDocument(kindImportedDraft, p.ID, value.ObjectOf("digest", sum))
			},
		}); err != nil {
			return err
		}
		p.Changed = true
	}
	if row.Published > 0 {
		refusal.Message += " Version " + value.Text(row.Published) + " keeps running."
	}
	p.Draft = true
	return refusal
}

// asStored gives a file's workflow as a save would leave it.
func (m *importer) asStored(w *workflow.Workflow) *workflow.Workflow {
	w = w.Clone()
	w.Name = cmp.Or(w.Name, w.ID)
	dropTokens(m.catalog.Catalog, w)
	return w
}

// reuse takes a published workflow in place of the same one, and refuses any other of its id.
func (m *importer) reuse(ctx context.Context, p *part) (exists bool, err error) {
	here, err := m.workflow(ctx, p.ID, Published)
	if err != nil && RefusalOf(err).Reason == NotFound {
		return false, nil
	} else if err != nil {
		return false, err
	}
	given := m.asStored(m.withSnapshot(p.workflow))
	if here.Published > 0 && (bytes.Equal(encode(here.Document), encode(given)) || m.sameInShort(m.catalog.Catalog, m.withoutSecrets(here.Document), given)) {
		p.Version = here.Published
		return true, nil
	}
	_ = m.offer(given) // Its callers are still validated, since that gate comes first.
	return true, taken(p.ID)
}

func (m *importer) withoutSecrets(w *workflow.Workflow) *workflow.Workflow {
	w, _ = m.forExport(m.catalog.Catalog, w)
	return w
}

func (m *importer) diffWorkflow(ctx context.Context, p *part, next *workflow.Workflow) error {
	live, err := publishedGraph(ctx, m.store.Queries, m.stage.site, p.ID)
	if err != nil || live == nil || !ActorOf(ctx).May(ViewWorkflows) {
		return err
	}
	before, beforeErr := m.format(m.catalog.Catalog, m.withoutSecrets(live.Workflow), workflow.Short)
	after, afterErr := m.format(m.catalog.Catalog, m.withoutSecrets(next), workflow.Short)
	if beforeErr != nil || afterErr != nil || bytes.Equal(before, after) { // The short format cannot say it.
		p.diffDocuments(ctx, m.withoutSecrets(live.Workflow).Object(), m.withoutSecrets(next).Object())
	} else {
		p.diff(before, after)
	}
	return nil
}
