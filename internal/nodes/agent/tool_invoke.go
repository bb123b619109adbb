package agent

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/internal/nodes/conversation"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type invokeIn struct {
	ToolCalls []any `json:"tool_calls" default:"[]" doc:"The calls that a reason node gave."`
}

type invokeOut struct {
	Results     []callResult    `json:"tool_results" doc:"How each call went."`
	Messages    []node.Message  `json:"tool_messages" node:"hidden" lane:"messages" doc:"The same as messages, for the model."`
	OK          bool            `json:"ok" doc:"Whether every call succeeded."`
	ExecutedAny bool            `json:"executed_any" doc:"Whether any call was new to this run."`
	Executed    []string        `json:"executed" node:"hidden" doc:"The ids of the new calls."`
	Skipped     []string        `json:"skipped" doc:"The ids that this run had met before. They get their first result again."`
	Artifacts   []node.Artifact `json:"tool_artifacts" node:"hidden" doc:"What the tools made for the user."`
}

// callResult has the shape of RT-TOOL-1.
type callResult struct {
	ID        string          `json:"tool_call_id"`
	Name      string          `json:"name"`
	Success   bool            `json:"success"`
	Data      *value.Object   `json:"data"`
	Error     *string         `json:"error"`
	Artifacts []node.Artifact `json:"artifacts,omitempty"`
}

func toolInvoke() *node.Processor {
	return node.New("flowdrop_node_processor:tool_invoke", invoke, node.TakesTools,
		node.Description{
			Label:    "Invoke Tools",
			Summary:  "Makes the tool calls that a model asked for, each only once.",
			Category: "tools",
			Icon:     "mdi:play-box-multiple-outline",
		},
		node.Variant{ID: "flowdrop_node_processor_tool_invoke", Changes: value.ObjectOf(
			"label", "Invoke Tools (FlowDrop's defaults)", "category", "processing", "outputs", hidden("executed_any", "ok", "skipped"),
		)})
}

func invoke(ctx context.Context, in invokeIn) (invokeOut, error) {
	out := invokeOut{[]callResult{}, []node.Message{}, true, false, []string{}, []string{}, []node.Artifact{}}
	calls := conversation.ReadCalls(in.ToolCalls)
	if dropped := len(in.ToolCalls) - len(calls); dropped > 0 { // RT-TOOL-10
		node.Warn(ctx, fmt.Sprintf("%d of the calls named no tool, and were not made.", dropped))
	}
	results, err := node.CallTools(ctx, "", calls)
	for i, result := range results {
		out.add(calls[i], result)
	}
	return out, err
}

func (out *invokeOut) add(call node.ToolCall, result node.ToolResult) {
	row := callResult{ID: call.ID, Name: call.Name, Success: result.Error == "", Data: result.Outputs.Clone()}
	if !row.Success {
		row.Error, out.OK = &result.Error, false
	}
	if result.Repeated {
		out.Skipped = append(out.Skipped, call.ID)
	} else {
		row.Artifacts, out.Artifacts, out.ExecutedAny = result.Artifacts, append(out.Artifacts, result.Artifacts...), true
		if call.ID != "" {
			out.Executed = append(out.Executed, call.ID)
		}
	}
	out.Results, out.Messages = append(out.Results, row), append(out.Messages, resultMessage(call, result))
}
