package model_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/workflow"
)

const asking = "{type: flowdrop_ai_provider_chat, config: {message: Hi}}"

func TestWhatIsMissingIsNamedBeforeAnythingRuns(t *testing.T) {
	mocked(t, llm.OpenAI)
	t.Setenv("WEIR_MODEL", "")
	t.Setenv("ANTHROPIC_API_KEY", "")
	site := servertest.NewSite(t)
	app := open(t, weir.Config{AllowHosts: []string{"127.0.0.1"}, Workflows: []*workflow.Workflow{
		parse(t, "id: leaf\nnodes: {deep: "+asking+"}"), parse(t, "id: branch\nnodes: {leaf: {type: flowdrop_workflow_leaf}}"),
	}})
	for second, want := range map[string]string{
		asking:                                 `Node "n" cannot run. No chat model is chosen. Give the node one as PROVIDER/MODEL, set WEIR_MODEL`,
		"{type: agent, config: {message: Hi}}": "No chat model is chosen",
		"{type: reason}":                       "No chat model is chosen",
		"{type: flowdrop_ai_provider_simple_chat, config: {message: Hi, model: anthropic/x}}":                          "Set ANTHROPIC_API_KEY",
		"{type: flowdrop_ai_provider_chat, config: {message: Hi, model: opnai/x}}":                                     `Did you mean "openai"?`,
		"{type: flowdrop_ai_provider_embeddings, config: {text: a}}":                                                   "WEIR_EMBEDDING_MODEL",
		"{type: flowdrop_ai_provider_moderation, config: {text: a, model: anthropic/x}}":                               "has no moderation models",
		"{type: flowdrop_ai_provider_rerank, config: {query: a, documents: [a]}}":                                      "WEIR_RERANK_MODEL",
		"{type: documents_upsert, config: {id: a, text: a, embed: true}}":                                              "WEIR_EMBEDDING_MODEL",
		"{type: flowdrop_workflow_branch}":                                                                             `Node "deep" of the sub-workflow "leaf" cannot run.`,
		"{type: workflow_executor, config: {workflow_id: leaf}}":                                                       `of the sub-workflow "leaf"`,
		"{type: map, config: {items: [1], workflow: {inputs: {item: inner.message}, nodes: {inner: " + asking + "}}}}": `Node "inner" of the sub-workflow`,
	} {
		source := "nodes: {first: {type: http_request, confirm: false, config: {url: 'SITE/first'}}, n: " + second + "}\nedges: [first.trigger -> n.trigger]"
		if r, err := app.Run(t.Context(), parse(t, site.In(source)), weir.Input{}); r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a refusal with %q", second, err, want)
		}
	}
	site.Called("/first", 0)
}

func TestAModelThatATagNamesIsCheckedWhenItsNodeRuns(t *testing.T) {
	mock := mocked(t, llm.OpenAI, modeltest.Say("Hello"))
	t.Setenv("WEIR_MODEL", "")
	source := alone("chat", `message: Hi, model: "${{ vars.MODEL }}"`)
	t.Setenv("WEIR_VAR_MODEL", "anthropic/large")
	_, err := run(t, source)
	must(t, err)
	same(t, []string{mock.Requests()[0].Kind, mock.Requests()[0].Model}, "[anthropic large]")
	t.Setenv("WEIR_VAR_MODEL", "nobody/large")
	_, err = run(t, source)
	failed(t, err, "model_not_configured", `needs the provider "nobody"`)
}

func answering(t *testing.T) *modeltest.Mock {
	mock := mocked(t, llm.OpenAI)
	mock.Respond(modeltest.Parrot)
	return mock
}

// Each call of the mock uses 15 tokens.
func TestTheCallThatPassesTheBudgetEndsTheRun(t *testing.T) {
	mock := answering(t)
	const three = "\nnodes: {a: " + asking + ", b: " + asking + ", c: " + asking + ", sorry: {type: text_output, config: {text: Sorry}}}" +
		"\nedges: [a.trigger -> b.trigger, b.trigger -> c.trigger, b.error -> sorry.trigger]"
	r, err := run(t, "token_budget: 29"+three)
	failed(t, err, "token_budget_exceeded", "The run has used 30 tokens, and its budget is 29.")
	same(t, []any{r.Status, r.Usage, r.Replies, len(mock.Requests())}, "[failed {20 10 2} [] 2]")
	r, err = run(t, "token_budget: 45"+three)
	must(t, err)
	same(t, r.Usage, "{30 15 3}")
}

func TestABudgetStopsAnAgentBeforeItsNextToolRuns(t *testing.T) {
	mock, site := mocked(t, llm.OpenAI), servertest.NewSite(t)
	mock.Respond(func(modeltest.Request) modeltest.Reply {
		return modeltest.Use("fetch", site.In(`{"url": "SITE/page"}`))
	})
	_, err := open(t, weir.Config{AllowHosts: []string{"127.0.0.1"}}).Run(t.Context(), parse(t, `
token_budget: 40
nodes: {agent: {type: agent, config: {message: Go}}, fetch: {type: http_request, confirm: false}}
edges: [fetch.tool -> agent.tool]`), weir.Input{})
	failed(t, err, "token_budget_exceeded", "used 45 tokens")
	same(t, len(mock.Requests()), "3")
	site.Called("/page", 2)
}

func TestSubworkflowsSpendTheirCallersBudget(t *testing.T) {
	mock := answering(t)
	const child = "id: child\ninputs: {item: a.message}\ntoken_budget: 1000\nnodes: {a: " + asking + ", b: " + asking + "}\nedges: [a.trigger -> b.trigger]"
	const each = "\nnodes: {each: {type: map, config: {items: [1, 2, 3, 4], workflow_id: child, concurrency: 1, on_failure: collect}}}"
	r, err := run(t, "token_budget: 40"+each, child)
	failed(t, err, "token_budget_exceeded", "used 45 tokens")
	same(t, []any{r.Usage.Calls, len(mock.Requests())}, "[3 3]")
	r, err = run(t, each, child)
	must(t, err)
	same(t, r.Usage, "{80 40 8}")
}
