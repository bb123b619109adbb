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
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// kinds lists each commit's records, such as "launched resumed intent:pay".
func (j *journal) kinds(t *testing.T) (commits []string) {
	t.Helper()
	for _, commit := range j.commits {
		var kinds []string
		for _, record := range (&journal{commits: [][]byte{commit}}).records(t) {
			kinds = append(kinds, strings.TrimSuffix(string(record.Kind)+":"+record.Node, ":"))
		}
		commits = append(commits, strings.Join(kinds, " "))
	}
	return commits
}

func TestCommitsAreWhereTheOutsideCouldNotice(t *testing.T) {
	testkit.Covers(t, "DUR-4", "DUR-5")
	for name, c := range map[string]struct {
		workflow string
		commits  []string
	}{
		"pure steps share one": {
			"nodes: {a: {type: step}, b: {type: step}}\nedges: [a.out -> b.in]",
			[]string{"launched resumed finished:a finished:b ended"},
		},
		"an outcome rides with the next intent": {
			"confirm: false\nnodes: {a: {type: effect}, b: {type: step}, c: {type: effect}}\nedges: [a.out -> b.in, b.out -> c.in]",
			[]string{"launched resumed intent:a", "finished:a finished:b intent:c", "finished:c ended"},
		},
		"parallel intents share one, and an outcome does not wait for its sibling": {
			"confirm: false\nnodes: {a: {type: effect, config: {ms: 10}}, b: {type: effect, config: {ms: 20}}}",
			[]string{"launched resumed intent:a intent:b", "finished:a", "finished:b ended"},
		},
		"a question is stored before the caller is told": {
			"nodes: {a: {type: confirmation, config: {message: Well}}}",
			[]string{"launched resumed asked:a paused"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				runner := newRunner(t, testNodes(true))
				run, j := start(t, runner, compile(t, runner, c.workflow), engine.Launch{})
				drive(t, run, j, nil)
				if got := j.kinds(t); !slices.Equal(got, c.commits) {
					t.Errorf("commits:\n got %q\nwant %q", got, c.commits)
				}
			})
		})
	}
}

func TestAFastLoopCommitsBeforeItsRecordsPileUp(t *testing.T) {
	testkit.Covers(t, "H31")
	synctest.Test(t, func(t *testing.T) { // No time passes here.
		runner := newRunner(t, testNodes(true))
		run, j := start(t, runner, compile(t, runner, `{nodes: {list: {type: range, config: {end: 2100}}, each: {type: foreach}, body: {type: step}},
			edges: [list.items -> each.items, each.current_item -> body.in, body.out -> each.loop_back]}`), engine.Launch{})
		same(t, []any{drive(t, run, j, nil).Status, len(j.commits)}, "[completed 2]")
	})
}

func TestAnEffectCutShortIsRepeatedOnlyIfThatIsSafe(t *testing.T) {
	testkit.Covers(t, "DUR-11")
	calls := 0
	pay := node.New("pay", func(context.Context, stepIn) (stepOut, error) {
		calls++
		return stepOut{"paid"}, nil
	}, node.HasSideEffects, node.IdempotentWhen(func(params *value.Object) bool { return params.Get("in") == "safe" }))
	runner := newRunner(t, append(testNodes(false), pay))
	for in, want := range map[string]struct {
		trace string
		calls int
	}{
		"safe":   {"pay=paid", 2},
		"unsafe": {"pay!outcome_unknown handler=seen", 1},
	} {
		calls = 0
		p := compile(t, runner, `
confirm: false
nodes: {pay: {type: pay, config: {in: `+in+`}}, handler: {type: step, config: {value: seen}}}
edges: [pay.error -> handler.trigger]`)
		run, j := start(t, runner, p, engine.Launch{})
		drive(t, run, j, nil)
		crashed := j.upTo(1)
		report := drive(t, restore(t, runner, p, crashed), crashed, nil)
		if got := strings.Join(crashed.trace(t), " "); got != want.trace || calls != want.calls || report.Status != engine.StatusCompleted {
			t.Errorf("%s: %s after %d calls, with %q; want %+v", in, report.Status, calls, got, want)
		}
	}
}

func TestAStepThatKillsItsWorkerIsGivenUp(t *testing.T) {
	testkit.Covers(t, "DUR-11")
	var crash context.CancelCauseFunc
	calls := 0
	runner := newRunner(t, append(testNodes(false), node.New("killer", func(context.Context, stepIn) (stepOut, error) {
		calls++
		crash(engine.ErrAbandoned)
		return stepOut{}, nil
	})))
	p := compile(t, runner, `
nodes: {first: {type: step, config: {value: 1}}, killer: {type: killer}, handler: {type: step, config: {value: seen}}}
edges: [first.out -> killer.in, killer.error -> handler.trigger]`)
	run, j := start(t, runner, p, engine.Launch{})
	must(t, run.Commit(t.Context()))
	for range 10 {
		ctx, cancel := context.WithCancelCause(t.Context())
		crash = cancel
		err := run.Advance(ctx)
		cancel(nil)
		if !errors.Is(err, engine.ErrAbandoned) {
			must(t, err)
			break
		}
		run = restore(t, runner, p, j)
		run.AfterCrash()
	}
	if got := strings.Join(j.trace(t), " "); got != "first=1 killer!job_keeps_crashing handler=seen" || calls != 5 {
		t.Errorf("after %d calls: %s", calls, got)
	}
}

func TestStepsAreNotRepeatedWhenAJobIsEnteredAgain(t *testing.T) {
	testkit.Covers(t, "ERR-4", "INT-4")
	var did []string
	runner := newRunner(t, append(testNodes(false), node.New("pages", func(ctx context.Context, _ stepIn) (stepOut, error) {
		page := func(name string) (string, error) {
			return node.Step(ctx, name, func() (string, error) { did = append(did, name); return name + "!", nil })
		}
		first, _ := page("one")
		answer, err := node.Ask(ctx, node.Question{Kind: node.Text, Message: "More?"})
		if err != nil {
			return stepOut{}, errors.Join(errors.New("wrapped"), err)
		}
		second, err := page("two")
		return stepOut{[]any{first, answer.Value, second}}, err
	}, node.Waits, node.PausesRun)))
	p := compile(t, runner, "nodes: {pages: {type: pages}, handler: {type: step}}\nedges: [pages.error -> handler.in]")
	run, j := start(t, runner, p, engine.Launch{})
	if report := drive(t, run, j, nil); report.Status != engine.StatusPaused || len(j.trace(t)) != 0 {
		t.Fatalf("a question must pause, and take no error edge: %s, %v", report.Status, j.trace(t))
	}
	drive(t, restore(t, runner, p, j), j, []any{"yes"})
	if got := j.trace(t); !slices.Equal(got, []string{`pages=["one!","yes","two!"]`}) || !slices.Equal(did, []string{"one", "two"}) {
		t.Errorf("trace %v after the steps %v", got, did)
	}
}

func TestNoEffectHappensUnlessItsIntentIsStored(t *testing.T) {
	testkit.Covers(t, "DUR-4")
	runner := newRunner(t, append(testNodes(false), node.New("pay", func(context.Context, stepIn) (stepOut, error) {
		t.Error("the effect happened")
		return stepOut{}, nil
	}, node.HasSideEffects)))
	run, j := start(t, runner, compile(t, runner, "confirm: false\nnodes: {pay: {type: pay}}"), engine.Launch{})
	j.refuse = errors.New("disk full")
	if err := run.Advance(t.Context()); !errors.Is(err, j.refuse) {
		t.Errorf("Advance returned %v", err)
	}
}

func TestAJournalOfAnotherWorkflowIsRefused(t *testing.T) {
	runner := newRunner(t, testNodes(false))
	run, j := start(t, runner, compile(t, runner, "nodes: {a: {type: step}}"), engine.Launch{})
	drive(t, run, j, nil)
	_, err := runner.Engine.Restore(compile(t, runner, "nodes: {b: {type: step}}"), nil, j.records(t), engine.Hooks{})
	if err == nil || !strings.Contains(err.Error(), "does not fit") {
		t.Errorf("Restore returned %v", err)
	}
}

func TestYieldLetsJobsInFlightFinishAndStartsNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := newRunner(t, testNodes(true))
		p := compile(t, runner, "confirm: false\nnodes: {a: {type: effect, config: {ms: 50, value: 1}}, b: {type: effect}}\nedges: [a.out -> b.in]")
		run, j := start(t, runner, p, engine.Launch{})
		time.AfterFunc(10*time.Millisecond, run.Yield)
		if report := drive(t, run, j, nil); report.Status != engine.StatusPending || !slices.Equal(j.trace(t), []string{"a=1"}) {
			t.Fatalf("%s with %v", report.Status, j.trace(t))
		}
		drive(t, restore(t, runner, p, j), j, nil)
		if !slices.Equal(j.trace(t), []string{"a=1", "b=1"}) || j.count(t, engine.Recovered) != 0 {
			t.Errorf("went on with %v", j.kinds(t))
		}
	})
}

// shed is a workshop that notes the runs whose files it is told to remove.
type shed struct{ cleared []string }

func (*shed) Lend(ctx context.Context) context.Context { return ctx }
func (*shed) Home() (string, error)                    { return "here", nil }
func (s *shed) Clear(runID string)                     { s.cleared = append(s.cleared, runID) }

func TestARunsFilesStayUntilItsEndIsCommitted(t *testing.T) {
	testkit.Covers(t, "DUR-22")
	for refusal, cleared := range map[error]string{nil: "1", errors.New("the disk is full"): "0"} {
		j, files := &journal{}, &shed{}
		runner := newRunner(t, []*node.Processor{node.New("stay", func(ctx context.Context, _ stepIn) (stepOut, error) {
			err := node.JobFrom(ctx).Supervisor.Stay()
			j.refuse = refusal
			return stepOut{}, err
		})})
		runner.Engine.Workshop = files
		run, err := runner.Engine.Start(compile(t, runner, "nodes: {stay: {type: stay}}"), engine.Launch{}, engine.Hooks{Journal: j})
		must(t, err)
		if err := run.Advance(t.Context()); !errors.Is(err, refusal) {
			t.Errorf("Advance returned %v, want %v", err, refusal)
		}
		same(t, len(files.cleared), cleared)
	}
}
