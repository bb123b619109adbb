package engine_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

func TestTwoQuestionsAndATimerEndInEveryOrder(t *testing.T) {
	testkit.Covers(t, "INT-3", "INT-4")
	for _, order := range []string{"abt", "atb", "bat", "bta", "tab", "tba"} {
		t.Run(order, func(t *testing.T) {
			inBothWays(t, func(t *testing.T, h *host) {
				run := h.start(`
nodes:
  a: {type: text_input_interrupt, config: {message: a}}
  b: {type: text_input_interrupt, config: {message: b}}
  t: {type: delay, config: {value: 1, unit: minutes}}
  all: {type: join, inputs: [a, b, t]}
edges: [a.text -> all.a, b.text -> all.b, t.resolved_by_timer -> all.t]
outputs: {all: all.list}`)
				for i, next := range strings.Split(order, "") {
					if len(h.open()) != 3-i || run.Status != engine.StatusPaused {
						t.Fatalf("before %s, the run is %s with %q open", next, run.Status, h.open())
					}
					if next == "t" {
						h.pass(60)
					} else {
						h.answer(next, strings.ToUpper(next))
					}
					same(t, run.journal.trace(t)[i], next)
				}
				same(t, run.outcome(), `{"all":["A","B",true]}`)
				same(t, run.journal.count(t, engine.Asked), "3")
			})
		})
	}
}

func TestATimerKeepsItsMomentAndMayBeEndedEarly(t *testing.T) {
	const source = "nodes: {t: {type: delay, config: {value: 10}}}\n" +
		"outputs: {due: t.scheduled_at, drift: t.drift_seconds, clock: t.resolved_by_timer, user: t.user_id}"
	inBothWays(t, func(t *testing.T, h *host) {
		early := h.start(source)
		h.pass(4)
		h.answer("Waiting until 2000-01-01T00:00:10Z.", nil)
		same(t, early.outcome(), `{"due":946684810,"drift":-6.0,"clock":false,"user":"ada"}`)

		late := h.start(source)
		time.Sleep(12 * time.Second) // Nothing runs, as when the server is down.
		h.pass(1)
		same(t, late.outcome(), `{"due":946684814,"drift":3.0,"clock":true,"user":null}`)
	})
}

const expiring = `
nodes:
  ask: {type: confirmation, config: {message: Well, expires_in: 5}}
  yes_: {type: step, config: {value: agreed}}
  after: {type: step, config: {value: after}}
  failed: {type: step, config: {value: failed}}
  late: {type: step, config: {value: late}}
outputs: {confirmed: ask.confirmed}
edges:
  - ask.True -> yes_.trigger
  - ask.trigger -> after.trigger
  - ask.error -> failed.trigger
`

func TestAnExpiredQuestionTakesItsTimeoutBranchAlone(t *testing.T) {
	testkit.Covers(t, "INT-18", "INT-23")
	inBothWays(t, func(t *testing.T, h *host) {
		run := h.start(expiring + "  - ask.timeout -> late.trigger")
		_, q := h.question("Well")
		h.pass(4)
		same(t, run.Status, "paused")
		h.pass(1)
		same(t, run.journal.trace(t), "[ask late=late]")
		same(t, run.outcome(), "{}")
		same(t, run.Warnings, "[]")
		same(t, q.ExpiresAt.Sub(h.began), "5s")

		answered := h.start(expiring + "  - ask.timeout -> late.trigger")
		h.answer("Well", true)
		same(t, answered.journal.trace(t), "[ask yes_=agreed after=after]")

		asOutput := h.start("nodes: {ask: {type: confirmation, config: {expires_in: 1}}}\noutputs: {late: ask.timeout}")
		h.pass(1)
		same(t, asOutput.outcome(), `{"late":true}`)
	})
}

func TestAnExpiryWithNoBranchCancelsTheRun(t *testing.T) {
	testkit.Covers(t, "INT-18", "ORC-15")
	inBothWays(t, func(t *testing.T, h *host) {
		run := h.start("nodes: {ask: {type: confirmation, config: {expires_in: 5}}, other: {type: confirmation, config: {message: Other}}}")
		h.pass(5)
		same(t, run.outcome(), "cancelled question_expired")
		same(t, run.Failure.NodeID, "ask")
		run.send(engine.Halting)
		same(t, run.journal.count(t, engine.Ended), "1")
		same(t, h.open(), "[]")

		h.remote()
		unanswered := h.start(calling)
		h.pass(5)
		same(t, unanswered.outcome(), "cancelled question_expired")
	})
}

func TestAQuestionWithNoExpiryWaitsForGood(t *testing.T) {
	testkit.Covers(t, "INT-18", "INT-23")
	inBothWays(t, func(t *testing.T, h *host) {
		run := h.start("nodes: {ask: {type: confirmation, config: {message: Well, expires_in: 0, approvers: [ada, 'role:finance'], link: true}}}")
		time.Sleep(1000 * 24 * time.Hour)
		h.pass(1)
		_, q := h.question("Well")
		same(t, []any{q.Approvers, q.Link, q.ExpiresAt.IsZero()}, "[[ada role:finance] true true]")
		h.answer("Well", true)
		same(t, run.Status, "completed")
	})
}

func TestOfRacingMailTheFirstWins(t *testing.T) {
	testkit.Covers(t, "INT-18", "DUR-1")
	first, second := engine.Mail{Kind: engine.Answered, Value: true}, engine.Mail{Kind: engine.Answered, Value: false}
	expiry, cancel := engine.Mail{Kind: engine.Expired}, engine.Mail{Kind: engine.Halting}
	for want, mail := range map[string][]engine.Mail{
		`{"confirmed":true}`:         {first, second, expiry, first},
		"cancelled question_expired": {expiry, first},
		"cancelled":                  {cancel, first, expiry},
	} {
		inBothWays(t, func(t *testing.T, h *host) {
			run := h.start(expiring)
			_, q := h.question("Well")
			for _, m := range mail {
				m.Question = q.ID
				run.post(m)
			}
			h.settle()
			same(t, run.outcome(), want)
			same(t, len(run.mail), "0")
		})
	}
}

func TestALateAnswerIsRefused(t *testing.T) {
	testkit.Covers(t, "INT-23")
	synctest.Test(t, func(t *testing.T) {
		runner := newRunner(t, testNodes(false))
		run, j := start(t, runner, compile(t, runner, expiring), engine.Launch{})
		drive(t, run, j, nil)
		time.Sleep(6 * time.Second)
		if err := run.Answer(t.Context(), run.Questions()[0].ID, true, ""); !errors.Is(err, engine.ErrExpired) || j.count(t, engine.Answered) != 0 {
			t.Errorf("Answer returned %v, after %v", err, j.kinds(t))
		}
	})
}

func TestAHeldRunStartsNothingUntilItIsReleased(t *testing.T) {
	testkit.Covers(t, "INT-3", "INT-5", "INT-12")
	inBothWays(t, func(t *testing.T, h *host) {
		run := h.start(expiring + "  - ask.timeout -> late.trigger\nstrategy: asynchronous")
		same(t, run.Reason, "")
		run.send(engine.Held)
		h.answer("Well", true)
		h.pass(10)
		same(t, []any{run.Status, run.Reason, run.journal.trace(t)}, "[paused  []]")
		run.send(engine.Released)
		same(t, run.outcome(), `{"confirmed":true}`)
	})
}

func TestSignalsReachARunThatIsBeingDriven(t *testing.T) {
	testkit.Covers(t, "INT-5", "ORC-15")
	for kind, want := range map[engine.Kind]string{engine.Held: "[paused [a=1] 50ms]", engine.Halting: "[cancelled [a!cancelled] 10ms]"} {
		synctest.Test(t, func(t *testing.T) {
			runner, began := newRunner(t, testNodes(true)), time.Now()
			p := compile(t, runner, "nodes: {a: {type: wait, config: {ms: 50, value: 1}}, b: {type: step}}\nedges: [a.out -> b.in]")
			run, j := start(t, runner, p, engine.Launch{})
			time.AfterFunc(10*time.Millisecond, func() { run.Deliver(engine.Mail{Kind: kind}) })
			status := drive(t, run, j, nil).Status
			same(t, []any{status, j.trace(t), time.Since(began)}, want)
			same(t, j.count(t, engine.Ended), map[engine.Kind]string{engine.Held: "0", engine.Halting: "1"}[kind])
		})
	}
}

func TestReusedAndPinnedJobsDoNotRun(t *testing.T) {
	const source = `
nodes:
  each: {type: foreach, config: {items: [1, 2, 3]}}
  pay: {type: effect, confirm: false}
  ask: {type: confirmation}
edges: [each.current_item -> pay.in, pay.out -> each.loop_back, each.done -> ask.trigger]
outputs: {paid: each.collected_results, confirmed: ask.confirmed}`
	inBothWays(t, func(t *testing.T, h *host) {
		paid := func(out string) engine.Outcome { return engine.Outcome{Outputs: value.ObjectOf("out", out)} }
		run := h.launch(source, engine.Launch{
			Reuse:  map[string][]engine.Outcome{"pay": {paid("one"), paid("two")}},
			Pinned: map[string]*value.Object{"ask": value.ObjectOf("confirmed", false)},
		})
		same(t, run.outcome(), `{"paid":["one","two",3],"confirmed":false}`)
		same(t, []int{run.journal.count(t, engine.Intent), run.journal.count(t, engine.Asked)}, "[1 0]")

		failed := h.launch(source, engine.Launch{Reuse: map[string][]engine.Outcome{"pay": {{Failure: &engine.Failure{Code: "earlier"}}}}})
		same(t, failed.outcome(), "failed earlier")
	})
}
