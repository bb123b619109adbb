package tools_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	chat     = "/api/v1/workflows/hello/chat/"
	original = `{id: hello, name: Hello, nodes: {say: {type: text_input, position: {x: 7, y: 9}, config: {defaultValue: '${{ secrets.WORD }}'}}}}`
	proposed = `{name: Hello, nodes: {say: {type: text_input, config: {defaultValue: '${{ secrets.WORD }}'}}, log: {type: logger}}, edges: [say.text -> log.message]}`
)

func start(t *testing.T, db string, script ...modeltest.Reply) (*servertest.Server, *modeltest.Mock) {
	model := modeltest.Start(t, script...)
	s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}, Options: local.Options{Models: model.Settings(llm.Anthropic)}})
	s.Do("PUT /api/v1/secrets/WORD", `{"value": "open sesame"}`).Is(http.StatusOK)
	s.Publish(original)
	return s, model
}

func propose(text string) modeltest.Reply {
	return modeltest.Use("propose_change", value.ObjectOf("summary", "Log the text.", "yaml", text).String())
}

func ask(c *servertest.Client, content string) *servertest.Reply {
	c.T.Helper()
	return c.Do("POST "+chat+"messages", value.ObjectOf("content", content, "wait", true))
}

func lastMessage(turn *servertest.Reply) string {
	messages := turn.Body.List("messages")
	return messages[len(messages)-1].(*value.Object).Text("id")
}

func told(t *testing.T, request modeltest.Request, want string) {
	t.Helper()
	if got := request.Last().Content; !strings.Contains(got, want) {
		t.Errorf("the model was told %s, want %s", got, want)
	}
}

func TestTheAssistantProposesAValidChangeAndOnlyTheAuthorSavesIt(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, model := start(t, db,
			modeltest.Use("weir_get_node_types", `{"ids": ["logger"]}`),
			propose(strings.Replace(proposed, "logger", "loger", 1)), propose(original),
			propose(`{nodes: {run: {type: mcp_command, config: {command: sh}}}}`),
			propose(proposed), modeltest.Say("Here is a logger."), modeltest.Say("It logs."))
		eve := s.User("eve", "editor")
		before := s.Get("/api/v1/workflows/hello")
		turn := ask(eve, "Log the text.").Is(http.StatusOK).Has("artifacts.#", "1").Has("artifacts.0.payload.summary", `"Log the text."`)

		asked := model.Requests()
		if system := asked[0].System; !strings.Contains(system, "${{ secrets.WORD }}") || strings.Contains(system, "open sesame") || strings.Contains(system, "position") {
			t.Errorf("the prompt is %s", system)
		}
		for i, want := range []string{`"name":"Logger"`, `Did you mean "logger"?`, "NO_CHANGE", "NODE_FORBIDDEN", "can now review"} {
			told(t, asked[i+1], want)
		}
		s.Get("/api/v1/workflows/hello").Has("revision", before.String("revision"))

		review := "POST " + chat + "messages/" + lastMessage(turn) + "/proposed"
		s.Do(review, nil).Refused(http.StatusNotFound, "PROPOSAL_NOT_FOUND")
		edited := func(from, to string) string {
			return strings.Replace(`{"document": `+before.String("document")+`}`, from, to, 1)
		}
		eve.Do(review, edited("secrets.WORD", "vars.WORD")).Refused(http.StatusConflict, "PROPOSAL_STALE")
		document := eve.Do(review, edited(`"x":7`, `"x":70`)).Is(http.StatusOK).Has("document.nodes.0.position.x", "70").Has("document.nodes.1.id", `"log"`).At("document")
		eve.Do("PUT /api/v1/workflows/hello/draft", value.ObjectOf("revision", before.At("revision"), "document", document)).Is(http.StatusOK)
		eve.Do(review, nil).Refused(http.StatusConflict, "PROPOSAL_APPLIED")

		ask(eve, "What does it do now?").Has("messages.1.content", `"It logs."`)
		if last := model.Requests()[6]; last.Messages[0].Content != "Log the text." || !strings.Contains(last.System, "say.text -> log.message") {
			t.Errorf("the next turn had %v", last.Messages)
		}
		s.Get(chat+"messages").Has("items", "[]")
		eve.Get(chat+"messages").Has("items.#", "9").Has("items.0.inputs", "null")
		eve.Do("DELETE "+chat+"messages", nil).Is(http.StatusNoContent)
		eve.Get(chat+"messages").Has("session_id", "null")
		model.Script(modeltest.Say("Hello."))
		if ask(eve, "Hi.").Is(http.StatusOK); len(model.Requests()[7].Messages) != 1 {
			t.Error("a cleared conversation is remembered")
		}
	})
}

func TestTheAssistantHasOnlyItsCallersPermissions(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-20")
	s, model := start(t, "")
	run := s.Run("hello", "{}").String("id")
	scoped := s.As(s.User("ada", "admin").Do("POST /api/v1/tokens", value.ObjectOf("name", "narrow",
		"scopes", []service.Permission{service.ViewWorkflows, service.EditWorkflows, service.ViewOwnRun})).Is(http.StatusCreated).String("token"))
	model.Script(modeltest.Use("weir_get_run", `{"id": "`+run+`"}`), modeltest.Say("I may not."))
	turn := ask(scoped, "Read that run.").Is(http.StatusOK).String("id")

	asked := model.Requests()
	var names []string
	for _, tool := range asked[0].Tools {
		names = append(names, tool.Name)
	}
	if want := []string{"weir_list_workflows", "weir_get_workflow", "weir_validate_workflow", "weir_list_runs", "weir_get_run", "propose_change"}; !slices.Equal(names, want) {
		t.Errorf("its tools are %q", names)
	}
	told(t, asked[1], "FORBIDDEN")

	// Its inputs name those permissions, so nothing else may start it.
	s.Do("POST /api/v1/runs/"+turn+"/rerun", nil).Refused(http.StatusConflict, "CANNOT_RERUN")
	s.Run(service.AssistantID, "{}").Refused(http.StatusNotFound, "WORKFLOW_NOT_FOUND")
	s.Do("POST /api/v1/sessions/"+s.Get("/api/v1/sessions").String("items.0.id")+"/turns", `{"content": "Again."}`).Refused(http.StatusConflict, "SESSION_HAS_NO_WORKFLOW")
	s.Do("POST /api/v1/convert", value.ObjectOf("to", "short", "text", `{id: a, nodes: {a: {type: assistant_tools}}}`)).Has("problems.0.severity", `"error"`)
	s.Get("/api/v1/runs").Has("items.#", "1")
}

func TestATurnOutlivesItsServerAndCanBeStopped(t *testing.T) {
	t.Parallel()
	never := make(chan struct{})
	s, model := start(t, "", propose(proposed), modeltest.Reply{Text: "Here", Hold: never}, modeltest.Say("Here it is."), modeltest.Reply{Text: "Well", Hold: never})
	run := s.Do("POST "+chat+"messages", `{"content": "Log it."}`).Is(http.StatusAccepted).String("id")
	servertest.Eventually(t, "the model is writing", func() bool { return len(model.Requests()) == 2 })
	ask(s.Client, "And?").Refused(http.StatusConflict, "SESSION_BUSY")
	s.Restart()
	s.Await(run, "completed")
	s.Get(chat+"messages").Has("items.#", "3").Has("items.2.content", `"Here it is."`).Has("items.1.artifacts.0.type", `"proposal"`)

	run = s.Do("POST "+chat+"messages", `{"content": "More."}`).String("id")
	servertest.Eventually(t, "the model is writing", func() bool { return len(model.Requests()) == 4 })
	s.Do("POST /api/v1/sessions/"+s.Get(chat+"messages").String("session_id")+"/stop", nil).Is(http.StatusOK)
	s.Await(run, "cancelled")
}

func TestWhatTheAssistantLacksIsNamedBeforeItStarts(t *testing.T) {
	for _, name := range []string{"WEIR_MODEL", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"} {
		t.Setenv(name, "")
	}
	s := servertest.Start(t, servertest.Options{})
	ask(s.Client, "Hi.").Refused(http.StatusNotFound, "WORKFLOW_NOT_FOUND")
	s.Publish(original)
	ask(s.Client, " ").Refused(http.StatusBadRequest, "MESSAGE_EMPTY")
	if reply := ask(s.Client, "Hi."); !strings.Contains(reply.String("error"), "WEIR_MODEL") {
		t.Errorf("got %s", reply.Text)
	}
	s.Get("/api/v1/sessions").Has("total", "0")
}

func TestFlowDropsEditorChatsWithTheAssistant(t *testing.T) {
	t.Parallel()
	const route = "/api/flowdrop/workflows/hello/chat/messages"
	s, _ := start(t, "", propose(proposed), modeltest.Say("Here."), modeltest.Reply{Status: http.StatusBadRequest, Text: "no such model"})
	s.Get(route).Has("data", "[]")
	s.Do("POST "+route, `{"message": "Log it.", "workflowState": {"nodes": []}, "history": []}`).Is(http.StatusOK).
		Has("data.content", `"Here.\n\nReview the proposed change at `+s.URL+`/workflows/hello"`)
	s.Get(route).Has("data", value.JSON([]node.Message{{Role: "user", Content: "Log it."}, {Role: "assistant", Content: "Here."}}))
	s.Do("POST "+route, `{"message": "Again."}`).Refused(http.StatusUnprocessableEntity, "ASSISTANT_FAILED")
	s.Do("POST "+route, `{"content": "Again."}`).Refused(http.StatusBadRequest, "INVALID_REQUEST")
	s.Do("DELETE "+route, nil).Is(http.StatusOK)
	s.Get(route).Has("data", "[]")
}
