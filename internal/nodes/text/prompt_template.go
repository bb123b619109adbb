package text

import (
	"context"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type templateIn struct {
	Template string `json:"template" node:"hidden,verbatim" format:"template" engine:"twig" over:"variables" doc:"A Twig template. A variable that is missing prints as nothing."`
	Given    any    `json:"variables" default:"{}" doc:"An object, whose keys become variables. Anything else is the one variable called variables."`
	expr.Inputs
	expr.Escaping
}

type templateOut struct {
	Prompt    string        `json:"prompt" doc:"The rendered text."`
	Template  string        `json:"template" node:"hidden" doc:"As given."`
	Variables *value.Object `json:"variables" node:"hidden" doc:"Every variable that the template had."`
}

func promptTemplate() *node.Processor {
	return node.New("flowdrop_node_processor:prompt_template", render,
		node.ResolvesFlowTags, node.ValidatesSettings(checkTemplate), node.Description{
			Label:    "Prompt Template",
			Summary:  "Fills in a Twig template.",
			Category: "prompts",
			Icon:     "mdi:code-braces",
			Visuals:  []string{"default", "simple"},
			Tool:     true,
		})
}

func render(ctx context.Context, in templateIn) (templateOut, error) {
	given, isObject := in.Given.(*value.Object)
	if !isObject && in.Given != nil {
		given = value.ObjectOf("variables", in.Given)
	}
	variables := in.Variables(given)
	prompt, err := in.Eval(ctx, lang.Twig, in.Template, variables)
	if err != nil {
		return templateOut{}, expr.Failed(err, "the template")
	}
	return templateOut{value.Text(prompt), in.Template, variables}, nil
}

func checkTemplate(settings *value.Object, expressions node.Expressions) []node.Finding {
	return expr.Check(settings, expressions, lang.Twig, "template")
}
