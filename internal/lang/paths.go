package lang

import (
	"context"
	"regexp"
	"strings"

	"github.com/weirflow/weir/internal/lang/jsonpath"
	"github.com/weirflow/weir/internal/lang/path"
	"github.com/weirflow/weir/value"
)

// IsJSONPath reports whether the jsonpath engine reads source as a query, and
// not as a property path (LANG-14).
func IsJSONPath(source string) bool { return strings.HasPrefix(strings.TrimSpace(source), "$") }

// Literal returns the text of a trigger's mapping that is written as literal:x,
// "x" or 'x', and so is not a path (LANG-18).
func Literal(mapping string) (text string, ok bool) {
	if last := len(mapping) - 1; last > 0 && mapping[0] == mapping[last] && strings.ContainsAny(mapping[:1], `"'`) {
		return mapping[1:last], true
	}
	if text, ok := strings.CutPrefix(mapping, "literal:"); ok {
		return text, true
	}
	return "", false
}

func compilePropertyPath(source string) (*Expression, error) {
	keys, err := path.Parse(source)
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		return following(keys, unchanged, unchanged), nil
	}
	return following(keys, unchanged, asPHPArray), nil
}

func following(keys path.Path, prepare, finish func(any) any) *Expression {
	return &Expression{
		eval: func(_ context.Context, data any, _ Options) (any, error) {
			found, _ := keys.Lookup(prepare(data))
			return finish(found), nil
		},
		find: func(_ context.Context, data any) ([]any, error) {
			if found, ok := keys.Lookup(prepare(data)); ok {
				return []any{found}, nil
			}
			return nil, nil
		},
	}
}

// LANG-15 judges by the text whether a query can have several matches.
var multiValue = regexp.MustCompile(`\[\s*(\*\s*\]|\?|-?\d*\s*:)|\.\.`)

func compileJSONPath(source string) (*Expression, error) {
	if source == "" {
		return compilePropertyPath(source)
	}
	if !IsJSONPath(source) {
		keys, err := path.Parse(source)
		if err != nil {
			return null, nil //nolint:nilerr // LANG-12: only a query is ever refused.
		}
		return following(keys, decoded, unchanged), nil
	}
	query, err := jsonpath.Parse(source)
	if err != nil {
		return nil, err
	}
	alwaysList := multiValue.MatchString(source)
	find := func(ctx context.Context, data any) ([]any, error) { return query.Select(ctx, decoded(data)) }
	eval := func(ctx context.Context, data any, _ Options) (any, error) {
		matches, err := find(ctx, data)
		switch {
		case len(matches) == 0:
			return nil, err
		case len(matches) == 1 && !alwaysList:
			return matches[0], nil
		}
		return matches, nil
	}
	return &Expression{eval: eval, find: find, keepsNulls: true}, nil
}

func unchanged(v any) any { return v }

// decoded reads text that holds JSON (LANG-16).
func decoded(data any) any {
	if text, ok := data.(string); ok {
		if parsed, err := value.ParseJSON([]byte(text)); err == nil {
			return parsed
		}
	}
	return data
}

// asPHPArray gives an empty result as PHP does, which cannot tell {} from [].
// Objects inside a result are the user's data, and stay as they are.
func asPHPArray(result any) any {
	if object, ok := result.(*value.Object); ok && object.Len() == 0 {
		return []any{}
	}
	return result
}
