package worker_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func start(t *testing.T, db string) *servertest.Server {
	t.Helper()
	return startWith(t, server.Config{DB: db})
}

func startWith(t *testing.T, config server.Config) *servertest.Server {
	t.Helper()
	config.Key = "the key of every server in these tests"
	return servertest.Start(t, servertest.Options{Config: config})
}

const addOne = "inputs: {n: add.n}\nnodes: {add: {type: data_mapper, inputs: [n], outputs: {sum: n + 1}}}\noutputs: {n: add.sum}\n"

func TestTheFourStrategies(t *testing.T) {
	testkit.Covers(t, "ORC-5", "ORC-12", "ORC-7")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		for strategy, stored := range map[string]string{"synchronous": "0", "synchronous_pipeline": "1", "stategraph": "1"} {
			s.Publish(addOne + "id: " + strategy + "\nstrategy: " + strategy)
			s.Run(strategy, `{"n": 1}`).Is(http.StatusOK).Has("outputs.n", "2")
			s.Get("/api/v1/runs?workflow="+strategy).Has("items.#", stored)
			threaded := s.Do("POST /api/flowdrop/workflow/"+strategy+"/run", `{"inputs": {"n": 1}, "threadId": "t", "wait": true}`)
			if keepsState := threaded.Status == http.StatusOK; keepsState != (strategy == "stategraph") {
				t.Errorf("a thread on %s gave %s", strategy, threaded.Text)
			}
		}
		site := servertest.NewSite(t)
		release := site.Hold("/first")
		s.Publish(calling(site, "GET") + "\nstrategy: asynchronous")
		s.Run("w", "{}").Refused(http.StatusBadRequest, "CANNOT_WAIT")
		run := s.Launch("w", "{}") // It has answered while the first step cannot end.
		release()
		s.Await(run, "completed")

		s.Publish("id: asks\nstrategy: synchronous\nnodes: {ask: {type: confirmation}}")
		s.Await(s.Run("asks", "{}").Is(http.StatusAccepted).String("id"), "paused")
		s.Publish("id: fails\nstrategy: synchronous\nnodes: {a: {type: data_mapper, outputs: {n: 1 / 0}}}")
		s.Await(s.Run("fails", "{}").String("id"), "failed")
		s.Do("POST /api/flowdrop/workflow/w/run", `{"threadId": "t"}`).Refused(http.StatusConflict, "NO_CHECKPOINTS")
	})
}

func TestOnlyAnAsynchronousRunRenewsItsBudget(t *testing.T) {
	testkit.Covers(t, "INT-12", "ORC-13")
	const loop = `
max_iterations: 3
nodes: {each: {type: foreach, config: {items: [1, 2, 3]}}, add: {type: data_mapper, inputs: [n], outputs: {sum: n + 1}}}
edges: [each.current_item -> add.n, add.sum -> each.loop_back]
outputs: {all: each.collected_results}
`
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		s.Publish(loop+"id: queued\nstrategy: asynchronous", loop+"id: watched\nstrategy: synchronous_pipeline")
		s.Await(s.Launch("queued", "{}"), "completed").Has("outputs.all", "[2,3,4]")
		s.Publish(strings.NewReplacer("nodes: {", "nodes: {ask: {type: confirmation}, ", "edges: [", "edges: [ask.True -> each.trigger, ").Replace(loop) + "id: asks\nstrategy: asynchronous")
		asked := s.Await(s.Launch("asks", "{}"), "paused")
		answer(s.Client, asked.String("questions.0.id"), "true").Is(http.StatusOK)
		s.Await(asked.String("id"), "completed") // It goes on as what it was.
		run := s.Launch("watched", "{}")
		s.Await(run, "paused").Has("reason", `"max_iterations"`)
		s.Restart()
		s.Get("/api/v1/runs/"+run).Has("status", `"paused"`)
		servertest.Eventually(t, "it is resumed to its end", func() bool {
			return s.Do("POST /api/v1/runs/"+run+"/resume", nil).String("error_code") == "PIPELINE_TERMINAL"
		})
		s.Await(run, "completed").Has("outputs.all", "[2,3,4]")
	})
}

func TestAnIdempotencyKeyMakesOneRun(t *testing.T) {
	testkit.Covers(t, "DUR-8", "DUR-2")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := start(t, db), servertest.NewSite(t)
		s.Publish(calling(site, "POST") + "\ninputs: {a: first.body, b: second.body}")
		keyed, ids := s.With("Idempotency-Key", "order-1"), make([]string, 6)
		var racers []func()
		for i := range ids {
			racers = append(racers, func() { ids[i] = keyed.Run("w", `{"a": 1, "b": 2}`).Has("outputs.status", "200").String("id") })
		}
		servertest.Together(racers...)
		s.Restart()
		keyed = s.With("Idempotency-Key", "order-1")
		for _, id := range ids {
			keyed.Run("w", `{"b": 2, "a": 1}`).Has("id", `"`+id+`"`)
		}
		keyed.Run("w", `{"a": 1, "b": 3}`).Refused(http.StatusConflict, "IDEMPOTENCY_KEY_REUSED")
		site.Called("/first", 1)

		nested := s.With("Idempotency-Key", "order-2")
		id := nested.Run("w", `{"a": [{"x": 1, "y": 2}, 3]}`).String("id")
		nested.Run("w", `{"a": [{"y": 2, "x": 1}, 3]}`).Has("id", `"`+id+`"`)
		nested.Run("w", `{"a": [3, {"x": 1, "y": 2}]}`).Refused(http.StatusConflict, "IDEMPOTENCY_KEY_REUSED")
	})
}

// crowd notes the most calls that a path has had at once.
func crowd(site *servertest.Site, path string) (most *atomic.Int64) {
	now, most := &atomic.Int64{}, &atomic.Int64{}
	site.Before(path, func(http.ResponseWriter, *http.Request) {
		if n := now.Add(1); n > most.Load() {
			most.Store(n)
		}
		time.Sleep(15 * time.Millisecond)
		now.Add(-1)
	})
	return most
}

func TestCapsHoldAtEveryWayIntoRunning(t *testing.T) {
	testkit.Covers(t, "DUR-12")
	const flow = `
id: w
confirm: false
nodes:
  before: {type: http_request, config: {url: SITE/work}}
  ask: {type: confirmation}
  after: {type: http_request, config: {url: SITE/work}}
edges: [before.trigger -> ask.trigger, ask.True -> after.trigger]
`
	for name, c := range map[string]struct {
		setting string
		overall int
	}{"of the workflow": {setting: "max_concurrent_runs: 2"}, "overall": {overall: 2}} {
		t.Run(name, func(t *testing.T) {
			testkit.OnBothDatabases(t, func(t *testing.T, db string) {
				s, site := startWith(t, server.Config{DB: db, MaxRuns: c.overall}), servertest.NewSite(t)
				most := crowd(site, "/work")
				s.Publish(site.In(flow) + c.setting)
				var launches, answers []func()
				for i := range 8 {
					launches = append(launches, func() {
						s.Do("POST /api/v1/workflows/w/runs", fmt.Sprintf(`{"wait": %t}`, i%2 == 0)).Is(http.StatusAccepted)
					})
				}
				servertest.Together(launches...)
				inbox := s.Until("/api/v1/questions", "items.#", "8") // So one that waits holds no place.
				for i := range 8 {
					answers = append(answers, func() { answer(s.Client, inbox.String(fmt.Sprintf("items.%d.id", i)), "true").Is(http.StatusOK) })
				}
				servertest.Together(answers...)
				s.Until("/api/v1/runs?status=completed", "items.#", "8")
				if most.Load() > 2 {
					t.Errorf("%d ran at once", most.Load())
				}
			})
		})
	}
}

func TestTwoServersNeverRunAJobTwice(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "ORC-14")
	db, site := testkit.Postgres(t), servertest.NewSite(t)
	servers := []*servertest.Server{start(t, db), start(t, db)}
	servers[0].Publish(site.In(payingFlow))
	const runs = 40
	for n := range runs {
		servers[n%2].Launch("paying", fmt.Sprintf(`{"n": %d}`, n))
	}
	servers[1].Until("/api/v1/runs?status=completed&limit=100", "items.#", fmt.Sprint(runs))
	for n := range runs {
		site.Called(fmt.Sprint("/charge/", n), 1)
		site.Called(fmt.Sprint("/ship/", n), 1)
	}
}

func TestABackoffOutlastsARestart(t *testing.T) {
	testkit.Covers(t, "H9", "ERR-11", "DUR-9", "DUR-11")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := start(t, db), servertest.NewSite(t)
		var notBefore atomic.Int64
		site.Before("/busy", func(w http.ResponseWriter, _ *http.Request) {
			now := time.Now()
			if now.UnixMicro() < notBefore.Load() {
				t.Error("a call came before its time")
			}
			switch until := now.Add(3 * time.Second).Truncate(time.Second); site.Calls("/busy") {
			case 1:
				notBefore.Store(now.Add(2 * time.Second).UnixMicro())
				w.Header().Set("Retry-After", "2")
			case 2:
				notBefore.Store(until.UnixMicro())
				w.Header().Set("Retry-After", until.UTC().Format(http.TimeFormat))
			default:
				w.WriteHeader(http.StatusBadRequest)
				return
			}
			w.WriteHeader(http.StatusTooManyRequests)
		})
		s.Publish(site.In("id: w\nconfirm: false\nnodes: {call: {type: http_request, config: {url: SITE/busy, maxRetries: 9, retryDelay: 0}}}"))
		run := s.Launch("w", "{}")
		if waiting := s.Await(run, "paused"); waiting.String("wake_at") == "" {
			t.Errorf("the wait is not shown: %s", waiting.Text)
		}
		s.Restart()
		s.Await(run, "failed").Has("error.code", `"http_error"`)
		s.Get("/api/v1/runs/"+run+"/jobs").Has("items.0.retries", "2").Has("items.0.error.details.status_code", "400")
		site.Called("/busy", 3)
	})
}

func TestDigitsAndKeyOrderSurviveEverything(t *testing.T) {
	testkit.Covers(t, "H5")
	const data = `{"id":9007199254740993,"z":1,"a":2,"10":3,"2":4,"text":"a\u0000b"}`
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := start(t, db), servertest.NewSite(t)
		site.Before("/out", func(_ http.ResponseWriter, r *http.Request) {
			if sent, _ := io.ReadAll(r.Body); string(sent) != data {
				t.Errorf("it sent %s", sent)
			}
		})
		s.Publish(site.In(`
id: w
inputs: {data: pass.data}
nodes:
  pass: {type: data_mapper, inputs: [data], outputs: {same: data}}
  out: {type: http_request, config: {method: POST, url: SITE/out}}
edges: [pass.same -> out.body]
outputs: {back: out.json}`))
		run := s.Launch("w", `{"data": `+data+`}`)
		test := s.Do("POST /api/v1/workflows/w/runs", `{"draft": true, "pinned": {"pass": {"same": `+data+`}}}`).Is(http.StatusAccepted).String("id")
		s.Until("/api/v1/questions", "items.#", "2")
		s.Restart()
		s.Get("/api/v1/runs/"+run).Has("inputs.data", data)
		for _, id := range []string{run, test} {
			answer(s.Client, s.Await(id, "paused").Has("questions.0.arguments.body", data).String("questions.0.id"), "true").Is(http.StatusOK)
			s.Await(id, "completed").Has("outputs.back", data)
			s.Get("/api/v1/runs/"+id+"/jobs").Has("items.0.outputs.same", data).Has("items.1.inputs.body", data)
		}
	})
}

func TestARunKeepsTheVersionsOfItsLaunch(t *testing.T) {
	testkit.Covers(t, "DUR-7")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		publish := func(version string) {
			s.Publish("id: child\nnodes: {say: {type: text_output, config: {text: child " + version + "}}}\noutputs: {text: say.text}")
			s.Publish(`
id: w
nodes: {ask: {type: confirmation}, child: {type: flowdrop_workflow_child}, say: {type: text_output, config: {text: parent ` + version + `}}}
edges: [ask.True -> child.trigger, ask.True -> say.trigger]
outputs: {parent: say.text, child: child.text}`)
		}
		publish("one")
		old := s.Launch("w", "{}")
		publish("two")
		fresh := s.Launch("w", "{}")
		s.Do("DELETE /api/v1/workflows/w", nil).Is(http.StatusNoContent)
		s.Restart()
		for run, version := range map[string]string{old: "one", fresh: "two"} {
			answer(s.Client, s.Await(run, "paused").String("questions.0.id"), "true").Is(http.StatusOK)
			s.Await(run, "completed").Has("outputs", strings.ReplaceAll(`{"parent":"parent V","child":"child V"}`, "V", version))
		}
	})
}

func TestALongRunResumesFromItsSnapshot(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		s.Publish(`
id: w
inputs: {items: each.items}
nodes:
  each: {type: foreach}
  size: {type: data_mapper, inputs: [item], outputs: {n: item + 1}}
  ask: {type: confirmation}
  sum: {type: calculator, config: {operation: add}}
edges: [each.current_item -> size.item, size.n -> each.loop_back, each.done -> ask.trigger, ask.True -> sum.trigger, each.collected_results -> sum.values]
outputs: {sum: sum.result}`)
		run := s.Launch("w", `{"items": [`+strings.Repeat("1,", 799)+`1]}`)
		question := s.Await(run, "paused").String("questions.0.id")
		if snapshot, _, err := s.Store.Snapshot(t.Context(), run); snapshot == nil {
			t.Fatalf("there is no snapshot: %v", err)
		}
		s.Restart()
		answer(s.Client, question, "true").Is(http.StatusOK)
		s.Await(run, "completed").Has("outputs.sum", "1600").Has("jobs", "1603")
		s.Get("/api/v1/runs/"+run+"/jobs?from=1201&limit=2").Has("items.0.round", "601").Has("items.0.inputs.item", "1").Has("next", "1203")
	})
}
