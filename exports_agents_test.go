package weir_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// onBothAPIs gives a test a mock that is the only provider, whatever model an export names.
func onBothAPIs(t *testing.T, test func(*testing.T, *modeltest.Mock, weir.Config)) {
	for _, kind := range modeltest.Kinds {
		t.Run(kind, func(t *testing.T) {
			mock := modeltest.Start(t)
			test(t, mock, withMock(mock, kind, weir.Config{}))
			for _, request := range mock.Requests() {
				if request.Kind != kind {
					t.Errorf("a request went to %s", request.Kind)
				}
			}
		})
	}
}

func withMock(mock *modeltest.Mock, kind string, config weir.Config) weir.Config {
	config.Models = weir.DefaultModels{Chat: kind + "/mock"}
	for _, p := range mock.Settings(kind).Providers {
		if p.Kind == kind {
			config.Providers = append(config.Providers, weir.Provider{Name: p.Name, Kind: kind, BaseURL: p.BaseURL, APIKey: modeltest.Key})
		}
	}
	return config
}

// said writes a request's conversation as "role: content", with "NAME(ARGUMENTS)" for a call.
func said(request modeltest.Request) string {
	var lines []string
	for _, m := range request.Messages {
		parts := []string{m.Role, ": ", m.Content}
		for _, call := range m.ToolCalls {
			parts = append(parts, call.Name, "(", value.JSON(call.Arguments), ")")
		}
		lines = append(lines, strings.Join(parts, ""))
	}
	return strings.Join(lines, " | ")
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

func TestReasonerExport(t *testing.T) {
	inEveryFormat(t, "lets_create_a_reasoner", func(t *testing.T, w *workflow.Workflow) {
		onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock, config weir.Config) {
			mock.Script(modeltest.Use("adder", `{"values": [2, 3]}`), modeltest.Say("5"))
			run, err := openApp(t, config).Run(t.Context(), w, weir.Input{Message: "2+3?"})
			noError(t, err)
			equal(t, []any{run.Results.Object("chat_output.1").Get("message"), run.Warnings}, "[5 []]")
			requests := mock.Requests()
			equal(t, []any{len(requests), requests[0].Tools[0].Schema.Object("properties").Keys()}, "[2 [values]]")
			equal(t, said(requests[1]), `user: 2+3? | assistant: adder({"values":[2,3]}) | tool: 5`)
		})
	})
}

func fetching(t *testing.T, mock *modeltest.Mock, config *weir.Config) (url string) {
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Tides</h1>") }))
	t.Cleanup(page.Close)
	config.AllowHosts = []string{page.Listener.Addr().String()}
	mock.Script(modeltest.Use("http_request_get", `{"url": "`+page.URL+`"}`), modeltest.Say("done"))
	t.Cleanup(func() {
		if requests := mock.Requests(); len(requests) != 2 || !strings.Contains(requests[1].Last().Content, "Tides") || len(requests[1].Tools) != 2 {
			t.Errorf("the model was asked %+v", requests)
		}
	})
	return page.URL
}

func TestReactAgentExport(t *testing.T) {
	inEveryFormat(t, "react_agent_with_tools", func(t *testing.T, w *workflow.Workflow) {
		onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock, config weir.Config) {
			url := fetching(t, mock, &config)
			run, err := openApp(t, config).Run(t.Context(), w, weir.Input{Session: "one", Values: map[string]any{"message": url}})
			noError(t, err)
			equal(t, []any{run.Outputs.Get("message"), run.Outputs.Get("reason")}, "[done done]")
		})
	})
}

func TestReactAgentAsASubworkflowExport(t *testing.T) {
	data, err := os.ReadFile(testkit.Shared(t, "flowdrop/exports/workflows/flowdrop_node_type.flowdrop_node_type.flowdrop_workflow_react_agent_with_tools.yml"))
	noError(t, err)
	nodeType, err := document.Parse(data)
	noError(t, err)
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock, config weir.Config) {
		url := fetching(t, mock, &config)
		config.Workflows, config.NodeTypes = []*workflow.Workflow{readExport(t, "react_agent_with_tools")}, []*value.Object{nodeType.Value.(*value.Object)}
		run, err := openApp(t, config).Run(t.Context(), readExport(t, "bench_5_react_agent"), weir.Input{Values: map[string]any{"url": url}})
		noError(t, err)
		equal(t, run.Results.Object("chat_output.3").Get("message"), "done")
	})
}

func TestChatProcessorExport(t *testing.T) {
	type nodeTypes struct {
		Types []string `json:"node_types"`
	}
	standIn := node.New("get_node_types", func(context.Context, struct{}) (nodeTypes, error) { return nodeTypes{[]string{"logger"}}, nil })
	w := readExport(t, "flowdrop_chat_processor_v2")
	for i, name := range []string{"message", "state", "key"} { // The ports that its site's module seeds.
		w.Inputs = append(w.Inputs, workflow.Port{Name: name, NodeID: fmt.Sprint("text_input.", i+1), Port: "data"})
	}
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock, config weir.Config) {
		config.Nodes = []*node.Processor{standIn}
		app := openApp(t, config)
		for _, message := range []string{"Add a logger", "Thanks"} {
			mock.Script(modeltest.Say("Re: " + message))
			run, err := app.Run(t.Context(), w, weir.Input{Values: map[string]any{"message": message, "state": "{}", "key": "chat"}})
			noError(t, err)
			equal(t, run.Results.Object("data_shaper.1").Object("data").Get("message"), message)
			equal(t, run.Replies, []string{"Re: " + message})
		}
		equal(t, said(mock.Requests()[1]), "user: Add a logger | assistant: Re: Add a logger | user: Thanks")
	})
}

// aincientTypes stands in for one site's own reason, invoke and tool types.
func aincientTypes(config weir.Config) weir.Config {
	builtIn := func(id string) *node.Processor {
		all := nodes.All()
		return all[slices.IndexFunc(all, func(p *node.Processor) bool { return p.ID() == "flowdrop_node_processor:"+id })]
	}
	reason := catalog.DefaultType(builtIn("reason"))
	reason.Set("id", "aincient_reason")
	reason.Set("reserved_port_exposure", value.ObjectOf("error", true))
	for _, name := range []string{"has_tool_calls", "tool_calls", "assistant_message"} {
		reason.Object("outputs").Object(name).Set("exposed_by_default", true)
	}
	reason.Object("parameters").Object("systemPrompt").Set("exposed_by_default", true)
	invoke := builtIn("tool_invoke")
	outputs := value.ObjectOf("properties", value.ObjectOf("tool_messages", &value.Object{}, "produced_any", &value.Object{}))
	config.NodeTypes = []*value.Object{reason}
	config.Nodes = []*node.Processor{node.NewUntyped("aincient_flows_aincient_invoke", invoke.Parameters(), outputs,
		func(ctx context.Context, params *value.Object) (*value.Object, error) {
			out, err := invoke.Run(ctx, params)
			return value.ObjectOf("tool_messages", out.Get("tool_messages"), "produced_any", out.Get("executed_any")), err
		}, node.TakesTools)}
	type answer struct {
		Result string `json:"result"`
	}
	for _, name := range []string{"list_pages", "studio_tour"} {
		tool := node.New("aincient_flows_aincient_capability_"+name,
			func(context.Context, struct{}) (answer, error) { return answer{"from " + name}, nil }, node.Description{Tool: true})
		shown := catalog.DefaultType(tool)
		shown.Set("reserved_port_exposure", value.ObjectOf("tool", true))
		config.Nodes, config.NodeTypes = append(config.Nodes, tool), append(config.NodeTypes, shown)
	}
	return config
}

func TestOperatorAgentLoopExport(t *testing.T) {
	w := readExport(t, "aincient_operator_agent_loop")
	onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock, config weir.Config) {
		app := openApp(t, aincientTypes(config))
		mock.Respond(func(request modeltest.Request) modeltest.Reply {
			switch request.Last().Content {
			case "Hi":
				return modeltest.Reply{Status: http.StatusBadRequest, Text: "No."}
			case "Pages?":
				return modeltest.Use(request.Tools[0].Name, "{}")
			}
			return modeltest.Say("It is " + request.Last().Content)
		})
		run, err := app.Run(t.Context(), w, weir.Input{Message: "Hi"})
		noError(t, err)
		equal(t, []any{run.Status, run.Results.Object("chat_output.2").Get("message"), run.Results.Has("chat_output.1")}, "[completed something went wrong! false]")
		run, err = app.Run(t.Context(), w, weir.Input{Message: "Pages?"})
		noError(t, err)
		equal(t, run.Replies, "[It is from list_pages]")
	})
}
