package lang

import (
	"context"

	"github.com/weirflow/weir/internal/lang/el"
	"github.com/weirflow/weir/internal/lang/twig"
)

func compileTwig(source string) (*Expression, error) {
	if source == "" {
		return null, nil // LANG-3
	}
	template, err := twig.Compile(source)
	if err != nil {
		return nil, err
	}
	return &Expression{eval: func(ctx context.Context, data any, options Options) (any, error) {
		return template.Render(ctx, data, options.Now, options.Raw)
	}}, nil
}

func compileExpressionLanguage(source string) (*Expression, error) {
	if source == "" {
		return null, nil // LANG-3
	}
	program, err := el.Compile(source)
	if err != nil {
		return nil, err
	}
	return &Expression{eval: func(ctx context.Context, data any, options Options) (any, error) {
		result, err := program.Eval(ctx, data, options.Now)
		return asPHPArray(result), err
	}}, nil
}
