package worker_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func answer(c *servertest.Client, questionID, json string) *servertest.Reply {
	return c.Do("POST /api/v1/questions/"+questionID+"/answer", `{"value": `+json+`}`)
}

func callBack(c *servertest.Client, questionID string) *servertest.Reply {
	return c.Do("POST /api/flowdrop/interrupts/"+questionID+"/callback", `{"value": 7}`)
}

func tell(c *servertest.Client, runID, verb string) *servertest.Reply {
	return c.Do("POST /api/v1/runs/"+runID+"/"+verb, nil)
}

// waitingState is a row of the table in docs/waiting.md. The node "it" waits.
type waitingState struct {
	name, workflow string
	// enter and wake, unless nil, bring the state about and end it. Otherwise the run and the clock do.
	enter, wake func(c *servertest.Client, run *servertest.Reply)
}

func waitingStates() []waitingState {
	yes := func(c *servertest.Client, run *servertest.Reply) {
		answer(c, run.String("questions.0.id"), "true").Is(http.StatusOK)
	}
	signal := func(verb string) func(*servertest.Client, *servertest.Reply) {
		return func(c *servertest.Client, run *servertest.Reply) {
			tell(c, run.String("id"), verb).Is(http.StatusAccepted)
		}
	}
	return []waitingState{
		{name: "question", workflow: "nodes: {it: {type: confirmation}}", wake: yes},
		{name: "gate", workflow: "nodes: {it: {type: http_request, config: {url: SITE/gated}}}", wake: yes},
		{name: "expiry", workflow: "nodes: {it: {type: confirmation, config: {expires_in: SECONDS}}}\noutputs: {late: it.timeout}"},
		{name: "delay", workflow: "nodes: {it: {type: delay, config: {value: SECONDS}}}"},
		{name: "rate_limit", workflow: "nodes: {a: &a {type: rate_limit, config: {identifier: '{{ run.id }}', limit: 1, window: SECONDS}}, it: *a}\nedges: [a.trigger -> it.trigger]"},
		{name: "retry", workflow: "confirm: false\nnodes: {it: {type: http_request, config: {url: SITE/down, maxRetries: 1, retryDelay: SECONDS}}, b: {type: logger}}\nedges: [it.error -> b.trigger]"},
		{
			name: "callback", workflow: "confirm: false\nnodes: {it: {type: call_and_wait, config: {url: SITE/work}}}",
			wake: func(c *servertest.Client, run *servertest.Reply) {
				callBack(c, run.String("questions.0.id")).Is(http.StatusOK)
			},
		},
		{name: "child", workflow: "nodes: {it: {type: map, config: {items: [a], workflow: {inputs: {item: ask.message}, nodes: {ask: {type: confirmation}}}}}}", wake: yes},
		{
			name: "operator", workflow: "nodes: {it: {type: confirmation}}", wake: signal("resume"),
			enter: func(c *servertest.Client, run *servertest.Reply) {
				signal("pause")(c, run)
				yes(c, run)
			},
		},
		{
			name: "budget", wake: signal("resume"),
			workflow: "strategy: synchronous_pipeline\nmax_iterations: 1\nnodes: {a: {type: logger}, it: {type: logger}}\nedges: [a.trigger -> it.trigger]",
		},
	}
}

func TestEveryWaitingStateOutlivesACrash(t *testing.T) {
	testkit.Covers(t, "DUR-9", "ORC-15")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		site, p := servertest.NewSite(t), servertest.Spawn(t, db, shortLease)
		site.Before("/down", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
		states, runs := waitingStates(), map[string]*servertest.Reply{}
		// Of each state, one run is cancelled and one goes on.
		for _, fate := range []struct{ name, seconds string }{{"cancelled", "3600"}, {"completed", "3"}} {
			for _, state := range states {
				id := state.name + "_" + fate.name
				p.Publish("id: " + id + "\n" + strings.ReplaceAll(site.In(state.workflow), "SECONDS", fate.seconds))
				runs[id] = p.Await(p.Launch(id, "{}"), "paused")
				if state.name == "child" {
					runs[id] = p.Until("/api/v1/runs/"+runs[id].String("id"), "questions.#", "1")
				} else if state.enter != nil {
					state.enter(p.Client, runs[id])
				}
			}
		}
		p.Revive()
		for _, state := range states {
			id := runs[state.name+"_cancelled"].String("id")
			p.Await(id, "paused")
			tell(p.Client, id, "cancel").Is(http.StatusAccepted)
			p.Await(id, "cancelled").Has("questions", "[]")
			if events := p.Get("/api/v1/runs/" + id + "/events").Text; strings.Count(events, `"kind":"ended"`) != 1 {
				t.Errorf("%s: its end is not announced once: %s", state.name, events)
			}
			run := runs[state.name+"_completed"]
			if state.wake != nil {
				p.Await(run.String("id"), "paused")
				state.wake(p.Client, run)
			}
			p.Await(run.String("id"), "completed")
		}
		site.Called("/gated", 1)
		site.Called("/work", 2)
		site.Called("/down", 3)
		p.Get("/api/v1/runs?unlisted=true&status=paused").Has("items", "[]")
	})
}

func TestAQueuedRunOutlivesACrash(t *testing.T) {
	testkit.Covers(t, "DUR-9")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		site, p := servertest.NewSite(t), servertest.Spawn(t, db, shortLease)
		release := site.Hold("/first")
		p.Publish(calling(site, "GET") + "\nmax_concurrent_runs: 1")
		running := p.Launch("w", "{}")
		site.Await("/first", 1)
		queued, dropped := p.Launch("w", "{}"), p.Launch("w", "{}")
		p.Revive()
		tell(p.Client, dropped, "cancel").Is(http.StatusAccepted)
		p.Await(dropped, "cancelled")
		release()
		p.Await(running, "completed")
		p.Await(queued, "completed")
		site.Called("/second", 2)
	})
}

func TestTwoQuestionsAndATimerEndInEveryOrder(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		s.Publish(`
id: w
nodes:
  a: {type: confirmation}
  b: {type: confirmation}
  t: {type: delay, config: {value: 4}}
  all: {type: join, inputs: [a, b, t]}
edges: [a.confirmed -> all.a, b.confirmed -> all.b, t.resolved_by_timer -> all.t]
outputs: {all: all.list}`)
		var orders []func()
		for _, order := range []string{"abt", "bat", "atb", "bta", "tab", "tba"} {
			orders = append(orders, func() {
				id := s.Launch("w", "{}")
				run := s.Until("/api/v1/runs/"+id, "questions.#", "3")
				for _, name := range order {
					position := strings.IndexRune("abt", name)
					for i := range 3 {
						if q := fmt.Sprint("questions.", i); name != 't' && run.String(q+".node_id") == string(name) {
							answer(s.Client, run.String(q+".id"), fmt.Sprint(name == 'a')).Is(http.StatusOK)
						}
					}
					s.Until("/api/v1/runs/"+id, fmt.Sprintf("nodes.%d.status", position), `"completed"`)
				}
				s.Await(id, "completed").Has("outputs.all", "[true,false,true]")
			})
		}
		servertest.Together(orders...)
	})
}

func TestAnAnswerLeavesARunningRunWithItsWorker(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-3")
	s, site := start(t, ""), servertest.NewSite(t)
	release := site.Hold("/slow")
	s.Publish(site.In(`{id: w, confirm: false, edges: [ask.True -> next.trigger],
		nodes: {ask: {type: confirmation}, slow: {type: http_request, config: {url: SITE/slow}}, next: {type: http_request, config: {url: SITE/next}}}}`))
	run := s.Launch("w", "{}")
	site.Await("/slow", 1)
	answer(s.Client, s.Until("/api/v1/runs/"+run, "questions.#", "1").String("questions.0.id"), "true").Is(http.StatusOK)
	release()
	s.Await(run, "completed")
	site.Called("/slow", 1)
	site.Called("/next", 1)
}

func TestAWrongLateOrSecondAnswerChangesNothing(t *testing.T) {
	testkit.Covers(t, "DUR-8", "INT-23", "DUR-1")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		s.Publish("id: w\ninputs: {seconds: ask.expires_in}\nnodes: {ask: {type: confirmation}}\noutputs: {yes: ask.confirmed, late: ask.timeout}")
		before := s.Await(s.Launch("w", "{}"), "paused")
		run, question := before.String("id"), before.String("questions.0.id")
		answer(s.Client, question, `"yes"`).Refused(http.StatusBadRequest, "INVALID_ANSWER")
		answer(s.Client, run, "true").Refused(http.StatusNotFound, "QUESTION_NOT_FOUND")
		s.Get("/api/v1/runs/"+run).Has("questions", value.JSON(before.At("questions")))
		answer(s.Client, question, "true").Is(http.StatusOK)
		answer(s.Client, question, "true").Is(http.StatusOK)
		answer(s.Client, question, "false").Refused(http.StatusConflict, "QUESTION_ALREADY_ANSWERED")
		answer(s.User("other", "approver"), question, "true").Refused(http.StatusConflict, "QUESTION_ALREADY_ANSWERED")
		s.Await(run, "completed").Has("outputs.yes", "true")

		late := s.Await(s.Launch("w", `{"seconds": 0.05}`), "completed")
		answer(s.Client, s.Get("/api/v1/questions?status=expired").String("items.0.id"), "true").Refused(http.StatusConflict, "QUESTION_EXPIRED")
		s.Get("/api/v1/runs/"+late.String("id")).Has("outputs", `{"late":true}`)
	})
}

func TestRacesForOneQuestionHaveOneWinner(t *testing.T) {
	testkit.Covers(t, "DUR-1", "DUR-2", "RT-GATE-2", "INT-18")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		s.Publish("id: w\nnodes: {ask: {type: confirmation, config: {expires_in: 3600}}}\noutputs: {yes: ask.confirmed, late: ask.timeout}")
		for round := range 18 {
			asked := s.Await(s.Launch("w", "{}"), "paused")
			run, question := asked.String("id"), asked.String("questions.0.id")
			var yes, other *servertest.Reply
			rivals := []func(){
				func() { other = answer(s.Client, question, "false") },
				func() { other = tell(s.Client, run, "cancel") },
				func() { // What the sweeper does when the time has come.
					if err := s.Store.Write(t.Context(), func(tx *store.Tx) error { return tx.Expire(question) }); err != nil {
						t.Error(err)
					}
				},
			}
			servertest.Together(func() { yes = answer(s.Client, question, "true") }, rivals[round%3])
			switch won := yes.Status == http.StatusOK; {
			case round%3 == 1 && other.Status == http.StatusAccepted: // An answer that came first may or may not get to finish the run.
				servertest.Eventually(t, "the run ends", func() bool { return s.Get("/api/v1/runs/"+run).String("ended_at") != "" })
				if !won {
					yes.Refused(http.StatusConflict, "QUESTION_CANCELLED")
					s.Await(run, "cancelled")
				}
			case won:
				s.Await(run, "completed").Has("outputs.yes", "true")
				rivals[2]() // An expiry that has lost changes nothing.
				s.Get("/api/flowdrop/interrupts/"+question).Has("data.status", `"resolved"`)
				if other != nil {
					other.Is(http.StatusConflict)
				}
			case round%3 == 0:
				yes.Refused(http.StatusConflict, "QUESTION_ALREADY_ANSWERED")
				s.Await(run, "completed").Has("outputs.yes", "false")
			default:
				yes.Refused(http.StatusConflict, "QUESTION_EXPIRED")
				s.Await(run, "completed").Has("outputs", `{"late":true}`)
			}
		}
	})
}

func TestACallbackMayComeBeforeTheCallHasReturned(t *testing.T) {
	testkit.Covers(t, "INT-20")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := start(t, db), servertest.NewSite(t)
		site.Before("/work", func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			sent, _ := value.ParseJSON(body)
			callBack(s.Client, sent.(*value.Object).Text("interrupt_id")).Is(http.StatusOK)
		})
		s.Publish(site.In("id: w\nconfirm: false\nnodes: {call: {type: call_and_wait, config: {url: SITE/work}}}\noutputs: {got: call.response}"))
		s.Await(s.Launch("w", "{}"), "completed").Has("outputs.got", "7")
		site.Called("/work", 1)
	})
}

func TestARateLimitIsSharedByRunsAndServers(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		servers := []*servertest.Server{start(t, db)}
		if db != "" {
			servers = append(servers, start(t, db))
		}
		const flow = "\nnodes: {turn: {type: rate_limit, config: {identifier: shop, limit: 2, window: 3600}}}"
		servers[0].Publish("id: w0"+flow, "id: w1"+flow)
		var launches []func()
		for i := range 6 {
			launches = append(launches, func() { servers[i%len(servers)].Run(fmt.Sprint("w", i%2), "{}") })
		}
		servertest.Together(launches...)
		servers[0].Until("/api/v1/runs?status=completed", "items.#", "2")
		waiting := servers[0].Until("/api/v1/runs?status=paused", "items.#", "4")
		var hours []float64
		for i := range 4 {
			at, _ := time.Parse(time.RFC3339, servers[0].Get("/api/v1/runs/"+waiting.String(fmt.Sprintf("items.%d.id", i))).String("questions.0.expires_at"))
			hours = append(hours, time.Until(at).Round(time.Hour).Hours())
		}
		if slices.Sort(hours); fmt.Sprint(hours) != "[1 1 2 2]" {
			t.Errorf("the turns come in %v hours", hours)
		}
	})
}
