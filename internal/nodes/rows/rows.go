// Package rows compares, orders, groups and sums the items of a list, so that
// every node that does one of these does it the same way.
package rows

import (
	"slices"
	"strconv"

	"github.com/weirflow/weir/value"
)

// Identity is the same for two values that count as one key. A number is the
// same as its digits in text, since ids arrive as either, and the order of an
// object's keys does not count.
func Identity(v any) string { return string(appendIdentity(nil, v)) }

func appendIdentity(id []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(id, '~')
	case []any:
		id = append(id, '[')
		for _, item := range v {
			id = appendIdentity(id, item)
		}
		return append(id, ']')
	case *value.Object:
		id = append(id, '{')
		for _, key := range slices.Sorted(slices.Values(v.Keys())) {
			id = appendIdentity(appendIdentity(id, key), v.Get(key))
		}
		return append(id, '}')
	}
	text := Text(v)
	id = strconv.AppendInt(id, int64(len(text)), 10)
	return append(append(id, ':'), text...)
}

// Text is a value as an author would type it.
func Text(v any) string { return value.Text(Plain(v)) }

// Group is the items that share a key.
type Group struct {
	Key   any
	Items []any
}

// GroupBy gathers items by their keys, in the order in which each key first appears.
func GroupBy(items, keys []any) []Group {
	var groups []Group
	places := map[string]int{}
	for i, item := range items {
		id := Identity(keys[i])
		place, known := places[id]
		if !known {
			place, places[id] = len(groups), len(groups)
			groups = append(groups, Group{Key: keys[i]})
		}
		groups[place].Items = append(groups[place].Items, item)
	}
	return groups
}

// IsKey is false for what is empty, and for a list with nothing else in it.
// Two items that both lack a key are not the same for that.
func IsKey(key any) bool {
	if parts, ok := key.([]any); ok {
		return len(Filled(parts)) > 0
	}
	return !Empty(key)
}

// Unique parts the first item with each key from the later ones. It keeps every
// item that has no key.
func Unique(items, keys []any) (first, later []any) {
	seen := map[string]bool{}
	for i, item := range items {
		if id := Identity(keys[i]); seen[id] && IsKey(keys[i]) {
			later = append(later, item)
		} else {
			first, seen[id] = append(first, item), true
		}
	}
	return first, later
}
