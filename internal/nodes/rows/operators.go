package rows

import (
	"slices"
	"strings"

	"github.com/weirflow/weir/value"
)

// Operators holds the tests that a filter can put a value to, by name.
var Operators = map[string]func(v, operand any) bool{
	"equals":                equal,
	"not_equals":            func(v, operand any) bool { return !equal(v, operand) },
	"contains":              contains,
	"not_contains":          func(v, operand any) bool { return !contains(v, operand) },
	"starts_with":           func(v, operand any) bool { return strings.HasPrefix(Text(v), Text(operand)) },
	"ends_with":             func(v, operand any) bool { return strings.HasSuffix(Text(v), Text(operand)) },
	"in":                    func(v, operand any) bool { return contains(operand, v) },
	"not_in":                func(v, operand any) bool { return !contains(operand, v) },
	"greater_than":          ordered(func(order int) bool { return order > 0 }),
	"less_than":             ordered(func(order int) bool { return order < 0 }),
	"greater_than_or_equal": ordered(func(order int) bool { return order >= 0 }),
	"less_than_or_equal":    ordered(func(order int) bool { return order <= 0 }),
	"is_empty":              func(v, _ any) bool { return Empty(v) },
	"is_not_empty":          func(v, _ any) bool { return !Empty(v) },
}

// Empty reports whether v is null, or text, a list or an object with nothing in it.
func Empty(v any) bool {
	switch v := v.(type) {
	case string:
		return strings.TrimSpace(v) == ""
	case []any:
		return len(v) == 0
	case *value.Object:
		return v.Len() == 0
	}
	return v == nil
}

// equal reads text as a number only beside a number, so "007" is not "7".
func equal(a, b any) bool {
	if !isText(a) || !isText(b) {
		if order, ok := compareAsNumbers(a, b); ok {
			return order == 0
		}
	}
	return Identity(a) == Identity(b)
}

func contains(whole, part any) bool {
	switch whole := whole.(type) {
	case []any:
		return slices.ContainsFunc(whole, func(item any) bool { return equal(item, part) })
	case *value.Object:
		return whole.Has(Text(part))
	}
	return whole != nil && part != nil && strings.Contains(Text(whole), Text(part))
}

// ordered is false for values that have no order, such as null and a number.
func ordered(holds func(order int) bool) func(a, b any) bool {
	return func(a, b any) bool {
		if order, ok := compareAsNumbers(a, b); ok {
			return holds(order)
		}
		return isText(a) && isText(b) && !Empty(a) && holds(strings.Compare(Text(a), Text(b)))
	}
}

func compareAsNumbers(a, b any) (order int, ok bool) {
	x, aIsNumber := Number(a)
	y, bIsNumber := Number(b)
	if !aIsNumber || !bIsNumber {
		return 0, false
	}
	return CompareNumbers(x, y), true
}

func isText(v any) bool { return value.TypeOf(v) == "string" }
