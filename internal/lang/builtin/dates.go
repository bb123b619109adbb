package builtin

import (
	"strings"
	"time"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
)

// dateSteps is the price of reading a date or finding a zone.
const dateSteps = 50

var dates = interp.Library{
	"date": interp.Define("date, format?, timezone?", interp.Scans, func(c interp.Call) any {
		c.Step(len(c.Text(1)))
		if interval, ok := c.Arg(0).(php.Interval); ok {
			return interval.Format(c.TextOr(1, "%d days"))
		}
		return php.FormatDate(InZone(c, Date(c, 0), 2), c.TextOr(1, "F j, Y H:i"))
	}),
	"date_modify": interp.Define("date, modifier", interp.Picks, func(c interp.Call) any {
		c.Step(dateSteps + len(c.Text(1)))
		return limit.Must(php.ModifyDate(Date(c, 0), c.Text(1)))
	}),
}

// Date reads an argument as a date: a text, a Unix time, or null for now.
func Date(c interp.Call, i int) time.Time {
	if date, ok := c.Arg(i).(time.Time); ok {
		return date
	}
	if !interp.IsScalar(c.Arg(i)) {
		c.Refuse(i, "a date")
	}
	text := c.Text(i)
	if digits := strings.TrimPrefix(text, "-"); digits != "" && strings.Trim(digits, "0123456789") == "" {
		text = "@" + text
	}
	c.Step(dateSteps + len(text))
	return limit.Must(php.ParseDate(text, time.UTC, c.Now))
}

// InZone moves a date to the zone that an argument names: UTC for null, and
// the date's own for false.
func InZone(c interp.Call, date time.Time, i int) time.Time {
	if c.Arg(i) == false {
		return date
	}
	c.Step(dateSteps)
	return date.In(limit.Must(php.Zone(c.TextOr(i, "UTC"))))
}
