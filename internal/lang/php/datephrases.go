package php

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

type datePhrase struct {
	pattern *regexp.Regexp
	apply   func(d *dateText, parts []string)
}

var (
	monthPrefixes   = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
	weekdayPrefixes = strings.Fields("sun mon tue wed thu fri sat")
	ordinals        = strings.Fields("this first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")

	phraseParts = strings.NewReplacer(
		"MONTH", `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`,
		"WEEKDAY", `(sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:days?)?\b`,
		"DAY", `(\d\d?)(?:st|nd|rd|th)?`,
		"YEAR", `(\d{4}|\d\d(?:\s|$))`,
		"GAP", `[\s.,-]*`,
		"ORDINAL", `(next|last|previous|`+strings.Join(ordinals, "|")+`)\s+`,
		"UNIT", `(usec|microsecond|ms|msec|millisecond|sec|second|min|minute|hour|day|weekday|week|fortnight|month|year)s?\b`,
		"CLOCK", `(\d\d?)[:.](\d\d?)(?:[:.](\d\d?)(?:[.,](\d+))?)?`,
	)

	unitSizes = map[string]struct{ unit, size int }{
		"usec": {micros, 1}, "microsecond": {micros, 1}, "ms": {micros, 1e3}, "msec": {micros, 1e3}, "millisecond": {micros, 1e3},
		"sec": {seconds, 1}, "second": {seconds, 1}, "min": {seconds, 60}, "minute": {seconds, 60}, "hour": {seconds, 3600},
		"day": {days, 1}, "week": {days, 7}, "fortnight": {days, 14}, "weekday": {workdays, 1}, "month": {months, 1}, "year": {years, 1},
	}
)

func phrase(pattern string, apply func(d *dateText, parts []string)) datePhrase {
	return datePhrase{regexp.MustCompile(`^(?:` + phraseParts.Replace(pattern) + `)`), apply}
}

// The longest phrase wins, and of two as long the earlier.
var datePhrases = sync.OnceValue(func() []datePhrase {
	return []datePhrase{
		phrase(`@(-?\d{1,15})(?:\.(\d+))?`, (*dateText).readTimestamp),
		phrase(`(\d{4})[-/](\d\d?)[-/](\d\d?)`, func(d *dateText, p []string) { d.readDay(p[1], p[2], p[3]) }),
		phrase(`(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d))?`, func(d *dateText, p []string) {
			if d.readDay(p[1], p[2], p[3]); p[4] != "" {
				d.readClock(p[4], p[5], p[6], "", "")
			}
		}),
		phrase(`(\d{4})-(\d\d?)`, func(d *dateText, p []string) { d.readDay(p[1], p[2], "1") }),
		phrase(`(\d{4})-?w(\d\d)(?:-?([0-7]))?`, (*dateText).readISOWeek),
		phrase(`(\d\d?)/DAY(?:/(\d{4}|\d\d))?`, func(d *dateText, p []string) { d.readDay(p[3], p[1], p[2]) }),
		phrase(`(\d\d?)[.-](\d\d?)[.-](\d{4})`, func(d *dateText, p []string) { d.readDay(p[3], p[2], p[1]) }),
		phrase(`(\d\d)-(\d\d?)-(\d\d?)`, func(d *dateText, p []string) { d.readDay(p[1], p[2], p[3]) }),
		phrase(`(\d{4})-MONTH-DAY`, func(d *dateText, p []string) { d.readDay(p[1], p[2], p[3]) }),
		phrase(`(\d\d)/MONTH/(\d{4}):?`, func(d *dateText, p []string) { d.readDay(p[3], p[2], p[1]) }),
		phrase(`DAYGAPMONTH(?:GAPYEAR)?`, func(d *dateText, p []string) { d.readDay(p[3], p[2], p[1]) }),
		phrase(`MONTHGAP(\d{4})`, func(d *dateText, p []string) { d.readDay(p[2], p[1], "1") }),
		phrase(`MONTHGAPDAY\b(?:GAPYEAR)?`, func(d *dateText, p []string) { d.readDay(p[3], p[1], p[2]) }),
		phrase(`MONTH\b`, func(d *dateText, p []string) { d.readDay("", p[1], "") }),
		phrase(`t?CLOCK(?:\s*([ap])\.?m\b)?`, func(d *dateText, p []string) { d.readClock(p[1], p[2], p[3], p[4], p[5]) }),
		phrase(`(\d\d?)\s*([ap])\.?m\b`, func(d *dateText, p []string) { d.readClock(p[1], "", "", "", p[2]) }),
		phrase(`\d{4}`, func(d *dateText, p []string) { d.year = whole(p[0]) }),
		phrase(`(now|today|midnight|noon|tomorrow|yesterday|ago)\b`, (*dateText).readWord),
		phrase(`(first|last) day of\b`, func(d *dateText, p []string) { d.edge = p[1] }),
		phrase(`([+-]?)\s*(\d{1,10})\s*UNIT`, func(d *dateText, p []string) { d.add(whole(p[1]+p[2]), p[3]) }),
		phrase(`(next|last|previous|this)\s+week\b`, func(d *dateText, p []string) {
			d.add(ordinal(p[1]), "week")
			if d.sameWeek = true; d.weekday == nil {
				d.weekday = &weekdayMove{day: time.Monday}
			}
		}),
		phrase(`ORDINALUNIT`, func(d *dateText, p []string) { d.add(ordinal(p[1]), p[2]) }),
		phrase(`(?:ORDINAL)?WEEKDAY(\s+of\b)?`, func(d *dateText, p []string) { d.readWeekday(ordinal(p[1]), p[2], p[3] != "") }),
		phrase(`(?:gmt|utc)?[+-]\d\d?(?::?\d\d)?|[a-z]+(?:/[\w+-]+)*`, (*dateText).readZone),
		phrase(`\([a-z ]+\)`, func(d *dateText, _ []string) { d.invalid = d.zone == nil }), // A zone's name, after its offset.
	}
})

func whole(digits string) int { return int(Int(digits)) }

func ordinal(word string) int {
	switch word {
	case "next":
		return 1
	case "last", "previous":
		return -1
	}
	return max(slices.Index(ordinals, word), 0)
}

func nanoseconds(fraction string) int { return whole((fraction + "000000")[:6]) * 1e3 }

func (d *dateText) add(count int, unit string) {
	d.shift[unitSizes[unit].unit] += count * unitSizes[unit].size
	d.onWorkday = d.onWorkday || unit == "weekday"
}

// readDay takes "" for a part that the text leaves out. As in PHP, 30 February
// is a day in March, and day 32 is a mistake.
func (d *dateText) readDay(year, month, day string) {
	d.invalid = d.month != unset
	if d.month = whole(month); month[0] > '9' {
		d.month = slices.Index(monthPrefixes, month[:3]) + 1
	}
	if day != "" {
		d.day = whole(day)
	}
	if year = strings.TrimSpace(year); year != "" {
		d.year = whole(year)
	}
	if len(year) == 2 {
		d.year = 1970 + (d.year+30)%100
	}
	d.invalid = d.invalid || d.month > 12 || d.day > 31
}

func (d *dateText) readClock(hour, minute, second, fraction, meridiem string) {
	d.setClock(whole(hour), whole(minute), whole(second), nanoseconds(fraction))
	d.invalid = d.hasClock || d.hour > 24 || d.minute > 59 || d.second > 60 || meridiem != "" && (d.hour < 1 || d.hour > 12)
	d.hasClock = true
	if meridiem != "" {
		d.hour = d.hour%12 + 12*bit(meridiem == "p")
	}
}

func (d *dateText) readTimestamp(p []string) {
	d.year, d.month, d.day, d.isTimestamp = 1970, 1, 1, true
	d.setClock(0, 0, 0, 0)
	d.shift[seconds] += whole(p[1])
	d.shift[micros] += nanoseconds(p[2]) / 1e3 * (1 - 2*bit(p[1][0] == '-'))
	d.zone = time.FixedZone("+00:00", 0)
}

func (d *dateText) readISOWeek(p []string) {
	d.readDay(p[1], "1", "4") // 4 January is always in week 1.
	weekday := 1
	if p[3] != "" {
		weekday = whole(p[3])
	}
	d.shift[days] += (whole(p[2])-1)*7 + weekday - isoWeekday(time.Date(d.year, 1, 4, 0, 0, 0, 0, time.UTC))
}

func (d *dateText) readWord(p []string) {
	switch p[1] {
	case "now":
	case "ago":
		for unit := range d.shift {
			d.shift[unit] *= -1
		}
	case "noon":
		d.setClock(12, 0, 0, 0)
	default:
		d.shift[days] += bit(p[1] == "tomorrow") - bit(p[1] == "yesterday")
		d.startOfDay()
	}
}

func (d *dateText) startOfDay() {
	if d.hour == unset {
		d.setClock(0, 0, 0, 0)
	}
}

func (d *dateText) readWeekday(count int, name string, ofMonth bool) {
	if ofMonth && count == 0 {
		count = 1
	}
	d.weekday = &weekdayMove{day: time.Weekday(slices.Index(weekdayPrefixes, name[:3])), count: count, ofMonth: ofMonth}
	d.startOfDay()
}

func (d *dateText) readZone(p []string) {
	zone, err := Zone(p[0])
	if d.invalid = err != nil; d.zone == nil {
		d.zone = zone
	}
}
