package worker_test

import (
	"database/sql"
	"net/http"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func signal(t *testing.T, p *servertest.Process, s os.Signal) {
	t.Helper()
	if err := p.Signal(s); err != nil {
		t.Fatal(err)
	}
}

func TestAWorkerThatThawsHasLostItsRun(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-3", "H11")
	db, site := testkit.Postgres(t), servertest.NewSite(t)
	frozen := servertest.Spawn(t, db, shortLease)
	frozen.Publish(calling(site, "GET"))
	release := site.Hold("/first")
	run := frozen.Launch("w", "{}")
	site.Await("/first", 1)
	raw, err := sql.Open("pgx", db)
	if err != nil {
		t.Fatal(err)
	}
	defer raw.Close()
	leases := map[int64]bool{}
	servertest.Eventually(t, "the lease is renewed while the step works", func() bool {
		var until int64
		if raw.QueryRowContext(t.Context(), `SELECT due_at FROM runs WHERE id = $1 AND status = 'running'`, run).Scan(&until) == nil {
			leases[until] = true
		}
		return len(leases) > 1
	})
	signal(t, frozen, unix.SIGSTOP)
	site.Before("/first", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) })
	release()

	other := servertest.Spawn(t, db, shortLease)
	before := other.Await(run, "completed").Has("outputs.status", "201")
	signal(t, frozen, unix.SIGCONT)
	frozen.Get("/healthz")
	signal(t, frozen, unix.SIGTERM)
	if err := frozen.Ended(); err != nil {
		t.Error(err)
	}
	if after := other.Get("/api/v1/runs/" + run); after.Text != before.Text {
		t.Errorf("the run changed from %s to %s", before.Text, after.Text)
	}
	site.Called("/second", 1)
}

func TestAShutdownLetsTheStepInFlightFinish(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		site, p := servertest.NewSite(t), servertest.Spawn(t, db)
		p.Publish(calling(site, "POST"))
		release := site.Hold("/first")
		run := p.Launch("w", "{}")
		site.Await("/first", 1)
		signal(t, p, unix.SIGTERM)
		servertest.Eventually(t, "it stops listening", func() bool {
			_, err := p.Try("GET /healthz", nil)
			return err != nil
		})
		release()
		if err := p.Ended(); err != nil {
			t.Error(err)
		}
		p.Start()
		p.Await(run, "completed")
		site.Called("/first", 1)
		site.Called("/second", 1)
	})
}

func TestAFullDiskRefusesLaunchesAndLosesNoRun(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-4")
	site, p := servertest.NewSite(t), servertest.Spawn(t, "")
	limitFiles := func(size uint64) {
		if err := unix.Prlimit(p.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}
	outlastsOutage(t, p.Client, site, func() { limitFiles(1) }, func() { limitFiles(unix.RLIM_INFINITY) })
}
