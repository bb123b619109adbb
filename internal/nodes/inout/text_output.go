package inout

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type textOutputIn struct {
	Text      any    `json:"text" format:"multiline" doc:"What to show. Anything but text is written as JSON."`
	MaxLength *int   `json:"maxLength" node:"hidden" default:"1000000" min:"1" doc:"Longer text is cut to this many characters, with a warning."`
	Format    string `json:"format" node:"hidden" default:"plain" enum:"plain,html,markdown" doc:"What the text is written in. It does not change the text."`
}

type textOutputOut struct {
	Text   string `json:"text" node:"hidden" doc:"The text as shown."`
	Length int    `json:"length" node:"hidden" doc:"Its length in characters."`
}

func textOutput() *node.Processor {
	return node.New("flowdrop_node_processor:text_output", showText, node.ResolvesFlowTags, node.Description{
		Label:    "Text Output",
		Summary:  "Shows text as a result of the run.",
		Category: "outputs",
		Icon:     "mdi:text-box-outline",
		Visuals:  []string{"default", "simple", "square"},
	})
}

func showText(ctx context.Context, in textOutputIn) (textOutputOut, error) {
	text := value.Text(in.Text)
	length := utf8.RuneCountInString(text)
	if in.MaxLength != nil && length > *in.MaxLength {
		node.Warn(ctx, fmt.Sprintf("The text was cut from %d characters to %d. Raise maxLength to keep all of it.", length, *in.MaxLength))
		length = *in.MaxLength
		text = firstCharacters(text, length)
	}
	node.Reply(ctx, text)
	return textOutputOut{Text: text, Length: length}, nil
}

func firstCharacters(text string, count int) string {
	for offset := range text {
		if count == 0 {
			return text[:offset]
		}
		count--
	}
	return text
}
