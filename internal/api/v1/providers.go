package v1

import (
	"context"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
)

// Provider is a service that runs models. No route gives its key.
type Provider struct {
	Name    string `json:"name" doc:"A workflow names one of its models as NAME/MODEL."`
	Kind    string `json:"kind" enum:"openai,anthropic" doc:"The API that it speaks."`
	BaseURL string `json:"base_url" doc:"Empty for the API's own maker."`
	Address string `json:"address" doc:"The base URL in effect."`
	HasKey  bool   `json:"has_key"`
	Stored  bool   `json:"stored" doc:"False for one that the server was started with."`
	Problem string `json:"problem,omitzero" doc:"Why it cannot be called."`
}

// DefaultModels are called by the nodes that name none. Each is PROVIDER/MODEL, or empty.
type DefaultModels struct {
	Chat       string `json:"chat"`
	Embedding  string `json:"embedding"`
	Moderation string `json:"moderation"`
	Rerank     string `json:"rerank"`
}

// DefaultModelsChange leaves alone what is absent. An empty name clears one.
type DefaultModelsChange struct {
	Chat       *string `json:"chat,omitzero" nullable:"false" maxLength:"300"`
	Embedding  *string `json:"embedding,omitzero" nullable:"false" maxLength:"300"`
	Moderation *string `json:"moderation,omitzero" nullable:"false" maxLength:"300"`
	Rerank     *string `json:"rerank,omitzero" nullable:"false" maxLength:"300"`
}

// ProviderList is by name.
type ProviderList struct {
	Items     []Provider    `json:"items"`
	Defaults  DefaultModels `json:"defaults" doc:"Those that are stored."`
	Inherited DefaultModels `json:"inherited" doc:"Those that the server was started with, which apply where none is stored."`
}

// ProviderChange sets up a provider.
type ProviderChange struct {
	Kind    string  `json:"kind" enum:"openai,anthropic"`
	BaseURL string  `json:"base_url,omitzero" maxLength:"2000" doc:"Such as http://localhost:11434/v1. It may be a private address."`
	APIKey  *string `json:"api_key,omitzero" nullable:"false" maxLength:"8000" doc:"If it is absent the stored key stays, and so must the address."`
}

// ModelList has the names that a provider gives its models, in order.
type ModelList struct {
	Items []string `json:"items"`
}

func defaultsOf(names map[node.ModelPurpose]string) DefaultModels {
	return DefaultModels{names[node.ForChat], names[node.ForEmbedding], names[node.ForModeration], names[node.ForRerank]}
}

func (d *doors) providers() {
	administer := service.Need{service.AdministerProviders}
	add(d, door{route: "GET /providers", id: "listProviders", summary: "List model providers, without their keys, and the default models", need: service.Need{service.AdministerProviders, service.EditWorkflows}}, d.listProviders)
	add(d, door{route: "PUT /providers/{name}", id: "setProvider", summary: "Create or replace a provider", need: administer},
		func(ctx context.Context, in *struct {
			ByName
			Body ProviderChange
		},
		) (Provider, error) {
			p, err := d.SetProvider(ctx, in.Name, service.ProviderChange(in.Body))
			return Provider(p), err
		})
	addWhole(d, door{route: "DELETE /providers/{name}", id: "deleteProvider", summary: "Delete a stored provider", need: administer},
		func(ctx context.Context, in *ByName) (*nothing, error) { return nil, d.DeleteProvider(ctx, in.Name) })
	add(d, door{route: "GET /providers/{name}/models", id: "listProviderModels", summary: "Ask a provider for its models, which tries its address and its key", need: administer},
		func(ctx context.Context, in *ByName) (ModelList, error) {
			names, err := d.ProviderModels(ctx, in.Name)
			return ModelList{names}, err
		})
	add(d, door{route: "PATCH /default-models", id: "setDefaultModels", summary: "Choose the default models", need: administer}, d.setDefaultModels)
}

func (d *doors) listProviders(ctx context.Context, _ *nothing) (*ProviderList, error) {
	setup, err := d.ModelSetup(ctx)
	if err != nil {
		return nil, err
	}
	items := api.Project(setup.Providers, func(p service.Provider) Provider { return Provider(p) })
	return &ProviderList{items, defaultsOf(setup.Defaults), defaultsOf(setup.Inherited)}, nil
}

func (d *doors) setDefaultModels(ctx context.Context, in *struct{ Body DefaultModelsChange }) (*ProviderList, error) {
	given := map[node.ModelPurpose]string{}
	for purpose, name := range map[node.ModelPurpose]*string{
		node.ForChat: in.Body.Chat, node.ForEmbedding: in.Body.Embedding, node.ForModeration: in.Body.Moderation, node.ForRerank: in.Body.Rerank,
	} {
		if name != nil {
			given[purpose] = *name
		}
	}
	if err := d.SetDefaultModels(ctx, given); err != nil {
		return nil, err
	}
	return d.listProviders(ctx, nil)
}
