package conversation

import (
	"cmp"
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type declineIn struct {
	ToolCalls []any  `json:"tool_calls" doc:"The calls that will not be made."`
	Message   string `json:"decline_message" node:"hidden" doc:"What the model is told of each. By default, that the user declined it."`
}

type declineOut struct {
	Messages       []node.Message `json:"messages" lane:"messages" doc:"One tool message for each call."`
	SynthesizedAny bool           `json:"synthesized_any" doc:"Whether there was a call to answer."`
}

func declineSynthesize() *node.Processor {
	return node.New("flowdrop_interrupt:decline_synthesize", decline, node.ResolvesFlowTags, node.Description{
		Label:    "Decline Tool Calls",
		Summary:  "Answers each of a model's tool calls with a refusal.",
		Category: "human_in_loop",
		Icon:     "mdi:hand-back-left-outline",
		Visuals:  []string{"default", "simple"},
	})
}

func decline(_ context.Context, in declineIn) (declineOut, error) {
	messages := []node.Message{}
	for _, row := range in.ToolCalls {
		if call, _ := row.(*value.Object); CallID(call) != "" {
			messages = append(messages, node.Message{
				Role: node.RoleTool, ToolCallID: CallID(call), Content: cmp.Or(in.Message, "The user declined this tool call, so it did not run."),
			})
		}
	}
	return declineOut{messages, len(messages) > 0}, nil
}
