package service

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	kindProvider     store.Kind = "provider"
	kindDefaultModel store.Kind = "default_model"
)

// Provider is one that runs may call, without its key.
type Provider struct {
	Name, Kind, BaseURL, Address string
	HasKey                       bool
	// Stored is false for one that the process was started with.
	Stored bool
	// Problem, unless empty, is why it cannot be called.
	Problem string
}

// ModelSetup is the providers, and the default models: those stored, and those that the process was started with.
type ModelSetup struct {
	Providers           []Provider
	Defaults, Inherited map[node.ModelPurpose]string
}

// ProviderChange keeps the stored key if APIKey is nil.
type ProviderChange struct {
	Kind, BaseURL string
	APIKey        *string
}

// modelSettings gives the engine what is stored, over what the process was started with.
func (s *Service) modelSettings(ctx context.Context) (llm.Settings, error) {
	kept, err := s.modelsKept.get(ctx, s.store, func(ctx context.Context) (*llm.Settings, error) {
		stored, inherited, err := s.readModelSettings(ctx, s.store.Queries)
		return new(stored.Over(inherited)), err
	})
	if err != nil {
		return llm.Settings{}, s.unreachable("the providers", err)
	}
	return *kept, nil
}

func (s *Service) readModelSettings(ctx context.Context, q store.Queries) (stored, inherited llm.Settings, err error) {
	providers, err := q.Documents(ctx, kindProvider)
	if err != nil {
		return stored, inherited, err
	}
	for _, d := range providers {
		sealed, _ := base64.StdEncoding.DecodeString(d.Body.Text("sealed_key")) // Unseal refuses what is damaged.
		key, err := s.store.Unseal("provider "+d.ID, sealed)
		if err != nil {
			return stored, inherited, err
		}
		stored.Providers = append(stored.Providers, llm.Provider{Name: d.ID, Kind: d.Body.Text("kind"), BaseURL: d.Body.Text("base_url"), APIKey: string(key)})
	}
	defaults, err := q.Documents(ctx, kindDefaultModel)
	if err != nil {
		return stored, inherited, err
	}
	stored.Defaults = map[node.ModelPurpose]string{}
	for _, d := range defaults {
		stored.Defaults[node.ModelPurpose(d.ID)] = d.Body.Text("model")
	}
	inherited, err = s.config.Models.Settings(ctx)
	return stored, inherited, err
}

func shownProvider(p llm.Provider, stored bool) Provider {
	shown := Provider{Name: p.Name, Kind: p.Kind, HasKey: p.APIKey != "", Stored: stored}
	if p.Check() == nil { // A faulty address may hold a password.
		shown.BaseURL, shown.Address = p.BaseURL, p.Address()
	}
	if err := p.Ready(); err != nil {
		shown.Problem = err.Error()
	}
	return shown
}

// ModelSetup lists the providers by name. Editors see them too, so as to name their models.
func (s *Service) ModelSetup(ctx context.Context) (*ModelSetup, error) {
	if _, err := Allow(ctx, AdministerProviders, EditWorkflows); err != nil {
		return nil, err
	}
	stored, inherited, err := s.readModelSettings(ctx, s.store.Queries)
	setup := &ModelSetup{Defaults: stored.Defaults, Inherited: inherited.Defaults}
	for i, p := range stored.Over(inherited).Providers {
		setup.Providers = append(setup.Providers, shownProvider(p, i < len(stored.Providers)))
	}
	slices.SortFunc(setup.Providers, func(a, b Provider) int { return strings.Compare(a.Name, b.Name) })
	return setup, err
}

// SetProvider adds or replaces one. Nothing gives its key back, so a key never follows it to a new address.
func (s *Service) SetProvider(ctx context.Context, name string, change ProviderChange) (Provider, error) {
	if _, err := Allow(ctx, AdministerProviders); err != nil {
		return Provider{}, err
	}
	p := llm.Provider{Name: name, Kind: change.Kind, BaseURL: strings.TrimSpace(change.BaseURL), APIKey: strings.TrimSpace(*cmp.Or(change.APIKey, new("")))}
	if err := p.Check(); err != nil {
		return Provider{}, Refuse(Invalid, "INVALID_PROVIDER", "%v", err)
	}
	detail := value.ObjectOf("kind", p.Kind, "base_url", p.BaseURL, "new_key", change.APIKey != nil)
	err := s.audited(ctx, "provider.set", name, detail, func(tx *store.Tx) error {
		if err := tx.Lock("provider " + name); err != nil {
			return err
		}
		stored, _, err := s.readModelSettings(tx, tx.Queries)
		if err != nil {
			return err
		}
		if before, _ := stored.Provider(name); change.APIKey == nil && before.APIKey != "" {
			if before.Address() != p.Address() {
				return Refuse(Invalid, "KEY_REQUIRED", "The stored key is not sent to a new address. Give the key again, or an empty one to remove it.")
			}
			p.APIKey = before.APIKey
		}
		if p.Ready() != nil {
			return Refuse(Invalid, "KEY_REQUIRED", "The provider at %s needs an API key.", p.Address())
		}
		sealed := base64.StdEncoding.EncodeToString(s.store.Seal("provider "+name, []byte(p.APIKey)))
		return tx.PutDocument(kindProvider, name, value.ObjectOf("kind", p.Kind, "base_url", p.BaseURL, "sealed_key", sealed))
	})
	return shownProvider(p, true), err
}

// DeleteProvider removes a stored one. If the process was started with one of that name, that applies again.
func (s *Service) DeleteProvider(ctx context.Context, name string) error {
	if _, err := Allow(ctx, AdministerProviders); err != nil {
		return err
	}
	return s.audited(ctx, "provider.delete", name, nil, func(tx *store.Tx) error {
		return instead(tx.DeleteDocument(kindProvider, name), store.ErrNotFound, Refuse(NotFound, "PROVIDER_NOT_FOUND", "There is no stored provider %q.", name))
	})
}

// ProviderModels asks a provider for its models, which tries its address and its key.
func (s *Service) ProviderModels(ctx context.Context, name string) ([]string, error) {
	if _, err := Allow(ctx, AdministerProviders); err != nil {
		return nil, err
	}
	stored, inherited, err := s.readModelSettings(ctx, s.store.Queries)
	if err != nil {
		return nil, err
	}
	p, found := stored.Over(inherited).Provider(name)
	if !found {
		return nil, Refuse(NotFound, "PROVIDER_NOT_FOUND", "There is no provider %q.", name)
	}
	names, err := s.config.Models.ListModels(ctx, p)
	if _, failed := errors.AsType[*node.Error](err); failed {
		return nil, Refuse(Conflict, "PROVIDER_FAILED", "%v", err)
	}
	slices.Sort(names)
	return names, err
}

// SetDefaultModels replaces those given. An empty name leaves the choice to the process again.
func (s *Service) SetDefaultModels(ctx context.Context, defaults map[node.ModelPurpose]string) error {
	if _, err := Allow(ctx, AdministerProviders); err != nil {
		return err
	}
	detail := &value.Object{}
	return s.audited(ctx, "models.default", "", detail, func(tx *store.Tx) error {
		stored, inherited, err := s.readModelSettings(tx, tx.Queries)
		if err != nil {
			return err
		}
		for _, purpose := range llm.Purposes {
			name, given := defaults[purpose]
			if name = strings.TrimSpace(name); !given || name == stored.Defaults[purpose] {
				continue
			}
			if name != "" {
				model, err := stored.Over(inherited).Resolve(node.ModelUse{Name: name, Purpose: purpose})
				if err != nil {
					return Refuse(Invalid, "INVALID_MODEL", "%v", err)
				}
				name = model.String()
			}
			detail.Set(string(purpose), name)
			if err := tx.PutDocument(kindDefaultModel, string(purpose), value.ObjectOf("model", name)); err != nil {
				return err
			}
		}
		return nil
	})
}
