package node

import (
	"context"

	"github.com/weirflow/weir/value"
)

const (
	// TakesTools marks a node that calls [Tools] or [CallTools]. It gets the input "tool".
	TakesTools Capability = "takes_tools"
	// PassesTools marks a node that offers, as its own, the tools wired into it.
	PassesTools Capability = "passes_tools"
	// OffersTools is the capability of a processor with a [ListsTools].
	OffersTools Capability = "offers_tools"
)

// Tool describes, for a model, something that it may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is the JSON Schema of the arguments.
	Schema *value.Object `json:"schema"`
}

// ListsTools makes one node stand for many tools, which are known only in a run.
// To call one, the engine runs the node with the parameter "__tool_call__", a
// [ToolCall]. The list is asked for without a gate, so it must have no side effects.
type ListsTools func(ctx context.Context, params *value.Object) ([]Tool, error)

func (f ListsTools) apply(p *Processor) {
	p.listTools = f
	OffersTools.apply(p)
}

// ListTools returns the tools of a processor with a [ListsTools], and otherwise none.
func (p *Processor) ListTools(ctx context.Context, params *value.Object) ([]Tool, error) {
	if p.listTools == nil {
		return nil, nil
	}
	return p.listTools(ctx, p.numbers.forNulls(ctx, params))
}

// Artifact is something that a tool shows to the user, and not to the model. A
// node that runs as a tool gives a list of them in the output "artifacts".
type Artifact struct {
	Type string `json:"type"`
	// Payload is an object or a list. Whoever shows it must treat it as plain text.
	Payload any `json:"payload"`
	// ToolCallID is filled in by the engine.
	ToolCallID string `json:"tool_call_id,omitzero"`
}

// ToolResult is how a call went.
type ToolResult struct {
	// Outputs are the tool's. They are nil if Error is not empty.
	Outputs   *value.Object `json:"outputs,omitzero"`
	Error     string        `json:"error,omitzero"`
	Artifacts []Artifact    `json:"artifacts,omitzero"`
	// Repeated marks the result of an earlier call with the same id.
	Repeated bool `json:"repeated,omitzero"`
}

// Text is what a model is told: the error, the output "result", or else all the outputs as JSON.
func (r ToolResult) Text() string {
	if r.Error != "" {
		return "Error: " + r.Error
	}
	if text := value.Text(r.Outputs.Get("result")); text != "" {
		return text
	}
	return value.JSON(r.Outputs.Clone())
}

// Toolbox gives a job the tools that are wired into its node. Nodes use it
// through [Tools] and [CallTools].
type Toolbox interface {
	Tools() ([]Tool, error)
	CallTools(scope string, calls []ToolCall) ([]ToolResult, error)
}

// Tools lists those that the node may offer to a model.
func Tools(ctx context.Context) ([]Tool, error) { return JobFrom(ctx).Toolbox.Tools() }

// CallTools runs each call as a job of its own, behind its own gate, and returns
// the results in order. Like [Ask], it returns [ErrPaused] until then.
//
// An id runs once in its scope, even through a crash, and a repeat gets the first
// result. The scope "" is the whole run's, and any other is the job's own. A call
// with no id always runs.
func CallTools(ctx context.Context, scope string, calls []ToolCall) ([]ToolResult, error) {
	return JobFrom(ctx).Toolbox.CallTools(scope, calls)
}
