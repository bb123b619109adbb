package weir

import (
	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/node"
)

// Provider is a service that runs models. A workflow names one of them as "NAME/MODEL".
type Provider struct {
	Name string
	// Kind is the API that it speaks: "openai", as Ollama, vLLM and llama.cpp do, or "anthropic".
	Kind string
	// BaseURL is empty for the API's own maker. It may be a private address.
	BaseURL string
	APIKey  string
}

// DefaultModels are called by the nodes that name none. Each is "PROVIDER/MODEL".
type DefaultModels struct{ Chat, Embedding, Moderation, Rerank string }

func (c Config) models() llm.Settings {
	settings := llm.Settings{Defaults: map[node.ModelPurpose]string{
		node.ForChat: c.Models.Chat, node.ForEmbedding: c.Models.Embedding, node.ForModeration: c.Models.Moderation, node.ForRerank: c.Models.Rerank,
	}}
	for _, p := range c.Providers {
		settings.Providers = append(settings.Providers, llm.Provider(p))
	}
	return settings
}
