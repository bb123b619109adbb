// Package value holds the JSON values that travel through a workflow.
//
// A value is nil, a bool, an int64, a float64, a string, a []any of values or
// an [*Object]. Objects keep their key order and integers keep every digit. A
// key that is absent differs from one that holds nil. Values are shared without
// copying, so one that a node has received or returned must not be changed.
package value

import "slices"

// MaxDepth is how deeply lists and objects may nest inside one value.
const MaxDepth = 512

// TypeOf names the JSON Schema type of v: "null", "boolean", "integer",
// "number", "string", "array" or "object". It is empty if v is not a value.
func TypeOf(v any) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		return "number"
	case string:
		return "string"
	case []any:
		return "array"
	case *Object:
		return "object"
	}
	return ""
}

// Equal reports whether a and b have the same type and content. The order of an
// object's keys does not count, and the integer 1 is not the number 1.0.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case nil, bool, int64, float64, string:
		return a == b
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(a, other, Equal)
	case *Object:
		other, ok := b.(*Object)
		if !ok || a.Len() != other.Len() {
			return false
		}
		for key, mine := range a.All() {
			if theirs, ok := other.Lookup(key); !ok || !Equal(mine, theirs) {
				return false
			}
		}
		return true
	}
	return false
}

// Number returns v as a float64 if it is an integer or a number.
func Number(v any) (float64, bool) {
	switch v := v.(type) {
	case int64:
		return float64(v), true
	case float64:
		return v, true
	}
	return 0, false
}

// Text returns a string as it is, nil as "", and any other value as JSON.
func Text(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	}
	return JSON(v)
}
