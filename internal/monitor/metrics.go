package monitor

import (
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/weirflow/weir/internal/buildinfo"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
)

const (
	// mostNames bounds the workflows, and the node types, that have series of their own. The rest share those of others.
	mostNames = 500
	others    = "(other)"
)

var (
	longBuckets  = []float64{.001, .01, .1, .5, 1, 5, 15, 60, 300, 1800, 7200, 86400}
	shortBuckets = []float64{.001, .005, .025, .1, .5, 2.5, 10}
	endings      = []engine.Status{engine.StatusCompleted, engine.StatusFailed, engine.StatusCancelled, engine.StatusExceeded}
)

// named makes the series of a label's value when it is first seen.
type named[T any] struct {
	create func(name string) *T
	known  sync.Map
	mu     sync.Mutex
	count  int
}

func (n *named[T]) get(name string) *T {
	if series, ok := n.known.Load(name); ok {
		return series.(*T)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if _, ok := n.known.Load(name); !ok && n.count >= mostNames {
		name = others
	}
	series, ok := n.known.Load(name)
	if !ok {
		series, n.count = n.create(name), n.count+1
		n.known.Store(name, series)
	}
	return series.(*T)
}

type workflowSeries struct {
	started prometheus.Counter
	ended   map[engine.Status]prometheus.Counter
	took    prometheus.Observer
}

type typeSeries struct {
	took   prometheus.Observer
	failed prometheus.Counter
}

type metrics struct {
	handler       http.Handler
	workflows     named[workflowSeries]
	types         named[typeSeries]
	requests      *prometheus.CounterVec
	requestsTook  *prometheus.HistogramVec
	commits       prometheus.Observer
	failedCommits prometheus.Counter
}

func newMetrics(m *Monitor) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), cluster{m.Store})
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
		return with.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	gauge := func(name, help string, labels prometheus.Labels, read func() int) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}, func() float64 { return float64(read()) })
	}
	gauge("weir_build_info", "Always 1.", prometheus.Labels{"version": buildinfo.Version(), "role": m.Role}, func() int { return 1 })
	gauge("weir_places", "How many runs this process may drive at once.", nil, func() int { return m.worker.MaxRuns })
	gauge("weir_places_in_use", "How many runs this process drives.", nil, func() int { return m.worker.InUse() })

	started := counter("weir_runs_started_total", "Runs that this process has launched.", "workflow")
	ended := counter("weir_runs_ended_total", "Runs that have ended in this process.", "workflow", "status")
	runsTook := histogram("weir_run_duration_seconds", "From a run's launch to its end, waits included.", longBuckets, "workflow")
	jobsTook := histogram("weir_job_duration_seconds", "From a job's start to its end, waits and retries included.", longBuckets, "node_type")
	jobsFailed := counter("weir_jobs_failed_total", "Jobs that have failed, whether or not an error edge took over.", "node_type")
	return &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{
			ErrorHandling: promhttp.ContinueOnError, ErrorLog: slog.NewLogLogger(m.Log.Handler(), slog.LevelWarn),
			OfferedCompressions: []promhttp.Compression{promhttp.Identity, promhttp.Gzip},
		}),
		workflows: named[workflowSeries]{create: func(id string) *workflowSeries {
			series := &workflowSeries{started.WithLabelValues(id), map[engine.Status]prometheus.Counter{}, runsTook.WithLabelValues(id)}
			for _, status := range endings { // From 0, so that a rate sees the first failure.
				series.ended[status] = ended.WithLabelValues(id, string(status))
			}
			return series
		}},
		types: named[typeSeries]{create: func(id string) *typeSeries {
			return &typeSeries{jobsTook.WithLabelValues(id), jobsFailed.WithLabelValues(id)}
		}},
		requests:      counter("weir_http_requests_total", "Requests, by the pattern of their route.", "route", "code"),
		requestsTook:  histogram("weir_http_request_duration_seconds", "Until a reply, or a stream, has ended.", shortBuckets, "route"),
		commits:       histogram("weir_commit_duration_seconds", "Writes to the database, with the wait for their turn.", shortBuckets).WithLabelValues(),
		failedCommits: counter("weir_commits_failed_total", "Writes that the database has failed.").WithLabelValues(),
	}
}

func (m *metrics) countJob(nodeType string, job *engine.Record) {
	series := m.types.get(nodeType)
	series.took.Observe(max(job.At.Sub(job.Started), 0).Seconds())
	if job.Failure != nil {
		series.failed.Inc()
	}
}

func (m *metrics) countEnd(workflowID string, status engine.Status, took time.Duration) {
	series := m.workflows.get(workflowID)
	series.ended[status].Inc()
	series.took.Observe(took.Seconds())
}

// Wrote counts a transaction.
func (m *Monitor) Wrote(took time.Duration, err error) {
	if err == nil {
		m.metrics.commits.Observe(took.Seconds())
	} else if errors.Is(err, store.ErrUnavailable) {
		m.metrics.failedCommits.Inc()
	}
}

// Answered counts a request. Its route is a pattern, which no caller can choose.
func (m *Monitor) Answered(route string, status int, took time.Duration) {
	m.metrics.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.metrics.requestsTook.WithLabelValues(route).Observe(took.Seconds())
}

// Metrics answers a scrape.
func (m *Monitor) Metrics() http.Handler { return m.metrics.handler }
