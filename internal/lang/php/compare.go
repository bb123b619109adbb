package php

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/value"
)

// Equal is PHP's ==.
func Equal(a, b any) bool { return Compare(a, b) == 0 }

// Compare is PHP's <=>. Values without an order give 1 both ways round, so write
// a > b as Compare(b, a) < 0.
func Compare(a, b any) int {
	if order, ok := compareNumbers(a, b); ok {
		return order
	}
	textA, aIsText := Text(a)
	textB, bIsText := Text(b)
	switch {
	case aIsText && bIsText:
		return compareTexts(textA, textB)
	case a == nil && bIsText, b == nil && aIsText:
		return strings.Compare(textA, textB)
	case isBoolOrNull(a) || isBoolOrNull(b):
		return bit(Truthy(a)) - bit(Truthy(b))
	case IsArray(a) && IsArray(b):
		return compareArrays(a, b)
	case rank(a) != rank(b):
		return cmp.Compare(rank(a), rank(b))
	case aIsText || bIsText:
		return compareTextAndNumber(a, b)
	}
	dateA, aIsDate := a.(time.Time)
	if dateB, ok := b.(time.Time); ok && aIsDate {
		return dateA.Compare(dateB)
	}
	return 1
}

// rank orders unlike kinds: scalars, then arrays, then dates and the like.
func rank(v any) int {
	switch v.(type) {
	case int64, float64, string, Markup:
		return 0
	case []any, *value.Object:
		return 1
	}
	return 2
}

func isBoolOrNull(v any) bool {
	_, isBool := v.(bool)
	return isBool || v == nil
}

func compareNumbers(a, b any) (order int, ok bool) {
	if x, ok := a.(int64); ok {
		if y, ok := b.(int64); ok {
			return cmp.Compare(x, y), true
		}
	}
	x, first := value.Number(a)
	y, second := value.Number(b)
	if math.IsNaN(x) || math.IsNaN(y) {
		return 1, first && second
	}
	return cmp.Compare(x, y), first && second
}

func compareTexts(a, b string) int {
	if x, ok := Numeric(a); ok {
		if y, ok := Numeric(b); ok {
			// Long ids that round to one float are still different ids.
			if order, _ := compareNumbers(x, y); order != 0 || !overflowed(a, x) && !overflowed(b, y) {
				return order
			}
		}
	}
	return strings.Compare(a, b)
}

func overflowed(text string, number any) bool {
	_, isFloat := number.(float64)
	return isFloat && !strings.ContainsAny(text, ".eE")
}

func compareTextAndNumber(a, b any) int {
	asNumber := func(v any) any {
		if text, ok := Text(v); ok {
			if number, ok := Numeric(text); ok {
				return number
			}
		}
		return v
	}
	if order, ok := compareNumbers(asNumber(a), asNumber(b)); ok {
		return order
	}
	return strings.Compare(String(a), String(b))
}

func compareArrays(a, b any) int {
	if order := cmp.Compare(Count(a), Count(b)); order != 0 {
		return order
	}
	for key, mine := range Entries(a) {
		theirs, ok := Index(b, key)
		if !ok {
			return 1
		}
		if order := Compare(mine, theirs); order != 0 {
			return order
		}
	}
	return 0
}

// Identical is PHP's ===: the same type and value, and for arrays the same keys
// in the same order.
func Identical(a, b any) bool {
	if !IsArray(a) {
		return a == b
	}
	return IsArray(b) && Count(a) == Count(b) &&
		slices.Equal(Keys(a), Keys(b)) && slices.EqualFunc(Values(a), Values(b), Identical)
}
