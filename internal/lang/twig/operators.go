package twig

import (
	"math"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang/builtin"
	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
)

var operators = map[string]interp.Operator{
	"b-and": interp.BitAnd, "b-or": interp.BitOr, "b-xor": interp.BitXor,
	"in":          in,
	"not in":      interp.Not(in),
	"starts with": onTexts(strings.HasPrefix),
	"ends with":   onTexts(strings.HasSuffix),
	"has some":    hasItemThatIs(true, "has some"),
	"has every":   interp.Not(hasItemThatIs(false, "has every")),
	"matches":     func(f *interp.Frame, subject, pattern any) any { return php.Int(f.Match(subject, pattern)) },
	"<=>":         func(f *interp.Frame, a, b any) any { return int64(f.Compare(a, b)) },
	"//": func(_ *interp.Frame, a, b any) any {
		quotient := limit.Must(php.Divide(a, b))
		if f, ok := quotient.(float64); ok {
			return php.Int(math.Floor(f))
		}
		return quotient
	},
}

func in(f *interp.Frame, needle, haystack any) any {
	f.Touch(haystack)
	if text, ok := php.Text(haystack); ok {
		switch needle.(type) {
		case string, php.Markup, int64, float64:
			return strings.Contains(text, php.String(needle))
		}
	}
	return slices.ContainsFunc(php.Values(haystack), func(item any) bool { return f.Compare(needle, item) == 0 })
}

// onTexts makes an operator that is false unless both sides are text.
func onTexts(holds func(text, part string) bool) interp.Operator {
	return func(f *interp.Frame, a, b any) any {
		f.Touch(b)
		text, first := php.Text(a)
		part, second := php.Text(b)
		return first && second && holds(text, part)
	}
}

func hasItemThatIs(wanted bool, name string) interp.Operator {
	return func(f *interp.Frame, items, arrow any) any {
		_, found := builtin.FirstThatIs(interp.Call{Frame: f, Name: name, Args: []any{items, arrow}}, wanted)
		return found
	}
}

var tests = interp.Library{
	"defined":  {}, // The compiler supplies it. It is listed for hints and guards.
	"null":     test(func(v any) bool { return v == nil }),
	"none":     test(func(v any) bool { return v == nil }),
	"true":     test(php.Truthy),
	"empty":    test(builtin.IsEmpty),
	"iterable": test(php.IsArray),
	"sequence": test(php.IsList),
	"mapping":  test(func(v any) bool { return !interp.IsScalar(v) && !php.IsList(v) }),
	"even":     test(func(v any) bool { return divides(int64(2), v) }),
	"odd":      test(func(v any) bool { return !divides(int64(2), v) }),
	"divisible by": interp.Define("value, divisor", interp.Picks, func(c interp.Call) any {
		return divides(c.Arg(1), c.Arg(0))
	}),
	"same as": interp.Define("value, other", interp.Picks, func(c interp.Call) any {
		return c.Identical(c.Arg(0), c.Arg(1))
	}),
	"constant": interp.Define("value, name", interp.Picks, func(c interp.Call) any {
		subject := c.Arg(0)
		c.Args = c.From(1)
		return c.Identical(subject, builtin.Functions["constant"].Run(c))
	}),
}

func test(holds func(any) bool) interp.Function {
	return interp.Define("value", interp.Picks, func(c interp.Call) any { return holds(c.Arg(0)) })
}

func divides(divisor, v any) bool { return limit.Must(php.Modulo(v, divisor)) == int64(0) }
