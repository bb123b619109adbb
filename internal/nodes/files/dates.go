package files

import (
	"context"
	"regexp"
	"strings"
	"time"
)

// spelling is a way to write a day, as the layouts of package time.
type spelling []string

var (
	unmistakable = spelling{"2006-1-2", "2006/1/2", "2006.1.2", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006"}
	dayFirst     = append(spelling{"2.1.2006", "2/1/2006", "2-1-2006"}, unmistakable...)
	monthFirst   = append(spelling{"1/2/2006", "1-2-2006"}, unmistakable...)

	hasYear = regexp.MustCompile(`^.{0,16}\b\d{4}\b.{0,22}$`)
	clocks  = []string{"", " 15:04:05", " 15:04", "T15:04:05", " 3:04:05 PM", " 3:04 PM"}
)

// localMoment has no zone, as a spreadsheet has none.
const localMoment = "2006-01-02T15:04:05.999999999"

// read gives ISO 8601, or "" for what is no date in this spelling.
func (s spelling) read(text string) string {
	if !hasYear.MatchString(text) {
		return ""
	}
	times, result := clocks[:1], time.DateOnly
	if strings.Contains(text, ":") {
		times, result = clocks[1:], localMoment
	}
	for _, day := range s {
		for _, clock := range times {
			if t, err := time.Parse(day+clock, text); err == nil {
				return t.Format(result)
			}
		}
	}
	return ""
}

// readColumn gives, by row, the dates of a column that holds nothing else, or else nil.
func (s spelling) readColumn(c *column, body []line) (dates []string) {
	for i, l := range body {
		if text, isSpelt := l.cell(c.index).(spelt); isSpelt {
			if dates == nil {
				dates = make([]string, len(body))
			}
			if dates[i] = s.read(string(text)); dates[i] == "" {
				return nil
			}
		}
	}
	return dates
}

// readDates leaves a column as it is written if its days may be its months.
func (layout Layout) readDates(ctx context.Context, columns []*column, body []line) {
	for _, c := range columns {
		if c.isText || c.hasNumbers || layout.Dates == "text" {
			continue
		}
		var dates, other []string
		if layout.Dates != "month_first" {
			dates = dayFirst.readColumn(c, body)
		}
		if layout.Dates != "day_first" {
			other = monthFirst.readColumn(c, body)
		}
		if dates == nil {
			dates, other = other, nil
		}
		for i := range other {
			if dates[i] != other[i] {
				warn(ctx, `The column %.80q stays as it is written, since %q in row %d may start with the day or the month. Set "dates" to day_first, month_first or text.`,
					c.name, textOf(body[i].cell(c.index)), body[i].number)
				dates = nil
				break
			}
		}
		for i, date := range dates {
			if date != "" {
				body[i].cells[c.index] = date
			}
		}
	}
}
