// Package monitor tells how a process and its runs fare: as Prometheus metrics, as
// traces, and as the rows that the console charts. It counts in memory, and so
// adds nothing to a run's commit.
package monitor

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
)

// Config sets up a Monitor.
type Config struct {
	Store *store.Store
	Log   *slog.Logger
	// Role is "server" or "worker".
	Role string
	// Getenv, unless nil, gives the OTEL_ variables that say where traces go.
	Getenv func(string) string
	// Uncounted is the source of the runs that count nowhere.
	Uncounted string
}

// Monitor watches one process.
type Monitor struct {
	Config
	// Draining is set when the shutdown begins.
	Draining atomic.Bool

	id      string
	worker  *worker.Worker
	metrics *metrics
	// tracer is nil unless traces go somewhere.
	tracer *tracer

	mu sync.Mutex
	// tallies holds, by workflow, what has not been flushed.
	tallies map[string]store.Tally

	stopReporting func()
}

// New returns a monitor that stores nothing until [Monitor.Start].
func New(config Config) (m *Monitor, err error) {
	m = &Monitor{Config: config, id: engine.NewID(), tallies: map[string]store.Tally{}}
	m.metrics = newMetrics(m)
	if m.tracer, err = newTracer(config, m.id); err != nil {
		return nil, err
	}
	config.Store.SetObserver(m)
	return m, nil
}

// Watch names the process's worker, before it starts.
func (m *Monitor) Watch(w *worker.Worker) { m.worker, w.Observer = w, m }

// Close stores and sends what is left, once the worker has stopped.
func (m *Monitor) Close() {
	const patience = 3 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var closing sync.WaitGroup
	closing.Go(func() { m.leave(ctx) })
	closing.Go(func() { m.tracer.close(ctx) })
	closing.Wait()
}

// Launched counts a new run.
func (m *Monitor) Launched(run *store.Origin) {
	if run.Source != m.Uncounted {
		m.metrics.workflows.get(run.WorkflowID).started.Inc()
		m.tally(run.WorkflowID, store.Tally{Started: 1})
	}
}

// Advanced takes note of the jobs that have finished, and of a run's end.
func (m *Monitor) Advanced(run *store.Origin, parent *engine.Parent, batch *engine.Batch) {
	m.tracer.trace(run, parent, batch)
	if run.Source == m.Uncounted {
		return
	}
	for i := range batch.Records {
		if job := &batch.Records[i]; job.Kind == engine.Finished && !job.Reused {
			m.metrics.countJob(typeOf(batch, job), job)
		}
	}
	if !batch.Status.Final() {
		return
	}
	took := max(batch.EndedAt.Sub(batch.StartedAt), 0)
	t := store.Tally{Took: took.Microseconds(), Longest: took.Microseconds()}
	switch batch.Status {
	case engine.StatusCompleted:
		t.Completed = 1
	case engine.StatusCancelled:
		t.Cancelled = 1
	default:
		t.Failed = 1
		m.logFailure(run, batch)
	}
	m.metrics.countEnd(run.WorkflowID, batch.Status, took)
	m.tally(run.WorkflowID, t)
}

func (m *Monitor) logFailure(run *store.Origin, batch *engine.Batch) {
	about := []any{"run_id", run.ID, "workflow_id", run.WorkflowID}
	if run.ParentID != "" {
		about = append(about, "parent_id", run.ParentID)
	}
	if f := batch.Failure; f != nil { // The summary is masked, but for the code.
		about = append(about, "node_id", f.NodeID, "code", batch.Mask.Text(f.Code), "error", fmt.Sprintf("%.500s", f.Message))
	}
	m.Log.Warn("a run has failed", about...)
}

// typeOf names the type of a job's node. Those that are only tools share one name.
func typeOf(batch *engine.Batch, job *engine.Record) string {
	if n := batch.Plan.Node(job.Node); n != nil {
		return n.Type
	}
	return "(tool)"
}
