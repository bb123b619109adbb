package worker_test

import (
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

// calling is the workflow "w", which calls /first with a method and then posts to /second.
func calling(site *servertest.Site, method string) string {
	return site.In(`
id: w
confirm: false
nodes:
  first: {type: http_request, config: {method: ` + method + `, url: SITE/first}}
  second: {type: http_request, config: {method: POST, url: SITE/second}}
edges: [first.trigger -> second.trigger]
outputs: {status: first.status_code}`)
}

// outlastsOutage has the database fail while a run's POST is in flight.
func outlastsOutage(t *testing.T, c *servertest.Client, site *servertest.Site, begin, end func()) {
	t.Helper()
	c.Publish(calling(site, "POST"))
	release := site.Hold("/first")
	run := c.Launch("w", "{}")
	site.Await("/first", 1)

	begin()
	release()
	for _, body := range []string{`{}`, `{"wait": true}`} {
		refusal := c.Do("POST /api/v1/workflows/w/runs", body).Refused(http.StatusServiceUnavailable, "STORAGE_UNAVAILABLE")
		if text := strings.ToLower(refusal.Text); strings.Contains(text, "sql") || strings.Contains(text, "weir_") {
			t.Errorf("the refusal leaks internals: %s", refusal.Text)
		}
	}
	site.Called("/second", 0) // Its intent cannot be stored.
	end()

	c.Await(run, "completed").Has("outputs.status", "200")
	site.Called("/first", 1)
	site.Called("/second", 1)
	c.Get("/api/v1/runs").Has("items.#", "1")
	c.Run("w", "{}").Is(http.StatusOK)
}

func TestALostDatabaseRefusesLaunchesAndLosesNoRun(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-4")
	db := testkit.Postgres(t)
	address, _ := url.Parse(db)
	name := strings.TrimPrefix(address.Path, "/")
	admin := func(statement string) {
		conn, err := pgx.Connect(t.Context(), os.Getenv("WEIR_TEST_POSTGRES"))
		if err == nil {
			defer conn.Close(t.Context())
			_, err = conn.Exec(t.Context(), statement)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	outlastsOutage(t, start(t, db).Client, servertest.NewSite(t), func() {
		admin("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false")
		admin("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '" + name + "'")
	}, func() { admin("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true") })
}
