package model_test

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

func failed(t *testing.T, err error, code, words string) {
	t.Helper()
	if failure, ok := errors.AsType[*weir.Failure](err); !ok || failure.Code != code || !strings.Contains(failure.Message, words) {
		t.Errorf("got %#v, want %s with %q", err, code, words)
	}
}

func parse(t *testing.T, source string) *workflow.Workflow {
	t.Helper()
	w, err := workflow.Parse("test.yaml", []byte(source))
	must(t, err)
	return w
}

func open(t *testing.T, config weir.Config) *weir.App {
	t.Helper()
	config.Log = slog.New(slog.DiscardHandler)
	app, err := weir.Open(config)
	must(t, err)
	t.Cleanup(func() { must(t, app.Close()) })
	return app
}

func run(t *testing.T, source string, children ...string) (*weir.Run, error) {
	t.Helper()
	var config weir.Config
	for _, child := range children {
		config.Workflows = append(config.Workflows, parse(t, child))
	}
	return open(t, config).Run(t.Context(), parse(t, source), weir.Input{})
}

// alone is a workflow of one node of this family, whose id is n.
func alone(kind, settings string) string {
	return "nodes: {n: {type: flowdrop_ai_provider_" + kind + ", config: {" + settings + "}}}"
}

func outputs(t *testing.T, kind, settings string) *value.Object {
	t.Helper()
	r, err := run(t, alone(kind, settings))
	must(t, err)
	return r.Results.Object("n")
}

func mocked(t *testing.T, kind string, script ...modeltest.Reply) *modeltest.Mock {
	mock := modeltest.Start(t, script...)
	for _, variable := range llm.DefaultVariable {
		t.Setenv(variable, "")
	}
	mock.Setenv(t, kind)
	return mock
}

func onBothAPIs(t *testing.T, test func(*testing.T, *modeltest.Mock)) {
	for _, kind := range modeltest.Kinds {
		t.Run(kind, func(t *testing.T) { test(t, mocked(t, kind)) })
	}
}

func TestAChatSendsItsPromptHistoryAndImages(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		mock.Script(modeltest.Say("A cat."))
		out := outputs(t, "chat", `message: {what: [1]}, systemPrompt: Be brief., temperature: 0, maxTokens: 50, images: ["data:image/png;base64,AAAA"],
  history: [{role: user, content: Hi}, {role: system, content: Be kind.}, {role: assistant, content: Hello}]`)
		sent := mock.Requests()[0]
		same(t, []any{out.Get("response"), sent.System, *sent.Temperature, sent.MaxTokens}, "[A cat. Be brief.\n\nBe kind. 0 50]")
		same(t, []any{len(sent.Messages), sent.Messages[1].Content, sent.Last().Content, sent.Last().Images}, `[3 Hello {"what":[1]} [data:image/png;base64,AAAA]]`)
	})
}

func TestOnlySimpleChatTakesItsPromptAsPlainText(t *testing.T) {
	mock := mocked(t, llm.OpenAI, modeltest.Say("a"), modeltest.Say("b"))
	for _, kind := range []string{"chat", "simple_chat"} {
		outputs(t, kind, `message: Hi, systemPrompt: "I am {{ run.node_id }}"`)
	}
	same(t, []string{mock.Requests()[0].System, mock.Requests()[1].System}, "[I am n I am {{ run.node_id }}]")
}

const cityChat = `
nodes: {n: {type: flowdrop_ai_provider_chat, config: {message: Where, SCHEMA}}}
outputs: {text: n.response, data: n.data, truncated: n.truncated}`

const citySchema = "schema: {type: object, properties: {city: {type: string}}, required: [city]}"

func TestAChatGivesDataThatFitsItsSchema(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		source := strings.Replace(cityChat, "SCHEMA", citySchema, 1)
		mock.Script(modeltest.Say(`{"city": 7}`), modeltest.Say(`{"city": "Oslo"}`), modeltest.Say("Oslo"), modeltest.Say("{}"))
		r, err := run(t, source)
		must(t, err)
		same(t, []any{r.Outputs.Get("data"), r.Usage}, `[{"city":"Oslo"} {20 10 2}]`)
		r, err = run(t, source)
		failed(t, err, "model_reply_invalid", "city")
		same(t, r.Usage, "{20 10 2}")
	})
}

func TestAFaultySchemaIsRefusedByValidation(t *testing.T) {
	same(t, strings.Contains(open(t, weir.Config{}).Validate(parse(t, alone("chat", "message: Hi, schema: {type: text}"))).Error(), "not a valid JSON Schema"), "true")
}

func TestAReplyThatIsCutOffIsFlagged(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		mock.Script(modeltest.Reply{Text: "It is", Truncated: true}, modeltest.Reply{Text: `{"city": "Os`, Truncated: true})
		r, err := run(t, strings.Replace(cityChat, "SCHEMA", "maxTokens: 2", 1))
		must(t, err)
		same(t, r.Outputs, `{"text":"It is","data":null,"truncated":true}`)
		same(t, r.Warnings, "[{n The token limit cut off the reply of "+mock.Requests()[0].Kind+"/mock.}]")
		_, err = run(t, strings.Replace(cityChat, "SCHEMA", citySchema, 1))
		failed(t, err, "model_reply_truncated", "Raise the limit")
	})
}

func TestAProvidersRefusalTakesTheErrorEdge(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		mock.Script(modeltest.Reply{Status: http.StatusNotFound, Text: "No such model."})
		r, err := run(t, `
nodes: {n: {type: flowdrop_ai_provider_chat, config: {message: Hi}}, sorry: {type: text_output, config: {text: Sorry}}}
edges: [n.error -> sorry.trigger]`)
		must(t, err)
		same(t, []any{r.Replies, r.Usage.Calls}, "[[Sorry] 0]")
	})
}

func TestAModelsTextStaysText(t *testing.T) {
	const text = `${{ secrets.TOKEN }} ${{ vars.SHOP }} {{ run.id }} {{ "first".response }} {{ 6 * 7 }} {% if true %}x{% endif %}`
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		mock.Script(modeltest.Say(text), modeltest.Say("ok"), modeltest.Use("shout", value.ObjectOf("text", text).String()), modeltest.Say(text))
		r, err := open(t, weir.Config{Secrets: map[string]string{"TOKEN": "hunter22"}, Vars: map[string]string{"SHOP": "tea"}}).Run(t.Context(), parse(t, `
nodes:
  first: {type: flowdrop_ai_provider_chat, config: {message: Hi}}
  by_edge: {type: text_output}
  by_tag: {type: text_output, config: {text: '<{{ "first".response }}>'}}
  in_template: {type: prompt_template, config: {template: '<{{ variables }}>'}}
  second: {type: flowdrop_ai_provider_chat, config: {systemPrompt: '<{{ "first".response }}>'}}
  agent: {type: agent, config: {message: Go}}
  shout: {type: text_processor, config: {operation: trim}}
edges:
  - first.response -> by_edge.text
  - first.trigger -> by_tag.trigger
  - first.response -> in_template.variables
  - first.response -> second.message
  - second.trigger -> agent.trigger
  - shout.tool -> agent.tool
outputs: {edge: by_edge.text, tag: by_tag.text, template: in_template.prompt, agent: agent.text}`), weir.Input{})
		must(t, err)
		same(t, r.Outputs, value.ObjectOf("edge", text, "tag", "<"+text+">", "template", "<"+text+">", "agent", text).String())
		requests := mock.Requests()
		same(t, []string{requests[1].System, requests[1].Last().Content}, "[<"+text+"> "+text+"]")
		if result := requests[3].Last().Content; !strings.Contains(result, "${{ secrets.TOKEN }} ${{ vars.SHOP }} {{ run.id }}") {
			t.Errorf("the tool gave %s", result)
		}
	})
}

func TestAModelsTextCannotBeWiredInAsATemplate(t *testing.T) {
	problems := open(t, weir.Config{}).Validate(parse(t, `
nodes: {n: {type: flowdrop_ai_provider_chat, config: {message: Hi}}, fill: {type: prompt_template}}
edges: [n.response -> fill.template]`))
	if len(problems) != 1 || problems[0].Code != "MODEL_TEXT_AS_TEMPLATE" || !problems.HasErrors() {
		t.Error(problems)
	}
}

func TestEmbeddingsComeInTheOrderOfTheirTexts(t *testing.T) {
	mocked(t, llm.OpenAI)
	out := outputs(t, "embeddings", "model: openai/e, text: tea, texts: [cake, milk]")
	same(t, out.Get("embeddings"), fmt.Sprint([][]float64{modeltest.Vector("tea"), modeltest.Vector("cake"), modeltest.Vector("milk")}))
}

func TestModerationGivesItsVerdict(t *testing.T) {
	mocked(t, llm.OpenAI)
	t.Setenv("WEIR_MODERATION_MODEL", "openai/m")
	out := outputs(t, "moderation", "text: We attack at dawn")
	same(t, []any{out.Get("flagged"), out.Get("message"), out.Get("information")},
		`[true The text was flagged for violence. {"categories":["violence"],"scores":{"hate":0.01,"violence":0.9}}]`)
	out = outputs(t, "moderation", "text: Tea at four")
	same(t, []any{out.Get("flagged"), out.Get("message")}, "[false The text was not flagged.]")
}

func TestRerankOrdersTextsAndObjects(t *testing.T) {
	mocked(t, llm.OpenAI)
	const asked = "model: openai/r, query: green tea, "
	same(t, value.JSON(outputs(t, "rerank", asked+"top_n: 2, documents: [cake, {id: 7, text: green tea}, {content: tea}]").Get("results")),
		`[{"index":1,"score":1.0,"document":{"id":7,"text":"green tea"}},{"index":2,"score":0.5,"document":{"content":"tea"}}]`)
	same(t, len(outputs(t, "rerank", asked+"top_n: 9, documents: [cake]").List("results")), "1")
}

func TestNothingToAskAboutIsRefusedWithoutACall(t *testing.T) {
	mocked(t, llm.OpenAI)
	for source, words := range map[string]string{
		alone("chat", `message: " "`):                                                     "The message for the model is empty.",
		alone("chat", "message: Hi, images: [cat.png]"):                                   `The image "cat.png"`,
		alone("embeddings", "model: e"):                                                   "It has 0.",
		alone("embeddings", `model: e, texts: [a, " "]`):                                  "Item 2 of texts is empty",
		alone("embeddings", "model: e, text: a, texts: ["+strings.Repeat("a,", 2048)+"]"): "It has 2049.",
		alone("rerank", `model: r, query: " ", documents: [a]`):                           "The query is empty.",
	} {
		r, err := run(t, source)
		failed(t, err, "invalid_parameter", words)
		same(t, r.Usage.Calls, "0")
	}
}

func TestTheTypesThatWrapDrupalNameWhatToUse(t *testing.T) {
	for _, c := range []struct{ id, processor, use string }{
		{"flowdrop_ai_provider_guardrails", "flowdrop_ai_provider:guardrails", "Use flowdrop_ai_provider_moderation"},
		{"flowdrop_agents_ai_agents_executor", "flowdrop_agents:ai_agents_executor", "Use the agent node"},
	} {
		app := open(t, weir.Config{NodeTypes: []*value.Object{value.ObjectOf("id", "sites_own", "executor_plugin", c.processor)}})
		for kind, code := range map[string]string{c.id: "R9_NODE_TYPE_UNKNOWN", "sites_own": "R1_PLUGIN_MISSING"} {
			if problems := app.Validate(parse(t, "nodes: {n: {type: "+kind+"}}")); len(problems) != 1 || problems[0].Code != code || !strings.Contains(problems[0].Hint, c.use) {
				t.Errorf("%s: %v", kind, problems)
			}
		}
	}
}
