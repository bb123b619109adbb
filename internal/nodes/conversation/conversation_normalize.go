package conversation

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/node"
)

type normalizeIn struct {
	Messages []any `json:"messages" lane:"messages" default:"[]" doc:"A conversation, as any node gives it."`
}

type normalizeOut struct {
	Messages []node.Message `json:"messages" lane:"messages" doc:"The conversation as providers accept it."`
	Dropped  int            `json:"dropped" node:"hidden" doc:"How many rows had no role, repeated a call or answered none."`
}

func conversationNormalize() *node.Processor {
	return node.New("flowdrop_node_processor:conversation_normalize", normalize,
		describe("Normalize Conversation", "Puts system messages first, and gives each tool call exactly one result.", "mdi:playlist-check"))
}

func normalize(_ context.Context, in normalizeIn) (normalizeOut, error) {
	system, rest, dropped := Sendable(in.Messages)
	return normalizeOut{append(append([]node.Message{}, system...), rest...), dropped}, nil
}

// Sendable reads rows, sets the system's apart and repairs the rest (MEM-5).
func Sendable(rows []any) (system, rest []node.Message, dropped int) {
	messages, unread := Read(rows)
	for _, m := range messages {
		if m.Role == node.RoleSystem {
			system = append(system, m)
		} else {
			rest = append(rest, m)
		}
	}
	for len(rest) > 0 && rest[0].Role == node.RoleTool {
		rest, unread = rest[1:], unread+1
	}
	rest, dropped = Repair(rest)
	return system, rest, dropped + unread
}

// WarnOfDropped tells of the rows that a model will not see.
func WarnOfDropped(ctx context.Context, dropped int) {
	if dropped > 0 {
		node.Warn(ctx, fmt.Sprintf("%d of the messages had no role, repeated a tool call or answered none, so the model was not given them.", dropped))
	}
}
