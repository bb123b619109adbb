// Package schedule decides when a plan ticks, and what each tick does. It does
// no I/O and has no clock. Firing and reporting both ask it, so they agree.
package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/node"
)

// Spec is a node's plan, with what only FlowDrop's configurations can say. Its JSON form is a stored format.
type Spec struct {
	node.Schedule
	// From and Until are times of day, and Days are counted from Sunday as 0. No tick falls outside them.
	From  string         `json:"from,omitzero"`
	Until string         `json:"until,omitzero"`
	Days  []time.Weekday `json:"days,omitzero"`
	// MaxRuns, unless 0, ends the plan.
	MaxRuns     int64 `json:"max_runs,omitzero"`
	LeastJitter int64 `json:"least_jitter,omitzero"`
	// Off, unless nil, is why the plan is not followed.
	Off *Problem `json:"off,omitzero"`
}

// Problem is why a plan has no next tick or, for [InvalidTimezone], why that may be the wrong one (CRON-2).
type Problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Setting is the field at fault, if any.
	Setting string `json:"setting,omitzero"`
}

// The codes of problems.
const (
	NoExpression      = "no_expression"
	InvalidExpression = "invalid_expression"
	InvalidTimezone   = "invalid_timezone"
	Finished          = "finished"
	Disabled          = "disabled"
	NotPublished      = "not_published"
	NoTriggerNode     = "no_trigger_node"
)

// Plan is a spec that has been read.
type Plan struct {
	Spec
	Zone *time.Location
	// Interval is 0 unless the plan is one.
	Interval time.Duration
	// Moment is set if it has only one tick.
	Moment bool
	// Faults are those of the spec, the gravest first.
	Faults []Problem

	// next is nil for a plan that cannot tick, and gives the zero time for no more.
	next   func(after time.Time) time.Time
	window window
}

// Read never fails: what is wrong is in the plan's faults.
func Read(spec Spec) *Plan {
	p := &Plan{Spec: spec}
	zone, zoneErr := php.ZoneOrUTC(spec.Timezone)
	p.Zone = cmp.Or(zone, time.UTC)
	if setting, err := p.readTicks(); errors.Is(err, errBlank) {
		p.Faults = append(p.Faults, Problem{NoExpression, "The schedule is blank, so it never fires.", setting})
	} else if err != nil {
		p.next, p.Faults = nil, append(p.Faults, Problem{InvalidExpression, fmt.Sprintf("The schedule cannot be used: %v.", err), setting})
	}
	if zoneErr != nil {
		p.Faults = append(p.Faults, Problem{InvalidTimezone, zoneErr.Error() + ".", "timezone"})
	}
	return p
}

var errBlank = errors.New("blank")

func (p *Plan) readTicks() (setting string, err error) {
	at, every, expression := strings.TrimSpace(p.At), strings.TrimSpace(p.Every), strings.TrimSpace(p.Cron)
	switch given := slices.DeleteFunc([]string{at, every, expression}, func(text string) bool { return text == "" }); {
	case len(given) == 0:
		return "cron", errBlank
	case len(given) > 1:
		return "cron", errors.New(`it takes only one of "cron", "every" and "at"`)
	case at != "":
		setting, p.Moment = "at", true
		p.next, err = once(at, p.Zone)
	case every != "":
		setting = "every"
		p.Interval, err = readInterval(every)
		p.next = multiplesOf(p.Interval)
	default:
		setting = "cron"
		p.next, err = readCron(expression, p.Zone)
	}
	if err == nil {
		p.window, err = readWindow(p.Spec)
	}
	if err == nil && at == "" && p.Next(time.Unix(0, 0)).IsZero() {
		err = fmt.Errorf("%.80q matches no moment", cmp.Or(expression, every))
	}
	return setting, err
}

// Next returns the first tick after a moment, or the zero time if there is none.
func (p *Plan) Next(after time.Time) time.Time {
	const mostWindows = 4000 // Ten years of them.
	if p.next == nil {
		return time.Time{}
	}
	for range mostWindows {
		tick := p.next(after)
		opens := p.window.opening(tick.In(p.Zone))
		if tick.IsZero() || !opens.After(tick) {
			return tick
		}
		after = opens.Add(-time.Second)
	}
	return time.Time{}
}

// Upcoming lists the next firings from a state, and says why there are none or why they are doubtful.
func (p *Plan) Upcoming(s State, most int) (firings []time.Time, problem *Problem) {
	if s.Held != nil {
		firings = append(firings, time.Unix(s.Held.Until, 0))
	}
	if p.MaxRuns > 0 {
		most = int(min(int64(most), p.MaxRuns-s.Runs))
	}
	for tick := timeOf(s.Next); !tick.IsZero() && len(firings) < most; tick = p.Next(tick) {
		firings = append(firings, tick)
	}
	switch {
	case p.Off != nil && p.next != nil:
		return nil, p.Off
	case p.next != nil && len(firings) == 0 && p.MaxRuns > 0:
		return nil, &Problem{Code: Finished, Message: fmt.Sprintf("The schedule has reached its limit of runs, %d.", p.MaxRuns)}
	case p.next != nil && len(firings) == 0:
		return nil, &Problem{Code: Finished, Message: "The schedule's moment has passed."}
	case len(p.Faults) > 0:
		return firings, &p.Faults[0]
	}
	return firings, nil
}

// timeOf and secondsOf take 0 for no time.
func timeOf(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

func secondsOf(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}
