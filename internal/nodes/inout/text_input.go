package inout

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type textInputIn struct {
	Data         any    `json:"data" doc:"Used instead of the default value, unless it is null. Anything but text is written as JSON."`
	DefaultValue string `json:"defaultValue" node:"hidden" format:"multiline" doc:"The text to give."`
}

type textInputOut struct {
	Text string `json:"text" doc:"The text."`
}

func textInput() *node.Processor {
	return node.New("flowdrop_node_processor:text_input", giveText, node.ResolvesFlowTags, node.Description{
		Label:    "Text Input",
		Summary:  "Gives a piece of text: its own, or one that it is handed.",
		Category: "inputs",
		Icon:     "mdi:form-textbox",
		Visuals:  []string{"simple", "default", "square"},
	})
}

func giveText(_ context.Context, in textInputIn) (textInputOut, error) {
	if in.Data == nil {
		return textInputOut{in.DefaultValue}, nil
	}
	return textInputOut{value.Text(in.Data)}, nil
}
