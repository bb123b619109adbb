package php

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

var (
	dateLayouts = map[rune]string{
		'd': "02", 'D': "Mon", 'j': "2", 'l': "Monday", 'F': "January", 'm': "01", 'M': "Jan", 'n': "1",
		'Y': "2006", 'y': "06", 'a': "pm", 'A': "PM", 'g': "3", 'h': "03", 'H': "15", 'i': "04", 's': "05",
		'O': "-0700", 'P': "-07:00", 'p': "Z07:00",
		'c': "2006-01-02T15:04:05-07:00", 'r': time.RFC1123Z,
	}
	dateNumbers = map[rune]func(time.Time) int{
		'N': isoWeekday,
		'w': func(t time.Time) int { return int(t.Weekday()) },
		'z': func(t time.Time) int { return t.YearDay() - 1 },
		't': func(t time.Time) int { return daysIn(t.Year(), t.Month()) },
		'L': func(t time.Time) int { return daysIn(t.Year(), time.February) - 28 },
		'o': func(t time.Time) int { year, _ := t.ISOWeek(); return year },
		'G': time.Time.Hour,
		'I': func(t time.Time) int { return bit(t.IsDST()) },
		'Z': func(t time.Time) int { _, offset := t.Zone(); return offset },
	}
)

// FormatDate is PHP's date, in t's own zone. A backslash protects a letter.
func FormatDate(t time.Time, format string) string {
	var out []byte
	protected := false
	for _, c := range format {
		switch {
		case protected:
			out, protected = append(out, string(c)...), false
		case c == '\\':
			protected = true
		default:
			out = appendDatePart(out, t, c)
		}
	}
	return string(out)
}

func appendDatePart(out []byte, t time.Time, letter rune) []byte {
	if layout, ok := dateLayouts[letter]; ok {
		return t.AppendFormat(out, layout)
	}
	if number, ok := dateNumbers[letter]; ok {
		return strconv.AppendInt(out, int64(number(t)), 10)
	}
	switch letter {
	case 'U':
		return strconv.AppendInt(out, t.Unix(), 10)
	case 'S':
		return append(out, ordinalSuffix(t.Day())...)
	case 'W':
		_, week := t.ISOWeek()
		return fmt.Appendf(out, "%02d", week)
	case 'u':
		return fmt.Appendf(out, "%06d", t.Nanosecond()/1e3)
	case 'v':
		return fmt.Appendf(out, "%03d", t.Nanosecond()/1e6)
	case 'B':
		return fmt.Appendf(out, "%03d", (t.Unix()%86400+86400+3600)%86400*10/864)
	case 'X', 'x':
		if year := t.Year(); letter == 'X' || year < 0 || year > 9999 {
			return fmt.Appendf(out, "%+05d", year)
		}
		return t.AppendFormat(out, "2006")
	case 'T':
		// Only a zone that was given as an offset has a colon in its name.
		if name, _ := t.Zone(); strings.Contains(name, ":") {
			return t.AppendFormat(out, "GMT-0700")
		}
		return t.AppendFormat(out, "MST")
	case 'e':
		return append(out, t.Location().String()...)
	}
	return append(out, string(letter)...)
}

func ordinalSuffix(day int) string {
	if last := day % 10; last >= 1 && last <= 3 && day/10 != 1 {
		return [...]string{"st", "nd", "rd"}[last-1]
	}
	return "th"
}

func isoWeekday(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }

func daysIn(year int, month time.Month) int {
	return time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// Interval is the calendar distance between two dates, as PHP's DateInterval.
type Interval struct {
	Years, Months, Days, Hours, Minutes, Seconds int
	TotalDays                                    int
	// Backwards is set when the second date is the earlier.
	Backwards bool
}

// Diff is PHP's date_diff.
func Diff(from, to time.Time) Interval {
	d := Interval{Backwards: to.Before(from)}
	if d.Backwards {
		from, to = to, from
	}
	if from.Location().String() != to.Location().String() {
		from, to = from.UTC(), to.UTC()
	}
	wallClock := func(t time.Time) int { _, offset := t.Zone(); return int(t.Unix()) + offset }
	seconds := max(wallClock(to)-wallClock(from), 0)
	d.TotalDays, d.Hours, d.Minutes, d.Seconds = seconds/86400, seconds/3600%24, seconds/60%60, seconds%60
	end := time.Date(from.Year(), from.Month(), from.Day()+d.TotalDays, 0, 0, 0, 0, time.UTC)
	months := (end.Year()-from.Year())*12 + int(end.Month()-from.Month())
	borrowFrom, direction := end.Month()-1, time.Month(-1)
	if d.Backwards {
		borrowFrom, direction = from.Month()+time.Month(12*(from.Year()-end.Year())), 1
	}
	for d.Days = end.Day() - from.Day(); d.Days < 0; borrowFrom += direction {
		d.Days += daysIn(end.Year(), borrowFrom)
		months--
	}
	d.Years, d.Months = months/12, months%12
	return d
}

// Field returns a property of PHP's DateInterval: y, m, d, h, i, s, days or invert.
func (d Interval) Field(name string) (int, bool) {
	n, ok := map[string]int{
		"y": d.Years, "m": d.Months, "d": d.Days, "h": d.Hours, "i": d.Minutes, "s": d.Seconds,
		"days": d.TotalDays, "invert": bit(d.Backwards),
	}[name]
	return n, ok
}

// Format is PHP's DateInterval::format, as in "%R%a days".
func (d Interval) Format(format string) string {
	pairs := []string{"%%", "%", "%a", strconv.Itoa(d.TotalDays), "%R", "+", "%r", ""}
	if d.Backwards {
		pairs[5], pairs[7] = "-", "-"
	}
	for _, name := range []string{"y", "m", "d", "h", "i", "s"} {
		n, _ := d.Field(name)
		pairs = append(pairs, "%"+name, strconv.Itoa(n), "%"+strings.ToUpper(name), fmt.Sprintf("%02d", n))
	}
	return strings.NewReplacer(pairs...).Replace(format)
}
