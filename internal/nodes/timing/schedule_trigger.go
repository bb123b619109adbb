package timing

import (
	"cmp"
	"context"
	"time"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type scheduleTriggerIn struct {
	Event    *value.Object `json:"__event__" node:"closed"`
	Cron     string        `json:"cron" node:"setting" default:"" doc:"Minute, hour, day, month and weekday: 0 9 * * 1-5 is 09:00 on weekdays."`
	Every    string        `json:"every" node:"setting" default:"" title:"Or every" doc:"An interval, such as 30s, 15m or 2h."`
	At       string        `json:"at" node:"setting" default:"" title:"Or once, at" doc:"A date and time, such as 2030-01-31 09:00."`
	Timezone string        `json:"timezone" node:"setting" default:"UTC" title:"Time zone" doc:"Such as Europe/Berlin."`
	Overlap  string        `json:"overlap" node:"setting" default:"skip" enum:"skip,buffer,cancel,terminate,allow" group:"advanced" doc:"While the workflow has an unfinished run: skip the tick, keep one for later, cancel that run after its current steps, terminate it at once, or allow both."`
	CatchUp  string        `json:"catch_up" node:"setting" default:"latest" enum:"latest,none" group:"advanced" doc:"Which of the ticks that were missed while the server was down still starts a run."`
	Jitter   int64         `json:"jitter" node:"setting" default:"0" min:"0" max:"86400" group:"advanced" doc:"Holds each run back by up to so many seconds, to spread load."`
}

type tickOut struct {
	ScheduledAt string  `json:"scheduled_at" doc:"The tick's date and time, in the time zone. In a run that no tick started, it is now."`
	PreviousAt  *string `json:"previous_at" doc:"The same for the last tick that started a run, or else null."`
	Timestamp   int64   `json:"timestamp" node:"hidden" doc:"The tick, in Unix seconds."`
}

func scheduleTrigger() *node.Processor {
	d := describe("Schedule Trigger", "mdi:calendar-clock", "Starts a run on a cron expression, at an interval, or once.")
	d.Category = "inputs" // Beside the other triggers.
	return node.New("weir:schedule_trigger", takeTick, node.FiresOn(planOf), d)
}

func planOf(settings *value.Object) node.Schedule {
	text := func(name string) string { return value.Text(settings.Get(name)) }
	jitter, _ := value.Number(settings.Get("jitter"))
	return node.Schedule{
		At: text("at"), Every: text("every"), Cron: text("cron"), Timezone: text("timezone"),
		Overlap: text("overlap"), CatchUp: text("catch_up"), Jitter: int64(jitter),
	}
}

// takeTick also takes a sample, which has its moments at the top, and may write them as dates.
func takeTick(ctx context.Context, in scheduleTriggerIn) (out tickOut, err error) {
	zone, err := php.ZoneOrUTC(in.Timezone)
	if err != nil {
		return out, node.Invalid("%v.", err)
	}
	tick, now := cmp.Or(in.Event.Object("cron"), in.Event), node.JobFrom(ctx).Now()
	if tick.Len() > 0 && !tick.Has("scheduled_at") {
		node.Warn(ctx, `The event has no "scheduled_at", so the tick is now.`)
	}
	read := func(name string) time.Time {
		if tick.Get(name) == nil {
			return now.In(zone)
		}
		moment, failure := scheduleIn{tick.Get(name), in.Timezone}.moment(now)
		if failure != nil {
			err = node.Invalid("The event's %q is neither a date and time nor Unix seconds.", name)
		}
		return moment.In(zone)
	}
	at := read("scheduled_at")
	out.ScheduledAt, out.Timestamp = at.Format(time.RFC3339), at.Unix()
	if tick.Get("previous_at") != nil {
		out.PreviousAt = new(read("previous_at").Format(time.RFC3339))
	}
	return out, err
}
