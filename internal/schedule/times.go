package schedule

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/node"
)

const day = 24 * time.Hour

// once refuses a phrase such as "tomorrow", which would mean another moment at each reading.
func once(text string, zone *time.Location) (func(time.Time) time.Time, error) {
	readAt := func(now time.Time) (time.Time, error) {
		return php.ParseDate(text, zone, func() time.Time { return now })
	}
	moment, err := readAt(time.Unix(1e9, 0))
	if other, _ := readAt(time.Unix(2e9, 0)); err != nil || !other.Equal(moment) {
		return nil, fmt.Errorf("%.80q is not a date and time, such as 2030-01-31 09:00", text)
	}
	moment = moment.Truncate(time.Second)
	return func(after time.Time) time.Time {
		if moment.After(after) {
			return moment
		}
		return time.Time{}
	}, nil
}

var (
	intervalPart = regexp.MustCompile(`^(\d+(?:\.\d+)?)?\s*(?:(s)(?:ec(?:ond)?s?)?|(m)(?:in(?:ute)?s?)?|(h)(?:(?:ou)?rs?)?|(d)(?:ays?)?|(w)(?:eeks?)?)(\s+|\d|$)`)
	units        = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}
)

func readInterval(text string) (time.Duration, error) {
	var seconds float64
	for rest := strings.ToLower(text); rest != ""; {
		parts := intervalPart.FindStringSubmatch(rest)
		if parts == nil {
			return 0, fmt.Errorf("%.80q is not an interval, such as 30s, 15m, 1h30m or 2 days", text)
		}
		count := 1.0
		if parts[1] != "" {
			count, _ = strconv.ParseFloat(parts[1], 64) // Too large a one is infinite, and refused below.
		}
		seconds += count * units[strings.Join(parts[2:7], "")].Seconds()
		rest = strings.TrimSpace(parts[7] + rest[len(parts[0]):])
	}
	if seconds < 1 || seconds > node.LongestWait.Seconds() {
		return 0, errors.New("an interval lasts from 1 second to 100 years")
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Second), nil
}

// multiplesOf counts from 1970, so that nothing that is done to a workflow can shift its ticks.
func multiplesOf(interval time.Duration) func(time.Time) time.Time {
	seconds := int64(interval / time.Second)
	return func(after time.Time) time.Time { return time.Unix((after.Unix()/seconds+1)*seconds, 0) }
}

// window is in minutes of the day, both ends included. It may run over midnight.
type window struct {
	from, until int
	days        []time.Weekday
}

func readWindow(spec Spec) (w window, err error) {
	w.days = spec.Days
	if w.from, err = MinuteOf(spec.From, 0); err == nil {
		w.until, err = MinuteOf(spec.Until, 24*60-1)
	}
	return w, err
}

// MinuteOf reads a time of day.
func MinuteOf(text string, ifBlank int) (int, error) {
	if text == "" {
		return ifBlank, nil
	}
	for _, layout := range []string{"15:04", time.TimeOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.Hour()*60 + t.Minute(), nil
		}
	}
	return 0, fmt.Errorf("%.80q is not a time of day, such as 09:00", text)
}

// opening returns a moment that is inside the window, and otherwise the next at which that may open.
func (w window) opening(t time.Time) time.Time {
	year, month, date := t.Date()
	minute := t.Hour()*60 + t.Minute()
	opens := time.Date(year, month, date+1, 0, 0, 0, 0, t.Location())
	begun, over := minute >= w.from, minute > w.until
	switch inside := begun && !over || w.from > w.until && (begun || !over); {
	case len(w.days) > 0 && !slices.Contains(w.days, t.Weekday()):
	case inside:
		return t
	case minute < w.from:
		opens = time.Date(year, month, date, 0, w.from, 0, 0, t.Location())
	}
	if !opens.After(t) { // The clocks have jumped over it.
		return t.Add(time.Minute)
	}
	return opens
}
