package worker_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

var clusterRuns = flag.Int("runs", 300, "how many runs the cluster test launches")

// orderFlow waits for long enough between its two side effects to change hands.
const orderFlow = `
id: order
confirm: false
inputs: {n: }
nodes:
  charge: {type: http_request, config: {method: POST, url: 'SITE/charge/{{ inputs.n }}'}}
  wait: {type: delay, config: {value: 1.1}}
  ship: {type: http_request, config: {method: POST, url: 'SITE/ship/{{ inputs.n }}'}}
edges: [charge.trigger -> wait.trigger, wait.trigger -> ship.trigger]`

func TestAClusterLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-3", "DUR-5", "DUR-8", "DUR-9")
	const lease, runsPerFault = time.Second, 100
	db, restartPostgres := testkit.OwnPostgres(t)
	site, front := servertest.NewSite(t), servertest.Spawn(t, db, "--lease=1s", "--max-runs=4")
	workers := []*servertest.Process{servertest.SpawnWorker(t, db, "--lease=1s"), servertest.SpawnWorker(t, db, "--lease=1s")}
	front.Publish(site.In(orderFlow))

	ids, numbers := make([]string, *clusterRuns), make(chan int, runsPerFault)
	var callers sync.WaitGroup
	var retries atomic.Int64
	for range 8 {
		callers.Go(func() {
			for n := range numbers {
				site.Before(fmt.Sprint("/charge/", n), func(http.ResponseWriter, *http.Request) { time.Sleep(20 * time.Millisecond) })
				for ; t.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
					reply, err := front.With("Idempotency-Key", fmt.Sprint(n)).Try("POST /api/v1/workflows/order/runs", fmt.Sprintf(`{"inputs": {"n": %d}}`, n))
					if err == nil && reply.Status < http.StatusBadRequest {
						ids[n] = reply.String("id")
						break
					} else if retries.Add(1); err == nil && reply.Status != http.StatusServiceUnavailable {
						t.Errorf("a launch was refused: %s", reply.Text)
						break
					}
				}
			}
		})
	}
	random, faults := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for n := range ids {
		if numbers <- n; n%runsPerFault != runsPerFault-1 {
			continue
		}
		servertest.Eventually(t, "half of the round is launched", func() bool { return len(numbers) < runsPerFault/2 })
		victim, fault := workers[random.IntN(len(workers))], []string{"freeze", "kill", "database"}[n/runsPerFault%3]
		switch faults[fault]++; fault {
		case "freeze":
			signal(t, victim, unix.SIGSTOP)
			time.Sleep(lease * 3 / 2)
			signal(t, victim, unix.SIGCONT)
		case "kill":
			victim.Revive()
		case "database":
			restartPostgres()
		}
	}
	close(numbers)
	callers.Wait()

	outcomes := map[string]int{}
	for n, id := range ids {
		var run *servertest.Reply
		servertest.Eventually(t, "run "+id+" ends", func() bool {
			run = front.Do("GET /api/v1/runs/"+id, nil)
			return run.At("ended_at") != nil
		})
		outcome := run.String("status") + " " + run.String("error.code") + " " + run.String("error.node_id")
		calls := fmt.Sprint(site.Calls(fmt.Sprint("/charge/", n)), site.Calls(fmt.Sprint("/ship/", n)))
		allowed := map[string]string{"completed  ": "1 1", "failed outcome_unknown charge": "0 0, 1 0", "failed outcome_unknown ship": "1 0, 1 1"}
		if outcomes[outcome]++; !strings.Contains(allowed[outcome], calls) {
			t.Errorf("the calls were %s for %s", calls, run.Text)
		}
	}
	for _, status := range []string{"pending", "running", "paused"} { // A repeated launch would be among them, or have called twice.
		front.Get("/api/v1/runs?status="+status).Has("items.#", "0")
	}
	if outcomes["completed  "] < len(ids)/2 {
		t.Errorf("too few runs completed")
	}
	t.Logf("faults %v, launches tried again %d, outcomes %v", faults, retries.Load(), outcomes)
}

func TestAWorkerDoesAServersWorkAndDrains(t *testing.T) {
	t.Parallel()
	db, site := testkit.Postgres(t), servertest.NewSite(t)
	front := servertest.Spawn(t, db, "--max-runs=1")
	front.Publish(getting(site, "busy", ""), calling(site, "POST"), site.In(`
id: all
confirm: false
nodes:
  get: {type: http_request, config: {url: SITE/file, method: PUT, body: contents, response_type: file}}
  wait: {type: delay, config: {value: 1.1}}
  ask: {type: confirmation}
edges: [get.trigger -> wait.trigger, wait.trigger -> ask.trigger]
outputs: {file: get.file}`))
	site.Hold("/busy")
	front.Launch("busy", "{}") // From here on, the server has no place for a run.
	site.Await("/busy", 1)
	worker := servertest.SpawnWorker(t, db)
	worker.Get("/healthz")
	if reply, err := worker.Open("GET /api/v1/runs", nil); err != nil || reply.Body.Close() != nil || reply.StatusCode != http.StatusNotFound {
		t.Errorf("a worker answers the API with %v, %v", reply, err)
	}

	id := front.Launch("all", "{}")
	events := front.Follow("/api/v1/runs/" + id + "/events")
	agree := front.Until("/api/v1/questions", "items.#", "1").String("items.0.id")
	answer(front.Client, agree, "true").Is(http.StatusOK)
	events.Until("status", "completed")
	if file := front.Do("GET /api/v1/files/"+front.Await(id, "completed").String("outputs.file.file_id"), nil); file.Text != "contents" {
		t.Errorf("the server gives the worker's file as %q", file.Text)
	}

	release := site.Hold("/first")
	cancelled := front.Launch("w", "{}")
	site.Await("/first", 1)
	tell(front.Client, cancelled, "cancel").Is(http.StatusAccepted)
	front.Await(cancelled, "cancelled")

	drained := front.Launch("w", "{}")
	site.Await("/first", 2)
	signal(t, worker, unix.SIGTERM)
	servertest.Eventually(t, "it stops listening", func() bool {
		_, err := worker.Try("GET /healthz", nil)
		return err != nil
	})
	release()
	if err := worker.Ended(); err != nil {
		t.Error(err)
	}
	worker.Start()
	front.Await(drained, "completed")
	site.Called("/first", 2)
	site.Called("/second", 1)
}
