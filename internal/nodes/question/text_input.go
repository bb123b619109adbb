package question

import (
	"context"
	"unicode/utf8"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type textIn struct {
	Message      string `json:"message" node:"required" format:"multiline" doc:"The question."`
	DefaultValue string `json:"default_value" doc:"The text that is offered as the answer."`
	Placeholder  string `json:"placeholder" node:"hidden" doc:"A hint that the empty field shows."`
	Multiline    bool   `json:"multiline" node:"hidden" doc:"Give room for several lines."`
	MinLength    int    `json:"min_length" node:"hidden" min:"0" doc:"The fewest characters to accept."`
	MaxLength    int    `json:"max_length" node:"hidden" min:"0" doc:"The most characters to accept. 0 is no limit."`
	Asking
}

type textOut struct {
	Text   string `json:"text" doc:"What the person typed."`
	Length int    `json:"length" node:"hidden" doc:"Its length in characters."`
	Answered
}

func textInput() *node.Processor {
	return node.New("flowdrop_interrupt:text_input_interrupt", askToType, node.PausesRun, node.ResolvesFlowTags,
		describe("Ask for Text", "mdi:comment-question-outline", "Asks a person to type an answer.", "default", "simple"))
}

func askToType(ctx context.Context, in textIn) (textOut, error) {
	q := node.Question{
		Kind:        node.Text,
		Message:     in.Message,
		Placeholder: in.Placeholder,
		Multiline:   in.Multiline,
		Min:         in.MinLength,
		Max:         in.MaxLength,
	}
	if in.DefaultValue != "" {
		q.Default = in.DefaultValue
	}
	answer, by, err := in.Ask(ctx, q)
	text := value.Text(answer)
	return textOut{Text: text, Length: utf8.RuneCountInString(text), Answered: by}, err
}
