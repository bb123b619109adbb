package worker_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

// multiply stores copies of a run, one every two seconds up to an hour ago, over twenty workflows. One in a hundred has failed.
func multiply(b *testing.B, s *servertest.Server, runID string, copies int64) {
	first := time.Now().Add(-time.Hour).UnixMilli() - 2000*copies
	id := `printf('%08x-%04x-7000-8000-000000000000', ms >> 16, ms & 65535)`
	if s.Store.Shared() {
		id = `lpad(to_hex(ms >> 16), 8, '0') || '-' || lpad(to_hex(ms & 65535), 4, '0') || '-7000-8000-000000000000'`
	}
	with := fmt.Sprintf(`WITH RECURSIVE times (n, ms) AS (SELECT 0, CAST(%d AS BIGINT) UNION ALL SELECT n + 1, ms + 2000 FROM times WHERE n + 1 < %d),
		copies AS (SELECT n, ms, %s AS copy FROM times) `, first, copies, id)
	statements := []string{
		with + `INSERT INTO runs (id, workflow_id, version, definition, owner_id, source, parent_id, root_id, rerun_of, unlisted, max_concurrent, idempotency_key,
			payload_digest, status, signal, fence, holder, crashed, due_at, records, started_at, ended_at, summary)
			SELECT copy, 'w' || (n % 20), version, definition, owner_id, source, '', copy, '', unlisted, 0, '', '', CASE WHEN n % 100 = 7 THEN 'failed' ELSE status END,
			'', 0, '', crashed, 0, records, ms * 1000, ms * 1000 + 500, summary FROM copies, runs WHERE runs.id = '` + runID + `'`,
		with + `INSERT INTO journal SELECT copy, first, last, first_job, last_job, shown, sealed FROM copies, journal WHERE run_id = '` + runID + `'`,
		with + `INSERT INTO run_labels SELECT 'order ' || n, copy FROM copies UNION ALL SELECT 'shop ' || (n % 3), copy FROM copies`,
	}
	if s.Store.Shared() {
		statements = append(statements, `VACUUM ANALYZE`) // As its daemon would.
	}
	for _, statement := range statements {
		if _, err := s.Database().ExecContext(b.Context(), statement); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkAMillionRuns times what the console asks for. Use -benchtime 50x.
func BenchmarkAMillionRuns(b *testing.B) {
	for _, database := range []string{"sqlite", "postgres"} {
		b.Run(database, func(b *testing.B) {
			var db string
			if database == "postgres" {
				db = testkit.Postgres(b)
			}
			s := servertest.Start(b, servertest.Options{Config: server.Config{DB: db}})
			s.Publish(addOne + "id: add")
			run := s.Run("add", `{"n": 1}`).String("id")
			s.Stop()
			multiply(b, s, run, 1_000_000)
			s.Start()
			earlier := time.Now().Add(-10 * 24 * time.Hour).UTC().Format(time.RFC3339)
			middle := s.Get("/api/v1/runs?until="+earlier).Has("items.#", "50").String("items.0.id")
			for _, c := range []struct {
				name, paths string
				client      *servertest.Client
			}{
				{"newest", "/runs", s.Client},
				{"a later page", "/runs?before=" + middle, s.Client},
				{"by time", "/runs?until=" + earlier, s.Client},
				{"by workflow", "/runs?workflow=w3", s.Client},
				{"by status", "/runs?status=failed", s.Client},
				{"by both, finding none", "/runs?workflow=w3&status=failed", s.Client},
				{"by source, finding none", "/runs?source=schedule", s.Client},
				{"a user's own, finding none", "/runs", s.Holding(service.ViewOwnRun)},
				{"by a label", "/runs?label=order+4711", s.Client},
				{"by a label that a third have", "/runs?label=shop+1&before=" + middle, s.Client},
				{"by that and status", "/runs?label=shop+1&status=failed", s.Client},
				{"by that, finding none", "/runs?label=shop+1&status=cancelled", s.Client},
				{"by that and a rare one", "/runs?label=shop+1&label=order+4711", s.Client},
				{"by that and a workflow", "/runs?label=shop+1&workflow=w3", s.Client},
				{"by two that a third have, finding none", "/runs?label=shop+1&label=shop+2", s.Client},
				{"waiting for a person", "/runs?waits_for=person", s.Client},
				{"to retry", "/bulk/retry", s.Client},
				{"to cancel", "/bulk/cancel", s.Client},
				{"the charts", "/activity /workers", s.Client},
				{"a run's page", strings.ReplaceAll("/runs/ID /runs/ID/workflow /runs/ID/jobs /runs?parent=ID", "ID", middle), s.Client},
			} {
				b.Run(c.name, func(b *testing.B) {
					var times []time.Duration
					for b.Loop() {
						began := time.Now()
						for path := range strings.FieldsSeq(c.paths) {
							c.client.Get("/api/v1" + path)
						}
						times = append(times, time.Since(began))
					}
					b.ReportMetric(median(times).Seconds()*1e3, "ms-median")
					b.ReportMetric(times[len(times)-1].Seconds()*1e3, "ms-slowest")
				})
			}
		})
	}
}

// BenchmarkWorkers has real processes, of 16 places each, drain a queue of runs that each wait 200 ms for a call. Use -benchtime 1x.
func BenchmarkWorkers(b *testing.B) {
	for _, workers := range []int{1, 2, 4, 8} {
		b.Run(fmt.Sprint(workers), func(b *testing.B) {
			db, site, runs := testkit.Postgres(b), servertest.NewSite(b), 400*workers
			site.Before("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(200 * time.Millisecond) })
			front := servertest.Spawn(b, db, "--max-runs=1")
			front.Publish(getting(site, "slow", ""), getting(site, "busy", ""))
			site.Hold("/busy")
			front.Launch("busy", "{}") // So that the server takes no share.
			site.Await("/busy", 1)
			for range runs {
				front.Launch("slow", "{}")
			}
			for range workers {
				servertest.SpawnWorker(b, db, "--max-runs=16")
			}
			began, before := time.Now(), site.Calls("/slow")
			site.Await("/slow", runs)
			b.ReportMetric(float64(runs-before)/time.Since(began).Seconds(), "runs/s")
			front.Until("/api/v1/runs?workflow=slow&status=running", "items.#", "0")
			front.Get("/api/v1/runs?status=failed").Has("items.#", "0")
		})
	}
}
