package node

import "github.com/weirflow/weir/value"

// IsScheduledTrigger is the capability of a processor with a [FiresOn].
const IsScheduledTrigger Capability = "is_scheduled_trigger"

// Schedule is a plan, as people write it. It has one of At, Every and Cron. The
// validator reports a fault under the field's JSON name, as if that were a setting.
type Schedule struct {
	// At is one moment, such as "2030-01-31 09:00".
	At string `json:"at,omitzero"`
	// Every is an interval, such as "90s", "1h30m" or "2 days".
	Every string `json:"every,omitzero"`
	// Cron has five fields, or six with seconds first.
	Cron string `json:"cron,omitzero"`
	// Timezone is that of At and Cron. The default is UTC.
	Timezone string `json:"timezone,omitzero"`
	// Overlap says what a tick does while the workflow has an unfinished run:
	// "skip", the default, "buffer", "cancel", "terminate" or "allow".
	Overlap string `json:"overlap,omitzero"`
	// CatchUp says which of the ticks that no server saw still fire: "latest", the default, or "none".
	CatchUp string `json:"catch_up,omitzero"`
	// Jitter holds each firing back by up to so many seconds.
	Jitter int64 `json:"jitter,omitzero"`
}

// FiresOn gives, from a trigger's settings, the plan on which it starts its
// workflow while that is published. The platform keeps the plan and fires it.
// The event, in the parameter "__event__", has the tick's Unix seconds under
// "cron", as "scheduled_at". The settings may be invalid.
type FiresOn func(settings *value.Object) Schedule

func (f FiresOn) apply(p *Processor) {
	p.firesOn = f
	IsStart.apply(p)
	IsTrigger.apply(p)
	IsScheduledTrigger.apply(p)
}

// Schedule returns the plan of a processor with a [FiresOn].
func (p *Processor) Schedule(settings *value.Object) (plan Schedule, ok bool) {
	if p.firesOn == nil {
		return Schedule{}, false
	}
	return p.firesOn(settings), true
}
