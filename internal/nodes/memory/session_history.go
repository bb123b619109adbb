package memory

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type historyIn struct {
	SessionID any `json:"session_id" node:"required" title:"Session ID" doc:"The session's id, from the chat input. A run reads its own session only."`
	MessageID any `json:"message_id" title:"Message ID" doc:"Only what was said before this message counts. The default is the one that began this turn."`
	Length    int `json:"history_context_length" node:"hidden" default:"4" min:"0" max:"1000" doc:"How many of the latest messages to give."`
}

type historyOut struct {
	History []node.Message `json:"history" lane:"messages" doc:"What the user and the workflow said, oldest first."`
	Count   int            `json:"count" node:"closed" doc:"How many messages that is."`
}

func sessionHistory() *node.Processor {
	return node.New("flowdrop_ai_provider:session_history", readHistory, node.ResolvesFlowTags, node.Description{
		TypeID:   "flowdrop_ai_provider_session_history",
		Label:    "Session History",
		Summary:  "Gives the latest messages of the chat, for a model's history.",
		Category: "memories",
		Icon:     "mdi:history",
	})
}

func readHistory(ctx context.Context, in historyIn) (historyOut, error) {
	memory := node.JobFrom(ctx).Memory
	own := memory.Session().ID
	if asked := value.Text(in.SessionID); own == "" {
		node.Warn(ctx, "There is no session here, so the history is empty. Run the workflow as a chat.")
	} else if asked != "" && asked != own {
		return historyOut{}, node.Invalid("A run can read the history of its own session only, and %.80q is another.", asked)
	}
	history, err := memory.History(value.Text(in.MessageID), in.Length)
	return historyOut{append([]node.Message{}, history...), len(history)}, err
}
