// Package php gives workflow values PHP 8's meaning: its conversions,
// comparisons, arithmetic, and its ways of printing numbers, dates and JSON.
//
// Lists and objects are both PHP arrays, and a key such as "7" is the integer 7.
// Besides workflow values, the functions know [Markup] and time.Time.
package php

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/weirflow/weir/value"
)

// Markup is text that is already escaped. It converts and compares as a string.
type Markup string

// Len returns the length in bytes.
func (m Markup) Len() int { return len(m) }

// Text returns v if it is a string or [Markup].
func Text(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case Markup:
		return string(v), true
	}
	return "", false
}

// Truthy is PHP's (bool): null, false, 0, "", "0" and empty arrays are false.
func Truthy(v any) bool {
	switch v := v.(type) {
	case nil:
		return false
	case bool:
		return v
	case int64:
		return v != 0
	case float64:
		return v != 0
	case string:
		return v != "" && v != "0"
	case Markup:
		return Truthy(string(v))
	case []any, *value.Object:
		return Count(v) > 0
	}
	return true
}

// String is PHP's (string): true is "1", false and null are "", a float has 14
// digits and an array is "Array".
func String(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case Markup:
		return string(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return formatFloat(v, 14, "E")
	case bool:
		if v {
			return "1"
		}
	case []any, *value.Object:
		return "Array"
	case time.Time:
		return FormatDate(v, "c")
	}
	return ""
}

// formatFloat prints that many significant digits, or with -1 the fewest that
// read back as f.
func formatFloat(f float64, digits int, exponentMark string) string {
	switch {
	case math.IsNaN(f):
		return "NAN"
	case math.IsInf(f, 1):
		return "INF"
	case math.IsInf(f, -1):
		return "-INF"
	}
	scientific := strconv.FormatFloat(f, 'e', max(digits-1, -1), 64)
	mantissa, power, _ := strings.Cut(scientific, "e")
	exponent, _ := strconv.Atoi(power)
	if digits < 0 {
		digits = 17
	}
	if exponent >= -4 && exponent < digits {
		rounded, _ := strconv.ParseFloat(scientific, 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if fraction = strings.TrimRight(fraction, "0"); fraction == "" {
		fraction = "0"
	}
	return fmt.Sprintf("%s.%s%s%+d", whole, fraction, exponentMark, exponent)
}

const numberSpace = " \t\n\r\v\f"

// Numeric reads text that is a number and nothing else, as is_numeric does. The
// number is an int64 or a float64.
func Numeric(text string) (number any, ok bool) {
	number, rest := leadingNumber(text)
	return number, number != nil && strings.Trim(rest, numberSpace) == ""
}

// leadingNumber returns nil if text does not start with a number.
func leadingNumber(text string) (number any, rest string) {
	text = strings.TrimLeft(text, numberSpace)
	skipSign := func(i int) int {
		if i < len(text) && (text[i] == '+' || text[i] == '-') {
			i++
		}
		return i
	}
	skipDigits := func(i int) int {
		for i < len(text) && text[i] >= '0' && text[i] <= '9' {
			i++
		}
		return i
	}
	start := skipSign(0)
	end := skipDigits(start)
	wholeEnd := end
	if end < len(text) && text[end] == '.' {
		end = skipDigits(end + 1)
	}
	if wholeEnd == start && end <= start+1 {
		return nil, text
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		if from := skipSign(end + 1); skipDigits(from) > from {
			end = skipDigits(from)
		}
	}
	if end == wholeEnd {
		if n, err := strconv.ParseInt(text[:end], 10, 64); err == nil {
			return n, text[end:]
		}
	}
	f, _ := strconv.ParseFloat(text[:end], 64) // Out of range is infinite, as in PHP.
	return f, text[end:]
}

// Number converts an operand of arithmetic to an int64 or a float64. Text may
// trail the number ("12 items"), but text without one, or an array, is an error.
func Number(v any) (any, error) {
	switch v.(type) {
	case int64, float64:
		return v, nil
	case nil, bool:
		return int64(bit(Truthy(v))), nil
	}
	if text, ok := Text(v); ok {
		if number, _ := leadingNumber(text); number != nil {
			return number, nil
		}
	}
	return nil, fmt.Errorf("%s is not a number", Describe(v))
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// cast is [Number] for (int) and (float), which never fail.
func cast(v any) any {
	if IsArray(v) {
		v = Truthy(v)
	}
	if number, err := Number(v); err == nil {
		return number
	}
	return int64(0)
}

// Float is PHP's (float).
func Float(v any) float64 {
	f, _ := value.Number(cast(v))
	return f
}

// Int is PHP's (int).
func Int(v any) int64 {
	number := cast(v)
	f, isFloat := number.(float64)
	_, wasText := Text(v)
	switch {
	case !isFloat:
		return number.(int64)
	case math.IsNaN(f) || math.IsInf(f, 0):
		return 0
	case math.Abs(f) < 1<<63:
		return int64(f)
	case wasText && f > 0:
		return math.MaxInt64
	case wasText:
		return math.MinInt64
	}
	wrapped := int64(uint64(math.Mod(math.Abs(f), 1<<64)))
	if f < 0 {
		return -wrapped
	}
	return wrapped
}

// Describe names v in an error message.
func Describe(v any) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case bool:
		return strconv.FormatBool(v)
	case int64, float64:
		return "the number " + String(v)
	case string, Markup:
		return fmt.Sprintf("the text %.40q", v)
	case []any:
		return "a list"
	case *value.Object:
		return "an object"
	case time.Time:
		return "a date"
	case Interval:
		return "an interval"
	}
	return "a function"
}
