package php

import (
	"iter"
	"strconv"

	"github.com/weirflow/weir/value"
)

// IsArray reports whether v is a list or an object.
func IsArray(v any) bool {
	switch v.(type) {
	case []any, *value.Object:
		return true
	}
	return false
}

// IsList reports whether v is an array whose keys are 0, 1, 2 and so on.
func IsList(v any) bool {
	if object, ok := v.(*value.Object); ok {
		next := int64(0)
		for key := range object.All() {
			if n, ok := integerKey(key); !ok || n != next {
				return false
			}
			next++
		}
	}
	return IsArray(v)
}

// Count returns the length of an array, and 0 for anything else.
func Count(v any) int {
	switch v := v.(type) {
	case []any:
		return len(v)
	case *value.Object:
		return v.Len()
	}
	return 0
}

// Values returns an array's values, and nil for anything else. The caller must
// not change the slice.
func Values(v any) []any {
	switch v := v.(type) {
	case []any:
		return v
	case *value.Object:
		return v.Values()
	}
	return nil
}

// Keys returns an array's keys, each an int64 or a string.
func Keys(v any) []any {
	keys := make([]any, 0, Count(v))
	for key := range Entries(v) {
		keys = append(keys, key)
	}
	return keys
}

// Entries yields an array's keys and values, and nothing for anything else.
func Entries(v any) iter.Seq2[any, any] {
	return func(yield func(key, item any) bool) {
		switch v := v.(type) {
		case []any:
			for i, item := range v {
				if !yield(int64(i), item) {
					return
				}
			}
		case *value.Object:
			for key, item := range v.All() {
				if !yield(Key(key), item) {
					return
				}
			}
		}
	}
}

// Key converts a scalar to the int64 or string under which PHP would store it.
func Key(v any) any {
	switch v.(type) {
	case int64:
		return v
	case bool, float64:
		return Int(v)
	}
	text := String(v)
	if n, ok := integerKey(text); ok {
		return n
	}
	return text
}

func integerKey(key string) (int64, bool) {
	if key == "" || len(key) > 20 || key[0] != '-' && (key[0] < '0' || key[0] > '9') {
		return 0, false
	}
	n, err := strconv.ParseInt(key, 10, 64)
	return n, err == nil && strconv.FormatInt(n, 10) == key
}

// Member returns what an array holds under key, and whether it holds anything.
func Member(array any, key string) (any, bool) {
	switch array := array.(type) {
	case *value.Object:
		return array.Lookup(key)
	case []any:
		if n, ok := integerKey(key); ok {
			return at(array, n)
		}
	}
	return nil, false
}

func at(list []any, n int64) (any, bool) {
	if n < 0 || n >= int64(len(list)) {
		return nil, false
	}
	return list[n], true
}

// Index is [Member] for a key of any scalar type.
func Index(array, key any) (any, bool) {
	switch key := key.(type) {
	case string:
		return Member(array, key)
	case int64:
		if list, ok := array.([]any); ok {
			return at(list, key)
		}
	case []any, *value.Object:
		return nil, false
	}
	return Member(array, String(Key(key)))
}

// Array builds a PHP array: a list while its keys are 0, 1, 2 and so on, and an
// object from then on. The zero value is empty.
type Array struct {
	list   []any
	object *value.Object
	next   int64
}

// Append stores v under the next integer key.
func (a *Array) Append(v any) {
	if a.object != nil {
		a.Set(a.next, v)
		return
	}
	a.list = append(a.list, v)
	a.next++
}

// Set stores v under a scalar key.
func (a *Array) Set(key, v any) {
	key = Key(key)
	n, isInteger := key.(int64)
	if a.object == nil {
		switch {
		case isInteger && n == a.next:
			a.Append(v)
			return
		case isInteger && n >= 0 && n < a.next:
			a.list[n] = v
			return
		}
		a.object = value.NewObject(len(a.list) + 4)
		for i, item := range a.list {
			a.object.Set(strconv.Itoa(i), item)
		}
	}
	a.object.Set(String(key), v)
	if isInteger && n >= a.next {
		a.next = n + 1
	}
}

// Carry stores an entry of another array. Unless keepNumber is set, an integer
// key is replaced by the next one, as most of PHP's array functions do.
func (a *Array) Carry(key, v any, keepNumber bool) {
	if _, isInteger := key.(int64); isInteger && !keepNumber {
		a.Append(v)
	} else {
		a.Set(key, v)
	}
}

// Merge adds another array's entries as array_merge does.
func (a *Array) Merge(other any) {
	if list, ok := other.([]any); ok && a.object == nil {
		a.list = append(a.list, list...)
		a.next = int64(len(a.list))
		return
	}
	for key, v := range Entries(other) {
		a.Carry(key, v, false)
	}
}

// Value returns the list or the object.
func (a *Array) Value() any {
	switch {
	case a.object != nil:
		return a.object
	case a.list == nil:
		return []any{}
	}
	return a.list
}

// Bounds turns the offset and length of array_slice or substr, either of which
// may count from the end, into indexes.
func Bounds(size int, offset, length int64) (from, to int) {
	n := int64(size)
	if offset < 0 {
		offset = max(n+offset, 0)
	}
	offset = min(offset, n)
	if length < 0 {
		length = max(n-offset+length, 0)
	}
	return int(offset), int(offset + min(length, n-offset))
}
