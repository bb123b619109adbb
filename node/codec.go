package node

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/weirflow/weir/value"
)

// codec moves one Go type to and from workflow values. The common types are
// assigned directly, so that a large value is never copied on its way to a node.
type codec struct {
	schema *value.Object
	decode func(v any, target reflect.Value) error // v is never nil.
	encode func(source reflect.Value) (any, error)
}

var (
	objectType = reflect.TypeFor[*value.Object]()
	listType   = reflect.TypeFor[[]any]()
)

func codecOf(t reflect.Type, enclosing []reflect.Type) (codec, error) {
	switch {
	case t == objectType:
		return plainCodec("object"), nil
	case t == listType:
		return plainCodec("array"), nil
	case writesItself(t) || slices.Contains(enclosing, t):
		return plainCodec(""), nil
	}
	switch t.Kind() {
	case reflect.Interface:
		return plainCodec(""), nil
	case reflect.String:
		return plainCodec("string"), nil
	case reflect.Bool:
		return plainCodec("boolean"), nil
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return plainCodec("integer"), nil
	case reflect.Float32, reflect.Float64:
		return plainCodec("number"), nil
	case reflect.Map:
		return plainCodec("object"), nil
	case reflect.Pointer:
		return pointerCodec(t, enclosing)
	case reflect.Slice:
		return sliceCodec(t, enclosing)
	case reflect.Struct:
		return structCodec(t, enclosing)
	default:
		return codec{}, fmt.Errorf("a Go %v cannot be written as JSON", t)
	}
}

func writesItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

func plainCodec(schemaType string) codec {
	c := codec{schema: &value.Object{}, decode: assign}
	c.encode = func(source reflect.Value) (any, error) { return value.From(source.Interface()) }
	if schemaType != "" {
		c.schema.Set("type", schemaType)
	}
	return c
}

func assign(v any, target reflect.Value) error {
	given := reflect.ValueOf(v)
	switch list, isList := v.([]any); {
	case given.Type().AssignableTo(target.Type()):
		target.Set(given)
	case given.CanInt() && target.CanInt() && !target.OverflowInt(given.Int()):
		target.SetInt(given.Int())
	case given.CanInt() && target.CanFloat():
		target.SetFloat(float64(given.Int()))
	case isList && len(list) == 0 && (target.Type() == objectType || target.Kind() == reflect.Map):
		// PHP writes an empty object as [].
	default:
		return value.Decode(v, target.Addr().Interface())
	}
	return nil
}

func pointerCodec(t reflect.Type, enclosing []reflect.Type) (codec, error) {
	inner, err := codecOf(t.Elem(), enclosing)
	return codec{
		schema: inner.schema,
		decode: func(v any, target reflect.Value) error {
			target.Set(reflect.New(t.Elem()))
			return inner.decode(v, target.Elem())
		},
		encode: func(source reflect.Value) (any, error) {
			if source.IsNil() {
				return nil, nil
			}
			return inner.encode(source.Elem())
		},
	}, err
}

func sliceCodec(t reflect.Type, enclosing []reflect.Type) (codec, error) {
	if t.Elem().Kind() == reflect.Uint8 {
		return plainCodec("string"), nil // Bytes travel as base64, as in JSON.
	}
	item, err := codecOf(t.Elem(), append(slices.Clip(enclosing), t))
	return codec{
		schema: value.ObjectOf("type", "array", "items", item.schema),
		decode: func(v any, target reflect.Value) error {
			list, ok := v.([]any)
			if !ok {
				return fmt.Errorf("expected a list, found %s", value.TypeOf(v))
			}
			target.Set(reflect.MakeSlice(t, len(list), len(list)))
			for i, v := range list {
				if v == nil {
					continue
				}
				if err := item.decode(v, target.Index(i)); err != nil {
					return at(strconv.Itoa(i), err)
				}
			}
			return nil
		},
		encode: func(source reflect.Value) (_ any, err error) {
			list := make([]any, source.Len())
			for i := range list {
				if list[i], err = item.encode(source.Index(i)); err != nil {
					return nil, at(strconv.Itoa(i), err)
				}
			}
			return list, nil
		},
	}, err
}

func structCodec(t reflect.Type, enclosing []reflect.Type) (codec, error) {
	l, err := layoutOf(t, enclosing)
	if err != nil {
		return codec{}, err
	}
	schema := l.nestedSchema()
	if t == reflect.TypeFor[File]() {
		schema.Set("x-data-type", "file")
	}
	return codec{
		schema: schema,
		decode: func(v any, target reflect.Value) error {
			o, ok := v.(*value.Object)
			if !ok {
				return fmt.Errorf("expected an object, found %s", value.TypeOf(v))
			}
			return l.decode(o, target)
		},
		encode: func(source reflect.Value) (any, error) { return l.encode(source) },
	}, nil
}
