package node

import (
	"context"

	"github.com/weirflow/weir/value"
)

// Models reaches the model providers. A model is named "PROVIDER/MODEL"; an empty
// name is the default one. Each call counts toward the job's and the run's usage,
// and belongs in a [Step] if its job may be entered again. A call retries by
// itself, and puts its own warnings on the job, such as for a reply that was cut off.
type Models interface {
	Chat(ctx context.Context, request ChatRequest) (ChatReply, error)
	Embed(ctx context.Context, model string, texts []string) (Embeddings, error)
	Moderate(ctx context.Context, model, text string) (Moderation, error)
	Rerank(ctx context.Context, model, query string, texts []string) (Ranking, error)
}

// CodeNoModel is the code of the [Error] for a model, a provider or a key that is missing.
const CodeNoModel = "model_not_configured"

// Receipt says which model answered, and what that used.
type Receipt struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
	Usage    Usage  `json:"usage"`
}

// FullName is "PROVIDER/MODEL".
func (r Receipt) FullName() string { return r.Provider + "/" + r.Model }

// Embeddings has a vector for each text, in order, all of one length.
type Embeddings struct {
	Receipt
	Vectors [][]float64 `json:"vectors"`
}

// Moderation is a verdict on a text.
type Moderation struct {
	Receipt
	Flagged bool `json:"flagged"`
	// Categories are those that the text was flagged for. Scores has them all.
	Categories []string      `json:"categories"`
	Scores     *value.Object `json:"scores"`
}

// Ranking orders texts by how well they fit a query, the best first.
type Ranking struct {
	Receipt
	Ranks []Rank `json:"ranks"`
}

// Rank is the score of the text at Index.
type Rank struct {
	Index int     `json:"index"`
	Score float64 `json:"score"`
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
	// OnText, if set, is given the reply's text as it arrives. OnRestart, if set,
	// is told that the text so far is void, because another try begins.
	OnText    func(text string)
	OnRestart func()
}

// ChatReply is a model's turn.
type ChatReply struct {
	// Message has whole calls only, each with an id of its own.
	Message Message `json:"message"`
	// Data is the answer as a value, if the request had a schema and no tool was called.
	Data any `json:"data,omitzero"`
	// Truncated marks a reply that the token limit cut off.
	Truncated bool `json:"truncated,omitzero"`
	Receipt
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

// CallsModels is the capability of a processor with a [UsesModel].
const CallsModels Capability = "uses_model"

// ModelUse is one such model.
type ModelUse struct {
	Name    string
	Purpose ModelPurpose
}

// ModelPurpose is what a model is for. Each has its own default model.
type ModelPurpose string

// The purposes, one for each method of [Models].
const (
	ForChat       ModelPurpose = "chat"
	ForEmbedding  ModelPurpose = "embedding"
	ForModeration ModelPurpose = "moderation"
	ForRerank     ModelPurpose = "rerank"
)

func (f UsesModel) apply(p *Processor) {
	p.models = f
	CallsModels.apply(p)
}

// Models returns those that a node with these settings calls. See [UsesModel].
func (p *Processor) Models(settings *value.Object) []ModelUse {
	if p.models == nil {
		return nil
	}
	return p.models(settings)
}
