package question

import (
	"context"

	"github.com/weirflow/weir/internal/schemacheck"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type formIn struct {
	Message       string        `json:"message" node:"required" format:"multiline" doc:"The text above the form."`
	Schema        *value.Object `json:"schema" node:"required" doc:"The form's fields, as the JSON Schema of an object."`
	DefaultValues *value.Object `json:"default_values" doc:"What the fields hold at first, by name."`
	Asking
}

type formOut struct {
	Data *value.Object `json:"data" doc:"What the person entered, by the name of its field."`
	Answered
}

func formInput() *node.Processor {
	return node.New("flowdrop_interrupt:form_input", askToFill, node.PausesRun, node.ResolvesFlowTags, schemacheck.WarnsOfSetting,
		describe("Form Input", "mdi:form-select", "Asks a person to fill in a form."))
}

func askToFill(ctx context.Context, in formIn) (formOut, error) {
	q := node.Question{Kind: node.Form, Message: in.Message, Schema: in.Schema.Clone()}
	if in.DefaultValues.Len() > 0 {
		q.Default = in.DefaultValues
	}
	answer, by, err := in.Ask(ctx, q)
	data, _ := answer.(*value.Object)
	return formOut{Data: data.Clone(), Answered: by}, err
}
