package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// FormsNeed lets a caller see the forms' fields.
var FormsNeed = Need{AdministerForms, ViewEntries, EditEntries, ViewWorkflows}

// Form is a stored form, as its reader may see it.
type Form struct {
	forms.Definition
	// Version changes whenever the definition does.
	Version string
	Entries int64
	// URL is that of its public page, if it has one.
	URL string
	// FeedManagers and NotificationManagers are the published workflows that hold those back.
	FeedManagers, NotificationManagers []string
}

type formsByID map[string]*forms.Form

func (s *Service) forms(ctx context.Context) (formsByID, error) {
	kept, err := s.formsKept.get(ctx, s.store, func(ctx context.Context) (*formsByID, error) {
		documents, err := s.store.Documents(ctx, store.KindForm)
		all := formsByID{}
		for _, document := range documents {
			var d forms.Definition
			if err = value.Decode(document.Body, &d); err == nil {
				all[d.ID], err = forms.New(d)
			}
			if err != nil {
				return nil, fmt.Errorf("the form %q: %w", document.ID, err)
			}
		}
		return &all, err
	})
	if err != nil {
		return nil, err
	}
	return *kept, nil
}

func noForm(id string) *Refusal {
	return Refuse(NotFound, "FORM_NOT_FOUND", "There is no form %.80q.", id)
}

func (s *Service) form(ctx context.Context, id string) (*forms.Form, error) {
	all, err := s.forms(ctx)
	if err == nil && all[id] == nil {
		return nil, noForm(id)
	}
	return all[id], err
}

func formDocument(f *forms.Form) *value.Object {
	return value.ObjectOf("form", f.Definition).Object("form")
}

// describeForm shows a feed, whose address may be a secret, only to those who may change it.
func (s *Service) describeForm(ctx context.Context, f *forms.Form) (described *Form, err error) {
	described = &Form{Definition: f.Definition, Version: s.formVersion(formDocument(f))}
	if !ActorOf(ctx).May(AdministerForms) {
		described.Feed, described.Notify = "", nil
	}
	if f.Public {
		described.URL = s.config.PublicURL + FormPath + f.ID
	}
	if described.FeedManagers, err = s.managers(ctx, f.ID, forms.FeedTopic); err != nil {
		return nil, err
	} else if described.NotificationManagers, err = s.managers(ctx, f.ID, forms.NotificationTopic); err != nil {
		return nil, err
	}
	described.Entries, err = s.store.CountEntries(ctx, store.EntryFilter{FormID: f.ID})
	return described, err
}

func (s *Service) formVersion(document *value.Object) string {
	return s.store.Sign("form", value.JSON(document))
}

func (s *Service) managers(ctx context.Context, formID, delivery string) (ids []string, err error) {
	listeners, err := s.store.Listeners(ctx, forms.Topic(formID, delivery))
	for _, t := range listeners {
		ids = append(ids, t.WorkflowID)
	}
	return slices.Compact(ids), err
}

// Forms lists them by id.
func (s *Service) Forms(ctx context.Context) ([]*Form, error) {
	if _, err := Allow(ctx, FormsNeed...); err != nil {
		return nil, err
	}
	all, err := s.forms(ctx)
	list := make([]*Form, len(all))
	for i, id := range slices.Sorted(maps.Keys(all)) {
		if list[i], err = s.describeForm(ctx, all[id]); err != nil {
			break
		}
	}
	return list, err
}

// Form returns one.
func (s *Service) Form(ctx context.Context, id string) (*Form, error) {
	if _, err := Allow(ctx, FormsNeed...); err != nil {
		return nil, err
	}
	f, err := s.form(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.describeForm(ctx, f)
}

// SaveForm stores a form. Unless it is nil, replaces is the version that it must still have, or "" if it must be new.
func (s *Service) SaveForm(ctx context.Context, d forms.Definition, replaces *string) (*Form, error) {
	if _, err := Allow(ctx, AdministerForms); err != nil {
		return nil, err
	}
	f, err := forms.New(d)
	if err != nil {
		return nil, Refuse(Invalid, "FORM_INVALID", "The form cannot be saved: %s", forms.Sentence(err))
	}
	err = s.audited(ctx, "form.save", f.ID, value.ObjectOf("public", f.Public), func(tx *store.Tx) error {
		stored, err := lockForm(tx, f.ID)
		switch {
		case err != nil:
			return err
		case replaces != nil && *replaces == "" && stored != nil:
			return Refuse(Conflict, "FORM_EXISTS", "There is already a form %q.", f.ID)
		case replaces != nil && *replaces != "" && (stored == nil || s.formVersion(stored) != *replaces):
			return Refuse(Conflict, "FORM_CHANGED", "The form %q has been changed by somebody else. Load it again.", f.ID)
		}
		return tx.PutDocument(store.KindForm, f.ID, formDocument(f))
	})
	if err != nil {
		return nil, err
	}
	return s.describeForm(ctx, f)
}

// lockForm returns nil for a form that is not there.
func lockForm(tx *store.Tx, id string) (*value.Object, error) {
	if err := tx.Lock("form " + id); err != nil {
		return nil, err
	}
	stored, err := tx.Document(tx, store.KindForm, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return stored.Body, err
}

// DeleteForm refuses one that has entries, unless they are to go with it. They then fire no trigger.
func (s *Service) DeleteForm(ctx context.Context, id string, withEntries bool) error {
	if _, err := Allow(ctx, AdministerForms); err != nil {
		return err
	}
	return s.audited(ctx, "form.delete", id, nil, func(tx *store.Tx) error {
		if err := tx.DeleteDocument(store.KindForm, id); err != nil {
			return instead(err, store.ErrNotFound, noForm(id))
		}
		if count, err := tx.CountEntries(tx, store.EntryFilter{FormID: id}); err != nil || count == 0 {
			return err
		} else if !withEntries {
			return Refuse(Conflict, "FORM_HAS_ENTRIES", "The form %q has %d entries. To delete them with it, say so.", id, count)
		} else if !ActorOf(ctx).May(EditEntries) {
			return forbidden(EditEntries)
		}
		return tx.DeleteEntries(id)
	})
}

// storeDeclaredForms is part of publishing. A form whose declaration has not
// changed keeps what has been edited in the console since.
func storeDeclaredForms(tx *store.Tx, actor *Actor, w, before *workflow.Workflow) error {
	declared, earlier := plan.DeclaredForms(w), plan.DeclaredForms(cmp.Or(before, &workflow.Workflow{}))
	for _, id := range slices.Sorted(maps.Keys(declared)) {
		document := formDocument(declared[id])
		stored, err := lockForm(tx, id)
		switch {
		case err != nil:
			return err
		case stored != nil && (value.JSON(stored) == value.JSON(document) || earlier[id] != nil && value.JSON(formDocument(earlier[id])) == value.JSON(document)):
			continue
		case !actor.May(AdministerForms):
			return forbidden(AdministerForms)
		}
		if err := tx.PutDocument(store.KindForm, id, document); err != nil {
			return err
		} else if err := tx.Audit(store.AuditEntry{ActorID: actor.ID, Actor: actor.Name, Action: "form.save", Target: id, Detail: value.ObjectOf("workflow_id", w.ID)}); err != nil {
			return err
		}
	}
	return nil
}

// managedTopics are those by which a node holds back its forms' own deliveries.
func managedTopics(g *graph.Graph, n *graph.Node) (topics []string) {
	for capability, delivery := range map[node.Capability]string{node.ManagesFeed: forms.FeedTopic, node.ManagesNotification: forms.NotificationTopic} {
		if n.Has(capability) {
			for _, id := range g.Forms(n) {
				topics = append(topics, forms.Topic(id, delivery))
			}
		}
	}
	return topics
}

// entryHost is the store as a run's way to forms and entries.
type entryHost struct {
	*store.Store
	service *Service
}

func (h entryHost) Forms(ctx context.Context) (map[string]*forms.Form, error) {
	return h.service.forms(ctx)
}
