package agent

import (
	"context"

	"github.com/weirflow/weir/internal/nodes/model"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type reasonIn struct {
	Messages     []any    `json:"messages" lane:"messages" doc:"The conversation so far."`
	SystemPrompt string   `json:"systemPrompt" node:"hidden" format:"multiline" doc:"Who the model is, and how it should work."`
	Model        string   `json:"model" node:"hidden" doc:"PROVIDER/MODEL, or empty for the default model."`
	MaxTokens    int      `json:"maxTokens" node:"hidden" min:"0" group:"advanced" doc:"The longest reply. Unset, the provider decides."`
	Temperature  *float64 `json:"temperature" node:"hidden" min:"0" max:"2" group:"advanced" doc:"How freely the model chooses its words. Unset, the provider decides."`
	Operation    string   `json:"operation_type" node:"hidden" group:"advanced" doc:"FlowDrop's kind of request. It is always a chat."`
}

type reasonOut struct {
	Text         string          `json:"text" doc:"What the model said."`
	ToolCalls    []node.ToolCall `json:"tool_calls" node:"hidden" doc:"The calls that it wants made, for a tool_invoke node."`
	HasToolCalls bool            `json:"has_tool_calls" node:"hidden" doc:"Whether it wants any."`
	Message      node.Message    `json:"assistant_message" node:"hidden" doc:"Its whole turn, for a conversation_buffer node."`
	Truncated    bool            `json:"truncated" node:"hidden" doc:"Whether the token limit cut the turn off."`
}

func reason() *node.Processor {
	parameters := &value.Object{}
	parameters.Set("maxTokens", value.ObjectOf("default", 1024))
	parameters.Set("model", value.ObjectOf("default", "claude-sonnet-5"))
	parameters.Set("temperature", value.ObjectOf("default", 0))
	return node.New("flowdrop_node_processor:reason", askOnce, node.TakesTools, node.Waits, node.ResolvesFlowTags, model.Uses(node.ForChat),
		node.Description{
			Label:    "Reason",
			Summary:  "Asks a model once, and gives its text or the tool calls that it wants.",
			Category: "agents",
			Icon:     "mdi:head-cog-outline",
		},
		node.Variant{ID: "flowdrop_node_processor_reason", Changes: value.ObjectOf(
			"label", "Reason (FlowDrop's defaults)", "category", "ai", "parameters", parameters,
			"reserved_port_exposure", value.ObjectOf("trigger_input", false, "trigger_output", false, "tool_input", false),
		)})
}

func askOnce(ctx context.Context, in reasonIn) (out reasonOut, err error) {
	request := node.ChatRequest{Model: in.Model, MaxTokens: in.MaxTokens, Temperature: in.Temperature}
	if request.System, request.Messages = model.Prompt(ctx, in.SystemPrompt, in.Messages); len(request.Messages) == 0 {
		return out, node.Invalid("There are no messages to give the model. If they come from a session's memory, run the workflow as a chat.")
	}
	if request.Tools, err = node.Tools(ctx); err != nil {
		return out, err
	}
	reply, err := node.JobFrom(ctx).Models.Chat(ctx, request)
	calls := append([]node.ToolCall{}, reply.Message.ToolCalls...)
	return reasonOut{reply.Message.Content, calls, len(calls) > 0, reply.Message, reply.Truncated}, err
}
