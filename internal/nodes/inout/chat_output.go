package inout

import (
	"context"
	"unicode/utf8"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type chatOutputIn struct {
	Message       any    `json:"message" format:"multiline" doc:"The reply. Anything but text is written as JSON."`
	Format        string `json:"format" node:"hidden" default:"text" enum:"text,markdown,html" doc:"What the reply is written in. It does not change the reply."`
	ShowTimestamp bool   `json:"showTimestamp" node:"hidden" default:"false" doc:"Give the time of the reply."`
}

type chatOutputOut struct {
	Message   string        `json:"message" doc:"The reply."`
	Format    string        `json:"format" node:"hidden" doc:"What the reply is written in."`
	Timestamp *int64        `json:"timestamp" node:"hidden" doc:"The time of the reply in Unix seconds, or null unless showTimestamp is on."`
	Metadata  replyMetadata `json:"metadata" node:"hidden" doc:"Facts about the reply."`
}

type replyMetadata struct {
	Length int `json:"length" doc:"The reply's length in characters."`
}

func chatOutput() *node.Processor {
	return node.New("flowdrop_node_processor:chat_output", reply, node.ResolvesFlowTags, node.Description{
		Label:    "Chat Output",
		Summary:  "Sends a message to the user as the chat's reply.",
		Category: "processing",
		Icon:     "mdi:chat-alert-outline",
		Visuals:  []string{"default", "simple", "square"},
	})
}

func reply(ctx context.Context, in chatOutputIn) (chatOutputOut, error) {
	message := value.Text(in.Message)
	out := chatOutputOut{Message: message, Format: in.Format, Metadata: replyMetadata{utf8.RuneCountInString(message)}}
	if in.ShowTimestamp {
		out.Timestamp = new(node.JobFrom(ctx).Now().Unix())
	}
	node.Reply(ctx, message)
	return out, nil
}
