// Package timing holds the nodes that pause a run until a moment. Each waits on
// a stored timer, so the run holds nothing meanwhile. One more starts runs on a schedule.
package timing

import (
	"context"
	"time"

	"github.com/weirflow/weir/node"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{delay(), schedule(), rateLimit(), scheduleTrigger()}
}

func describe(label, icon, summary string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "timing", Icon: icon, Visuals: []string{"default", "simple"}}
}

// resumed is what every timer gives beside its moment.
type resumed struct {
	ResumedAt int64   `json:"resumed_at" node:"hidden" doc:"When the wait ended, in Unix seconds."`
	Drift     float64 `json:"drift_seconds" node:"hidden" doc:"How long after its time that was. It is negative if a person ended it early."`
	ByTimer   bool    `json:"resolved_by_timer" node:"hidden" doc:"False if a person ended the wait."`
	UserID    *string `json:"user_id" node:"hidden" title:"User ID" doc:"Who that was, or else null."`
}

type timerOut struct {
	ScheduledAt int64 `json:"scheduled_at" doc:"When the wait was due to end, in Unix seconds."`
	resumed
}

// timer is worked out once, since the node runs again when its wait ends.
type timer struct{ Set, Due time.Time }

func setTimer(ctx context.Context, due func(now time.Time) (time.Time, error)) (timer, error) {
	return node.Step(ctx, "timer", func() (timer, error) {
		at, err := due(node.JobFrom(ctx).Now())
		now := node.JobFrom(ctx).Now()
		if err == nil && at.Sub(now) > node.LongestWait {
			err = errTooLong
		}
		return timer{now.UTC(), at.UTC().Truncate(time.Microsecond)}, err
	})
}

var errTooLong = node.Invalid("The wait would last more than 100 years.")

func (t timer) waits() bool { return t.Due.After(t.Set) }

func (t timer) await(ctx context.Context) (timerOut, error) {
	answer := node.Answer{At: t.Set}
	if t.waits() {
		var err error
		answer, err = node.Ask(ctx, node.Question{Kind: node.Timer, Message: "Waiting until " + t.Due.Format(time.RFC3339) + ".", ExpiresAt: t.Due})
		if err != nil {
			return timerOut{}, err
		}
	}
	drift := answer.At.Sub(t.Due).Round(time.Millisecond).Seconds()
	out := timerOut{t.Due.Unix(), resumed{ResumedAt: answer.At.Unix(), Drift: drift, ByTimer: drift >= 0 && answer.UserID == ""}}
	if answer.UserID != "" {
		out.UserID = &answer.UserID
	}
	return out, nil
}
