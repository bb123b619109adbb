package inout

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type chatInputIn struct {
	Message   string `json:"message" format:"multiline" doc:"What the user wrote."`
	History   []any  `json:"history" doc:"The conversation's earlier messages."`
	SessionID any    `json:"sessionId" title:"Session ID" doc:"The conversation's id."`
	MessageID any    `json:"messageId" title:"Message ID" doc:"This message's id."`
}

type chatInputOut struct {
	Message   string `json:"message" doc:"What the user wrote."`
	History   []any  `json:"history" node:"hidden" doc:"The conversation's last 100 messages before this one, oldest first."`
	SessionID any    `json:"sessionId" node:"hidden" title:"Session ID" doc:"The conversation's id, or null outside a session."`
	MessageID any    `json:"messageId" node:"hidden" title:"Message ID" doc:"This message's id, or null outside a session."`
}

func chatInput() *node.Processor {
	return node.New("flowdrop_node_processor:chat_input", takeTurn, node.TakesChatMessage, node.ResolvesFlowTags, node.Description{
		Label:    "Chat Input",
		Summary:  "Receives the user's chat message.",
		Category: "inputs",
		Icon:     "mdi:chat-outline",
		Visuals:  []string{"default", "simple", "square"},
	})
}

const historyLength = 100

func takeTurn(ctx context.Context, in chatInputIn) (chatInputOut, error) {
	memory := node.JobFrom(ctx).Memory
	session := memory.Session()
	if in.SessionID == nil && session.ID != "" {
		in.SessionID = session.ID
	}
	if in.MessageID == nil && session.MessageID != "" {
		in.MessageID = session.MessageID
	}
	if len(in.History) > 0 {
		return chatInputOut(in), nil
	}
	earlier, err := memory.History("", historyLength)
	in.History = make([]any, len(earlier))
	for i, m := range earlier {
		in.History[i] = value.ObjectOf("role", m.Role, "content", m.Content)
	}
	return chatInputOut(in), err
}
