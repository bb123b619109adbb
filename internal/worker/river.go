package worker

import (
	"context"
	"database/sql"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"github.com/weirflow/weir/internal/store"
)

const (
	urgentQueue = "urgent"
	mostUrgent  = 16
)

// advance is the one kind of job.
type advance struct {
	RunID string `json:"run_id"`
}

func (advance) Kind() string { return "advance" }

// sharedQueue spreads runs over all the processes on one Postgres.
type sharedQueue struct {
	river.WorkerDefaults[advance]
	w      *Worker
	client *river.Client[*sql.Tx]
}

func newSharedQueue(w *Worker) (q *sharedQueue, err error) {
	q = &sharedQueue{w: w}
	workers := river.NewWorkers()
	river.AddWorker(workers, q)
	q.client, err = river.NewClient(riverdatabasesql.NewWithPgxListener(w.Store.Postgres()), &river.Config{
		Workers: workers, Logger: store.Quiet(w.Log),
		Queues: map[string]river.QueueConfig{
			river.QueueDefault: {MaxWorkers: min(w.MaxRuns, river.QueueNumWorkersMax)},
			urgentQueue:        {MaxWorkers: mostUrgent},
		},
		JobTimeout: -1, MaxAttempts: 1, // Leases do the rescuing.
		// River drops the notices of a burst, so the poll bounds their delay.
		FetchCooldown: 5 * time.Millisecond, FetchPollInterval: sweepEvery,
		CompletedJobRetentionPeriod: time.Minute,
	})
	return q, err
}

func (q *sharedQueue) offer(tx *store.Tx, runID string, urgent bool) error {
	options := &river.InsertOpts{}
	if urgent {
		options.Queue = urgentQueue
	}
	return tx.InPostgres(func(sqlTx *sql.Tx) error {
		_, err := q.client.InsertTx(tx, sqlTx, advance{runID}, options)
		return err
	})
}

func (q *sharedQueue) Work(_ context.Context, job *river.Job[advance]) error {
	if job.Queue != urgentQueue {
		if !q.w.awaitPlace() {
			return river.JobSnooze(0)
		}
		defer q.w.leavePlace()
	}
	if !q.w.resume(job.Args.RunID) {
		return river.JobSnooze(0) // For another process.
	}
	return nil
}

func (q *sharedQueue) admits(callerWaits bool) bool { return callerWaits }

// start has River stop fetching as soon as the shutdown begins.
func (q *sharedQueue) start() error { return q.client.Start(q.w.open) }

func (q *sharedQueue) stop(ctx context.Context) {
	_ = q.client.Stop(ctx) // What it leaves undone, the sweeper offers again.
}
