package builtin

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/value"
)

var lists = interp.Library{
	"length":  interp.Define("value", interp.Picks, length),
	"first":   interp.Define("value", interp.Picks, func(c interp.Call) any { return end(c, 0) }),
	"last":    interp.Define("value", interp.Picks, func(c interp.Call) any { return end(c, -1) }),
	"keys":    interp.Define("value", interp.Scans, func(c interp.Call) any { return php.Keys(c.Arg(0)) }),
	"reverse": interp.Define("value, preserve_keys?", interp.Scans, reverse),
	"merge":   interp.Define("value, ...others", interp.Picks, merge),
	"batch":   interp.Define("items, size, fill?, preserve_keys?", interp.Scans, batch),
	"column":  interp.Define("items, name, index?", interp.Scans, column),
	"slice": interp.Define("value, start, length?, preserve_keys?", interp.Picks, func(c interp.Call) any {
		return slice(c, c.IntOr(1, 0), c.IntOr(2, math.MaxInt64), php.Truthy(c.Arg(3)))
	}),
	"default": interp.Define("value, default?", interp.Picks, func(c interp.Call) any {
		switch {
		case !IsEmpty(c.Arg(0)):
			return c.Arg(0)
		case len(c.Args) < 2:
			return ""
		}
		return c.Arg(1)
	}),
}

// IsEmpty is Twig's test: unlike PHP, it does not count 0 and "0" as empty.
func IsEmpty(v any) bool {
	if text, ok := php.Text(v); ok {
		return text == ""
	}
	return v == nil || v == false || php.IsArray(v) && php.Count(v) == 0
}

func length(c interp.Call) any {
	if php.IsArray(c.Arg(0)) {
		return int64(php.Count(c.Arg(0)))
	}
	c.Touch(c.Arg(0))
	return int64(utf8.RuneCountInString(c.Text(0)))
}

func end(c interp.Call, offset int64) any {
	one := slice(c, offset, 1, false)
	if !php.IsArray(one) {
		return one
	}
	if items := php.Values(one); len(items) > 0 {
		return items[0]
	}
	return false
}

func slice(c interp.Call, offset, count int64, keepKeys bool) any {
	subject := c.Arg(0)
	from, to := php.Bounds(php.Count(subject), offset, count)
	if list, ok := subject.([]any); ok && !keepKeys {
		return list[from:to:to]
	}
	c.Touch(subject)
	if !php.IsArray(subject) {
		return substring(c.Text(0), offset, count)
	}
	var part php.Array
	keys, items := php.Keys(subject), php.Values(subject)
	for i := from; i < to; i++ {
		part.Carry(keys[i], items[i], keepKeys)
	}
	return part.Value()
}

func substring(text string, offset, count int64) string {
	skip := func(text string, characters int) int {
		for at := range text {
			if characters--; characters < 0 {
				return at
			}
		}
		return len(text)
	}
	from, to := php.Bounds(utf8.RuneCountInString(text), offset, count)
	text = text[skip(text, from):]
	return text[:skip(text, to-from)]
}

func reverse(c interp.Call) any {
	if !php.IsArray(c.Arg(0)) {
		characters := []rune(c.Text(0))
		slices.Reverse(characters)
		return string(characters)
	}
	var reversed php.Array
	keys := php.Keys(c.Arg(0))
	for i, item := range slices.Backward(php.Values(c.Arg(0))) {
		reversed.Carry(keys[i], item, php.Truthy(c.Arg(1)))
	}
	return reversed.Value()
}

func merge(c interp.Call) any {
	var all php.Array
	for i := range c.Args {
		c.Touch(c.Array(i))
		all.Merge(c.Arg(i))
	}
	return all.Value()
}

func batch(c interp.Call) any {
	wanted := math.Ceil(php.Float(c.Number(1)))
	if wanted < 1 || math.IsNaN(wanted) {
		c.Refuse(1, "a size of 1 or more")
	}
	if c.Arg(2) != nil && wanted > limit.Range {
		limit.Fail(limit.ErrRange)
	}
	keys, items, size := php.Keys(c.Array(0)), php.Values(c.Arg(0)), int(min(wanted, math.MaxInt32))
	batches := []any{}
	for from := 0; from < len(items); from += size {
		var row php.Array
		for i := from; i < from+size && (i < len(items) || c.Arg(2) != nil); i++ {
			switch c.Step(1); {
			case i >= len(items):
				row.Append(c.Arg(2))
			case c.Arg(3) == false:
				row.Append(items[i])
			default:
				row.Set(keys[i], items[i])
			}
		}
		batches = append(batches, row.Value())
	}
	return batches
}

func column(c interp.Call) any {
	var picked php.Array
	for _, row := range php.Values(c.Array(0)) {
		cell, found := row, true
		if c.Arg(1) != nil {
			cell, found = php.Index(row, c.Text(1))
		}
		if !found {
			continue
		}
		if key, keyed := php.Index(row, c.Text(2)); keyed && c.Arg(2) != nil {
			picked.Set(interp.Key(key), cell)
		} else {
			picked.Append(cell)
		}
	}
	return picked.Value()
}

// Renumbered returns the result's values if the subject was a list. Twig's sort
// and filter keep the keys, which turns a list into an object.
func Renumbered(subject, result any) any {
	if _, isObject := subject.(*value.Object); isObject {
		return result
	}
	return php.Values(result)
}
