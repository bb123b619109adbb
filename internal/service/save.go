package service

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/manifest"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const (
	longestID   = 128
	longestName = 255
)

// change is one write to a workflow.
type change struct {
	id             string
	create, update bool
	// revision, unless 0, is the one that the caller last saw.
	revision int64
	// edit is nil to publish the draft as it is.
	edit    Edit
	publish bool
	note    string
	// direct edits what is published, and leaves an unpublished draft alone.
	direct bool
	// draft, with direct, replaces that draft in the same write.
	draft *workflow.Workflow
	// action, unless empty, is audited for a change that publishes nothing.
	action string
	// dryRun checks everything, and writes nothing.
	dryRun bool
	// saveRulesOnly leaves to the launch what only compiling finds, as FlowDrop does.
	saveRulesOnly bool
	// imported keeps the document's own snapshot of its interface (MAN-18).
	imported bool
	// fromShort is no change if the published workflow gives the same short file.
	fromShort bool
	// also, unless nil, is part of the same transaction.
	also func(*store.Tx) error
}

// saving is a change that has been checked, and is ready for the store.
type saving struct {
	change
	actor   *Actor
	catalog *catalog.Catalog
	row     *store.Workflow
	// live is the published document, if any, and next the new one.
	live, next *workflow.Workflow
	version    *store.Version
	// replaced is what was published before that version, if anything.
	replaced *workflow.Workflow
	warnings workflow.Problems
}

func encode(w *workflow.Workflow) []byte { return value.AppendJSON(nil, w.Object()) }

func stale(id string) *Refusal {
	return Refuse(Conflict, "STALE_REVISION", "The workflow %q has been changed by somebody else. Load it again.", id)
}

func taken(id string) *Refusal {
	return Refuse(Conflict, "WORKFLOW_EXISTS", "There is already a workflow %q.", id)
}

// save is the only way in which a workflow's documents change.
func (s *Service) save(ctx context.Context, c change) (*Workflow, error) {
	actor, err := Allow(ctx, CreateWorkflows, EditWorkflows, PublishWorkflows)
	if err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	v := &saving{change: c, actor: actor, catalog: current.catalog}
	if err := s.findRow(ctx, v); err != nil {
		return nil, err
	} else if err := s.applyEdit(ctx, v); err != nil {
		return nil, err
	}
	before := *v.row
	if c.publish {
		if err := s.prepareVersion(ctx, v); err != nil {
			return nil, err
		}
	}
	if keepsDraft := c.direct && before.Published > 0 && before.Draft != nil; !keepsDraft {
		v.row.Draft = encode(v.next)
	} else if c.draft != nil {
		dropTokens(v.catalog, c.draft)
		v.row.Draft = encode(c.draft)
	}
	if v.live != nil && bytes.Equal(v.row.Draft, encode(v.live)) {
		v.row.Draft = nil
	}
	if !c.dryRun && (v.version != nil || !bytes.Equal(v.row.Draft, before.Draft)) {
		err = s.write(ctx, v)
	}
	return s.shown(ctx, &Workflow{v.row, v.next, v.version != nil, v.warnings}, err)
}

func (s *Service) findRow(ctx context.Context, v *saving) (err error) {
	v.row, err = s.store.Workflow(ctx, v.id)
	isNew := errors.Is(err, store.ErrNotFound)
	switch {
	case err != nil && !isNew:
		return err
	case isNew && v.create && !v.actor.May(CreateWorkflows):
		return forbidden(CreateWorkflows)
	case !isNew && v.update && v.edit != nil && !v.actor.May(EditWorkflows):
		return forbidden(EditWorkflows)
	case v.publish && !v.actor.May(PublishWorkflows):
		return forbidden(PublishWorkflows)
	case isNew && !v.create:
		return noWorkflow(v.id)
	case isNew:
		v.row = &store.Workflow{ID: v.id, OwnerID: v.actor.ID, CreatedAt: store.Now()}
	case !v.update:
		return taken(v.id)
	case v.revision != 0 && v.revision != v.row.Revision:
		return stale(v.id)
	}
	return nil
}

func (s *Service) applyEdit(ctx context.Context, v *saving) (err error) {
	var base *workflow.Workflow
	if v.row.Revision > 0 {
		if base, err = s.document(ctx, v.row, Side(v.direct)); err != nil {
			return err
		}
		v.next = base.Clone()
	}
	if v.row.Published > 0 {
		if v.live, err = s.document(ctx, v.row, Published); err != nil {
			return err
		}
	}
	if v.edit != nil {
		if v.next, err = v.edit(v.next); err != nil {
			return err
		}
	}
	if dropTokens(v.catalog, v.next); v.row.ID == "" {
		v.row.ID = mintID(v.next.Name)
	}
	if v.next.ID = v.row.ID; v.imported {
		v.next.Name = cmp.Or(v.next.Name, v.next.ID)
	}
	if err := checkNames(v.next); err != nil {
		return err
	} else if v.publish {
		base = v.live
	}
	return guard(v.actor, v.catalog, base, v.next)
}

func (s *Service) prepareVersion(ctx context.Context, v *saving) error {
	g := graph.Bind(v.next, v.catalog)
	var problems workflow.Problems
	if v.saveRulesOnly {
		problems = validate.Check(g, s.engine.Expressions)
	} else {
		_, problems = plan.Compile(v.next, v.catalog, s.engine.Expressions)
	}
	if problems.HasErrors() {
		return invalidWorkflow(problems)
	}
	v.warnings = problems
	if own := manifest.Stored(v.next); !v.imported || own.Inputs == nil && own.Outputs == nil {
		// Only FlowDrop's own door leaves a snapshot stale when a bound port has changed (MAN-18).
		snapshot, warnings := manifest.Next(v.live, g, manifest.Patch, !v.saveRulesOnly && interfaceDrifted(v.live, g))
		for _, warning := range warnings {
			s.log.Warn(warning, "workflow_id", v.row.ID)
		}
		snapshot.Store(v.next)
	}
	document := encode(v.next)
	if v.live != nil && bytes.Equal(document, encode(v.live)) {
		return nil
	} else if v.live != nil && v.fromShort && s.sameInShort(v.catalog, v.live, v.next) {
		v.next = v.live
		return nil
	}
	newest, err := s.store.Versions(ctx, v.row.ID, 0, 1)
	if err != nil {
		return err
	}
	v.version = &store.Version{WorkflowID: v.row.ID, Number: 1, Author: v.actor.Name, Note: v.note, CreatedAt: store.Now(), Document: document}
	if len(newest) > 0 {
		v.version.Number = newest[0].Number + 1
	}
	v.row.Published, v.replaced, v.live = v.version.Number, v.live, v.next
	return nil
}

func interfaceDrifted(live *workflow.Workflow, g *graph.Graph) bool {
	if live == nil {
		return false
	}
	stored := manifest.Stored(live)
	fresh, _ := manifest.Next(live, g, manifest.None, true)
	return !value.Equal(orEmpty(stored.Inputs), orEmpty(fresh.Inputs)) || !value.Equal(orEmpty(stored.Outputs), orEmpty(fresh.Outputs))
}

func (s *Service) write(ctx context.Context, v *saving) error {
	row, conflict := v.row, stale(v.row.ID)
	if row.Revision == 0 {
		conflict = taken(row.ID)
	}
	row.Name, row.Description, row.Revision, row.ChangedAt = v.next.Name, v.next.Description, row.Revision+1, store.Now()
	saveRow := func(tx *store.Tx) error {
		if err := tx.SaveWorkflow(row); err != nil {
			return instead(err, store.ErrConflict, conflict)
		} else if v.also != nil {
			if err := v.also(tx); err != nil {
				return err
			}
		}
		return v.keepTokens(tx)
	}
	switch {
	case v.version != nil:
		g := graph.Bind(v.next, v.catalog)
		return s.audited(ctx, "workflow.publish", row.ID, value.ObjectOf("version", v.version.Number), func(tx *store.Tx) error {
			if err := saveRow(tx); err != nil {
				return err
			} else if err := tx.AddVersion(v.version); err != nil {
				return instead(err, store.ErrConflict, conflict)
			} else if err := s.activate(tx, g); err != nil {
				return err
			} else if err := storeDeclaredForms(tx, v.actor, v.next, v.replaced); err != nil {
				return err
			}
			return tx.PutDocument(kindInterface, row.ID, interfaceOf(v.next))
		})
	case v.imported:
		return s.audited(ctx, "workflow.import_draft", row.ID, nil, saveRow)
	case row.Revision == 1:
		return s.audited(ctx, "workflow.create", row.ID, nil, saveRow)
	case v.action != "":
		return s.audited(ctx, v.action, row.ID, nil, saveRow)
	}
	return s.commit(ctx, saveRow) // Autosaves would drown the audit log.
}

func checkNames(w *workflow.Workflow) error {
	switch {
	case len(w.ID) > longestID || strings.HasPrefix(w.ID, ".") || strings.ContainsFunc(w.ID, func(r rune) bool { return r == '/' || unicode.IsControl(r) }):
		return Refuse(Invalid, "INVALID_ID", "A workflow's id has at most %d bytes, does not start with a dot, and holds no slash or control character.", longestID)
	case w.Name == "":
		return Refuse(Invalid, "NAME_REQUIRED", "A workflow needs a name.")
	case utf8.RuneCountInString(w.Name) > longestName:
		return Refuse(Invalid, "NAME_TOO_LONG", "A workflow's name has at most %d characters.", longestName)
	}
	return nil
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

// mintID makes an id that a bundle would accept (STORE-9).
func mintID(name string) string {
	const longestStem, randomLetters = 40, 6
	stem := notInID.ReplaceAllString(strings.ToLower(name), "_")
	stem = strings.Trim(stem[:min(len(stem), longestStem)], "_")
	return cmp.Or(stem, "workflow") + "_" + strings.ToLower(rand.Text()[:randomLetters])
}
