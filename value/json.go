package value

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// ParseJSON reads one JSON value. A number written without a fraction or an
// exponent is an int64 if it fits, and any other is a float64. A key that
// appears twice keeps its first place and its last value.
func ParseJSON(data []byte) (any, error) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	v, err := readJSON(dec)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("there is no JSON value")
	}
	if err != nil {
		return nil, err
	}
	end := dec.InputOffset()
	if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("more text follows the JSON value, after offset %d", end)
	}
	return v, nil
}

func readJSON(dec *jsontext.Decoder) (any, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	if dec.StackDepth() > MaxDepth {
		return nil, errTooDeep
	}
	switch token.Kind() {
	case 't', 'f':
		return token.Bool(), nil
	case '"':
		return token.String(), nil
	case '0':
		return parseNumber(token.String())
	case '[':
		return readList(dec)
	case '{':
		return readObject(dec)
	default:
		return nil, nil
	}
}

func parseNumber(text string) (any, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil, fmt.Errorf("the number %.40s is too large", text)
	}
	return f, nil
}

func readList(dec *jsontext.Decoder) (any, error) {
	list := []any{}
	for dec.PeekKind() != ']' {
		item, err := readJSON(dec)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := dec.ReadToken()
	return list, err
}

func readObject(dec *jsontext.Decoder) (any, error) {
	o := &Object{}
	for dec.PeekKind() != '}' {
		name, err := dec.ReadToken()
		if err != nil {
			return nil, err
		}
		key := name.String()
		v, err := readJSON(dec)
		if err != nil {
			return nil, err
		}
		o.Set(key, v)
	}
	_, err := dec.ReadToken()
	return o, err
}

// JSON returns v as compact JSON. See [AppendJSON].
func JSON(v any) string { return string(AppendJSON(nil, v)) }

// IndentedJSON returns v as JSON with one member on each line.
func IndentedJSON(v any) string {
	text := jsontext.Value(AppendJSON(nil, v))
	_ = text.Indent(jsontext.WithIndent("  ")) // AppendJSON's output is always valid.
	return string(text)
}

// AppendJSON appends v to dst as compact JSON. A whole float64 is written as
// 10.0, so that it reads back with its type. Other Go values are converted as
// by [From], and AppendJSON panics on one that From refuses.
func AppendJSON(dst []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(dst, "null"...)
	case bool:
		return strconv.AppendBool(dst, v)
	case int64:
		return strconv.AppendInt(dst, v, 10)
	case float64:
		if finite(v) {
			return appendFloat(dst, v)
		}
	case string:
		return appendString(dst, v)
	case []any:
		dst = append(dst, '[')
		for i, item := range v {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = AppendJSON(dst, item)
		}
		return append(dst, ']')
	case *Object:
		dst = append(dst, '{')
		for i := range v.Len() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = append(appendString(dst, v.members[i].key), ':')
			dst = AppendJSON(dst, v.members[i].value)
		}
		return append(dst, '}')
	}
	converted, err := From(v)
	if err != nil {
		panic(fmt.Sprintf("value.AppendJSON: %v", err))
	}
	return AppendJSON(dst, converted)
}

func appendString(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // It fails only on invalid UTF-8, which From keeps out of a run.
	return dst
}

func appendFloat(dst []byte, f float64) []byte {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	dst = strconv.AppendFloat(dst, f, 'f', -1, 64)
	if f == math.Trunc(f) {
		dst = append(dst, ".0"...)
	}
	return dst
}

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
