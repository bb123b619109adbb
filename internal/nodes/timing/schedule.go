package timing

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type scheduleIn struct {
	When     any    `json:"when" node:"required" doc:"A date and time, a phrase such as tomorrow 09:00 or next monday, or Unix seconds. If it has passed, the run goes on with a warning."`
	Timezone string `json:"timezone" node:"hidden" default:"UTC" doc:"The zone to read it in, if it names none: Europe/Berlin, PST or +05:30."`
}

func schedule() *node.Processor {
	return node.New("flowdrop_interrupt:schedule", waitUntil, node.PausesRun, node.ResolvesFlowTags, node.ValidatesSettings(checkSchedule),
		describe("Schedule", "mdi:calendar-clock", "Waits until a moment."))
}

func waitUntil(ctx context.Context, in scheduleIn) (timerOut, error) {
	t, err := setTimer(ctx, in.moment)
	if err != nil {
		return timerOut{}, err
	}
	if t.Set.Sub(t.Due) > time.Second {
		node.Warn(ctx, fmt.Sprintf("%s had passed already, so the run did not wait.", t.Due.Format(time.RFC3339)))
	}
	return t.await(ctx)
}

// fewestDigits tells Unix seconds in text from a date such as 20270105.
const fewestDigits = 9

func (in scheduleIn) moment(now time.Time) (time.Time, error) {
	zone, err := php.ZoneOrUTC(in.Timezone)
	if err != nil {
		return now, node.Invalid("%v.", err)
	}
	text := strings.TrimSpace(value.Text(in.When))
	seconds, isNumber := value.Number(in.When)
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil && len(text) >= fewestDigits {
		seconds, isNumber = float64(whole), true
	}
	switch {
	case text == "":
		return now, node.Invalid(`The parameter "when" is blank.`)
	case isNumber && (seconds < 0 || seconds > float64(now.Add(node.LongestWait).Unix())):
		return now, node.Invalid("As Unix seconds, %.40s is before 1970, or more than 100 years away. If it is in milliseconds, divide it by 1000.", text)
	case isNumber:
		return time.UnixMicro(int64(math.Round(seconds * 1e6))), nil
	}
	moment, err := php.ParseDate(text, zone, func() time.Time { return now })
	if err != nil {
		return now, node.Invalid(`The parameter "when" cannot be read: %v.`, err)
	}
	return moment, nil
}

func checkSchedule(settings *value.Object, _ node.Expressions) []node.Finding {
	if _, err := php.ZoneOrUTC(settings.Text("timezone")); err != nil {
		return []node.Finding{{Setting: "timezone", Message: err.Error() + "."}}
	}
	if when := settings.Get("when"); when != nil && when != "" {
		if _, err := (scheduleIn{When: when}).moment(time.Now()); err != nil {
			return []node.Finding{{Setting: "when", Message: err.Error(), Hint: "Write it like 2030-01-31 09:00, or tomorrow 09:00."}}
		}
	}
	return nil
}
