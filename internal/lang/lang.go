// Package lang compiles and runs the four expression languages. It does no I/O
// and reads no clock.
package lang

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/syntax"
	"github.com/weirflow/weir/internal/suggest"
)

// The engines' ids.
const (
	Twig               = "twig"
	ExpressionLanguage = "expression_language"
	PropertyPath       = "property_path"
	JSONPath           = "jsonpath"
)

// Engines lists the engines' ids.
func Engines() []string { return []string{Twig, ExpressionLanguage, PropertyPath, JSONPath} }

// SyntaxError is a mistake in an expression's text, with its Line, Column,
// Message and Hint. Compile returns one, and so does Eval for a variable that
// ExpressionLanguage does not find (LANG-6).
type SyntaxError = syntax.Error

// ErrLimit is in the chain of an error from an evaluation that passed a limit.
var ErrLimit = limit.ErrExceeded

// Options adjusts one evaluation.
type Options struct {
	// Now is the clock. Without it, asking for the current time is an error.
	Now func() time.Time
	// Raw turns Twig's automatic HTML escaping off.
	Raw bool
}

// Expression is a compiled template, expression or path. It is immutable and
// safe for concurrent use.
type Expression struct {
	eval func(ctx context.Context, data any, options Options) (any, error)
	// find is set for paths. It reports a stored null as a match.
	find func(ctx context.Context, data any) ([]any, error)
	// keepsNulls is set for a JSONPath query, where a null is a match like any other.
	keepsNulls bool
}

// Compile checks and compiles source. The error for bad source is a *SyntaxError.
func Compile(engine, source string) (*Expression, error) {
	switch engine {
	case Twig:
		return compileTwig(source)
	case ExpressionLanguage:
		return compileExpressionLanguage(source)
	case PropertyPath:
		return compilePropertyPath(source)
	case JSONPath:
		return compileJSONPath(source)
	}
	//nolint:staticcheck // LANG-2 fixes the wording.
	return nil, fmt.Errorf("Unknown expression engine '%s': %s", engine, suggest.Hint(engine, Engines()))
}

// Evaluate compiles source and evaluates it once, as a node would: unlike
// Compile, it reads a malformed property path as null (LANG-8).
func Evaluate(ctx context.Context, engine, source string, data any, options Options) (any, error) {
	e, err := compileForRunning(Compile, engine, source)
	if err != nil {
		return nil, err
	}
	return e.Eval(ctx, data, options)
}

// compileForRunning lets a property path that validation would refuse (LANG-11)
// run and find nothing (LANG-8).
func compileForRunning(compile func(engine, source string) (*Expression, error), engine, source string) (*Expression, error) {
	e, err := compile(engine, source)
	if _, malformed := errors.AsType[*SyntaxError](err); malformed && engine == PropertyPath {
		return null, nil
	}
	return e, err
}

var null = &Expression{eval: func(context.Context, any, Options) (any, error) { return nil, nil }}

// Eval computes the expression over data, which must be a workflow value, and
// returns one. Twig and ExpressionLanguage take their variables from data's
// keys, or call it "data" if it is a scalar. A path that finds nothing gives nil.
func (e *Expression) Eval(ctx context.Context, data any, options Options) (any, error) {
	return e.eval(ctx, data, options)
}

// Matches returns everything that a JSONPath query selects. For anything else
// it holds the one result, and is empty if that is null (LANG-19).
func (e *Expression) Matches(ctx context.Context, data any) ([]any, error) {
	matches, err := e.matches(ctx, data)
	if err != nil {
		return nil, err
	}
	if len(matches) == 0 || !e.keepsNulls && matches[0] == nil {
		return []any{}, nil
	}
	return matches, nil
}

// Exists reports whether a path leads anywhere in data, even to a null (LANG-20).
func (e *Expression) Exists(ctx context.Context, data any) (bool, error) {
	matches, err := e.matches(ctx, data)
	return len(matches) > 0, err
}

func (e *Expression) matches(ctx context.Context, data any) ([]any, error) {
	if e.find != nil {
		return e.find(ctx, data)
	}
	result, err := e.eval(ctx, data, Options{})
	if result == nil {
		return nil, err
	}
	return []any{result}, nil
}
