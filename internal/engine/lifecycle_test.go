package engine_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/workflow"
)

func TestARunIsCancelledOnlyOnceItsJobsHaveStopped(t *testing.T) {
	testkit.Covers(t, "DUR-6", "ORC-11", "INT-5")
	synctest.Test(t, func(t *testing.T) {
		runner := newRunner(t, append(testNodes(true), node.New("stubborn", func(context.Context, stepIn) (stepOut, error) {
			time.Sleep(time.Second)
			return stepOut{"done anyway"}, nil
		}, node.Waits)))
		run, j := start(t, runner, compile(t, runner, `
nodes: {hang: {type: wait, config: {ms: 60000}}, stubborn: {type: stubborn}, next: {type: step}, handler: {type: step}}
edges: [stubborn.out -> next.in, hang.error -> handler.in]`), engine.Launch{})
		go run.Advance(t.Context()) //nolint:errcheck // The report says how it went.
		synctest.Wait()
		run.Deliver(engine.Mail{Kind: engine.Halting})
		synctest.Wait()
		if status := run.Report().Status; status != engine.StatusRunning {
			t.Errorf("the run is %s while a job still works", status)
		}
		time.Sleep(time.Second)
		synctest.Wait()
		if got := j.trace(t); run.Report().Status != engine.StatusCancelled || !slices.Equal(got, []string{"hang!cancelled", "stubborn=done anyway"}) {
			t.Errorf("%s with %v", run.Report().Status, got)
		}
	})
}

func TestAnEndedRunRefusesEverything(t *testing.T) {
	testkit.Covers(t, "INT-11", "DUR-5", "INT-5")
	runner := newRunner(t, testNodes(false))
	p := compile(t, runner, "nodes: {ask: {type: confirmation, config: {message: Well}}}")
	run, j := start(t, runner, p, engine.Launch{})
	drive(t, run, j, nil)
	question := run.Questions()[0].ID
	run.Deliver(engine.Mail{Kind: engine.Halting})
	must(t, run.Advance(t.Context()))
	stored := len(j.commits)
	for _, run := range []*engine.Run{run, restore(t, runner, p, j)} {
		run.Deliver(engine.Mail{Kind: engine.Released})
		must(t, run.Commit(t.Context()))
		for _, err := range []error{run.Advance(t.Context()), run.Answer(t.Context(), question, true, "")} {
			if !errors.Is(err, engine.ErrEnded) {
				t.Errorf("got %v", err)
			}
		}
		if len(j.commits) != stored || len(run.Questions()) != 0 {
			t.Errorf("%d more commits, and the questions %v", len(j.commits)-stored, run.Questions())
		}
	}
}

func TestNorDoesACompletedOrAFailedRunGoOn(t *testing.T) {
	testkit.Covers(t, "INT-11")
	runner := newRunner(t, testNodes(false))
	for _, config := range []string{"{}", "{fail_on: [null]}"} {
		p := compile(t, runner, "nodes: {a: {type: step, config: "+config+"}}")
		run, j := start(t, runner, p, engine.Launch{})
		drive(t, run, j, nil)
		same(t, restore(t, runner, p, j).Advance(t.Context()), engine.ErrEnded.Error())
	}
}

func TestAWrongAnswerLeavesTheQuestionOpen(t *testing.T) {
	testkit.Covers(t, "INT-4")
	runner := newRunner(t, testNodes(false))
	run, j := start(t, runner, compile(t, runner, "nodes: {ask: {type: confirmation, config: {message: Well}}}"), engine.Launch{})
	drive(t, run, j, nil)
	question := run.Questions()[0].ID
	if run.Answer(t.Context(), question, "perhaps", "") == nil || !errors.Is(run.Answer(t.Context(), "other", true, ""), engine.ErrNoQuestion) {
		t.Fatal("a wrong answer was taken")
	}
	must(t, run.Answer(t.Context(), question, true, ""))
	if err := run.Answer(t.Context(), question, false, ""); !errors.Is(err, engine.ErrNoQuestion) {
		t.Errorf("a second answer gave %v", err)
	}
}

func TestJobsPastTheCapWaitTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := newRunner(t, testNodes(true))
		runner.Engine.MaxParallel = 2
		run, j := start(t, runner, compile(t, runner, "nodes: {a: &n {type: wait, config: {ms: 100}}, b: *n, c: *n, d: *n, e: *n}"), engine.Launch{})
		began := time.Now()
		drive(t, run, j, nil)
		if took := time.Since(began); took != 300*time.Millisecond || len(j.trace(t)) != 5 {
			t.Errorf("%v for %v", took, j.trace(t))
		}
	})
}

const threeItems = `
nodes: {each: {type: foreach, config: {items: [1, 2, 3]}}, body: {type: step}}
edges: [each.current_item -> body.in, body.out -> each.loop_back]
outputs: {all: each.collected_results}
`

func TestABudgetPauseHoldsUntilResumedWithAFreshBudget(t *testing.T) {
	testkit.Covers(t, "ORC-10", "ORC-13", "INT-12")
	runner := newRunner(t, testNodes(false))
	p := compile(t, runner, "max_iterations: 3\nstrategy: asynchronous"+threeItems)
	// The launch's strategy must survive each restore: the workflow's own would never pause.
	run, j := start(t, runner, p, engine.Launch{Strategy: "synchronous_pipeline"})
	var reasons []string
	for report := drive(t, run, j, nil); !report.Status.Final(); report = drive(t, run, j, nil) {
		reasons, run = append(reasons, report.Reason), restore(t, runner, p, j)
		if held := drive(t, run, j, nil); held.Reason != report.Reason {
			t.Fatalf("it went on by itself: %+v", held)
		}
		run.Deliver(engine.Mail{Kind: engine.Released})
	}
	if report := run.Report(); !slices.Equal(reasons, []string{"max_iterations", "max_iterations"}) || report.Reason != "" || report.Outputs.String() != `{"all":[1,2,3]}` {
		t.Errorf("paused for %v, and ended with %+v", reasons, report)
	}
}

func TestStrategies(t *testing.T) {
	testkit.Covers(t, "ORC-1", "ORC-2", "ORC-3", "ORC-4", "ORC-7")
	runner := newRunner(t, testNodes(false))
	for _, c := range []struct{ setting, id, problem string }{
		{"", "flowdrop_stategraph:stategraph", ""},
		{"flowdrop_stategraph:stategraph", "flowdrop_stategraph:stategraph", ""},
		{"synchronous_pipeline", "flowdrop_runtime:synchronous_pipeline", ""},
		{"flowdrop_runtime:asynchronous", "flowdrop_runtime:asynchronous", ""},
		{"acme:quantum", "flowdrop_stategraph:stategraph", "STRATEGY_UNKNOWN"},
		{"flowdrop_runtime:synchronous", "", `STRATEGY_CANNOT_LOOP: the synchronous strategy cannot loop, and the workflow has the loop_back edge "`},
	} {
		w, err := workflow.Parse("test.yaml", []byte("extra: {metadata: {orchestrator_settings: {type: '"+c.setting+"'}}}"+threeItems))
		must(t, err)
		p, problems := runner.Plan(w)
		if (p == nil) != (c.id == "") || p != nil && p.Settings.Strategy.ID != c.id {
			t.Errorf("%q gives the plan %+v", c.setting, p)
		}
		if (len(problems) == 0) != (c.problem == "") || c.problem != "" && !strings.Contains(strings.ToLower(problems.Error()), strings.ToLower(c.problem)) {
			t.Errorf("%q gives %v", c.setting, problems)
		}
	}
	twoBack := strings.Replace(threeItems, "edges: [", "edges: [each.trigger -> body.loop_back, ", 1)
	_, err := runner.Engine.Start(compile(t, runner, twoBack), engine.Launch{Strategy: plan.Synchronous.ID}, engine.Hooks{})
	if err == nil || !strings.Contains(err.Error(), `from "body" to "each"`) || !strings.Contains(err.Error(), `from "each" to "body"`) {
		t.Errorf("a direct launch of a loop gave %v", err)
	}
}

func TestAnOutputThatIsNoJSONFailsItsNodeEvenIfHidden(t *testing.T) {
	testkit.Covers(t, "ERR-6")
	type out struct {
		Fine   int `json:"fine"`
		Hidden any `json:"hidden" node:"hidden"`
	}
	runner := newRunner(t, append(testNodes(false), node.New("odd", func(context.Context, stepIn) (out, error) {
		return out{Hidden: map[string]any{"deep": make(chan int)}}, nil
	})))
	run, j := start(t, runner, compile(t, runner, "nodes: {odd: {type: odd, config: {maxRetries: 2}}}"), engine.Launch{})
	f := drive(t, run, j, nil).Failure
	if f == nil || f.NodeID != "odd" || f.Retryable || j.count(t, engine.Retrying) > 0 {
		t.Fatalf("failure %+v", f)
	}
	for _, part := range []string{"hidden", "deep", "chan"} {
		if !strings.Contains(f.Message, part) {
			t.Errorf("%q does not name %q", f.Message, part)
		}
	}
	run, j = start(t, runner, compile(t, runner, "nodes: {odd: {type: odd}, handler: {type: step}}\nedges: [odd.error -> handler.trigger]"), engine.Launch{})
	same(t, []any{drive(t, run, j, nil).Status, len(j.trace(t))}, "[completed 2]")
}
