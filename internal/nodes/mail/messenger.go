package mail

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type messengerIn struct {
	Message any    `json:"message" format:"multiline" doc:"What to show. Anything but text is shown as JSON."`
	Type    string `json:"type" node:"hidden" default:"status" enum:"status,warning,error" doc:"A status is a reply. The others are warnings on the run, and do not fail it."`
}

type messengerOut struct {
	Displayed bool   `json:"displayed" doc:"False if the message was empty."`
	Message   any    `json:"message" node:"hidden" doc:"The message, unchanged."`
	Type      string `json:"type" node:"hidden" doc:"The type."`
}

func messenger() *node.Processor {
	return node.New("flowdrop_node_processor:messenger", show, node.ResolvesFlowTags, node.Description{
		Label:        "Messenger",
		Summary:      "Shows a message to whoever started the run.",
		Category:     "helpers",
		Icon:         "mdi:bell-outline",
		Visuals:      []string{"default", "simple", "square"},
		Confirmation: "skip",
	})
}

func show(ctx context.Context, in messengerIn) (messengerOut, error) {
	text := value.Text(in.Message)
	switch {
	case text == "":
	case in.Type == "warning" || in.Type == "error":
		node.Warn(ctx, text)
	default:
		node.Reply(ctx, text)
	}
	return messengerOut{Displayed: text != "", Message: in.Message, Type: in.Type}, nil
}
