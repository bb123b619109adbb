package schedule

import (
	"errors"
	"fmt"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"
)

// searchYears finds even the fifth Monday of a February.
const searchYears = 40

var parser = cron.MustNewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow |
	cron.Descriptor | cron.Extended | cron.DowOrDom).WithMaxSearchYears(searchYears)

func readCron(expression string, zone *time.Location) (func(time.Time) time.Time, error) {
	if fields := len(strings.Fields(expression)); strings.Contains(expression, "TZ=") {
		return nil, errors.New(`the time zone belongs in "timezone"`)
	} else if !strings.HasPrefix(expression, "@") && fields != 5 && fields != 6 {
		return nil, fmt.Errorf("%.80q lacks the five fields of a cron expression: minute, hour, day, month and weekday", expression)
	}
	parsed, err := parser.Parse(expression)
	if err != nil {
		return nil, fmt.Errorf("%.80q is not a cron expression: %.120s", expression, err.Error())
	}
	spec, isCron := parsed.(*cron.SpecSchedule)
	if !isCron {
		return nil, fmt.Errorf(`%.80q is no cron expression, and an interval belongs in "every"`, expression)
	}
	const allHours = 1<<24 - 1
	spec.Location = time.UTC
	return wallClock{spec, zone, spec.Hour&allHours == allHours}.next, nil
}

// wallClock follows an expression through a zone's clock changes. The library
// only ever sees the clock's reading, as if it were UTC, which has none.
//
// An expression for every hour follows real time. Any other fires once for each
// reading: one that the clocks jump over fires as they land, and one that they
// repeat fires the first time.
type wallClock struct {
	spec   *cron.SpecSchedule
	zone   *time.Location
	hourly bool
}

func (c wallClock) next(after time.Time) time.Time {
	from := after.Unix()
	// Each round takes one stretch in which the zone's offset stays the same.
	for inside := from; ; {
		start, end := time.Unix(inside, 0).In(c.zone).ZoneBounds()
		if !end.IsZero() && end.Unix() <= inside { // Go ends a leap year's last stretch a day early.
			end = end.Add(day)
		}
		offset := c.offsetAt(inside)
		reading := from + offset
		if changed := start.Unix(); !c.hourly && !start.IsZero() {
			lastBefore := changed - 1 + c.offsetAt(changed-1)
			if from < changed && c.match(lastBefore) < changed+offset {
				return start
			}
			reading = max(reading, lastBefore)
		}
		matched := c.match(reading)
		if matched == never {
			return time.Time{}
		} else if end.IsZero() || matched-offset < end.Unix() {
			return time.Unix(matched-offset, 0)
		}
		inside, from = end.Unix(), end.Unix()-1
	}
}

const never = 1 << 62

// match returns the first reading after this one that the expression matches.
func (c wallClock) match(reading int64) int64 {
	if next := c.spec.Next(time.Unix(reading, 0).UTC()); !next.IsZero() {
		return next.Unix()
	}
	return never
}

func (c wallClock) offsetAt(moment int64) int64 {
	_, offset := time.Unix(moment, 0).In(c.zone).Zone()
	return int64(offset)
}
