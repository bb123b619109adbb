package mcp_test

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/weirflow/weir/internal/api/tools"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const greet = `
id: greet
description: Greets somebody.
mcp_tool: true
inputs:
  name: {to: say.name, required: true, description: Who is greeted.}
  ticket: say.ticket
nodes:
  say:
    type: data_mapper
    inputs: {name: {dataType: string}, ticket: {}}
    outputs: {text: "'Hello, ' ~ name", ticket_seen: ticket}
outputs: {text: say.text, ticket: say.ticket_seen}
`

type bearer string

func (token bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(req)
}

type client struct {
	t *testing.T
	*sdk.ClientSession
}

func connectBy(t *testing.T, transport sdk.Transport, version string) client {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return client{t, session}
}

func overHTTP(as *servertest.Client) sdk.Transport {
	return &sdk.StreamableClientTransport{Endpoint: as.URL + "/mcp", HTTPClient: &http.Client{Transport: bearer(as.Token)}}
}

func connect(t *testing.T, as *servertest.Client) client { return connectBy(t, overHTTP(as), "") }

func (c client) tools() (names []string, byName map[string]*sdk.Tool) {
	c.t.Helper()
	byName = map[string]*sdk.Tool{}
	for tool, err := range c.Tools(c.t.Context(), nil) {
		if err != nil {
			c.t.Fatal(err)
		}
		names, byName[tool.Name] = append(names, tool.Name), tool
	}
	return names, byName
}

func (c client) try(name string, arguments ...any) (text string, failed bool) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: name, Arguments: value.ObjectOf(arguments...)})
	if err != nil {
		c.t.Fatalf("%s: %v", name, err)
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func (c client) call(name string, arguments ...any) (result *value.Object) {
	c.t.Helper()
	if text, failed := c.try(name, arguments...); failed || value.Unmarshal([]byte(text), &result) != nil {
		c.t.Fatalf("%s: %s", name, text)
	}
	return result
}

func (c client) refused(want, name string, arguments ...any) {
	c.t.Helper()
	if text, failed := c.try(name, arguments...); !failed || !strings.Contains(text, want) {
		c.t.Errorf("%s gave %s, want an error with %q", name, text, want)
	}
}

func same(t *testing.T, got any, want string) {
	t.Helper()
	if text := value.JSON(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestAWorkflowThatOptsInIsAToolInEveryVersionAndByBothTransports(t *testing.T) {
	t.Parallel()
	s := servertest.Spawn(t, "")
	s.Publish(greet, `{id: private, nodes: {log: {type: logger}}}`)
	overStdio := func() sdk.Transport {
		cmd := s.Command()
		cmd.Args, cmd.Env = []string{cmd.Path, "mcp"}, []string{"WEIR_URL=" + s.URL, "WEIR_TOKEN=" + s.Token}
		return &sdk.CommandTransport{Command: cmd}
	}
	for _, version := range sdk.SupportedProtocolVersions() {
		for _, transport := range []sdk.Transport{overHTTP(s.Client), overStdio()} {
			c := connectBy(t, transport, version)
			if got := c.InitializeResult().ProtocolVersion; got != version {
				t.Errorf("%T agreed on %s, want %s", transport, got, version)
			}
			names, listed := c.tools()
			if slices.Contains(names, "private") || listed["greet"] == nil {
				t.Fatalf("the tools are %q", names)
			}
			schema, _ := json.Marshal(listed["greet"].InputSchema)
			if !strings.Contains(string(schema), `"description":"Who is greeted."`) || !strings.Contains(string(schema), `"required":["name"]`) {
				t.Errorf("the schema is %s", schema)
			}
			same(t, c.call("greet", "name", "Ada", "ticket", int64(9007199254740993)).Get("outputs"), `{"text":"Hello, Ada","ticket":9007199254740993}`)
			c.refused(`"name" is required`, "greet", "name", nil)
			c.refused(`"title" is not an input`, "greet", "title", "Ada")
			if _, err := c.CallTool(t.Context(), &sdk.CallToolParams{Name: "private"}); err == nil || !strings.Contains(err.Error(), "unknown tool") {
				t.Errorf("a workflow that has not opted in gave %v", err)
			}
			c.Close()
		}
	}
}

func TestOnlyWhatIsPublishedIsOffered(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	c := connect(t, s.Client)
	offered := func(want bool) {
		t.Helper()
		if names, _ := c.tools(); slices.Contains(names, "greet") != want {
			t.Errorf("the tools are %q", names)
		}
	}
	c.call("weir_save_draft", "id", "greet", "yaml", greet)
	offered(false)
	s.Do("POST /api/v1/workflows/greet/publish", nil).Is(http.StatusOK)
	offered(true)
	s.Do("POST /api/v1/workflows/greet/unpublish", nil).Is(http.StatusOK)
	offered(false)

	for _, id := range []string{"weir_get_run", "two words"} {
		verdict := c.call("weir_validate_workflow", "yaml", strings.Replace(greet, "greet", id, 1))
		if verdict.Get("valid") != false || !strings.Contains(verdict.String(), "cannot be the name of an MCP tool") {
			t.Errorf("%s: %s", id, verdict)
		}
	}
}

func TestAToolSaysWhenItsRunFailsOrWaits(t *testing.T) {
	t.Parallel()
	s, site := servertest.Start(t, servertest.Options{}), servertest.NewSite(t)
	s.Publish(
		`{id: broken, mcp_tool: true, nodes: {sum: {type: data_mapper, outputs: {n: "1 / 0"}}}}`,
		`{id: later, mcp_tool: true, strategy: asynchronous, nodes: {log: {type: logger}}}`,
		site.In(`{id: gated, mcp_tool: true, nodes: {send: {type: http_request, config: {method: POST, url: SITE/send, approval: {link: true}}}}}`),
	)
	c := connect(t, s.Client)
	c.refused("RUN_FAILED", "broken")
	s.Await(c.call("later").Text("id"), "completed")

	paused := c.call("gated")
	if paused.Text("status") != "paused" || !strings.Contains(paused.Text("note"), s.URL+"/runs/"+paused.Text("id")) {
		t.Errorf("got %s", paused)
	}
	link := s.Get("/api/v1/runs/" + paused.Text("id")).String("questions.0.url")
	if run := c.call("weir_get_run", "id", paused.Text("id")); len(run.List("questions")) != 1 || strings.Contains(run.String(), link) {
		t.Errorf("a model must see the question, and not the link that answers it: %s", run)
	}
	site.Called("/send", 0)
}

func TestAnAssistantWritesRunsAndInspectsAWorkflow(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	c := connect(t, s.User("eve", "editor"))

	guide, _ := c.try("weir_get_guide")
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(guide)[1]
	verdict := c.call("weir_validate_workflow", "yaml", example)
	same(t, []any{verdict.Get("valid"), verdict.Get("problems"), verdict.Get("gates")}, `[true,[],[{"node_id":"fetch","may_waive":true}]]`)

	if found := c.call("weir_list_node_types", "search", "TEMPLATE").String(); !strings.Contains(found, "prompt_template") || strings.Contains(found, "foreach") {
		t.Errorf("the search found %s", found)
	}
	described := c.call("weir_get_node_types", "ids", []any{"http_request"}).Object("http_request")
	if !strings.Contains(described.Object("settings").Text("method"), "GET") || !described.Object("outputs").Has("json") || described.Get("asks_for_confirmation") != true {
		t.Errorf("the type is %s", described)
	}
	c.refused(`Did you mean "http_request"?`, "weir_get_node_types", "ids", []any{"http_requst"})
	c.refused("INVALID_ARGUMENTS", "weir_get_node_types", "id", "logger")
	same(t, c.call("weir_validate_workflow", "yaml", "nodes: [").Get("valid"), "false")

	const faulty = "name: Long\nnodes:\n  say: {type: prompt_templat, config: {template: '{% for i in 1..3000 %}é{% endfor %}'}}\noutputs: {text: say.prompt}\n"
	saved := c.call("weir_save_draft", "id", "long", "yaml", faulty)
	if problem := saved.List("problems")[0].(*value.Object); saved.Get("valid") != false || problem.Get("line") != int64(3) {
		t.Errorf("got %s", saved)
	}
	c.refused("WORKFLOW_EXISTS", "weir_save_draft", "id", "long", "yaml", faulty)
	read := c.call("weir_get_workflow", "id", "long")
	mended := strings.Replace(read.Text("yaml"), "prompt_templat", "prompt_template", 1)
	same(t, c.call("weir_save_draft", "id", "long", "yaml", mended, "revision", read.Get("revision")).Get("valid"), "true")
	c.refused("STALE_REVISION", "weir_save_draft", "id", "long", "yaml", faulty, "revision", read.Get("revision"))

	c.refused("NOT_PUBLISHED", "weir_run_workflow", "id", "long")
	run := c.call("weir_run_workflow", "id", "long", "draft", true)
	same(t, run.Object("outputs").Text("text") == strings.Repeat("é", 3000), "true")
	if jobs := c.call("weir_list_jobs", "run_id", run.Get("id")).String(); !strings.Contains(jobs, "é… (1000 more characters)") {
		t.Errorf("the jobs are %.300s", jobs)
	}
}

func TestSavingAnOutlineKeepsWhatTheEditorStored(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	s.Do("POST /api/v1/workflows", `{"document": {"id": "drawn", "name": "Drawn", "uuid": "kept", "nodes": [
		{"id": "a", "position": {"x": 7, "y": 9}, "data": {"label": "A", "metadata": {"node_type_id": "prompt_template"}, "config": {"template": "<b>"}}},
		{"id": "b", "position": {"x": 500, "y": 9}, "data": {"label": "B", "metadata": {"node_type_id": "text_output"}, "config": {"text": "old"}}}
	], "edges": [{"id": "e1", "source": "a", "sourceHandle": "a-output-prompt", "target": "b", "targetHandle": "b-input-text", "style": "bold"}]}}`).Is(http.StatusCreated)
	before := s.Get("/api/v1/workflows/drawn").Body.Object("document").String()

	c := connect(t, s.Client)
	outline := c.call("weir_get_workflow", "id", "drawn").Text("yaml")
	if strings.Contains(outline, "position") || strings.Contains(outline, "extra") {
		t.Errorf("the outline is\n%s", outline)
	}
	c.call("weir_save_draft", "id", "drawn", "revision", 1, "yaml", strings.Replace(outline, "old", "new", 1))
	same(t, s.Get("/api/v1/workflows/drawn").At("document"), strings.Replace(before, `"old"`, `"new"`, 1))
}

func TestEachToolAnswersAndRefusesAsItsRouteDoes(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-21")
	s := servertest.Start(t, servertest.Options{})
	s.Publish(greet)
	runID := s.Run("greet", `{"name": "Ada", "ticket": 1}`).String("id")
	c := connect(t, s.Client)
	same(t, c.call("weir_list_workflows"), s.Get("/api/v1/workflows").Text)
	same(t, c.call("weir_list_runs"), s.Get("/api/v1/runs").Text)
	same(t, c.call("weir_get_run", "id", runID), s.Get("/api/v1/runs/"+runID).Text)
	same(t, c.call("weir_list_jobs", "run_id", runID), s.Get("/api/v1/runs/"+runID+"/jobs").Text)

	own := tools.New(s.Router).Own(service.As(t.Context(), service.System))
	for _, permission := range s.Service.Held(service.System) {
		holder := s.Holding(permission)
		var want, got []string
		for _, tool := range own {
			if slices.ContainsFunc(tool.Routes, func(route string) bool {
				return holder.Do(strings.NewReplacer(" ", " /api/v1", "{id}", "none").Replace(route), "{}").Status != http.StatusForbidden
			}) {
				want = append(want, tool.Name)
			}
		}
		if want == nil {
			continue
		} else if slices.Contains(want, "weir_run_workflow") {
			want = append(want, "greet")
		}
		c := connect(t, holder)
		got, _ = c.tools()
		for _, name := range want {
			if !slices.Contains(got, name) {
				t.Errorf("with %q, %s is missing from %q", permission, name, got)
			}
		}
		for _, tool := range own {
			if !slices.Contains(got, tool.Name) {
				c.refused("FORBIDDEN", tool.Name)
			} else if !slices.Contains(want, tool.Name) && tool.Name != "weir_list_jobs" { // Its route also needs to see the run.
				t.Errorf("with %q, %s is listed though its route is closed", permission, tool.Name)
			}
		}
	}
	connect(t, s.Holding(service.ViewOwnRun)).refused("FORBIDDEN", "weir_get_run", "id", runID)
}

func TestNoToolBringsInAGatedNode(t *testing.T) {
	t.Parallel()
	shell := node.New("shell", func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil }, node.NeedsPermission{Permission: "run shells"})
	s := servertest.Start(t, servertest.Options{Options: local.Options{Processors: []*node.Processor{shell}}})
	const gated = `{nodes: {run: {type: shell}}}`
	editor := connect(t, s.User("eve", "editor"))
	editor.refused("NODE_FORBIDDEN", "weir_save_draft", "id", "sly", "yaml", gated)
	editor.call("weir_save_draft", "id", "sly", "yaml", `{nodes: {run: {type: logger}}}`)
	editor.refused("NODE_FORBIDDEN", "weir_save_draft", "id", "sly", "yaml", gated, "revision", 1)
	connect(t, s.Client).call("weir_save_draft", "id", "sly", "yaml", gated, "revision", 1)
	editor.refused("NODE_FORBIDDEN", "weir_run_workflow", "id", "sly", "draft", true)
	same(t, editor.call("weir_get_node_types", "ids", []any{"shell"}).Object("shell").Get("requires"), `"run shells"`)
}

func TestTheDoorNeedsATokenAndOffersNoStream(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	s.As("").Do("POST /mcp", "{}").Refused(http.StatusUnauthorized, "UNAUTHENTICATED")
	s.Do("GET /mcp", nil).Is(http.StatusMethodNotAllowed)
	s.With("Accept", "application/json, text/event-stream").Do("POST /mcp", "{").Is(http.StatusBadRequest)
}
