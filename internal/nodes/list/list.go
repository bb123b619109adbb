// Package list holds the nodes that work on a whole list at once. Their
// settings read the item at hand with the flow tag {{ item }}.
package list

import (
	"context"
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{filter(), sort(), aggregate(), joinLists(), removeDuplicates(), batch()}
}

func describe(label, icon, summary string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "lists", Icon: icon, Tool: true}
}

// forItems returns the value that a parameter has for each item.
func forItems(ctx context.Context, parameter string, items []any) (values []any, err error) {
	var tally size.Tally
	values = make([]any, len(items))
	for i, item := range items {
		if values[i], err = forItem(ctx, parameter, item); err != nil {
			return nil, err
		}
		if err := tally.Add(values[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func forItem(ctx context.Context, parameter string, item any) (any, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return node.ForItem(ctx, parameter, item)
}

// entry returns one object of a setting that lists them.
func entry(setting any, place int) (object *value.Object) {
	if entries, _ := setting.([]any); place < len(entries) {
		object, _ = entries[place].(*value.Object)
	}
	return object
}

// members reads one key of one entry, in each item's value of a setting.
func members(settings []any, place int, name string) []any {
	values := make([]any, len(settings))
	for i, setting := range settings {
		values[i] = entry(setting, place).Get(name)
	}
	return values
}

// warnIfAbsent points out a tag that is probably misspelt.
func warnIfAbsent(ctx context.Context, what string, values []any) {
	if len(values) > 0 && !slices.ContainsFunc(values, func(v any) bool { return v != nil }) {
		warnAbsent(ctx, what)
	}
}

func warnAbsent(ctx context.Context, what string) {
	node.Warn(ctx, fmt.Sprintf(`No item has a value for %s. Check the name after "item".`, what))
}
