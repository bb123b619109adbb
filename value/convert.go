package value

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var errTooDeep = fmt.Errorf("it is nested more than %d levels deep", MaxDepth)

// From converts a Go value to a workflow value. A value comes back as it is,
// after a check; anything else is read as its JSON encoding, with a map's keys
// sorted. The error names the path of what JSON cannot hold: a channel, a
// function, an infinite number or text that is not UTF-8.
func From(goValue any) (any, error) {
	v, _, err := convert(goValue, 0)
	return v, err
}

// convert copies a list or an object only if something inside it changed.
func convert(goValue any, depth int) (v any, changed bool, err error) {
	if depth > MaxDepth {
		return nil, false, errTooDeep
	}
	switch given := goValue.(type) {
	case nil, bool, int64:
		return goValue, false, nil
	case int:
		return int64(given), true, nil
	case float64:
		if !finite(given) {
			return nil, false, fmt.Errorf("%v is not a JSON number", given)
		}
		return goValue, false, nil
	case string:
		if !utf8.ValidString(given) {
			return nil, false, errNotUTF8
		}
		return goValue, false, nil
	case []any:
		list, changed, err := convertList(given, depth)
		if !changed {
			return goValue, false, err
		}
		return list, true, err
	case *Object:
		if given == nil {
			return nil, true, nil
		}
		return convertObject(given, depth)
	}
	encoded, err := Marshal(goValue)
	if err != nil {
		return nil, false, err
	}
	v, err = ParseJSON(encoded)
	return v, true, err
}

var errNotUTF8 = errors.New("the text is not valid UTF-8")

func convertList(list []any, depth int) (converted []any, copied bool, err error) {
	for i, item := range list {
		v, changed, err := convert(item, depth+1)
		if err != nil {
			return nil, false, within(strconv.Itoa(i), err)
		}
		if changed {
			if !copied {
				list, copied = slices.Clone(list), true
			}
			list[i] = v
		}
	}
	return list, copied, nil
}

func convertObject(o *Object, depth int) (converted any, copied bool, err error) {
	for i, m := range o.members {
		v, changed, err := convert(m.value, depth+1)
		if err == nil && !utf8.ValidString(m.key) {
			err = errNotUTF8
		}
		if err != nil {
			return nil, false, within(m.key, err)
		}
		if changed {
			if !copied {
				o, copied = o.Clone(), true
			}
			o.members[i].value = v
		}
	}
	return o, copied, nil
}

// Decode stores the value v in the Go variable that target points to, as JSON
// decoding would. A field of type any receives a workflow value.
func Decode(v, target any) error {
	checked, err := From(v)
	if err != nil {
		return err
	}
	return Unmarshal(AppendJSON(nil, checked), target)
}

// Marshal writes a Go value as JSON. The workflow values inside it keep their
// key order and the types of their numbers.
func Marshal(goValue any) ([]byte, error) {
	encoded, err := json.Marshal(goValue, marshalOptions)
	return encoded, explain(err)
}

// Unmarshal reads JSON into the Go variable that target points to. A field of
// type any receives a workflow value.
func Unmarshal(data []byte, target any) error {
	return explain(json.Unmarshal(data, target, unmarshalOptions))
}

var marshalOptions = json.JoinOptions(
	json.Deterministic(true),
	json.WithMarshalers(json.MarshalFunc(func(f float64) ([]byte, error) {
		if !finite(f) {
			return nil, fmt.Errorf("%v is not a JSON number", f)
		}
		return appendFloat(nil, f), nil
	})),
)

var unmarshalOptions = json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, target *any) (err error) {
	*target, err = readJSON(dec)
	return err
}))

// pathError says where in a value a conversion failed.
type pathError struct {
	path  []string
	cause error
}

func (e *pathError) Error() string {
	return fmt.Sprintf("at %s: %v", strings.Join(e.path, "."), e.cause)
}

func (e *pathError) Unwrap() error { return e.cause }

func within(key string, err error) error {
	if errors.Is(err, errTooDeep) {
		return err
	}
	if inner, ok := errors.AsType[*pathError](err); ok {
		return &pathError{append([]string{key}, inner.path...), inner.cause}
	}
	return &pathError{[]string{key}, err}
}

// explain restates the JSON library's complaint in a workflow author's terms.
func explain(err error) error {
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	cause := semantic.Err
	switch {
	case cause != nil:
	case semantic.JSONKind == 0:
		cause = fmt.Errorf("a Go %v cannot be written as JSON", semantic.GoType)
	default:
		cause = fmt.Errorf("expected %s", expectation(semantic.GoType))
	}
	if path := slices.Collect(semantic.JSONPointer.Tokens()); len(path) > 0 {
		return &pathError{path, cause}
	}
	return cause
}

func expectation(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a number"
	}
}
