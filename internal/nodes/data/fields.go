package data

import (
	"context"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// follow returns what a property path leads to in each item, or null. A key that
// is the whole path comes first, since a column's name may hold a dot.
func follow(ctx context.Context, path string, items []any) ([]any, error) {
	compiled, err := expr.Compile(ctx, lang.PropertyPath, path)
	if err != nil {
		return nil, err
	}
	values := make([]any, len(items))
	for i, item := range items {
		if object, _ := item.(*value.Object); path != "" && object.Has(path) {
			values[i] = object.Get(path)
			continue
		}
		matches, err := compiled.Matches(ctx, item)
		if err != nil {
			return nil, err
		}
		if len(matches) > 0 {
			values[i] = matches[0]
		}
	}
	return values, nil
}

// grouped is an object of lists. Items without a key are under "".
func grouped(items, keys []any) *value.Object {
	groups := &value.Object{}
	for i, item := range items {
		name := rows.Text(keys[i])
		groups.Set(name, append(groups.List(name), item))
	}
	return groups
}

// objects refuses a list with anything else in it.
func objects(items []any) ([]*value.Object, error) {
	all := make([]*value.Object, len(items))
	for i, item := range items {
		var ok bool
		if all[i], ok = item.(*value.Object); !ok {
			return nil, node.Invalid("Each row must be an object, and the one at index %d is %.80s.", i, value.JSON(item))
		}
	}
	return all, nil
}

// narrow keeps the named fields of each object, in the order named.
func narrow(all []*value.Object, names []string) []any {
	narrowed := make([]any, len(all))
	for i, object := range all {
		kept := &value.Object{}
		for _, name := range names {
			if v, ok := object.Lookup(name); ok {
				kept.Set(name, v)
			}
		}
		narrowed[i] = kept
	}
	return narrowed
}

// fieldsOf lists every key of the objects, in the order first seen.
func fieldsOf(all []*value.Object) []string {
	seen := &value.Object{}
	for _, object := range all {
		for name := range object.All() {
			seen.Set(name, nil)
		}
	}
	return seen.Keys()
}
