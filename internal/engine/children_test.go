package engine_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	asker = `
inputs: {item: }
nodes: {ask: {type: text_input_interrupt, config: {message: '{{ inputs.item }}'}}}
outputs: {said: ask.text}`
	picky = `
inputs: {item: check.in}
nodes: {check: {type: step, config: {fail_on: [bad]}}}
outputs: {error: check.out}`
)

func TestAFailingChildTakesTheErrorEdge(t *testing.T) {
	testkit.Covers(t, "H4")
	const parent = `
nodes:
  child: {type: workflow_executor, config: {workflow_id: picky, input_data: %s}}
  handler: {type: step}
edges: [child.error -> handler.in]
outputs: {result: child.outputs, problem: handler.out}`
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["picky"] = picky
		same(t, h.start(fmt.Sprintf(parent, "{item: good}")).outcome(), `{"result":{"error":"good"}}`)

		problem := h.start(fmt.Sprintf(parent, "{item: bad}")).Outputs.Object("problem")
		same(t, []any{problem.Get("code"), problem.Get("node_id"), problem.Get("message")},
			`[child_failed child Workflow "picky" failed at node "check": cannot take "bad"]`)
		same(t, h.run(problem.Object("details").Text("run_id")).outcome(), "failed node_failed")

		problem = h.start(fmt.Sprintf(parent, "{itme: good}")).Outputs.Object("problem")
		same(t, problem.Object("details").Object("error").Get("code"), "invalid_input")
	})
}

func TestAChildThatAsksInALoopGivesEachResultItsPlace(t *testing.T) {
	testkit.Covers(t, "H14")
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["asker"] = asker
		run := h.start(`
nodes:
  each: {type: foreach, config: {items: [{item: a}, {item: b}, {item: c}]}}
  child: {type: workflow_executor, config: {workflow_id: asker, timeout: 1}}
edges: [each.current_item -> child.input_data, child.outputs -> each.loop_back]
outputs: {all: each.collected_results}`)
		for _, item := range []string{"a", "b", "c"} {
			h.pass(5) // A wait is no working time.
			same(t, []any{run.Status, h.open()}, "[paused ["+item+"]]")
			h.answer(item, item+"!")
		}
		same(t, run.outcome(), `{"all":[{"said":"a!"},{"said":"b!"},{"said":"c!"}]}`)
	})
}

func TestCancellingWaitsForEveryDescendant(t *testing.T) {
	testkit.Covers(t, "DUR-6", "H13")
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["asker"] = asker
		h.sources["middle"] = "nodes: {each: {type: map, config: {items: [a, b, c], concurrency: 2, workflow_id: asker}}}"
		run := h.start("nodes: {child: {type: workflow_executor, config: {workflow_id: middle}}}")
		run.post(engine.Mail{Kind: engine.Halting})
		run.turn()
		same(t, run.Status.Final(), "false")
		h.settle()
		same(t, []any{h.statuses(), h.open()}, "[[cancelled cancelled cancelled cancelled] []]")
	})
}

func TestAParentHearsThatItsChildWasCancelled(t *testing.T) {
	testkit.Covers(t, "ORC-15")
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["asker"] = "nodes: {ask: {type: confirmation}}"
		run := h.start("nodes: {child: {type: workflow_executor, config: {workflow_id: asker}}}")
		h.runs[1].send(engine.Halting)
		same(t, []any{run.outcome(), h.runs[1].journal.count(t, engine.Ended)}, "[failed child_failed 1]")
	})
}

func TestAFailureBesideAChildRecallsIt(t *testing.T) {
	testkit.Covers(t, "DUR-6")
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["asker"] = asker
		run := h.start(`
nodes:
  child: {type: workflow_executor, config: {workflow_id: asker, input_data: {item: a}}}
  pause: {type: delay, config: {value: 1}}
  slip: {type: step, config: {in: 1, fail_on: [1]}}
edges: [pause.trigger -> slip.trigger]`)
		h.pass(1)
		same(t, []any{run.outcome(), h.statuses(), h.open()}, "[failed node_failed [failed cancelled] []]")
	})
}

func TestChildrenNestOnlySoDeep(t *testing.T) {
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["again"] = "nodes: {child: {type: workflow_executor, config: {workflow_id: again}}}"
		same(t, h.start(h.sources["again"]).outcome(), "failed child_failed")
		same(t, []any{len(h.runs) - 1, h.runs[len(h.runs)-1].outcome()}, fmt.Sprintf("[%d failed too_deep]", engine.MaxDepth))
	})
}

func TestAParentCanOnlyShortenItsChildsTimeout(t *testing.T) {
	for _, limits := range [][2]int{{2, 300}, {300, 2}} {
		inBothWays(t, func(t *testing.T, h *host) {
			h.sources["slow"] = fmt.Sprintf("timeout: %d\nnodes: {a: {type: wait, config: {ms: 5000}}}", limits[0])
			h.start(fmt.Sprintf("nodes: {child: {type: workflow_executor, config: {workflow_id: slow, timeout: %d}}}", limits[1]))
			same(t, h.runs[1].outcome(), "failed run_timeout")
		})
	}
}

func TestADetachedChildIsCollectedLater(t *testing.T) {
	const parent = `
nodes:
  start: {type: workflow_executor, config: {workflow_id: asker, execution_mode: %s, input_data: {item: a}}}
  get: {type: workflow_results_retriever, config: {timeout: 5, wait_for_completion: %t}}
edges: [start.session_id -> get.session_id]
outputs: {status: get.status, success: get.success, outputs: get.outputs}`
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["asker"] = asker
		for _, c := range []struct {
			mode    string
			wait    bool
			seconds int
			want    string
		}{
			{"job_async", true, 4, `{"status":"completed","success":true,"outputs":{"said":"hi"}}`},
			{"job_async", true, 5, `{"status":"timeout","success":false,"outputs":{}}`},
			{"job_async", false, 0, `{"status":"running","success":false,"outputs":{}}`},
			{"job_fire_forget", true, 0, "failed run_not_found"},
		} {
			run := h.start(fmt.Sprintf(parent, c.mode, c.wait))
			h.pass(c.seconds)
			h.answer("a", "hi") // The child outlives its parent.
			same(t, []any{run.outcome(), h.open()}, "["+c.want+" []]")
		}
	})
}

func TestAChildMayEndWhileItsParentBeginsToWait(t *testing.T) {
	var run *engine.Run
	racer := node.New("racer", func(ctx context.Context, _ stepIn) (stepOut, error) {
		started, err := node.RunChildren(ctx, node.Children{WorkflowID: "picky", Inputs: []*value.Object{{}}, Detached: true})
		if err != nil {
			return stepOut{}, err
		}
		child, err := node.AwaitChild(ctx, started[0].RunID, time.Now().Add(time.Hour))
		run.Deliver(engine.Mail{Kind: engine.Returned, Child: &node.Child{RunID: started[0].RunID, Status: "completed"}})
		return stepOut{child.Status}, err
	}, node.RunsWorkflows)
	h := newHost(t, racer)
	h.sources["picky"] = picky
	run, j := start(t, h.runner, compile(t, h.runner, "nodes: {a: {type: racer}}"), engine.Launch{})
	same(t, []any{drive(t, run, j, nil).Status, j.trace(t)}, "[completed [a=completed]]")
}

func TestMapKeepsItsLimitsAndTheOrderOfItsItems(t *testing.T) {
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["asker"] = asker
		run := h.start("nodes: {each: {type: map, config: {items: [a, b, c, d], workflow_id: asker, concurrency: 2, per_second: 0.5}}}\noutputs: {all: each.results}")
		h.pass(1)
		same(t, h.open(), "[a]")
		h.pass(9)
		same(t, h.open(), "[a b]")
		h.answer("b", "2")
		h.answer("c", "3")
		same(t, []any{h.open(), *run.Unfinished[0].Children}, "[[a] {4 2 0}]")
		h.pass(2)
		h.answer("d", "4")
		h.answer("a", "1")
		same(t, run.outcome(), `{"all":[{"said":"1"},{"said":"2"},{"said":"3"},{"said":"4"}]}`)
		same(t, h.runs[1].launch.Parent.Unlisted, "true")
	})
}

// moody asks about each item, and fails on the answer "bad", or, in a way that may pass, on 1.
const moody = `
inputs: {item: }
nodes:
  ask: {type: choice_input, config: {message: '{{ inputs.item }}', options: [good, bad, 1]}}
  check: {type: step, config: {fail_on: [bad], flaky: '{{ "ask".selected }}'}}
edges: [ask.selected -> check.in]
outputs: {said: check.out}`

func TestMapStopsAtTheFirstFailureAndRunsAgainOnlyTheRest(t *testing.T) {
	const parent = "nodes: {each: {type: map, config: {items: [a, b, c, d, e], workflow_id: moody, concurrency: 3}}}\noutputs: {all: each.results}"
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["moody"] = moody
		run := h.start(parent)
		h.answer("b", "good")
		h.answer("c", "bad")
		same(t, h.statuses(), "[failed cancelled completed failed cancelled]")
		same(t, run.Failure.Message, `The item at index 2 failed at node "check": cannot take "bad"`)
		same(t, run.Failure.Details.Get("failed_indexes"), "[0 2 3 4]")

		for _, left := range []string{"[a c d]", "[c d e]"} {
			earlier := engine.Outcome{Children: engine.ChildrenOf(run.journal.records(t), 0)}
			run = h.launch(parent, engine.Launch{Reuse: map[string][]engine.Outcome{"each": {earlier}}})
			same(t, h.open(), left)
			if left == "[a c d]" {
				h.answer("a", "good")
				h.answer("e", "bad")
			}
		}
		for _, item := range h.open() {
			h.answer(item, "good")
		}
		same(t, run.outcome(), `{"all":[`+strings.Repeat(`{"said":"good"},`, 4)+`{"said":"good"}]}`)
	})
}

func TestARetryRunsOnlyTheChildrenThatFailed(t *testing.T) {
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["moody"] = moody
		run := h.start("nodes: {each: {type: map, config: {items: [a, b], workflow_id: moody, maxRetries: 1, retryDelay: 2}}}\noutputs: {all: each.results}")
		h.answer("a", "good")
		h.answer("b", 1)
		same(t, h.open(), "[]")
		h.pass(2)
		h.answer("b", "good")
		same(t, []any{run.outcome(), len(h.runs)}, `[{"all":[{"said":"good"},{"said":"good"}]} 4]`)
	})
}

func TestCollectedFailuresAreRetriedAlone(t *testing.T) {
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["moody"] = moody
		const parent = `
nodes:
  first: {type: map, config: {items: [a, b, c], workflow_id: moody, on_failure: collect}}
  again: {type: map, config: {items: [a, b, c], workflow_id: moody}}
edges: [first.failed_indexes -> again.indexes, first.results -> again.results]
outputs: {first: first.results, failed: first.failed_items, all: again.results}`
		run := h.start(parent)
		h.answer("b", "bad")
		h.answer("a", "good")
		h.answer("c", "good")
		same(t, h.open(), "[b]")
		h.answer("b", "good")
		same(t, strings.ReplaceAll(run.outcome(), `{"said":"good"}`, "ok"), `{"first":[ok,null,ok],"failed":["b"],"all":[ok,ok,ok]}`)

		run = h.start(parent)
		for _, item := range h.open() {
			h.answer(item, "good")
		}
		same(t, run.Status, "completed") // No failures is nothing to retry, and not everything.
	})
}

func TestAFamilySurvivesTheLossOfAnyCommit(t *testing.T) {
	testkit.Covers(t, "DUR-5", "DUR-9")
	const parent = `
nodes:
  each:
    type: map
    config:
      items: [3, 1, 2]
      concurrency: 2
      per_second: 1
      workflow:
        inputs: {item: nap.value}
        nodes:
          nap: {type: delay}
          echo: {type: wait, config: {value: '{{ inputs.item }}'}}
        edges: [nap.trigger -> echo.trigger]
        outputs: {out: echo.out}
  start: {type: workflow_executor, config: {workflow_id: late, execution_mode: job_async}}
  get: {type: workflow_results_retriever}
edges: [start.session_id -> get.session_id]
outputs: {all: each.results, late: get.outputs}`
	for _, fromSnapshots := range []bool{false, true} {
		for crashAt, more := 1, true; more; crashAt++ {
			synctest.Test(t, func(t *testing.T) {
				h := newHost(t)
				h.fromSnapshots, h.crashAt = fromSnapshots, crashAt
				h.sources["late"] = "nodes: {ask: {type: confirmation, config: {expires_in: 2}}}\noutputs: {timeout: ask.timeout}"
				run := h.start(parent)
				h.pass(6)
				same(t, []any{crashAt, run.outcome(), len(h.runs)}, fmt.Sprintf(`[%d {"all":[{"out":3},{"out":1},{"out":2}],"late":{"timeout":true}} 5]`, crashAt))
				more = h.commits >= crashAt
			})
		}
	}
}

func TestSecretsStayMaskedAcrossParentAndChild(t *testing.T) {
	inBothWays(t, func(t *testing.T, h *host) {
		h.sources["picky"] = picky
		h.sources["teller"] = "nodes: {a: {type: step, config: {value: '${{ secrets.KEY }}'}}}\noutputs: {key: a.out}"
		down := h.start("nodes: {c: {type: workflow_executor, config: {workflow_id: picky, input_data: {item: '${{ secrets.KEY }}'}}}}\noutputs: {r: c.outputs}")
		same(t, []any{down.outcome(), h.runs[1].outcome()}, `[{"r":{"error":"<secret>"}} {"error":"<secret>"}]`)

		up := h.start(`
nodes: {c: {type: workflow_executor, config: {workflow_id: teller}}, read: {type: data_mapper, inputs: [r], outputs: {real: "r['key'] starts with 's3'"}}}
edges: [c.outputs -> read.r]
outputs: {r: c.outputs, real: read.real}`)
		same(t, up.outcome(), `{"r":{"key":"<secret>"},"real":true}`)
		for _, run := range h.runs {
			mask := engine.NewMask([]engine.Secret{{Value: "s3cret"}})
			for _, record := range run.journal.records(t) {
				if shown := marshal(t, mask.Record(&record)); strings.Contains(string(shown), "s3cret") {
					t.Errorf("a masked record is %s", shown)
				}
			}
		}
	})
}

func TestAnInlineWorkflowKeepsItsTagsAndSecretsToItself(t *testing.T) {
	inBothWays(t, func(t *testing.T, h *host) {
		run := h.launch(`
confirm: false
inputs: {item: }
nodes:
  each:
    type: map
    config:
      items: [inner]
      index_input: at
      input_data: {shared: '{{ inputs.item }}'}
      workflow:
        inputs: {item: , at: , shared: }
        nodes: {a: {type: effect, config: {value: '{{ inputs.item }} {{ inputs.at }} {{ inputs.shared }} ${{ secrets.KEY }}{{ inputs.item.none }}'}}}
        outputs: {out: a.out}
outputs: {all: each.results}`, engine.Launch{Inputs: value.ObjectOf("item", "outer")})
		same(t, run.outcome(), `{"all":[{"out":"inner 0 outer <secret>"}]}`)
		same(t, strings.Contains(h.runs[1].launch.Definition, "s3cret"), "false")
		same(t, run.Warnings[0].Message, "In the sub-workflow: a: The tag {{ inputs.item.none }} found nothing.")
	})
}
