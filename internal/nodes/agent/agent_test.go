package agent_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func parse(t *testing.T, source string) *workflow.Workflow {
	t.Helper()
	w, err := workflow.Parse("test.yaml", []byte(source))
	must(t, err)
	return w
}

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

func open(t *testing.T, workflows ...*workflow.Workflow) *weir.App {
	t.Helper()
	app, err := weir.Open(weir.Config{Workflows: workflows, Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	t.Cleanup(func() { must(t, app.Close()) })
	return app
}

func onBothAPIs(t *testing.T, test func(*testing.T, *modeltest.Mock)) {
	for _, kind := range modeltest.Kinds {
		t.Run(kind, func(t *testing.T) {
			mock := modeltest.Start(t)
			mock.Setenv(t, kind)
			test(t, mock)
		})
	}
}

func contents(request modeltest.Request) string {
	var texts []string
	for _, m := range request.Messages {
		texts = append(texts, m.Content)
	}
	return strings.Join(texts, "|")
}

// adder has SETTINGS for the agent's.
const adder = `
nodes:
  chat: {type: chat_input}
  agent: {type: agent, config: {SETTINGS}}
  add: {type: calculator, config: {operation: add}}
edges: [chat.message -> agent.message, add.tool -> agent.tool]
outputs: {text: agent.text, data: agent.data, usage: agent.usage, truncated: agent.truncated}`

func adderWith(t *testing.T, settings string) *workflow.Workflow {
	return parse(t, strings.Replace(adder, "SETTINGS", settings, 1))
}

func TestAnAgentCallsToolsUntilItHasAnAnswer(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		mock.Script(
			modeltest.Reply{Text: "Adding.", Calls: []modeltest.Call{{Name: "add", Arguments: `{"values": [1, 2]}`}, {Name: "add", Arguments: `{"values": 7}`}}},
			modeltest.Use("add", `{"values": [3, 4]}`), modeltest.Say("7"))
		run, err := open(t).Run(t.Context(), adderWith(t, "system_prompt: Count., temperature: 0"), weir.Input{Message: "Sum?"})
		must(t, err)
		same(t, run.Outputs, `{"text":"7","data":null,"usage":{"input_tokens":30,"output_tokens":15,"calls":3},"truncated":false}`)
		last := mock.Requests()[2]
		same(t, []any{last.System, *last.Temperature, contents(last)}, `[Count. 0 Sum?|Adding.|3|Error: The parameter "values" must be a list, not a whole number.||7]`)
	})
}

func TestAnAgentRemembersItsSession(t *testing.T) {
	testkit.Covers(t, "MEM-13")
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		mock.Respond(modeltest.Parrot)
		app := open(t)
		ask := func(settings, session, message string) int {
			_, err := app.Run(t.Context(), adderWith(t, settings), weir.Input{Message: message, Session: session})
			must(t, err)
			requests := mock.Requests()
			return len(requests[len(requests)-1].Messages)
		}
		same(t, []int{ask("", "a", `call add {"values": [1]}`), ask("", "a", "again"), ask("", "b", "other"), ask("", "", "alone"), ask("", "", "alone")}, "[3 5 1 1 1]")
		same(t, []int{ask("memory: none", "a", "forgetful"), ask("history: [{role: user, content: x}, {role: assistant, content: y}]", "a", "told")}, "[1 3]")
		for range 2 { // With no message there is no session, and such runs share nothing.
			_, err := app.Run(t.Context(), parse(t, "id: alone\nnodes: {agent: {type: agent, config: {message: Hi}}}"), weir.Input{})
			must(t, err)
			requests := mock.Requests()
			same(t, len(requests[len(requests)-1].Messages), "1")
		}
		for range 5 { // The strict mock refuses a result without its call.
			ask("max_messages: 3", "c", `call add {"values": [1]}`)
		}
	})
}

func TestAnAgentAnswersToASchema(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		mock.Script(modeltest.Use("add", `{"values": [1, 2]}`), modeltest.Say(`{"sum": 3}`))
		run, err := open(t).Run(t.Context(), adderWith(t, "schema: {type: object, properties: {sum: {type: integer}}, required: [sum]}"), weir.Input{Message: "Sum?"})
		must(t, err)
		same(t, run.Outputs.Get("data"), `{"sum":3}`)
	})
}

func TestAnAgentsLimits(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		app, again := open(t), modeltest.Use("add", `{"values": [123456]}`)
		mock.Script(again, again)
		run, err := app.Run(t.Context(), adderWith(t, "max_turns: 2, max_result_length: 4"), weir.Input{Message: "Sum?"})
		same(t, []any{err, run.Results.Has("add"), run.Results.Has("add:1")},
			`[node "agent" failed: The model still wanted tools after 2 turns. Raise max_turns, or make the task smaller. true false]`)
		same(t, mock.Requests()[1].Last().Content, "1234\n[Cut here. The whole result has 6 characters.]")
		same(t, run.Warnings, `[{agent The tool "add" gave 6 characters, and the model was given the first 4. Raise max_result_length for more.}]`)

		mock.Script(modeltest.Reply{Text: "It is", Truncated: true})
		run, err = app.Run(t.Context(), adderWith(t, ""), weir.Input{Message: "Sum?"})
		must(t, err)
		same(t, []any{run.Outputs.Get("truncated"), len(run.Warnings)}, "[true 1]")
	})
}

func TestARetriedAgentGoesOnFromItsLastTurn(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		busy := modeltest.Reply{Status: http.StatusTooManyRequests, RetryAfter: "0"}
		mock.Script(modeltest.Use("add", `{"values": [1]}`))
		failures := 0
		mock.Respond(func(modeltest.Request) modeltest.Reply {
			if failures++; failures < 7 { // More than the client tries by itself.
				return busy
			}
			return modeltest.Say("1")
		})
		run, err := open(t).Run(t.Context(), adderWith(t, "maxRetries: 3"), weir.Input{Message: "Sum?"})
		must(t, err)
		same(t, []any{run.Outputs.Get("text"), run.Results.Keys()}, "[1 [chat add agent]]")
	})
}

func TestASubworkflowAndAnotherAgentAreTools(t *testing.T) {
	shout := parse(t, `
id: shout
description: Says it louder.
nodes: {upper: {type: text_processor, config: {operation: uppercase}}}
inputs: {words: upper.text}
outputs: {result: upper.text}`)
	boss := parse(t, `
nodes:
  boss: {type: agent, config: {message: Go}}
  helper: {type: agent, config: {instanceDescription: Helps., system_prompt: Help.}}
  shout: {type: flowdrop_workflow_shout}
edges: [helper.tool -> boss.tool, shout.tool -> helper.tool]
outputs: {text: boss.text}`)
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock) {
		mock.Script(modeltest.Use("helper", `{"message": "Shout hi", "model": "other/model"}`), modeltest.Use("shout", `{"words": "hi"}`), modeltest.Say("HI!"), modeltest.Say("Done"))
		run, err := open(t, shout).Run(t.Context(), boss, weir.Input{})
		must(t, err)
		requests := mock.Requests()
		offered, _ := value.From([]any{requests[0].Tools[0], requests[1].Tools[0].Description, requests[1].Tools[0].Schema.Object("properties").Keys()})
		same(t, value.JSON(offered), `[{"name":"helper","description":"Helps.","schema":{"type":"object","properties":{"message":{"description":"What the agent is asked. Any value but a text is written as JSON."}},"required":["message"]}},"Says it louder.",["words"]]`)
		same(t, []any{contents(requests[2]), contents(requests[3]), run.Outputs}, `[Shout hi||HI Go||{"text":"HI!"} {"text":"Done"}]`)
	})
}

func TestToolWiringIsCheckedBeforeARun(t *testing.T) {
	testkit.Covers(t, "CMP-9", "CMP-10", "DATA-10", "DATA-12", "CMP-5", "EDGE-7")
	const agent = "a: {type: agent, config: {message: Hi}}"
	for _, c := range []struct{ nodes, edges, want string }{
		{agent + ", box: {type: toolbox}, x: {type: calculator, config: {instanceTitle: My Sum}}, my_sum: {type: calculator}",
			"x.tool -> box.tool, box.tool -> a.tool, my_sum.tool -> a.tool", `TOOL_NAME_COLLISION: Node "a" has two tools called "my_sum": the nodes "x" and "my_sum".`},
		{"a: {type: tool_invoke}, box: {type: toolbox}, x: {type: calculator, config: {instanceTitle: y}}, y: {type: calculator}",
			"x.tool -> box.tool, y.tool -> box.tool, box.tool -> a.tool", `TOOL_NAME_COLLISION: Node "a" has two tools called "y"`},
		{"x: {type: calculator}, log: {type: logger}", "{source: x, target: log, extra: {data: {edgeType: tool_availability}}}", "TOOL_CONSUMER_INVALID"},
		{agent + ", b: {type: toolbox}, c: {type: toolbox}", "b.tool -> c.tool, c.tool -> b.tool, c.tool -> a.tool", "TOOL_CYCLE: The tool edges form a cycle: c -> b -> c."},
		{agent + ", b: {type: agent}, c: {type: agent}", "b.tool -> c.tool, c.tool -> b.tool, c.tool -> a.tool", "TOOL_CYCLE"},
		{"x: {type: calculator}, log: {type: logger}", "x.tool -> log.tool", `TOOL_CONSUMER_INVALID: Node "x" is offered to node "log" (logger), which cannot use tools.`},
		{"x: {type: calculator}, y: {type: calculator}", "x.tool -> y.tool", "TOOL_CONSUMER_INVALID"},
		{agent + ", x: {type: stop}", "x.tool -> a.tool", `TOOL_NOT_EXPOSED: Node "x" is offered as a tool, and its type, stop, is not one.`},
	} {
		problems := open(t).Validate(parse(t, "nodes: {"+c.nodes+"}\nedges: ["+c.edges+"]"))
		if !strings.Contains(fmt.Sprint(problems), "error "+c.want) {
			t.Errorf("%s: %v", c.edges, problems)
		}
	}
	apart := "nodes: {" + agent + `, b: {type: agent, config: {message: Hi}}, x: {type: calculator, config: {instanceTitle: y}}, y: {type: calculator}}
edges: [x.tool -> a.tool, y.tool -> b.tool]`
	same(t, len(open(t).Validate(parse(t, apart))), "0")
	boxes := "nodes: {" + agent + `, x: {type: calculator}, y: {type: calculator, config: {instanceTitle: x}},
  box: {type: toolbox, config: {instanceTitle: x}}, unused: {type: toolbox}}
edges: [x.tool -> box.tool, box.tool -> a.tool, x.tool -> a.tool, x.tool -> unused.tool, y.tool -> unused.tool]`
	same(t, len(open(t).Validate(parse(t, boxes))), "0") // Only the leaves that a consumer reaches have names.
}

func TestListedToolsAreCheckedForTwinsOnceTheyAreKnown(t *testing.T) {
	testkit.Covers(t, "CMP-9")
	type in struct {
		Offer string         `json:"offer"`
		Call  *node.ToolCall `json:"__tool_call__"`
	}
	lister := node.New("lister", func(context.Context, in) (struct{}, error) { return struct{}{}, nil }, node.Description{Tool: true},
		node.ListsTools(func(_ context.Context, params *value.Object) ([]node.Tool, error) {
			return []node.Tool{{Name: params.Text("offer")}}, nil
		}))
	app, err := weir.Open(weir.Config{Nodes: []*node.Processor{lister}, Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	t.Cleanup(func() { must(t, app.Close()) })
	for offer, want := range map[string]string{"other": "", "add": "tool_name_collision"} {
		_, err := app.Run(t.Context(), parse(t, `
nodes:
  add: {type: calculator, config: {operation: add}}
  many: {type: lister, config: {instanceTitle: add, offer: `+offer+`}}
  invoke: {type: tool_invoke, config: {tool_calls: [{name: add, args: {values: [1]}}]}}
edges: [add.tool -> invoke.tool, many.tool -> invoke.tool]`), weir.Input{})
		if f, failed := errors.AsType[*weir.Failure](err); failed && f.Code != want || !failed && (err != nil || want != "") {
			t.Errorf("offering %s gave %v", offer, err)
		}
	}
}

func TestArtifactsAreCappedForARun(t *testing.T) {
	testkit.Covers(t, "RT-TOOL-3", "RT-TOOL-6")
	w := parse(t, `
nodes:
  draw: {type: data_mapper, config: {dynamicInputs: [{name: made, label: Made, dataType: array}], dynamicOutputs: [{name: artifacts, label: Artifacts, dataType: array, value: made}]}}
  invoke: {type: tool_invoke}
edges: [draw.tool -> invoke.tool]
inputs: {calls: invoke.tool_calls}
outputs: {kept: invoke.tool_artifacts, told: invoke.tool_messages}`)
	frame := 0 // It is taken off each payload's text, to meet a limit to the byte.
	draw := func(perCall int, kilobytes ...int) (kept int, warnings string) {
		var calls []any
		for sizes := range slices.Chunk(kilobytes, perCall) {
			var made []any
			for _, size := range sizes {
				made = append(made, map[string]any{"type": "page", "payload": []any{strings.Repeat("x", size<<10-frame)}})
			}
			calls = append(calls, map[string]any{"tool_call_id": fmt.Sprint("c", len(calls)), "name": "draw", "args": map[string]any{"made": made}})
		}
		run, err := open(t).Run(t.Context(), w, weir.Input{Values: map[string]any{"calls": calls}})
		must(t, err)
		if told := fmt.Sprint(run.Outputs.List("told")); strings.Contains(told, "payload") {
			t.Errorf("the model is told %.200s", told)
		}
		return len(run.Outputs.List("kept")), fmt.Sprint(run.Warnings)
	}
	const dropped = `[{draw An artifact "page" of the call "c%d" to the tool "draw" was dropped: %s.}]`
	same(t, fmt.Sprint(draw(1, 512, 511)), "1"+fmt.Sprintf(dropped, 0, "it is larger than 512 KB"))
	same(t, fmt.Sprint(draw(1, 500, 500, 500, 500, 500, 1)), "5"+fmt.Sprintf(dropped, 4, "a run keeps only 2 MB of them"))
	same(t, fmt.Sprint(draw(3, 500, 500, 500, 500, 500, 1)), "5"+fmt.Sprintf(dropped, 1, "a run keeps only 2 MB of them"))
	same(t, fmt.Sprint(draw(3, make([]int, 51)...)), "50"+fmt.Sprintf(dropped, 16, "a run keeps only 50"))
	frame = len(`[""]`)
	same(t, fmt.Sprint(draw(1, 512, 512, 512, 512)), "4[]")
}
