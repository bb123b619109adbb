package weir_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func shortFile(t testing.TB, id, source string) *workflow.Workflow {
	t.Helper()
	w, err := workflow.Parse(id+".yaml", []byte(source))
	noError(t, err)
	return w
}

// withChildren takes pairs of id and source.
func withChildren(t testing.TB, pairs ...string) *weir.App {
	t.Helper()
	var config weir.Config
	for pair := range slices.Chunk(pairs, 2) {
		config.Workflows = append(config.Workflows, shortFile(t, pair[0], pair[1]))
	}
	return openApp(t, config)
}

func runShort(t testing.TB, app *weir.App, source string) *weir.Run {
	t.Helper()
	run, err := app.Run(t.Context(), shortFile(t, "parent", source), weir.Input{})
	noError(t, err)
	return run
}

func wantText(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("\n got %s\nwant %s", text, want)
	}
}

func problemCodes(problems workflow.Problems) (codes []string) {
	for _, p := range problems {
		codes = append(codes, p.Code)
	}
	return codes
}

const (
	shoutFlow = `
inputs: {text: {to: upper.text, required: true}, operation: upper.operation}
nodes: {upper: {type: text_processor, config: {operation: uppercase}}}
outputs: {loud: upper.text, error: upper.text}`
	approvalFlow = `
inputs: {item: ask.message}
nodes: {ask: {type: confirmation}}
outputs: {approved: ask.confirmed}`
)

func TestAWorkflowIsANodeTypeWhosePortsAreItsInterface(t *testing.T) {
	testkit.Covers(t, "MAN-9")
	app := withChildren(t,
		"twice", `
inputs: {a: one.text, b: two.text}
nodes: {one: {type: flowdrop_workflow_shout}, two: {type: flowdrop_workflow_shout, config: {operation: lowercase}}}
outputs: {a: one.loud, b: two.workflow_error}`,
		"shout", shoutFlow,
		"countdown", `
inputs: {count: less.count}
nodes:
  less: {type: data_mapper, inputs: [count], outputs: {next: count - 1, more: count > 1}}
  more: {type: boolean_gateway}
  again: {type: flowdrop_workflow_countdown}
edges: [less.more -> more.value, less.next -> again.count, more.True -> again.trigger]
outputs: {next: less.next, after: again.next}`)

	run := runShort(t, app, "nodes: {c: {type: flowdrop_workflow_twice, config: {a: Up, b: Down}}}\noutputs: {a: c.a, b: c.b}")
	wantText(t, run.Outputs, `{"a":"UP","b":"down"}`)
	run = runShort(t, app, "nodes: {c: {type: flowdrop_workflow_countdown, config: {count: 3}}}\noutputs: {after: c.after}")
	wantText(t, run.Outputs, `{"after":1}`)

	wrongType := shortFile(t, "parent", "nodes: {c: {type: flowdrop_workflow_twice, config: {a: 5, c: 1}}}")
	wantText(t, problemCodes(app.Validate(wrongType)), "[R6_CONFIG_INVALID R6_CONFIG_UNKNOWN]")
	secondUse := shortFile(t, "parent", "nodes: {c: {type: flowdrop_workflow_twice, config: {b: 5}}}") // Using a child twice is no cycle.
	wantText(t, problemCodes(app.Validate(secondUse)), "[R6_CONFIG_INVALID]")
	_, err := app.Run(t.Context(), shortFile(t, "parent", "nodes: {c: {type: flowdrop_workflow_shout}}"), weir.Input{})
	wantText(t, err, `node "c" failed: Nothing gave a value to the required parameter "text".`)
}

func TestValidationLooksIntoSubWorkflows(t *testing.T) {
	app := withChildren(t, "shout", shoutFlow, "broken", "nodes: {a: {type: nope}}", "middle", "nodes: {a: {type: flowdrop_workflow_broken}}")
	for config, want := range map[string]string{
		"type: map, config: {items: [], workflow_id: shout}":                                          "[]",
		"type: map, config: {items: [], workflow_id: shuot}":                                          "[SUBWORKFLOW_MISSING]",
		"type: map, config: {items: [], workflow_id: '{{ run.id }}'}":                                 "[]",
		"type: flowdrop_workflow_middle":                                                              "[SUBWORKFLOW_INVALID]",
		"type: map":                                                                                   "[R6_CONFIG_INVALID]",
		"type: map, config: {items: [], workflow: '{{ run.id }}'}":                                    "[R6_CONFIG_INVALID R6_CONFIG_INVALID]",
		"type: map, config: {items: [], workflow: {nodes: {a: {type: nope}}}}":                        "[R9_NODE_TYPE_UNKNOWN]",
		"type: map, config: {items: [], workflow: {nodes: {a: {type: flowdrop_workflow_broken}}}}":    "[SUBWORKFLOW_INVALID]",
		"type: map, config: {items: [], workflow_id: shout, workflow: {nodes: {a: {type: trigger}}}}": "[R6_CONFIG_INVALID]",
		"type: confirmation, config: {notify: 5}":                                                     "[R6_CONFIG_INVALID]",
		"type: confirmation, config: {notify: broken}":                                                "[SUBWORKFLOW_INVALID]",
		"type: http_request, config: {approval: {notify: none}}":                                      "[SUBWORKFLOW_MISSING]",
		"type: http_request, config: {approval: {aprovers: [ada]}}":                                   "[R6_CONFIG_INVALID]",
		"type: http_request, config: {approval: {approvers: ada}}":                                    "[R6_CONFIG_INVALID]",
		"type: http_request, config: {approval: {approvers: ['{{ run.id }}', ' ', 'ada']}}":           "[R6_CONFIG_INVALID R6_CONFIG_INVALID]",
	} {
		t.Run(config, func(t *testing.T) {
			wantText(t, problemCodes(app.Validate(shortFile(t, "parent", "nodes: {n: {"+config+"}}"))), want)
		})
	}
	if _, err := weir.Open(weir.Config{Workflows: []*workflow.Workflow{shortFile(t, "a", shoutFlow), shortFile(t, "a", shoutFlow)}}); err == nil {
		t.Error("two workflows have one id")
	}
}

func TestAChildsQuestionsAreItsParents(t *testing.T) {
	testkit.Covers(t, "H14")
	run := runShort(t, withChildren(t, "approval", approvalFlow),
		"nodes: {each: {type: map, config: {items: [a, b, c], workflow_id: approval}}}\noutputs: {all: each.results}")
	for _, item := range []string{"c", "a", "b"} {
		i := slices.IndexFunc(run.Questions, func(q weir.Question) bool { return q.Message == item })
		if i < 0 || run.Status != weir.Paused {
			t.Fatalf("%s with %v", run.Status, run.Questions)
		}
		noError(t, run.Answer(t.Context(), run.Questions[i].ID, item == "c"))
	}
	wantText(t, run.Outputs, `{"all":[{"approved":false},{"approved":false},{"approved":true}]}`)
}

func TestADetachedChildCanBeAnsweredAfterItsParentsEnd(t *testing.T) {
	run := runShort(t, withChildren(t, "approval", approvalFlow),
		"nodes: {c: {type: workflow_executor, config: {workflow_id: approval, execution_mode: job_fire_forget}}}")
	wantText(t, []any{run.Status, len(run.Questions)}, "[completed 1]")
	noError(t, run.Answer(t.Context(), run.Questions[0].ID, true))
	wantText(t, run.Questions, "[]")
}

func TestTheEndOfTheContextCancelsChildrenThatWait(t *testing.T) {
	testkit.Covers(t, "H13")
	synctest.Test(t, func(t *testing.T) {
		app, began := withChildren(t, "nap", "inputs: {item: a.value}\nnodes: {a: {type: delay, config: {unit: days}}}"), time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		run, err := app.Run(ctx, shortFile(t, "parent", "nodes: {each: {type: map, config: {items: [1, 2], workflow_id: nap}}}"), weir.Input{})
		wantText(t, []any{run.Status, errors.Is(err, context.DeadlineExceeded), time.Since(began)}, "[cancelled true 1s]")
	})
}

func TestMapInMemoryKeepsItsLimits(t *testing.T) {
	for settings, want := range map[string]string{"concurrency: 4": "4s", "concurrency: 2": "5s", "concurrency: 1": "10s", "per_second: 0.1": "31s"} {
		synctest.Test(t, func(t *testing.T) {
			app, began := withChildren(t, "nap", "inputs: {seconds: a.value}\nnodes: {a: {type: delay}}"), time.Now()
			runShort(t, app, "nodes: {each: {type: map, config: {items: [{seconds: 4}, {seconds: 3}, {seconds: 2}, {seconds: 1}], item_input: '', workflow_id: nap, "+settings+"}}}")
			wantText(t, time.Since(began), want)
		})
	}
}

func TestALateAnswerIsRefusedAndTheRunGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const source = "nodes: {ask: {type: confirmation, config: {expires_in: 1}}}\n"
		app := withChildren(t)
		handled, unhandled := runShort(t, app, source+"outputs: {late: ask.timeout}"), runShort(t, app, source)
		time.Sleep(2 * time.Second)
		err := handled.Answer(t.Context(), handled.Questions[0].ID, true)
		wantText(t, []any{errors.Is(err, weir.ErrExpired), handled.Outputs}, `[true {"late":true}]`)
		failure, _ := errors.AsType[*weir.Failure](unhandled.Resume(t.Context()))
		wantText(t, []any{unhandled.Status, failure.Code}, "[cancelled question_expired]")
	})
}

func TestScheduledValidatorExports(t *testing.T) {
	type nothing struct{}
	type found struct {
		Results []any `json:"results"`
	}
	type visit struct {
		ID string `json:"id"`
	}
	inEveryFormat(t, "scheduled_validator.looping", func(t *testing.T, w *workflow.Workflow) {
		var mu sync.Mutex
		var visits []string
		query := node.New("echack_flowdrop_workflow_executor_content_query", func(context.Context, nothing) (found, error) {
			return found{[]any{value.ObjectOf("id", "1"), value.ObjectOf("id", "2"), value.ObjectOf("id", "3")}}, nil
		})
		record := node.New("record", func(ctx context.Context, in visit) (nothing, error) {
			mu.Lock()
			defer mu.Unlock()
			visits = append(visits, node.JobFrom(ctx).WorkflowID+":"+in.ID)
			return nothing{}, nil
		})
		const standIn = "inputs: {id: a.id}\nnodes: {a: {type: record}}"
		app := openApp(t, weir.Config{
			Nodes:     []*node.Processor{query, record},
			Workflows: []*workflow.Workflow{shortFile(t, "fact_check", standIn), shortFile(t, "content_validation", standIn)},
		})
		w.Metadata = w.Metadata.Clone()
		w.Metadata.Set("unknown_names", "warn") // The stand-in has none of the query's settings.
		run, err := app.Run(t.Context(), w, weir.Input{})
		noError(t, err)
		slices.Sort(visits)
		wantText(t, []any{run.Status, visits}, "[completed [content_validation:1 content_validation:2 content_validation:3 fact_check:1 fact_check:2 fact_check:3]]")
	})
}

func TestAnImportedNodeTypeFindsItsWorkflow(t *testing.T) {
	data, err := os.ReadFile(testkit.Shared(t, "flowdrop/exports/node-types/flowdrop_node_type.flowdrop_node_type.flowdrop_workflow_url_to_markdown.yml"))
	noError(t, err)
	stored, err := document.Parse([]byte(strings.Replace(string(data), "\nid: flowdrop_workflow_url_to_markdown", "\nid: page", 1)))
	noError(t, err)
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Hi</h1>") }))
	defer page.Close()
	app := openApp(t, weir.Config{
		NodeTypes: []*value.Object{stored.Value.(*value.Object)}, Workflows: []*workflow.Workflow{readExport(t, "url_to_markdown")},
		AllowHosts: []string{page.Listener.Addr().String()}, Log: slog.New(slog.DiscardHandler),
	})
	run := runShort(t, app, "nodes: {get: {type: page, config: {url: '"+page.URL+"'}}}")
	wantText(t, run.Results, `{"get":{"markdown":"# Hi"}}`)
}

func BenchmarkMapOfAThousandItems(b *testing.B) {
	app := withChildren(b, "echo", "inputs: {item: a.text}\nnodes: {a: {type: text_output}}\noutputs: {text: a.text}")
	for b.Loop() {
		runShort(b, app, "nodes: {each: {type: map, config: {items: [], workflow_id: echo, items: ["+strings.Repeat("a, ", 999)+"a]}}}")
	}
}
