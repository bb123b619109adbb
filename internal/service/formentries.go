package service

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// ViewEntriesNeed lets a caller read entries.
var ViewEntriesNeed = Need{ViewEntries, EditEntries}

func (s *Service) formFor(ctx context.Context, id string, need ...Permission) (*forms.Form, error) {
	if _, err := Allow(ctx, need...); err != nil {
		return nil, err
	}
	return s.form(ctx, id)
}

// FormEntries lists those before a number, or the newest for 0, and counts all that match.
func (s *Service) FormEntries(ctx context.Context, filter store.EntryFilter, before int64, limit int) (page []*store.Entry, total int64, err error) {
	if _, err := s.formFor(ctx, filter.FormID, ViewEntriesNeed...); err != nil {
		return nil, 0, err
	} else if total, err = s.store.CountEntries(ctx, filter); err != nil {
		return nil, 0, err
	}
	page, err = s.store.Entries(ctx, filter, before, limit)
	return page, total, err
}

// FormEntry returns one.
func (s *Service) FormEntry(ctx context.Context, formID, id string) (*node.Entry, error) {
	if _, err := s.formFor(ctx, formID, ViewEntriesNeed...); err != nil {
		return nil, err
	}
	entry, err := s.store.Entry(ctx, id)
	if err == nil && (entry == nil || entry.FormID != formID) {
		return nil, Refuse(NotFound, "ENTRY_NOT_FOUND", "The form %q has no such entry.", formID)
	}
	return entry, err
}

// NewEntry is a request for one.
type NewEntry struct {
	Values *value.Object
	// Submit does all that the form's page does: no internal field may be set, and the form's deliveries go out.
	Submit bool
	// Key, unless empty, makes one entry of all requests that have it and the same values.
	Key string
}

// CreateEntry adds an entry to a form.
func (s *Service) CreateEntry(ctx context.Context, formID string, request NewEntry) (*node.Entry, error) {
	f, err := s.formFor(ctx, formID, EditEntries)
	if err != nil {
		return nil, err
	}
	return s.createEntry(ctx, f, request, nil)
}

// createEntry has admit, unless it is nil, stand or fall with the entry.
func (s *Service) createEntry(ctx context.Context, f *forms.Form, request NewEntry, admit func(*store.Tx) error) (*node.Entry, error) {
	fill, id := f.Fill, engine.NewID()
	if request.Submit {
		fill = f.Submit
	}
	values, err := fill(request.Values)
	if err != nil {
		return nil, err
	} else if request.Key != "" {
		id = uuid.NewSHA1(uuid.Nil, []byte(s.store.Sign("entry", digest([]any{f.ID, request.Key, values})))).String()
	}
	change := forms.Creation(id, f.ID, values, time.Now())
	change.Submitted = request.Submit
	if err = s.changeEntry(ctx, change, admit); !errors.Is(err, engine.ErrChanged) {
		return change.After, err
	}
	earlier, err := s.store.Entry(ctx, id)
	if err == nil && earlier == nil {
		return nil, noForm(f.ID)
	}
	return earlier, err
}

// UpdateEntry sets some values. Unless the revision is 0, the entry must still have it.
func (s *Service) UpdateEntry(ctx context.Context, formID, id string, revision int64, values *value.Object) (*node.Entry, error) {
	return s.reviseEntry(ctx, formID, id, revision, func(f *forms.Form, before *node.Entry) (forms.Change, error) {
		patched, err := f.Patch(before.Values, values)
		return forms.Update(*before, patched, time.Now()), err
	})
}

// DeleteEntry removes one, on the same terms.
func (s *Service) DeleteEntry(ctx context.Context, formID, id string, revision int64) error {
	_, err := s.reviseEntry(ctx, formID, id, revision, func(_ *forms.Form, before *node.Entry) (forms.Change, error) {
		return forms.Change{Before: before}, nil
	})
	return err
}

func (s *Service) reviseEntry(ctx context.Context, formID, id string, revision int64, revise func(*forms.Form, *node.Entry) (forms.Change, error)) (*node.Entry, error) {
	f, err := s.formFor(ctx, formID, EditEntries)
	if err != nil {
		return nil, err
	}
	for {
		before, err := s.FormEntry(ctx, formID, id)
		if err != nil {
			return nil, err
		} else if revision != 0 && revision != before.Revision {
			return nil, Refuse(Conflict, "ENTRY_CHANGED", "The entry has been changed by somebody else. Load it again.")
		}
		change, err := revise(f, before)
		if err != nil || change.Kind() == forms.Updated && len(change.Fields()) == 0 {
			return before, err
		} else if err := s.changeEntry(ctx, change, nil); !errors.Is(err, engine.ErrChanged) {
			return change.After, err
		}
	}
}

// changeEntry stores a change together with the runs that it starts. A visitor's is not audited.
func (s *Service) changeEntry(ctx context.Context, change forms.Change, admit func(*store.Tx) error) error {
	launches, err := s.entryLaunches(ctx, change, nil)
	if err != nil {
		return err
	}
	queue, err := s.worker.Queued(launches...)
	if err != nil {
		return err
	}
	prepared := store.PrepareEntry(change)
	write := func(tx *store.Tx) error {
		err := tx.ChangeEntry(prepared)
		if err == nil && admit != nil {
			err = admit(tx)
		}
		if err != nil {
			return err
		}
		return queue(tx)
	}
	if admit != nil {
		return s.store.Write(ctx, write)
	}
	return s.audited(ctx, "entry."+change.Kind(), change.Entry().ID, value.ObjectOf("form_id", change.Entry().FormID), write)
}
