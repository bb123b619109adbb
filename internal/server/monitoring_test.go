package server_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

// shows waits for lines of /metrics, since a run is counted just after its commit.
func shows(c *servertest.Client, lines ...string) {
	c.T.Helper()
	for _, line := range lines {
		servertest.Eventually(c.T, line, func() bool { return strings.Contains(c.Get("/metrics").Text, "\n"+line+"\n") })
	}
}

func total(activity *servertest.Reply, field string) (sum int64) {
	for i := range activity.At("steps").([]any) {
		sum += activity.At(fmt.Sprintf("steps.%d.%s", i, field)).(int64)
	}
	return sum
}

func TestMetricsChartsAndTheLogTellWhatRunsHaveDone(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		log, err := os.Create(filepath.Join(t.TempDir(), "log"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { log.Close() })
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}, Options: local.Options{Log: slog.New(slog.NewTextHandler(log, nil))}})
		site := servertest.NewSite(t)
		s.Publish(`{id: divide, inputs: {by: n.by}, nodes: {n: {type: data_mapper, inputs: [by], outputs: {q: 1 / by}}}}`,
			`{id: unstored, strategy: synchronous, nodes: {n: {type: text_input}}}`, `{id: ask, nodes: {n: {type: confirmation}}}`,
			site.In(`{id: slow, max_concurrent_runs: 1, nodes: {n: {type: http_request, confirm: false, config: {url: SITE/slow}}}}`))
		s.Run("divide", `{"by": 1}`)
		failed := s.Run("divide", `{"by": 0}`).String("id")
		s.Do("POST /api/v1/workflows/divide/runs", `{"wait": true, "draft": true, "inputs": {"by": 0}}`).Has("status", `"failed"`)
		s.Run("unstored", "{}")
		s.Run("ask", "{}")
		release := site.Hold("/slow")
		s.Launch("slow", "{}")
		s.Launch("slow", "{}")
		site.Await("/slow", 1)
		s.Do("GET /api/v1/runs/nope", nil)

		scraper := s.Holding(service.ViewMetrics)
		shows(scraper, `weir_runs_started_total{workflow="divide"} 2`, `weir_runs_started_total{workflow="slow"} 2`, `weir_runs_started_total{workflow="unstored"} 1`,
			`weir_runs_ended_total{status="failed",workflow="divide"} 1`, `weir_runs_ended_total{status="completed",workflow="unstored"} 1`,
			`weir_run_duration_seconds_count{workflow="divide"} 2`, `weir_job_duration_seconds_count{node_type="data_mapper"} 2`, `weir_jobs_failed_total{node_type="data_mapper"} 1`,
			`weir_runs_waiting{workflow="ask"} 1`, `weir_runs_queued{workflow="slow"} 1`, `weir_queue_depth 1`, `weir_places_in_use 1`,
			`weir_http_requests_total{code="404",route="GET /api/v1/runs/{id}"} 1`)
		if text := scraper.Get("/metrics").Text; regexp.MustCompile(`\nweir_(queue_oldest_age_seconds|commit_duration_seconds_count) 0\n`).MatchString(text) {
			t.Errorf("the queue has no age, or there are no commits:\n%s", text)
		}
		if seen := scraper.Get("/api/v1/activity?span=hour&workflow=slow").Has("steps.#", "60"); total(seen, "queued") == 0 || total(seen, "started") != 2 {
			t.Errorf("the chart lacks the queue: %s", seen.Text)
		}
		release()
		shows(scraper, `weir_runs_ended_total{status="completed",workflow="slow"} 2`, `weir_queue_oldest_age_seconds 0`)

		s.Restart()
		for span := range store.Spans {
			if all := s.Get("/api/v1/activity?span=" + span); total(all, "started") != 6 || total(all, "completed") != 4 || total(all, "failed") != 1 {
				t.Errorf("the chart of a %s has lost runs: %s", span, all.Text)
			}
		}
		later := store.Now() + store.Time((31 * day).Microseconds())
		if err := s.Store.Write(t.Context(), func(tx *store.Tx) error { return tx.AddTallies(later, map[string]store.Tally{"": {}}) }); err != nil {
			t.Fatal(err)
		} else if rows := numberOf(s, `SELECT count(*) FROM run_tallies`); rows != int64(len(store.Spans)) {
			t.Errorf("%d rows are left after a month", rows)
		}
		if text, _ := os.ReadFile(log.Name()); strings.Count(string(text), "a run has failed") != 1 || !strings.Contains(string(text), "run_id="+failed+" workflow_id=divide node_id=n") {
			t.Errorf("the log does not have just the one failure:\n%s", text)
		}
	})
}

func TestASchedulesLastSuccessOutlivesItsRunAndItsProcess(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		c := startClocked(t, db)
		c.Publish(`{id: job, keep_days: 1, nodes: {tick: {type: schedule_trigger, config: {cron: "0 * * * *"}}, other: {type: schedule_trigger, config: {cron: "30 * * * *"}}}}`)
		series := func(node string) string {
			return `weir_schedule_last_success_timestamp_seconds{config="",node="` + node + `",workflow="job"} `
		}
		c.pass(time.Minute)
		ended, _ := time.Parse(time.RFC3339, c.Until("/api/v1/runs", "items.0.status", `"completed"`).String("items.0.ended_at"))
		pruneIn(c.Server, 2*day)
		c.Restart()
		c.runs().Has("items", "[]")
		shows(c.Client, series("tick")+fmt.Sprint(ended.Sub(time.Unix(0, 0)).Seconds()), series("other")+"0", `weir_schedule_active{config="",node="tick",workflow="job"} 1`)
	})
}

func TestASilentWorkerIsMarkedAndThenDropped(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{Config: server.Config{DB: testkit.Postgres(t)}})
	options := s.Options()
	options.Role, options.MaxRuns = "worker", 7
	leaving := servertest.Start(t, options)
	s.Get("/api/v1/workers").Has("items.0.role", `"server"`).Has("items.1.role", `"worker"`).Has("items.1.places", "7").Has("items.1.silent", "false")
	leaving.Stop()
	for id, quiet := range map[string]time.Duration{"gone": time.Hour, "silent": time.Minute} {
		if _, err := s.Database().ExecContext(t.Context(), `INSERT INTO processes VALUES ($1, '', 'worker', '', '', 0, $2, 1, 0)`, id, time.Now().Add(-quiet).UnixMicro()); err != nil {
			t.Fatal(err)
		}
	}
	s.Get("/api/v1/workers").Has("items.#", "2").Has("items.0.id", `"silent"`).Has("items.0.silent", "true")
}

func TestReadinessEndsWithTheDatabaseAndWithTheShutdown(t *testing.T) {
	t.Parallel()
	s, site := servertest.Start(t, servertest.Options{Config: server.Config{Grace: time.Minute}}), servertest.NewSite(t)
	answers := func() (statuses []int) { // As through App.Handler, whose host goes on listening.
		for _, path := range []string{"/livez", "/healthz", "/readyz"} {
			reply := httptest.NewRecorder()
			s.Router.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
			statuses = append(statuses, reply.Code)
		}
		return statuses
	}
	become := func(want string) {
		servertest.Eventually(t, want, func() bool { return fmt.Sprint(answers()) == want })
	}
	become("[200 200 200]")
	s.Publish(site.In(`{id: slow, nodes: {n: {type: http_request, confirm: false, config: {url: SITE/slow}}}}`))
	release := site.Hold("/slow")
	s.Launch("slow", "{}")
	site.Await("/slow", 1)
	servertest.Together(s.Stop, func() {
		defer release()
		become("[200 200 503]")
	})

	s.Start()
	if err := s.Store.Close(); err != nil {
		t.Fatal(err)
	}
	become("[200 503 503]")
}
