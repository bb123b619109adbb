package php

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/value"
)

// JSONFlags are json_encode's flags, with PHP's numbers.
type JSONFlags int64

// The flags that [JSONEncode] honours.
const (
	JSONHexTag                   JSONFlags = 1
	JSONHexAmp                   JSONFlags = 2
	JSONHexApos                  JSONFlags = 4
	JSONHexQuot                  JSONFlags = 8
	JSONForceObject              JSONFlags = 16
	JSONNumericCheck             JSONFlags = 32
	JSONUnescapedSlashes         JSONFlags = 64
	JSONPrettyPrint              JSONFlags = 128
	JSONUnescapedUnicode         JSONFlags = 256
	JSONPreserveZeroFraction     JSONFlags = 1024
	JSONUnescapedLineTerminators JSONFlags = 2048
	// JSONKeepObjects is not PHP's. With it {} and {"0":1} stay objects.
	JSONKeepObjects JSONFlags = 1 << 32
)

// JSONEncode is PHP's json_encode, with an error where PHP returns false.
func JSONEncode(v any, flags JSONFlags) (text string, err error) {
	defer limit.Catch(&err)
	e := jsonEncoder{flags: flags}
	e.value(v, 0)
	return e.String(), nil
}

type jsonEncoder struct {
	strings.Builder
	flags JSONFlags
}

func (e *jsonEncoder) has(flag JSONFlags) bool { return e.flags&flag != 0 }

func (e *jsonEncoder) value(v any, depth int) {
	switch v := v.(type) {
	case nil, bool, int64:
		e.WriteString(value.JSON(v))
	case float64:
		e.float(v)
	case string, Markup:
		if e.has(JSONNumericCheck) {
			if number, ok := Numeric(String(v)); ok {
				e.value(number, depth)
				return
			}
		}
		e.text(String(v))
	case []any, *value.Object:
		e.array(v, depth)
	case time.Time:
		e.array(value.ObjectOf("date", FormatDate(v, "Y-m-d H:i:s.u"), "timezone_type", 3, "timezone", FormatDate(v, "e")), depth)
	default:
		e.WriteString("{}")
	}
	if e.Len() > limit.Text {
		limit.Fail(limit.ErrText)
	}
}

func (e *jsonEncoder) float(f float64) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		limit.Failf("JSON cannot hold %s", String(f))
	}
	text := formatFloat(f, -1, "e")
	e.WriteString(text)
	if e.has(JSONPreserveZeroFraction) && !strings.Contains(text, ".") {
		e.WriteString(".0")
	}
}

func (e *jsonEncoder) array(v any, depth int) {
	_, isObject := v.(*value.Object)
	withKeys, brackets := e.has(JSONForceObject) || isObject && e.has(JSONKeepObjects) || !IsList(v), "[]"
	if withKeys {
		brackets = "{}"
	}
	e.WriteByte(brackets[0])
	separator := ""
	for key, item := range Entries(v) {
		e.WriteString(separator)
		separator = ","
		e.pretty("\n", depth+1)
		if withKeys {
			e.text(String(key))
			e.WriteByte(':')
			e.pretty(" ", 0)
		}
		e.value(item, depth+1)
	}
	if Count(v) > 0 {
		e.pretty("\n", depth)
	}
	e.WriteByte(brackets[1])
}

func (e *jsonEncoder) pretty(space string, indent int) {
	if e.has(JSONPrettyPrint) {
		e.WriteString(space + strings.Repeat("    ", indent))
	}
}

func (e *jsonEncoder) text(s string) {
	if !utf8.ValidString(s) {
		limit.Fail(errors.New("JSON cannot hold text that is not valid UTF-8"))
	}
	e.WriteByte('"')
	for _, c := range s {
		short := strings.IndexRune("\"\\/\b\f\n\r\t", c)
		switch {
		case (c == '<' || c == '>') && e.has(JSONHexTag), c == '&' && e.has(JSONHexAmp),
			c == '\'' && e.has(JSONHexApos), c == '"' && e.has(JSONHexQuot):
			fmt.Fprintf(e, `\u%04X`, c)
		case short >= 0 && (c != '/' || !e.has(JSONUnescapedSlashes)):
			e.WriteByte('\\')
			e.WriteByte(`"\/bfnrt`[short])
		case c < ' ', c >= utf8.RuneSelf && !e.has(JSONUnescapedUnicode),
			(c == '\u2028' || c == '\u2029') && !e.has(JSONUnescapedLineTerminators):
			for _, unit := range utf16.AppendRune(nil, c) {
				fmt.Fprintf(e, `\u%04x`, unit)
			}
		default:
			e.WriteRune(c)
		}
	}
	e.WriteByte('"')
}
