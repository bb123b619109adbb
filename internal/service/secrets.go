package service

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/hostlist"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// LongestValue is that of a secret or a variable, in bytes.
const LongestValue = 64 << 10

// Secret is a stored secret, without its value.
type Secret = store.Secret

// SecretChange leaves alone what is nil, so that a new value keeps the old one's limits.
type SecretChange struct {
	Value, Description *string
	Workflows, Hosts   *[]string
}

var settingName = regexp.MustCompile(`^\w[\w.-]{0,127}$`)

func checkSetting(name string, text *string) error {
	if !settingName.MatchString(name) {
		return Refuse(Invalid, "INVALID_NAME", "A name has up to 128 letters from A to Z, digits, underscores, dots and dashes, and starts with no dot or dash.")
	} else if text != nil && len(*text) > LongestValue {
		return Refuse(Invalid, "VALUE_TOO_LONG", "A value has at most 64 KiB.")
	}
	return nil
}

// Secrets lists them by name. Editors see them too, so as to use them.
func (s *Service) Secrets(ctx context.Context) ([]*Secret, error) {
	if _, err := Allow(ctx, AdministerSecrets, EditWorkflows); err != nil {
		return nil, err
	}
	return s.store.Secrets(ctx)
}

// SetSecret adds or changes one. Nothing gives its value back.
func (s *Service) SetSecret(ctx context.Context, name string, change SecretChange) (secret *Secret, err error) {
	if _, err := Allow(ctx, AdministerSecrets); err != nil {
		return nil, err
	} else if err := checkSetting(name, change.Value); err != nil {
		return nil, err
	} else if change.Value != nil && len(strings.TrimSpace(*change.Value)) < engine.ShortestSecret {
		return nil, Refuse(Invalid, "SECRET_TOO_SHORT", "A secret of fewer than %d characters cannot be kept out of what is shown. Use a variable.", engine.ShortestSecret)
	}
	detail := value.ObjectOf("new_value", change.Value != nil)
	err = s.audited(ctx, "secret.set", name, detail, func(tx *store.Tx) error {
		if err := tx.Lock("secret " + name); err != nil {
			return err
		}
		secret, err = tx.Secret(tx, name)
		if errors.Is(err, store.ErrNotFound) && change.Value != nil {
			secret = &Secret{Name: name}
		} else if err != nil {
			return instead(err, store.ErrNotFound, Refuse(NotFound, "SECRET_NOT_FOUND", "There is no secret %q, and a new one needs a value.", name))
		}
		if err := s.applyToSecret(secret, change); err != nil {
			return err
		}
		detail.Set("workflows", listOf(secret.Workflows))
		detail.Set("hosts", listOf(secret.Hosts))
		return tx.PutSecret(secret)
	})
	return secret, err
}

func listOf[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

func (s *Service) applyToSecret(secret *Secret, change SecretChange) error {
	if secret.ChangedAt = store.Now(); change.Value != nil {
		s.store.Conceal(secret, *change.Value)
	}
	if change.Description != nil {
		secret.Description = *change.Description
	}
	if change.Workflows != nil {
		secret.Workflows = trimmed(*change.Workflows)
	}
	if change.Hosts != nil {
		secret.Hosts = trimmed(*change.Hosts)
	}
	if slices.Contains(secret.Workflows, "") {
		return Refuse(Invalid, "INVALID_ID", "One of the workflows' ids is blank.")
	}
	if err := hostlist.Check(secret.Hosts); err != nil {
		return Refuse(Invalid, "INVALID_HOST", "%v.", err)
	}
	return nil
}

func trimmed(names []string) []string {
	names = slices.Clone(names)
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	return distinct(names)
}

// DeleteSecret removes one. A run that has used it still masks it.
func (s *Service) DeleteSecret(ctx context.Context, name string) error {
	if _, err := Allow(ctx, AdministerSecrets); err != nil {
		return err
	}
	return s.audited(ctx, "secret.delete", name, nil, func(tx *store.Tx) error {
		return instead(tx.DeleteSecret(name), store.ErrNotFound, Refuse(NotFound, "SECRET_NOT_FOUND", "There is no secret %q.", name))
	})
}
