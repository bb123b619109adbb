package builtin

import (
	"math"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/suggest"
)

var numbers = interp.Library{
	"abs": interp.Define("num", interp.Picks, func(c interp.Call) any {
		if n, ok := c.Number(0).(int64); ok && n != math.MinInt64 {
			return max(n, -n)
		}
		return math.Abs(php.Float(c.Arg(0)))
	}),
	"round": interp.Define("value, precision?, method?", interp.Picks, round),
	"number_format": interp.Define("number, decimal?, decimal_point?, thousand_sep?", interp.Scans, func(c interp.Call) any {
		const mostGroups = 103 // In the largest float.
		interp.CheckText(len(c.Text(3)) * mostGroups)
		return php.NumberFormat(php.Float(c.Arg(0)), int(c.IntOr(1, 0)), c.TextOr(2, "."), c.TextOr(3, ","))
	}),
}

// Functions holds what both languages call as a function.
var Functions = interp.Library{
	"min": extreme(func(order int) bool { return order < 0 }),
	"max": extreme(func(order int) bool { return order > 0 }),
	"range": interp.Define("low, high, step?", interp.Picks, func(c interp.Call) any {
		if c.Arg(2) == nil {
			return c.Range(c.Arg(0), c.Arg(1), int64(1))
		}
		return c.Range(c.Arg(0), c.Arg(1), c.Number(2))
	}),
	"constant": interp.Define("name", interp.Picks, func(c interp.Call) any {
		v, ok := php.Constant(c.Text(0))
		if !ok {
			limit.Failf("there is no constant %.60q. %s", c.Text(0), suggest.Hint(c.Text(0), php.Constants()))
		}
		return v
	}),
}

func round(c interp.Call) any {
	f, places := php.Float(c.Arg(0)), int(min(max(c.IntOr(1, 0), -400), 400))
	scale := math.Pow10(places)
	switch c.TextOr(2, "common") {
	case "common":
		return php.Round(f, places)
	case "floor":
		return math.Floor(f*scale) / scale
	case "ceil":
		return math.Ceil(f*scale) / scale
	}
	c.Refuse(2, `the method "common", "ceil" or "floor"`)
	return nil
}

func extreme(beats func(order int) bool) interp.Function {
	return interp.Define("value, ...values", interp.Picks, func(c interp.Call) any {
		candidates := c.Args
		if len(candidates) == 1 {
			candidates = php.Values(c.Array(0))
		}
		if len(candidates) == 0 {
			limit.Failf("%q needs at least one value", c.Name)
		}
		c.Items(len(candidates))
		best := candidates[0]
		for _, candidate := range candidates[1:] {
			if beats(c.Compare(candidate, best)) {
				best = candidate
			}
		}
		return best
	})
}
