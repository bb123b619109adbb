package v1

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
)

// Activity is what runs did over a span of time, in all processes. Tests are left out.
type Activity struct {
	StepSeconds int            `json:"step_seconds"`
	Steps       []ActivityStep `json:"steps" doc:"Every step of the span, oldest first."`
}

// ActivityStep is one of them. Its durations are of the runs that ended in it, waits included.
type ActivityStep struct {
	At        time.Time `json:"at"`
	Started   int64     `json:"started"`
	Completed int64     `json:"completed"`
	Failed    int64     `json:"failed"`
	Cancelled int64     `json:"cancelled"`
	MeanMS    float64   `json:"mean_ms"`
	LongestMS float64   `json:"longest_ms"`
	Queued    int64     `json:"queued" doc:"The deepest that the queue was seen to be."`
}

// Worker is a process that drives runs.
type Worker struct {
	ID        string    `json:"id"`
	Host      string    `json:"host"`
	Role      string    `json:"role" enum:"server,worker"`
	Version   string    `json:"version"`
	Home      string    `json:"home,omitzero" doc:"The work folder that runs with files stay with."`
	StartedAt time.Time `json:"started_at"`
	SeenAt    time.Time `json:"seen_at"`
	Silent    bool      `json:"silent" doc:"It has not reported for 30 seconds. After 15 minutes it is no longer listed."`
	Places    int       `json:"places"`
	InUse     int       `json:"places_in_use"`
}

// WorkerList has them all.
type WorkerList struct {
	Items []Worker `json:"items"`
}

func (d *doors) monitoring() {
	add(d, door{route: "GET /activity", id: "getActivity", summary: "Count runs, their durations and the queue over time", need: service.Need{service.ViewMetrics, service.ViewAnyRun}}, d.getActivity)
	add(d, door{route: "GET /workers", id: "listWorkers", summary: "List the servers and the workers", need: service.Need{service.ViewMetrics}},
		func(ctx context.Context, _ *nothing) (*WorkerList, error) {
			processes, err := d.Processes(ctx)
			return &WorkerList{api.Project(processes, func(p store.Process) Worker {
				return Worker{p.ID, p.Host, p.Role, p.Version, p.Home, p.StartedAt.Time(), p.SeenAt.Time(), p.Silent, p.Places, p.InUse}
			})}, err
		})
}

func (d *doors) getActivity(ctx context.Context, in *struct {
	Span     string `query:"span" default:"day" enum:"hour,day,week,month"`
	Workflow string `query:"workflow"`
},
) (*Activity, error) {
	span := store.Spans[in.Span]
	tallies, err := d.Activity(ctx, in.Workflow, span)
	return &Activity{int(span.Step.Seconds()), api.Project(tallies, func(t store.Tally) ActivityStep {
		mean := t.Took / max(t.Completed+t.Failed+t.Cancelled, 1)
		return ActivityStep{t.At.Time(), t.Started, t.Completed, t.Failed, t.Cancelled, milliseconds(store.Time(mean)), milliseconds(store.Time(t.Longest)), t.Queued}
	})}, err
}
