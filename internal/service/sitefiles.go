package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// SiteFiles is what a site has stored beside its workflows and triggers.
type SiteFiles struct {
	Files []File
	// Notes say what is left out.
	Notes []string
}

func (f *SiteFiles) note(format string, args ...any) {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
}

// ExportSite writes all of that which the caller may read, as files that [Service.Import] takes.
func (s *Service) ExportSite(ctx context.Context) (*SiteFiles, error) {
	actor, err := Allow(ctx, ViewWorkflows)
	if err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	out := &SiteFiles{}
	for _, family := range []struct {
		kind store.Kind
		noun string
		need Need
		file func(id string, body *value.Object) (*File, error)
	}{
		{kindNodeType, "node types", Need{ViewNodeTypes, AdministerNodeTypes}, NodeTypes.file},
		{kindCategory, "categories", Need{ViewCategories, AdministerCategories}, Categories.file},
		{kindShape, "port shapes", Need{ViewNodeTypes, AdministerNodeTypes}, Shapes.file},
		{kindLanes, "port settings", Need{ViewNodeTypes, AdministerNodeTypes}, ownFile(kindLanes)},
		{kindAPI, "APIs", Need{AdministerNodeTypes}, ownFile(kindAPI)},
		{store.KindForm, "forms", Need{AdministerForms}, ownFile(store.KindForm)},
	} {
		documents, err := s.store.Documents(ctx, family.kind)
		if err == nil && family.kind == store.KindForm {
			documents, err = s.undeclared(ctx, documents)
		}
		if err != nil {
			return nil, err
		} else if len(documents) > 0 && !slices.ContainsFunc(family.need, actor.May) {
			out.note("The site's %s are left out: they need the permission %q.", family.noun, family.need[0])
			continue
		}
		for _, d := range documents {
			if family.kind == store.KindForm && d.Body.Has("feed") {
				d.Body.Delete("feed")
				out.note("The feed of the form %q is left out, since its address may be a secret. An import keeps the one that is there.", d.ID)
			}
			body, notes := s.itemForExport(current.catalog, family.kind, d.Body)
			out.Notes = append(out.Notes, notes...)
			file, err := family.file(d.ID, body)
			if err != nil {
				return nil, err
			}
			out.Files = append(out.Files, *file)
		}
	}
	servers, err := s.store.Documents(ctx, kindMCPServer)
	if len(servers) > 0 {
		out.note("The site's MCP servers are left out, since their settings may hold secrets. Set them up where the files are imported.")
	}
	return out, err
}

func ownFile(kind store.Kind) func(string, *value.Object) (*File, error) {
	return func(id string, body *value.Object) (*File, error) {
		data, err := document.YAML(after(value.ObjectOf(ownKindKey, string(kind)), body))
		return &File{Name: fmt.Sprintf("%s.%s.%s.yml", ownKindKey, kind, id), Data: data}, err
	}
}

// after puts a document's members behind some others.
func after(head, body *value.Object) *value.Object {
	for key, v := range body.All() {
		head.Set(key, v)
	}
	return head
}

// undeclared drops the forms that are just as a published workflow declares them.
func (s *Service) undeclared(ctx context.Context, stored []store.Document) ([]store.Document, error) {
	current, err := s.site(ctx)
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	for id := range current.interfaces {
		g, err := publishedGraph(ctx, s.store.Queries, current, id)
		if err != nil {
			return nil, err
		} else if g == nil {
			continue
		}
		for _, f := range plan.DeclaredForms(g.Workflow) {
			stored = slices.DeleteFunc(stored, func(d store.Document) bool { return d.ID == f.ID && value.JSON(d.Body) == value.JSON(formDocument(f)) })
		}
	}
	return stored, nil
}

func inOrder(byID map[string]*value.Object) (documents []*value.Object) {
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		documents = append(documents, byID[id])
	}
	return documents
}

// importForm keeps the feed that is there, unless the file names one.
func (s *Service) importForm(ctx context.Context, exported *value.Object, result *Imported) error {
	if _, err := Allow(ctx, AdministerForms); err != nil {
		return err
	}
	var d forms.Definition
	if err := value.Decode(exported, &d); err != nil {
		return Refuse(Invalid, "FORM_INVALID", "The form cannot be read: %v.", err)
	}
	before, err := s.store.Document(ctx, store.KindForm, d.ID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	} else if !exported.Has("feed") {
		d.Feed = before.Body.Text("feed")
	}
	f, err := forms.New(d)
	if err != nil {
		return Refuse(Invalid, "FORM_INVALID", "The form cannot be saved: %s", forms.Sentence(err))
	}
	body := formDocument(f)
	result.warnOfLeftOut(exported, body)
	if result.Changed = before.Body == nil || value.JSON(before.Body) != value.JSON(body); !result.Changed {
		return nil
	} else if before.Body != nil {
		result.diffDocuments(ctx, withFeedHidden(before.Body, body), withFeedHidden(body, body))
	}
	return s.audited(ctx, "form.save", f.ID, value.ObjectOf("public", f.Public), func(tx *store.Tx) error {
		if _, err := lockForm(tx, f.ID); err != nil {
			return err
		}
		return tx.PutDocument(store.KindForm, f.ID, body)
	})
}

func withFeedHidden(form, next *value.Object) *value.Object {
	if form = form.Clone(); form.Has("feed") {
		form.Set("feed", map[bool]string{true: "<an address>", false: "<another address>"}[form.Get("feed") == next.Get("feed")])
	}
	return form
}

// importStoredAPI takes an API as an export writes it, with all of its choices.
func (s *Service) importStoredAPI(ctx context.Context, exported *value.Object, result *Imported) error {
	if _, err := Allow(ctx, AdministerNodeTypes); err != nil {
		return err
	}
	var api openapi.API
	if err := value.Decode(exported, &api); err != nil {
		return Refuse(Unprocessable, "OPENAPI_INVALID", "The API cannot be read: %v.", err)
	}
	choice := openapi.Choice{ID: api.ID, Label: cmp.Or(api.Label, api.ID), BaseURL: &api.BaseURL, Credential: &api.Credential, All: !api.Chosen}
	for _, o := range api.Operations {
		choice.Operations = append(choice.Operations, o.ID)
	}
	earlier, err := s.storedAPI(ctx, api.ID)
	if err == nil {
		_, err = s.saveAPI(ctx, &openapi.Document{Version: api.Version, Operations: api.Operations}, choice, earlier, result)
	}
	return err
}
