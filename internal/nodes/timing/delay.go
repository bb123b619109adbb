package timing

import (
	"cmp"
	"context"
	"time"

	"github.com/weirflow/weir/node"
)

type delayIn struct {
	Value float64 `json:"value" node:"required" min:"0" doc:"How long to wait, up to 100 years."`
	Unit  string  `json:"unit" node:"hidden" default:"seconds" enum:"seconds,minutes,hours,days" doc:"What the value counts. A day is 24 hours."`
}

var units = map[string]time.Duration{"minutes": time.Minute, "hours": time.Hour, "days": 24 * time.Hour}

func delay() *node.Processor {
	return node.New("flowdrop_interrupt:delay", waitAWhile, node.PausesRun, node.ResolvesFlowTags,
		describe("Delay", "mdi:timer-sand", "Waits for a length of time."))
}

func waitAWhile(ctx context.Context, in delayIn) (timerOut, error) {
	t, err := setTimer(ctx, func(now time.Time) (time.Time, error) {
		length := in.Value * float64(cmp.Or(units[in.Unit], time.Second))
		if length > float64(node.LongestWait) {
			return now, errTooLong
		}
		return now.Add(time.Duration(length)), nil
	})
	if err != nil {
		return timerOut{}, err
	}
	return t.await(ctx)
}
