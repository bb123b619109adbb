package el

import (
	"math"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/lang/builtin"
	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/path"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/value"
)

// Functions lists the functions' names.
func Functions() []string { return functions.Names() }

var functions = builtin.Functions.With(
	builtin.Filters.Only(`upper lower title capitalize trim split join format url_encode
		length slice reverse keys merge map reduce find default abs number_format`),
	textFunctions, listFunctions, numberFunctions, dateFunctions)

var textFunctions = interp.Library{
	"replace": interp.Define("text, from, to", interp.Scans, func(c interp.Call) any {
		replacements := value.NewObject(1)
		replacements.Set(c.Text(1), c.Text(2))
		c.Args = []any{c.Arg(0), replacements}
		return builtin.Filters["replace"].Run(c)
	}),
	"string": interp.Define("value", interp.Picks, func(c interp.Call) any { return c.Text(0) }),
	"json_encode": interp.Define("value", interp.Walks, func(c interp.Call) any {
		return value.JSON(limit.Must(value.From(c.Arg(0))))
	}),
	"json_decode": interp.Define("text", interp.Picks, func(c interp.Call) any {
		c.Items(len(c.Text(0)))
		return limit.Must(value.ParseJSON([]byte(c.Text(0))))
	}),
}

var listFunctions = interp.Library{
	"count":  builtin.Filters["length"],
	"first":  nullIfEmpty(builtin.Filters["first"]),
	"last":   nullIfEmpty(builtin.Filters["last"]),
	"filter": renumbering(builtin.Filters["filter"]),
	"sort":   renumbering(interp.Define("items, arrow?", interp.Scans, sortBy)),
	"values": interp.Define("items", interp.Scans, func(c interp.Call) any { return php.Values(c.Array(0)) }),
	"pluck":  interp.Define("items, path", interp.Scans, pluck),
	"unique": interp.Define("items", interp.Walks, func(c interp.Call) any {
		seen := map[string]bool{}
		return slices.DeleteFunc(slices.Clone(php.Values(c.Array(0))), func(item any) bool {
			text := value.JSON(limit.Must(value.From(item)))
			repeated := seen[text]
			seen[text] = true
			return repeated
		})
	}),
	"any": interp.Define("items, arrow?", interp.Picks, func(c interp.Call) any {
		_, found := builtin.FirstThatIs(c, true)
		return found
	}),
	"all": interp.Define("items, arrow?", interp.Picks, func(c interp.Call) any {
		_, found := builtin.FirstThatIs(c, false)
		return !found
	}),
}

// nullIfEmpty lets first(list) ?? 'none' work. Twig's filter gives false.
func nullIfEmpty(function interp.Function) interp.Function {
	return interp.Define("items", function.Cost, func(c interp.Call) any {
		if builtin.IsEmpty(c.Arg(0)) {
			return nil
		}
		return function.Run(c)
	})
}

func renumbering(function interp.Function) interp.Function {
	run := function.Run
	function.Run = func(c interp.Call) any { return builtin.Renumbered(c.Arg(0), run(c)) }
	return function
}

// sortBy takes a function that gives an item's sort key, since the language has no <=>.
func sortBy(c interp.Call) any {
	items, sortKeys := c.Array(0), c.Arg(0)
	if c.Arg(1) != nil {
		sortKeys = builtin.Filters["map"].Run(c)
	}
	c.Args = []any{sortKeys}
	var sorted php.Array
	for key := range php.Entries(builtin.Filters["sort"].Run(c)) {
		item, _ := php.Index(items, key)
		sorted.Set(key, item)
	}
	return sorted.Value()
}

func pluck(c interp.Call) any {
	keys, items := limit.Must(path.Parse(c.Text(1))), php.Values(c.Array(0))
	picked := make([]any, len(items))
	for i, item := range items {
		picked[i], _ = keys.Lookup(item)
	}
	return picked
}

var numberFunctions = interp.Library{
	"int":   rounding(math.Trunc),
	"floor": rounding(math.Floor),
	"ceil":  rounding(math.Ceil),
	"float": interp.Define("value", interp.Picks, func(c interp.Call) any { return php.Float(c.Number(0)) }),
	"round": interp.Define("value, precision?", interp.Picks, func(c interp.Call) any {
		if c.IntOr(1, 0) == 0 {
			return toInteger(c, func(f float64) float64 { return php.Round(f, 0) })
		}
		c.Args = []any{c.Number(0), c.Arg(1)}
		return builtin.Filters["round"].Run(c)
	}),
	"sum": interp.Define("items", interp.Scans, sum),
	"avg": interp.Define("items", interp.Scans, func(c interp.Call) any {
		if count := php.Count(c.Array(0)); count > 0 {
			return limit.Must(php.Divide(sum(c), int64(count)))
		}
		return nil
	}),
}

func rounding(round func(float64) float64) interp.Function {
	return interp.Define("value", interp.Picks, func(c interp.Call) any { return toInteger(c, round) })
}

// toInteger leaves a float that no integer can hold as it is.
func toInteger(c interp.Call, round func(float64) float64) any {
	number := c.Number(0)
	if f, ok := number.(float64); ok && math.Abs(f) < 1<<63 {
		return int64(round(f))
	}
	return number
}

func sum(c interp.Call) any {
	var total any = int64(0)
	for _, item := range php.Values(c.Array(0)) {
		total = limit.Must(php.Add(total, item))
	}
	return total
}

var secondsIn = map[string]int64{"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 7 * 86400}

// A date is a text or a Unix time, so that every result is a workflow value.
var dateFunctions = interp.Library{
	"now": interp.Define("", interp.Picks, func(c interp.Call) any { return php.FormatDate(builtin.Date(c, 0), "c") }),
	"date": interp.Define("date, format?, timezone?", interp.Scans, func(c interp.Call) any {
		c.Args = []any{date(c, 0), c.TextOr(1, "c"), c.Arg(2)}
		return builtin.Filters["date"].Run(c)
	}),
	"date_modify": interp.Define("date, modifier", interp.Picks, func(c interp.Call) any {
		return php.FormatDate(limit.Must(php.ModifyDate(date(c, 0), c.Text(1))), "c")
	}),
	"timestamp": interp.Define("date", interp.Picks, func(c interp.Call) any { return date(c, 0).Unix() }),
	"date_diff": interp.Define("from, to, unit?", interp.Picks, func(c interp.Call) any {
		unit, known := secondsIn[c.TextOr(2, "days")]
		if !known {
			c.Refuse(2, "the unit seconds, minutes, hours, days or weeks")
		}
		return (date(c, 1).Unix() - date(c, 0).Unix()) / unit
	}),
}

// date refuses a missing date, which Twig would silently read as now.
func date(c interp.Call, i int) time.Time {
	if builtin.IsEmpty(c.Arg(i)) {
		c.Refuse(i, "a date")
	}
	return builtin.Date(c, i)
}
