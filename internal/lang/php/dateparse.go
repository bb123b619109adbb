package php

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrNoClock is the error of a date that needs the current time when there is no clock.
var ErrNoClock = errors.New("the current time is not available here")

const longestDate = 256

// ParseDate is PHP's strtotime: it reads ISO 8601, RFC 2822, 03/15/2024,
// 15.03.2024, 15 March 2024, @1700000000 and phrases such as "+2 days" or
// "last day of next month". A text that names no zone is read in zone. What
// the text leaves out comes from now, which may be nil if it gives a full date.
func ParseDate(text string, zone *time.Location, now func() time.Time) (time.Time, error) {
	d, err := readDate(text)
	if err != nil {
		return time.Time{}, err
	}
	if d.zone != nil {
		zone = d.zone
	}
	var base time.Time
	if d.year == unset || d.month == unset || d.day == unset {
		if now == nil {
			return base, ErrNoClock
		}
		base = now()
	}
	if d.hour == unset && (d.month != unset || d.day != unset) {
		d.setClock(0, 0, 0, 0)
	}
	return d.resolve(base.In(zone)), nil
}

// ModifyDate is PHP's DateTime::modify: t changed by a text that [ParseDate] reads.
func ModifyDate(t time.Time, modifier string) (time.Time, error) {
	d, err := readDate(modifier)
	if err != nil {
		return t, err
	}
	if d.isTimestamp {
		t = t.In(d.zone)
	}
	return d.resolve(t), nil
}

const unset = -1

// dateText is what a text says about a date.
type dateText struct {
	year, month, day           int
	hour, minute, second, nano int
	zone                       *time.Location
	hasClock, isTimestamp      bool

	shift   [units]int
	edge    string // "first" or "last" day of the month.
	weekday *weekdayMove
	// sameWeek keeps the weekday between Monday and Sunday, as in "friday next week".
	sameWeek  bool
	onWorkday bool
	invalid   bool
}

// The units of a relative phrase.
const (
	years = iota
	months
	days
	workdays
	seconds
	micros
	units
)

type weekdayMove struct {
	day time.Weekday
	// count is 0 for "monday", 1 for "next monday" and -1 for "last monday".
	count   int
	ofMonth bool
}

func (d *dateText) setClock(hour, minute, second, nano int) {
	d.hour, d.minute, d.second, d.nano = hour, minute, second, nano
}

func readDate(text string) (*dateText, error) {
	d := &dateText{year: unset, month: unset, day: unset, hour: unset, invalid: len(text) > longestDate}
	for rest := text; !d.invalid; {
		if rest = strings.TrimLeft(rest, Space+",."); rest == "" {
			return d, nil
		}
		rest = d.readPhrase(rest)
	}
	return nil, fmt.Errorf("%.60q is not a date", text)
}

// readPhrase applies the longest phrase that starts text, and returns the rest.
func (d *dateText) readPhrase(text string) string {
	var longest []string
	var apply func(*dateText, []string)
	lower := strings.Map(lowerASCII, text)
	for _, p := range datePhrases() {
		if parts := p.pattern.FindStringSubmatch(lower); parts != nil && (longest == nil || len(parts[0]) > len(longest[0])) {
			longest, apply = parts, p.apply
		}
	}
	if longest == nil || len(lower) != len(text) {
		d.invalid = true
		return ""
	}
	longest[0] = text[:len(longest[0])] // A zone's name needs its capitals.
	apply(d, longest)
	return text[len(longest[0]):]
}

func lowerASCII(c rune) rune {
	if c >= 'A' && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func (d *dateText) resolve(base time.Time) time.Time {
	or := func(given, otherwise int) int {
		if given == unset {
			return otherwise
		}
		return given
	}
	if d.hour == unset {
		d.setClock(base.Hour(), base.Minute(), base.Second(), base.Nanosecond())
	}
	year, month, day := or(d.year, base.Year()), time.Month(or(d.month, int(base.Month()))), or(d.day, base.Day())
	year, month, day = d.shifted(year, month, day).Date()
	// As in PHP, "+24 hours" moves the clock on the wall, even across a change of offset.
	wall := time.Date(year, month, day, d.hour, d.minute, d.second+d.shift[seconds], d.nano+d.shift[micros]*1e3, time.UTC)
	return onClocksOf(base, wall)
}

// onClocksOf returns when clocks in base's zone show wall. An hour that comes
// twice is the first, unless base is in the second; one that is skipped moves on.
func onClocksOf(base, wall time.Time) time.Time {
	withOffsetOf := func(t time.Time) (at time.Time, exists bool) {
		_, offset := t.In(base.Location()).Zone()
		at = wall.Add(-time.Duration(offset) * time.Second).In(base.Location())
		_, actual := at.Zone()
		return at, actual == offset
	}
	if at, exists := withOffsetOf(base); exists && at.Sub(base).Abs() < time.Hour {
		return at
	}
	before, exists := withOffsetOf(wall.AddDate(0, 0, -1))
	if after, existsAfter := withOffsetOf(wall.AddDate(0, 0, 1)); !exists && existsAfter {
		return after
	}
	return before
}

// shifted applies the parts of the text that move by whole days.
func (d *dateText) shifted(year int, month time.Month, day int) time.Time {
	if d.edge != "" || d.weekday != nil && d.weekday.ofMonth {
		day = 1
	}
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	if d.sameWeek {
		date = date.AddDate(0, 0, (int(d.weekday.day)+6)%7+1-isoWeekday(date))
	} else if d.weekday != nil && !d.weekday.ofMonth {
		date = d.weekday.from(date)
	}
	date = date.AddDate(d.shift[years], d.shift[months], 0)
	switch {
	case d.edge == "first":
		return date
	case d.edge == "last":
		return date.AddDate(0, 1, -1)
	case d.weekday != nil && d.weekday.ofMonth && d.weekday.count < 0:
		date = d.weekday.from(date.AddDate(0, 1, 0))
	case d.weekday != nil && d.weekday.ofMonth:
		date = d.weekday.from(date.AddDate(0, 0, -1))
	}
	if date = date.AddDate(0, 0, d.shift[days]); d.onWorkday {
		return addWorkdays(date, d.shift[workdays])
	}
	return date
}

func (m *weekdayMove) from(date time.Time) time.Time {
	ahead := int(m.day-date.Weekday()+7) % 7
	switch {
	case m.count < 0, m.count > 0 && ahead == 0:
		ahead += 7 * m.count
	case m.count > 0:
		ahead += 7 * (m.count - 1)
	}
	return date.AddDate(0, 0, ahead)
}

func addWorkdays(date time.Time, count int) time.Time {
	if count == 0 && isoWeekday(date) > 5 {
		count = 1
	}
	direction := 1
	if count < 0 {
		direction, count = -1, -count
	}
	weeks := (count - 1) / 5
	date = date.AddDate(0, 0, direction*weeks*7)
	for count -= weeks * 5; count > 0; {
		if date = date.AddDate(0, 0, direction); isoWeekday(date) <= 5 {
			count--
		}
	}
	return date
}
