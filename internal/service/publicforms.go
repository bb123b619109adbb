package service

import (
	"cmp"
	"context"
	"time"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const (
	// FormPath is followed by a form's id, in the address of its public page.
	FormPath = "/f/"
	// submissionsPerMinute is how many one address may make of one form.
	submissionsPerMinute = 20
)

// PublicForm needs no identity, and tells a form without a page from none at all to nobody.
func (s *Service) PublicForm(ctx context.Context, id string) (*forms.Form, error) {
	all, err := s.forms(ctx)
	if err == nil && (all[id] == nil || !all[id].Public) {
		return nil, Refuse(NotFound, "FORM_NOT_FOUND", "There is no form at this address.")
	}
	return all[id], err
}

// SubmitForm takes what a visitor has entered. The key tells a page that was sent twice from a second submission.
func (s *Service) SubmitForm(ctx context.Context, id, address, key string, values *value.Object) error {
	f, err := s.PublicForm(ctx, id)
	if err != nil {
		return err
	}
	_, err = s.createEntry(ctx, f, NewEntry{Values: values, Submit: true, Key: key}, func(tx *store.Tx) error {
		take := func(whose string, limit int, window time.Duration) error {
			return tx.Admit(s.store.Sign("form limit", whose+" "+id), limit, window)
		}
		if err := take("all", cmp.Or(f.PerDay, forms.DefaultPerDay), 24*time.Hour); err != nil {
			return instead(err, store.ErrConflict, Refuse(TooMany, "FORM_DAILY_LIMIT", "This form has had all the submissions that it takes in a day. Come back later."))
		}
		return instead(take(network(address), submissionsPerMinute, time.Minute), store.ErrConflict,
			Refuse(TooMany, "FORM_RATE_LIMIT", "That was too many submissions at once. Try again in a minute."))
	})
	return err
}
