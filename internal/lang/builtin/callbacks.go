package builtin

import (
	"slices"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/php"
)

var callbacks = interp.Library{
	"map": interp.Define("items, arrow", interp.Scans, func(c interp.Call) any {
		var mapped php.Array
		arrow := c.Arrow(1)
		for key, item := range php.Entries(c.Array(0)) {
			mapped.Set(key, arrow.Call(c.Frame, item, key))
		}
		return mapped.Value()
	}),
	"filter": interp.Define("items, arrow", interp.Scans, func(c interp.Call) any {
		var kept php.Array
		arrow := c.Arrow(1)
		for key, item := range php.Entries(c.Array(0)) {
			if php.Truthy(arrow.Call(c.Frame, item, key)) {
				kept.Set(key, item)
			}
		}
		return kept.Value()
	}),
	"reduce": interp.Define("items, arrow, initial?", interp.Scans, func(c interp.Call) any {
		arrow, carried := c.Arrow(1), c.Arg(2)
		for key, item := range php.Entries(c.Array(0)) {
			carried = arrow.Call(c.Frame, carried, item, key)
		}
		return carried
	}),
	"find": interp.Define("items, arrow", interp.Picks, func(c interp.Call) any {
		item, _ := FirstThatIs(c, true)
		return item
	}),
	"sort": interp.Define("items, arrow?", interp.Scans, sort),
}

// FirstThatIs finds the first item for which the call's arrow function, or
// without one the item itself, has the wanted truth.
func FirstThatIs(c interp.Call, wanted bool) (item any, found bool) {
	for key, item := range php.Entries(c.Array(0)) {
		verdict := item
		if c.Step(1); len(c.Args) > 1 {
			verdict = c.Arrow(1).Call(c.Frame, item, key)
		}
		if php.Truthy(verdict) == wanted {
			return item, true
		}
	}
	return nil, false
}

func sort(c interp.Call) any {
	compare := c.Compare
	if c.Arg(1) != nil {
		arrow := c.Arrow(1)
		compare = func(a, b any) int {
			order := arrow.Call(c.Frame, a, b)
			if order == false { // PHP lets a > b stand for a <=> b.
				return -int(php.Int(arrow.Call(c.Frame, b, a)))
			}
			return int(php.Int(order))
		}
	}
	keys, items := php.Keys(c.Array(0)), php.Values(c.Arg(0))
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		c.Step(1)
		if order := compare(items[i], items[j]); order != 0 {
			return order
		}
		return i - j
	})
	var sorted php.Array
	for _, i := range order {
		sorted.Set(keys[i], items[i])
	}
	return sorted.Value()
}
