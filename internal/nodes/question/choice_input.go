package question

import (
	"cmp"
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type choiceIn struct {
	Message       string `json:"message" node:"required" format:"multiline" default:"Please select an option" doc:"The question."`
	Options       []any  `json:"options" node:"required" doc:"What may be chosen: plain values, or objects with a value, a label and a description."`
	Multiple      bool   `json:"multiple" node:"hidden" default:"false" doc:"Let the person choose several."`
	MinSelections int    `json:"min_selections" node:"hidden" default:"1" min:"0" doc:"The fewest to choose, when several may be."`
	MaxSelections int    `json:"max_selections" node:"hidden" min:"1" doc:"The most to choose, when several may be."`
	Asking
}

type choiceOut struct {
	Selected       any `json:"selected" doc:"The chosen value, or a list of them when several may be chosen."`
	SelectionCount int `json:"selection_count" node:"hidden" doc:"How many were chosen."`
	Answered
}

func choiceInput() *node.Processor {
	return node.New("flowdrop_interrupt:choice_input", askToChoose, node.PausesRun, node.ResolvesFlowTags,
		describe("Choice Input", "mdi:format-list-checks", "Asks a person to choose from a list.", "default", "simple"))
}

func askToChoose(ctx context.Context, in choiceIn) (choiceOut, error) {
	options, err := readOptions(in.Options)
	if err != nil {
		return choiceOut{}, err
	}
	q := node.Question{Kind: node.Choice, Message: in.Message, Options: options, Multiple: in.Multiple}
	if in.Multiple {
		q.Min, q.Max = in.MinSelections, in.MaxSelections
	}
	if q.Min > len(options) {
		return choiceOut{}, unanswerable("it wants %d choices and has only %d to offer", q.Min, len(options))
	}
	answer, by, err := in.Ask(ctx, q)
	out := choiceOut{Selected: answer, SelectionCount: 1, Answered: by}
	if in.Multiple {
		chosen, _ := answer.([]any)
		out.SelectionCount = len(chosen)
	}
	return out, err
}

func readOptions(entries []any) ([]node.Option, error) {
	if len(entries) == 0 {
		return nil, unanswerable("it has no options")
	}
	options := make([]node.Option, len(entries))
	for i, entry := range entries {
		option := node.Option{Value: entry}
		if fields, ok := entry.(*value.Object); ok {
			option = node.Option{
				Value:       fields.Get("value"),
				Label:       value.Text(fields.Get("label")),
				Description: value.Text(fields.Get("description")),
			}
		}
		if option.Value == nil {
			return nil, unanswerable(`option %d has no "value"`, i+1)
		}
		option.Label = cmp.Or(option.Label, value.Text(option.Value))
		options[i] = option
	}
	return options, nil
}
