package twig

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/weirflow/weir/internal/lang/builtin"
	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
)

var (
	lineBreaks       = strings.NewReplacer("\r\n", "<br />\r\n", "\n\r", "<br />\n\r", "\n", "<br />\n", "\r", "<br />\r")
	spaceBetweenTags = regexp.MustCompile(`>[\s\v]+<`)
)

var filters = builtin.Filters.With(interp.Library{
	"escape": escapeFilter,
	"e":      escapeFilter,
	"raw":    interp.Define("value", interp.Picks, func(c interp.Call) any { return c.Arg(0) }),
	"nl2br":  builtin.OnText(lineBreaks.Replace),
	"spaceless": builtin.OnText(func(html string) string {
		return strings.Trim(spaceBetweenTags.ReplaceAllString(html, "><"), php.Space)
	}),
	"invoke":  interp.Define("arrow, ...arguments", interp.Picks, func(c interp.Call) any { return c.Arrow(0).Call(c.Frame, c.From(1)...) }),
	"shuffle": interp.Define("item", interp.Scans, shuffle),
	"convert_encoding": interp.Define("string, to, from", interp.Scans, func(c interp.Call) any {
		charset := func(i int) encoding.Encoding {
			found, err := htmlindex.Get(c.Text(i))
			if err != nil {
				c.Refuse(i, "the name of a character set")
			}
			return found
		}
		return limit.Must(charset(1).NewEncoder().String(limit.Must(charset(2).NewDecoder().String(c.Text(0)))))
	}),
})

var functions = builtin.Functions.With(interp.Library{
	"attribute": interp.Define("variable, attribute, arguments?", interp.Picks, func(c interp.Call) any {
		v, _ := php.Index(c.Arg(0), c.Arg(1))
		return v
	}),
	"cycle": interp.Define("values, position", interp.Picks, func(c interp.Call) any {
		if !php.IsArray(c.Arg(0)) {
			return c.Arg(0)
		}
		if php.Count(c.Arg(0)) == 0 {
			limit.Failf(`"cycle" needs at least one value`)
		}
		v, _ := php.Index(c.Arg(0), c.IntOr(1, 0)%int64(php.Count(c.Arg(0))))
		return v
	}),
	"date":    interp.Define("date?, timezone?", interp.Picks, func(c interp.Call) any { return builtin.InZone(c, builtin.Date(c, 0), 1) }),
	"random":  interp.Define("values?, max?", interp.Scans, random),
	"include": loading("template, variables?, with_context?, ignore_missing?, sandboxed?"),
	"source":  loading("name, ignore_missing?"),
	"block":   {}, // The compiler supplies it. It is listed for hints and guards.
})

func loading(parameters string) interp.Function {
	function := interp.Define(parameters, interp.Picks, nil)
	ignoreMissing := slices.Index(function.Parameters, "ignore_missing")
	function.Run = func(c interp.Call) any {
		if !php.Truthy(c.Arg(ignoreMissing)) {
			failToLoad(c.Arg(0))
		}
		return ""
	}
	return function
}

func shuffle(c interp.Call) any {
	if text, ok := php.Text(c.Arg(0)); ok {
		c.Items(len(text))
		return string(shuffled([]rune(text)))
	}
	if !php.IsArray(c.Arg(0)) {
		return c.Arg(0)
	}
	return shuffled(slices.Clone(php.Values(c.Arg(0))))
}

func shuffled[T any](items []T) []T {
	rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func random(c interp.Call) any {
	if text, ok := php.Text(c.Arg(0)); ok {
		if characters := []rune(text); text != "" {
			return string(characters[rand.IntN(len(characters))])
		}
		return ""
	}
	if php.IsArray(c.Arg(0)) {
		items := php.Values(c.Arg(0))
		if len(items) == 0 {
			limit.Failf(`"random" needs at least one value`)
		}
		return items[rand.IntN(len(items))]
	}
	a, b := c.IntOr(0, math.MaxInt32), c.IntOr(1, 0)
	if c.Arg(0) == nil && c.Arg(1) != nil {
		a = 0
	}
	low, span := min(a, b), uint64(max(a, b)-min(a, b))
	return low + int64(rand.Uint64N(max(span+1, span)))
}
