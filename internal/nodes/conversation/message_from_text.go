package conversation

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type fromTextIn struct {
	Text       any    `json:"text" default:"\"\"" format:"multiline" doc:"What is said. Any other value is written as JSON."`
	Role       string `json:"role" default:"user" doc:"Who says it: user, assistant, system or tool."`
	ToolCallID string `json:"tool_call_id" node:"hidden" default:"" doc:"The call that a tool's message answers."`
}

type fromTextOut struct {
	Messages []any         `json:"messages" lane:"messages" doc:"A list of that one message, or an empty list for an empty text."`
	Message  *value.Object `json:"message" node:"hidden" doc:"The message itself."`
}

func messageFromText() *node.Processor {
	return node.New("flowdrop_node_processor:message_from_text", fromText, node.ResolvesFlowTags,
		describe("Message from Text", "Makes a chat message of a text.", "mdi:message-plus-outline"))
}

func fromText(ctx context.Context, in fromTextIn) (fromTextOut, error) {
	content := value.Text(in.Text)
	if content == "" {
		return fromTextOut{[]any{}, &value.Object{}}, nil
	}
	message := value.ObjectOf("role", in.Role, "content", content)
	if !slices.Contains([]string{node.RoleUser, node.RoleAssistant, node.RoleSystem, node.RoleTool}, in.Role) { // MEM-16
		if message.Set("role", node.RoleUser); in.Role != "" {
			node.Warn(ctx, fmt.Sprintf("There is no role %q, so the message is the user's.", in.Role))
		}
	}
	if id := strings.TrimSpace(in.ToolCallID); in.Role == node.RoleTool && id != "" {
		message.Set("tool_call_id", id)
	}
	return fromTextOut{[]any{message}, message}, nil
}
