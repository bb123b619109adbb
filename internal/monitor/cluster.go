package monitor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weirflow/weir/internal/store"
)

var (
	byWorkflow, bySchedule = []string{"workflow"}, []string{"workflow", "node", "config"}

	queuedRuns   = prometheus.NewDesc("weir_runs_queued", "Runs that wait for a place, in the whole cluster.", byWorkflow, nil)
	waitingRuns  = prometheus.NewDesc("weir_runs_waiting", "Runs that are paused, or wait for a person, a timer or a child, in the whole cluster.", byWorkflow, nil)
	queueDepth   = prometheus.NewDesc("weir_queue_depth", "All runs that wait for a place.", nil, nil)
	queueAge     = prometheus.NewDesc("weir_queue_oldest_age_seconds", "Since the launch of the oldest run that has not begun, or 0.", nil, nil)
	lastSuccess  = prometheus.NewDesc("weir_schedule_last_success_timestamp_seconds", "When a schedule's run last completed, or 0.", bySchedule, nil)
	scheduleIsOn = prometheus.NewDesc("weir_schedule_active", "1 while a schedule has a tick to come.", bySchedule, nil)
)

// cluster reads its gauges from the database at each scrape, so that all processes give the same.
type cluster struct{ store *store.Store }

func (cluster) Describe(descriptions chan<- *prometheus.Desc) {
	for _, d := range []*prometheus.Desc{queuedRuns, waitingRuns, queueDepth, queueAge, lastSuccess, scheduleIsOn} {
		descriptions <- d
	}
}

func (c cluster) Collect(out chan<- prometheus.Metric) {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	queued, queuedErr := c.store.Backlogs(ctx)
	waiting, waitingErr := c.store.Waiting(ctx)
	schedules, schedulesErr := c.store.ScheduleHealth(ctx)
	if err := errors.Join(queuedErr, waitingErr, schedulesErr); err != nil {
		out <- prometheus.NewInvalidMetric(queueDepth, err)
		return
	}
	gauge := func(d *prometheus.Desc, v float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, v, labels...)
	}
	var depth int64
	var age time.Duration
	for _, b := range queued {
		if depth += b.Runs; b.Oldest > 0 {
			age = max(age, store.Now().Sub(b.Oldest))
		}
	}
	gauge(queueDepth, float64(depth))
	gauge(queueAge, age.Seconds())
	for id, runs := range largest(queued) {
		gauge(queuedRuns, float64(runs), id)
	}
	for id, runs := range largest(waiting) {
		gauge(waitingRuns, float64(runs), id)
	}
	for _, s := range schedules {
		active := 0.0
		if s.Active {
			active = 1
		}
		gauge(lastSuccess, s.SucceededAt.Sub(0).Seconds(), s.WorkflowID, s.NodeID, s.ConfigID)
		gauge(scheduleIsOn, active, s.WorkflowID, s.NodeID, s.ConfigID)
	}
}

// largest sums by workflow, and lumps together those past the bound.
func largest(backlogs []store.Backlog) map[string]int64 {
	sums := map[string]int64{}
	for _, b := range backlogs {
		sums[b.WorkflowID] += b.Runs
	}
	ids := slices.SortedFunc(maps.Keys(sums), func(a, b string) int { return cmp.Or(cmp.Compare(sums[b], sums[a]), cmp.Compare(a, b)) })
	for _, id := range ids[min(len(ids), mostNames):] {
		sums[others] += sums[id]
		delete(sums, id)
	}
	return sums
}
