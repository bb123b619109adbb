package node

import (
	"context"

	"github.com/weirflow/weir/value"
)

// Models reaches the model providers. A model is named "PROVIDER/MODEL"; an empty
// name is the default one. Each call counts toward the job's and the run's usage,
// and belongs in a [Step] if its job may be entered again.
type Models interface {
	Chat(ctx context.Context, request ChatRequest) (ChatReply, error)
}

// ChatRequest asks a model for the next turn.
type ChatRequest struct {
	Model    string
	System   string
	Messages []Message
	Tools    []Tool
	// Schema, unless nil, is a JSON Schema that the final answer must satisfy.
	Schema *value.Object
	// Temperature and MaxTokens are left to the provider when nil or 0.
	Temperature *float64
	MaxTokens   int
	// OnText, if set, is given the reply's text as it arrives.
	OnText func(text string)
}

// ChatReply is a model's turn.
type ChatReply struct {
	// Message has whole calls only, each with an id of its own.
	Message Message `json:"message"`
	// Data is the answer as a value, if the request had a schema and no tool was called.
	Data any `json:"data,omitzero"`
	// Truncated marks a reply that the token limit cut off.
	Truncated bool   `json:"truncated,omitzero"`
	Provider  string `json:"provider"`
	Model     string `json:"model"`
	Usage     Usage  `json:"usage"`
}

// Usage counts what models were asked and answered.
type Usage struct {
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	Calls        int64 `json:"calls"`
}

// Tokens is the sum of both directions.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }

// Plus adds two counts.
func (u Usage) Plus(more Usage) Usage {
	return Usage{u.InputTokens + more.InputTokens, u.OutputTokens + more.OutputTokens, u.Calls + more.Calls}
}

// UsesModel gives, from a node's settings, the models that it will call, so that
// a missing key or model is named before a run starts. Settings that an edge or
// a flow tag supplies are absent.
type UsesModel func(settings *value.Object) []ModelUse

// ModelUse is one such model.
type ModelUse struct {
	Name    string
	Purpose ModelPurpose
}

// ModelPurpose is what a model is for. Each has its own default model.
type ModelPurpose string

// ForChat is the purpose of [Models.Chat].
const ForChat ModelPurpose = "chat"

func (f UsesModel) apply(p *Processor) {
	p.models = f
	Capability("uses_model").apply(p)
}

// Models returns those that a node with these settings calls. See [UsesModel].
func (p *Processor) Models(settings *value.Object) []ModelUse {
	if p.models == nil {
		return nil
	}
	return p.models(settings)
}
