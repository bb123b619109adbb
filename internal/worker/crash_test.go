package worker_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

const shortLease = "--lease=500ms"

// Each step of these is safe to repeat, but for the POSTs.
const (
	safeFlow = `
id: safe
confirm: false
inputs: {n: first.n}
nodes:
  first: {type: data_mapper, inputs: [n], outputs: {items: '[n, n + 1, n + 2]'}}
  each: {type: foreach}
  put: {type: http_request, config: {method: PUT, url: SITE/put}}
  sum: {type: calculator, config: {operation: add}}
edges: [first.items -> each.items, each.current_item -> put.body, put.body -> each.loop_back, each.collected_results -> sum.values]
outputs: {n: sum.result}`
	payingFlow = `
id: paying
confirm: false
inputs: {n: }
nodes:
  charge: {type: http_request, config: {method: POST, url: 'SITE/charge/{{ inputs.n }}'}}
  ship: {type: http_request, config: {method: POST, url: 'SITE/ship/{{ inputs.n }}'}}
edges: [charge.trigger -> ship.trigger]`
)

func TestAcknowledgedRunsOutliveFiftyKills(t *testing.T) {
	testkit.Covers(t, "DUR-5")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		site, p := servertest.NewSite(t), servertest.Spawn(t, db, shortLease)
		p.Publish(site.In(safeFlow), site.In(payingFlow))
		var safe, paying sync.Map // From a run's id to its input.
		var numbers atomic.Int64
		random := rand.New(rand.NewPCG(1, 2))
		drain := func() {
			servertest.Eventually(t, "all runs end", func() bool {
				newest := p.Get("/api/v1/runs?limit=200").Text // In one read, since a revived run changes its status twice.
				return !strings.Contains(newest, `"status":"pending"`) && !strings.Contains(newest, `"status":"running"`)
			})
		}
		for kill := 1; kill <= 50; kill++ {
			client, launched := p.Client, make(chan struct{}, 32)
			var callers sync.WaitGroup
			for i := range 4 {
				id, acknowledged := "safe", &safe
				if i%2 == 1 {
					id, acknowledged = "paying", &paying
				}
				callers.Go(func() {
					for range 8 {
						n := numbers.Add(1)
						reply, err := client.Try("POST /api/v1/workflows/"+id+"/runs", fmt.Sprintf(`{"wait": %t, "inputs": {"n": %d}}`, i > 1, n))
						if err != nil {
							return
						} else if launched <- struct{}{}; reply.Status >= http.StatusBadRequest {
							t.Errorf("a launch was refused: %s", reply.Text)
							return
						}
						acknowledged.Store(reply.String("id"), n)
					}
				})
			}
			for range 1 + random.IntN(12) {
				<-launched
			}
			time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
			p.Crash()
			callers.Wait()
			if p.Start(); kill%4 == 2 { // A step that is in flight at five crashes is given up.
				drain()
			}
		}

		outcomes := map[string]int{}
		for id, n := range safe.Range {
			p.Await(id.(string), "completed").Has("outputs.n", fmt.Sprint(3*n.(int64)+3))
			outcomes["safe"]++
		}
		for id, n := range paying.Range {
			run := p.Get("/api/v1/runs/" + id.(string))
			outcomes[run.String("status")+" "+run.String("error.code")]++
			calls := fmt.Sprint(site.Calls(fmt.Sprint("/charge/", n)), site.Calls(fmt.Sprint("/ship/", n)))
			allowed := map[string]string{"completed  ": "1 1", "failed outcome_unknown charge": "0 0, 1 0", "failed outcome_unknown ship": "1 0, 1 1"}
			if outcome := run.String("status") + " " + run.String("error.code") + " " + run.String("error.node_id"); !strings.Contains(allowed[outcome], calls) {
				t.Errorf("the calls were %s for %s", calls, run.Text)
			}
		}
		for n := range numbers.Load() + 1 { // Those too whose reply was lost.
			if site.Calls(fmt.Sprint("/charge/", n)) > 1 || site.Calls(fmt.Sprint("/ship/", n)) > 1 {
				t.Errorf("a side effect of order %d was repeated", n)
			}
		}
		t.Log(outcomes)
	})
}

func TestAKillAroundAPost(t *testing.T) {
	testkit.Covers(t, "H10", "DUR-4", "DUR-9")
	const flow = `
id: w
confirm: false
nodes:
  post: {type: http_request, config: {method: POST, url: SITE/post}}
  get: {type: http_request, config: {url: SITE/get}}
  wait: {type: delay, config: {value: 1.5}}
  last: {type: http_request, config: {method: POST, url: SITE/last}}
  unsure: {type: data_mapper, inputs: [fault], outputs: {code: fault.code}}
edges: [post.trigger -> get.trigger, get.trigger -> wait.trigger, wait.trigger -> last.trigger, post.error -> unsure.fault]
outputs: {unsure: unsure.code, last: last.status_code}`
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		p := servertest.Spawn(t, db, shortLease)
		for _, moment := range []string{"/post", "/get", "the wait"} {
			site := servertest.NewSite(t)
			release := site.Hold(moment)
			p.Publish(site.In(flow))
			run := p.Launch("w", "{}")
			if moment == "the wait" {
				p.Await(run, "paused")
			} else {
				site.Await(moment, 1)
			}
			p.Crash()
			release()
			p.Start()
			outputs, last := `{"last":200}`, 1
			if moment == "/post" {
				outputs, last = `{"unsure":"outcome_unknown"}`, 0
			}
			p.Await(run, "completed").Has("outputs", outputs)
			site.Called("/post", 1)
			site.Called("/last", last)
		}
	})
}

func TestAStepThatKillsItsWorkerIsGivenUp(t *testing.T) {
	testkit.Covers(t, "DUR-11", "H11")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		site, p := servertest.NewSite(t), servertest.Spawn(t, db, shortLease)
		site.Hold("/kill")
		p.Publish(site.In(`
id: w
confirm: false
nodes:
  killer: {type: http_request, config: {url: SITE/kill}}
  sorry: {type: data_mapper, inputs: [fault], outputs: {code: fault.code}}
edges: [killer.error -> sorry.fault]
outputs: {code: sorry.code}`))
		run := p.Launch("w", "{}")
		for tries := 1; tries <= 5; tries++ {
			site.Await("/kill", tries)
			p.Revive()
		}
		p.Await(run, "completed").Has("outputs.code", `"job_keeps_crashing"`)
		site.Called("/kill", 5)
	})
}

func TestASecondServerOnOneFolderRefusesToStart(t *testing.T) {
	t.Parallel()
	p := servertest.Spawn(t, "")
	if output, err := p.Command().CombinedOutput(); err == nil || !strings.Contains(string(output), "another Weir is using") {
		t.Errorf("%v: %s", err, output)
	}
	p.Get("/healthz")
}
