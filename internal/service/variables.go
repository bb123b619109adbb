package service

import (
	"context"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const kindVariable store.Kind = "variable"

// Variable is a setting that is not secret.
type Variable struct {
	Name, Value string
	ChangedAt   store.Time
}

// Variables lists the stored ones by name.
func (s *Service) Variables(ctx context.Context) ([]Variable, error) {
	if _, err := Allow(ctx, AdministerSecrets, ViewWorkflows); err != nil {
		return nil, err
	}
	documents, err := s.store.Documents(ctx, kindVariable)
	variables := make([]Variable, len(documents))
	for i, d := range documents {
		variables[i] = Variable{d.ID, d.Body.Text("value"), d.ChangedAt}
	}
	return variables, err
}

// SetVariable adds or replaces one.
func (s *Service) SetVariable(ctx context.Context, name, text string) (Variable, error) {
	if _, err := Allow(ctx, AdministerSecrets); err != nil {
		return Variable{}, err
	} else if err := checkSetting(name, &text); err != nil {
		return Variable{}, err
	}
	// The log leaves out the value, which may be a secret that was put here by mistake.
	return Variable{name, text, store.Now()}, s.audited(ctx, "variable.set", name, nil, func(tx *store.Tx) error {
		return tx.PutDocument(kindVariable, name, value.ObjectOf("value", text))
	})
}

// DeleteVariable removes one.
func (s *Service) DeleteVariable(ctx context.Context, name string) error {
	if _, err := Allow(ctx, AdministerSecrets); err != nil {
		return err
	}
	return s.audited(ctx, "variable.delete", name, nil, func(tx *store.Tx) error {
		return instead(tx.DeleteDocument(kindVariable, name), store.ErrNotFound, Refuse(NotFound, "VARIABLE_NOT_FOUND", "There is no variable %q.", name))
	})
}
