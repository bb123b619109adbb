package worker_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func getting(site *servertest.Site, id, settings string) string {
	return site.In(`{id: ` + id + `, confirm: false, ` + settings + ` nodes: {get: {type: http_request, config: {url: SITE/` + id + `}}}}`)
}

func TestABusyWorkflowLeavesPlacesToTheOthers(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := startWith(t, server.Config{DB: db, MaxRuns: 9}), servertest.NewSite(t)
		s.Publish(getting(site, "busy", ""), getting(site, "other", ""))
		release := site.Hold("/busy")
		for range 20 {
			s.Launch("busy", "{}")
		}
		site.Await("/busy", 8)
		s.Await(s.Launch("other", "{}"), "completed")
		s.Run("other", "{}").Is(http.StatusOK)
		site.Called("/busy", 8)
		release()
		s.Until("/api/v1/runs?workflow=busy&status=completed", "items.#", "20")
	})
}

func TestWorkflowsTakeTurnsAndACappedOneHoldsUpNoOther(t *testing.T) {
	testkit.Covers(t, "DUR-12")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := startWith(t, server.Config{DB: db, MaxRuns: 2}), servertest.NewSite(t)
		s.Publish(getting(site, "a", "max_concurrent_runs: 1,"), getting(site, "b", ""), getting(site, "c", ""), getting(site, "d", ""))
		releaseA, releaseB := site.Hold("/a"), site.Hold("/b")
		for _, id := range []string{"a", "b"} {
			s.Launch(id, "{}")
			site.Await("/"+id, 1)
		}
		var mu sync.Mutex
		var order strings.Builder
		for _, id := range []string{"b", "c", "d"} {
			site.Before("/"+id, func(http.ResponseWriter, *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				order.WriteString(id)
			})
		}
		for _, id := range "aabbbbbccd" {
			s.Launch(string(id), "{}")
		}
		releaseB()
		s.Until("/api/v1/runs?status=completed", "items.#", "9")
		mu.Lock()
		if mixed := strings.TrimRight(order.String(), "b"); mixed != "cdbc" && mixed != "bcdbc" {
			t.Errorf("the runs went in the order %s", &order)
		}
		mu.Unlock()

		s.Publish(getting(site, "a", ""))
		s.Launch("a", "{}")
		site.Await("/a", 2) // It has passed those that wait for the old version's cap.
		releaseA()
		s.Until("/api/v1/runs?status=completed", "items.#", "13")
	})
}

func TestAFullQueueRefusesOnlyItsOwnWorkflow(t *testing.T) {
	testkit.Covers(t, "DUR-4")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := startWith(t, server.Config{DB: db, MaxRuns: 1, MaxQueued: 3}), servertest.NewSite(t)
		s.Publish(getting(site, "busy", ""), getting(site, "other", ""))
		release := site.Hold("/busy")
		s.Launch("busy", "{}")
		site.Await("/busy", 1)
		keyed := s.With("Idempotency-Key", "k")
		first, cancelled := keyed.Launch("busy", "{}"), s.Launch("busy", "{}")
		s.Launch("busy", "{}")
		refused := s.Do("POST /api/v1/workflows/busy/runs", "{}").Refused(http.StatusTooManyRequests, "QUEUE_FULL")
		if refused.Header.Get("Retry-After") == "" {
			t.Error("the refusal does not say when to try again")
		}
		s.Do("POST /api/flowdrop/workflow/busy/run", "{}").Refused(http.StatusTooManyRequests, "QUEUE_FULL")
		keyed.Do("POST /api/v1/workflows/busy/runs", `{"inputs": {}}`).Has("id", fmt.Sprintf("%q", first))
		s.Launch("other", "{}")

		tell(s.Client, cancelled, "cancel").Is(http.StatusAccepted)
		s.Await(cancelled, "cancelled") // It needs no place.
		servertest.Eventually(t, "there is room again", func() bool {
			return s.Do("POST /api/v1/workflows/busy/runs", "{}").Status == http.StatusAccepted
		})
		release()
		s.Until("/api/v1/runs?status=completed", "items.#", "5")
	})
}

func TestMoreWorkflowsThanOneClaimTakesAreAllServed(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := startWith(t, server.Config{DB: db, MaxRuns: 1}), servertest.NewSite(t)
		flows := []string{getting(site, "w35x", "")}
		for i := range 70 {
			flows = append(flows, fmt.Sprintf(`{id: w%02d, nodes: {n: {type: text_input}}}`, i))
		}
		s.Publish(flows...)
		release := site.Hold("/w35x")
		s.Launch("w35x", "{}")
		site.Await("/w35x", 1)
		for i := range 70 {
			s.Launch(fmt.Sprintf("w%02d", i), "{}")
		}
		release()
		s.Until("/api/v1/runs?status=completed&limit=100", "items.#", "71")
	})
}

func TestAPausedServerMovesNothing(t *testing.T) {
	t.Parallel()
	s, site := start(t, ""), servertest.NewSite(t)
	s.Publish(site.In("id: w\nconfirm: false\nnodes: {ask: {type: confirmation}, get: {type: http_request, config: {url: SITE/w}}}\nedges: [ask.True -> get.trigger]"))
	run := s.Await(s.Launch("w", "{}"), "paused")
	s.Stop()
	options := s.Options()
	options.Paused = true
	paused := servertest.Start(t, options)
	answer(paused.Client, run.String("questions.0.id"), "true").Is(http.StatusOK)
	paused.Run("w", "{}").Refused(http.StatusServiceUnavailable, "SERVER_PAUSED")
	paused.Get("/api/v1/runs").Has("items.#", "1").Has("items.0.status", `"pending"`)
	paused.Stop() // It would wait for a step in flight.
	site.Called("/w", 0)
	s.Start()
	s.Await(run.String("id"), "completed")
}
