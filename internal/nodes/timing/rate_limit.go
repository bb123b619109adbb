package timing

import (
	"cmp"
	"context"
	"time"

	"github.com/weirflow/weir/node"
)

type rateIn struct {
	Identifier string `json:"identifier" doc:"The limit's name. All runs and workflows that use a name share its limit. Without one, the runs of this node share it."`
	Limit      int    `json:"limit" node:"required,hidden" min:"1" doc:"How many may pass in any one window."`
	Window     int    `json:"window" node:"required,hidden" min:"1" max:"31622400" doc:"The window's length in seconds, up to a year."`
}

type rateOut struct {
	Throttled   bool  `json:"throttled" doc:"Whether this pass had to wait."`
	ScheduledAt int64 `json:"scheduled_at" node:"hidden" doc:"When its turn was, in Unix seconds."`
	resumed
}

func rateLimit() *node.Processor {
	return node.New("flowdrop_interrupt:rate_limit", waitForTurn, node.PausesRun, node.ResolvesFlowTags,
		describe("Rate Limit", "mdi:speedometer-slow", "Lets only so many passes through in a window of time. The others wait their turn."))
}

func waitForTurn(ctx context.Context, in rateIn) (rateOut, error) {
	job := node.JobFrom(ctx)
	t, err := setTimer(ctx, func(time.Time) (time.Time, error) {
		identifier := cmp.Or(in.Identifier, job.WorkflowID+"/"+job.NodeID)
		return job.Limiter.Reserve(ctx, identifier, job.ID, in.Limit, time.Duration(in.Window)*time.Second)
	})
	if err != nil {
		return rateOut{}, err
	}
	out, err := t.await(ctx)
	return rateOut{t.waits(), out.ScheduledAt, out.resumed}, err
}
