package flowdrop_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const (
	playground = fd + "/playground/sessions/"
	chatEcho   = "id: echo\nnodes: {chat: {type: chat_input}, reply: {type: chat_output, label: Reply}}\nedges: [chat.message -> reply.message]"
	chatChoice = `
id: pick
nodes:
  chat: {type: chat_input}
  pick: {type: choice_input, config: {options: [{value: a, label: A}, {value: b, label: B}]}}
  reply: {type: chat_output}
edges: [chat.message -> pick.message, pick.selected -> reply.message]`
)

func newSession(c *servertest.Client, workflowID string) string {
	c.T.Helper()
	return c.Do("POST "+fd+"/workflows/"+workflowID+"/playground/sessions", nil).Is(http.StatusCreated).String("data.id")
}

func turn(c *servertest.Client, session, content string) *servertest.Reply {
	c.T.Helper()
	return c.Do("POST "+fd+"/session/"+session+"/turn?wait=1", value.ObjectOf("content", content))
}

func TestASessionHasOneRowAtEveryDoor(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "PLAY-1", "PLAY-2", "STORE-11", "STORE-12")
	s := serve(t, chatEcho)
	ada := s.User("ada", "editor")
	created := ada.Do("POST "+fd+"/workflows/echo/playground/sessions", `{"name": "First", "metadata": {"z": 1, "a": 2}}`).Is(http.StatusCreated)
	id, row := created.String("data.id"), value.JSON(created.At("data"))
	like(t, created.Body, `{"success":true,"data":{"id":<text>,"workflowId":"echo","name":"First","status":"idle","createdAt":<time>,"updatedAt":<time>,
		"metadata":{"z":1,"a":2},"executions":[],"owner":{"id":%q,"name":"ada"}}}`, ada.ID())
	ada.Get(playground+id).Has("data", row)
	ada.Get(fd+"/sessions/"+id).Has("data", row)
	s.Get(playground+id).Has("data", row) // The owner is not whoever asks.
	if _, err := s.Database().ExecContext(t.Context(), `UPDATE sessions SET created_at = 1000000000000000, changed_at = 1000000060000000`); err != nil {
		t.Fatal(err)
	}
	row = value.JSON(ada.Get(playground+id).Has("data.createdAt", `"2001-09-09T01:46:40+00:00"`).Has("data.updatedAt", `"2001-09-09T01:47:40+00:00"`).At("data"))
	ada.Get(fd+"/workflows/echo/playground/sessions?ids=1").Has("data", "["+row+"]")
	ada.Do("GET "+playground+"1", nil).Refused(http.StatusNotFound, "SESSION_NOT_FOUND")

	result := turn(ada, id, "Hi").Is(http.StatusOK)
	for _, published := range []string{id, result.String("data.userMessageId"), result.String("data.assistantMessages.0.id")} {
		if uuid.Validate(published) != nil {
			t.Errorf("%q is no UUID", published)
		}
	}
	const executions = `[{"id":%q,"startedAt":<time>,"status":"completed"}]`
	like(t, ada.Get(playground+id).Has("data.status", `"completed"`).At("data.executions"), executions, result.String("data.pipelineId"))
	like(t, ada.Get(fd+"/sessions/"+id+"/runs").At("data"), executions, result.String("data.pipelineId"))
	ada.Do("DELETE "+playground+id, nil).Is(http.StatusOK).Has("success", "true")
	ada.Do("DELETE "+playground+id, nil).Is(http.StatusNotFound)
	ada.Do("POST "+fd+"/workflows/echo/playground/sessions", `{"name": 7}`).Is(http.StatusBadRequest)
}

func TestListingSessions(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		testkit.Covers(t, "PLAY-5", "API-5", "API-6", "PLAY-1")
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		s.Publish(chatEcho, chatChoice)
		ada := s.Holding(service.CreateSessions, service.ViewOwnSession)
		one, two, three := newSession(ada, "echo"), newSession(s.Client, "echo"), newSession(ada, "echo")
		newSession(ada, "pick")
		for _, c := range []struct {
			caller      *servertest.Client
			query, want string
			total       int
		}{
			{s.Client, "", three + " " + two + " " + one, 3},
			{ada, "", three + " " + one, 2},
			{s.Holding(service.ViewAnySession), "", three + " " + two + " " + one, 3},
			{ada, "ids=2", "", 0},
			{s.Client, "ids=1,3&limit=1", three, 2},
			{s.Client, "ids=" + one, "", 0},
			{ada, "ids=1,2,4", one, 1},
			{s.Client, "ids=x,2,-1", two, 1},
			{s.Client, "ids=x,0,-1", "", 0},
			{s.Client, "ids=", "", 0},
			{ada, "limit=1&offset=1", one, 2},
		} {
			lists(t, c.caller.Get(fd+"/workflows/echo/playground/sessions?"+c.query).Has("pagination.total", fmt.Sprint(c.total)).At("data"), "id", c.want)
		}
		s.Get(fd+"/workflows/echo/playground/sessions?limit=1000&offset=-1").Has("pagination", `{"total":3,"limit":100,"offset":0,"has_more":false}`)
		s.Get(fd+"/workflows/echo/playground/sessions?limit=0").Has("pagination", `{"total":3,"limit":1,"offset":0,"has_more":true}`)
		s.Do("GET "+fd+"/workflows/none/playground/sessions", nil).Is(http.StatusNotFound)
	})
}

func TestThePollAndItsCursors(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "PLAY-3")
	s := serve(t, chatEcho)
	id := newSession(s.Client, "echo")
	like(t, s.Get(playground+id+"/messages").Body, `{"success":true,"data":[],"hasMore":false,"hasOlder":false,"sessionStatus":"idle"}`)
	turn(s.Client, id, "a")
	turn(s.Client, id, "b")
	all := s.Get(playground + id + "/messages")
	second, third := all.String("data.1.sequenceNumber"), all.String("data.2.sequenceNumber")
	for query, want := range map[string]string{
		"":                              "a a b b|false false",
		"limit=4":                       "a a b b|true false",
		"limit=1":                       "b|true true",
		"since=0&limit=3":               "a a b|true false",
		"since=" + second:               "b b|false true",
		"limit=2&before=" + third:       "a a|true false",
		"limit=1&before=" + third:       "a|true true",
		"since=1&before=" + third:       "a|false true",
		"before=soon":                   "a a b b|false false",
		"before=0":                      "|false false",
		"since=2026-01-01T00:00:00Z":    "a a b b|false false",
		"since=-1&before=%2B2":          "a a b b|false false",
		"since=99999999999999999999999": "|false false",
	} {
		contents, flags, _ := strings.Cut(want, "|")
		page := s.Get(playground+id+"/messages?"+query).Has("sessionStatus", `"completed"`)
		if lists(t, page.At("data"), "content", contents); page.String("hasMore")+" "+page.String("hasOlder") != flags {
			t.Errorf("%s: want %s in %s", query, flags, page.Text)
		}
	}
}

func TestAMessageHasOneRowAtEveryDoor(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "PLAY-4", "STORE-13", "STORE-11", "PLAY-1", "API-7")
	s := serve(t, chatEcho)
	id := newSession(s.Client, "echo")
	sent := s.Do("POST "+playground+id+"/messages", `{"content": "Hi", "inputs": [], "wait": true}`).Is(http.StatusOK)
	like(t, sent.At("data"), `{"id":<text>,"sessionId":%q,"role":"user","content":"Hi","timestamp":<time>,"status":"completed","sequenceNumber":1,
		"nodeId":null,"metadata":{},"executionId":<text>}`, id)
	page := s.Get(playground+id+"/messages").Has("data.0", value.JSON(sent.At("data")))
	like(t, page.At("data.1"), `{"id":<text>,"sessionId":%q,"role":"assistant","content":"Hi","timestamp":<time>,"status":"completed","sequenceNumber":<int>,
		"nodeId":"reply","metadata":{"node_type_id":"chat_output","nodeLabel":"Reply","enableRun":true},"executionId":%q}`, id, sent.String("data.executionId"))
	message := "/messages/" + page.String("data.1.id")
	s.Get(playground+id+message).Has("data", value.JSON(page.At("data.1")))
	like(t, s.Get(playground+id+message+"/status").At("data"), `{"id":<text>,"status":"completed","sequenceNumber":<int>,"timestamp":<time>}`)
	s.Get(playground+id+message+"/status").Has("data.id", value.JSON(page.At("data.1.id"))).Has("data.sequenceNumber", page.String("data.1.sequenceNumber"))
	s.Do("GET "+playground+id+"/messages/1", nil).Refused(http.StatusNotFound, "MESSAGE_NOT_FOUND")

	s.Publish("id: broken\nnodes: {chat: {type: chat_input}, bad: {type: calculator, config: {operation: divide, values: [1, 0]}}}")
	broken := newSession(s.Client, "broken")
	turn(s.Client, broken, "Hi").Has("data.status", `"failed"`)
	s.Get(playground+broken+"/messages").Has("sessionStatus", `"failed"`).Has("data.0.status", `"failed"`)
	s.Do("GET "+playground+newSession(s.Client, "echo")+message, nil).Refused(http.StatusNotFound, "MESSAGE_NOT_FOUND")
}

func TestAQuestionArrivesAsAMessage(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-22", "STORE-11", "PLAY-3", "API-3", "MEM-9")
	s := serve(t, chatChoice)
	id := newSession(s.Client, "pick")
	turn(s.Client, id, "Which?").Is(http.StatusAccepted).Has("data.status", `"awaiting_input"`)
	turn(s.Client, id, "Again").Refused(http.StatusConflict, "SESSION_BUSY")
	page := s.Get(playground+id+"/messages").Has("sessionStatus", `"awaiting_input"`).Has("data.0.status", `"processing"`).Has("data.1.status", `"pending"`).
		Has("data.1.content", `"Which?"`).Has("data.1.metadata.type", `"interrupt_request"`).Has("data.1.metadata.interrupt_type", `"choice"`).
		Has("data.1.metadata.options.1.label", `"B"`).Has("data.1.metadata.enableRun", "null")
	hasKeys(t, s.Get(playground+id+"/interrupts?status=pending").Has("data.#", "1").Has("data.0.sessionId", value.JSON(id)).At("data.0"), interruptKeys)
	s.Holding(service.ViewAnySession).Get(playground+id+"/interrupts").Has("data", "[]")

	approver := s.Holding(service.AnswerAny) // Answering needs no right to the session.
	approver.Do("POST "+fd+"/interrupts/"+page.String("data.1.metadata.interrupt_id"), `{"value": "b"}`).Has("data.sessionId", value.JSON(id))
	s.Until(playground+id+"/messages", "sessionStatus", `"completed"`).
		Has("data.1.status", `"completed"`).Has("data.1.metadata.response_value", `"b"`).Has("data.2.content", `"b"`)
}

func TestStoppingAndResetting(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-9", "ORC-15", "STORE-11", "STORE-12")
	s := serve(t, chatChoice)
	id, observer := newSession(s.Client, "pick"), s.Holding(service.ViewAnySession, service.ViewAnyMessage, service.TakeTurns)
	s.Do("POST "+playground+id+"/stop", nil).Refused(http.StatusConflict, "SESSION_NOT_RUNNING")
	s.Do("POST "+playground+id+"/reset", nil).Has("data.resetCount", "0").Has("data.sessionStatus", `"idle"`)
	run := turn(s.Client, id, "Which?").String("data.pipelineId")
	observer.Get(playground + id + "/messages")
	for _, write := range []string{playground + id + "/messages", playground + id + "/stop", playground + id + "/reset", fd + "/session/" + id + "/turn"} {
		observer.Do("POST "+write, `{"content": "Hi"}`).Is(http.StatusForbidden)
	}
	s.Do("POST "+playground+id+"/stop", nil).Is(http.StatusOK).Has("data.sessionStatus", `"completed"`)
	s.Get(fd+"/pipeline/"+run).Has("data.status", `"cancelled"`)
	turn(s.Client, id, "Which now?").Is(http.StatusAccepted)
	s.Do("POST "+playground+id+"/reset", nil).Has("data.resetCount", "1")
	lists(t, s.Get(playground+id+"/messages").At("data"), "role", "user assistant system user assistant system")
}

func TestATurnsInputsEarnTheSameVerdictAsALaunchs(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "API-2", "MAN-13", "SCH-40", "MAN-12", "MAN-15")
	s := serve(t, "id: w\ninputs: {n: {to: numbers.end, required: true}}\nnodes: {numbers: {type: range}}\noutputs: {items: numbers.items}")
	id := newSession(s.Client, "w")
	for _, inputs := range []string{`{}`, `{"n": "many"}`, `{"n": 1, "m": 1}`, `{"numbers": {"end": 1}}`} {
		body := `{"inputs": ` + inputs + `}`
		verdict := s.Do("POST "+fd+"/workflow/w/run", body).Refused(http.StatusBadRequest, "INVALID_INPUTS").Text
		for _, door := range []string{fd + "/session/" + id + "/turn", playground + id + "/messages"} {
			if got := s.Do("POST "+door, body).Is(http.StatusBadRequest).Text; got != verdict {
				t.Errorf("%s says %s, and a launch %s", door, got, verdict)
			}
		}
	}
	s.Publish(chatEcho) // A message beside them makes no difference.
	s.Do("POST "+fd+"/session/"+newSession(s.Client, "echo")+"/turn", `{"content": "Hi", "inputs": {"chat": {"message": "other"}}}`).Refused(http.StatusBadRequest, "INVALID_INPUTS")
	s.Do("POST "+fd+"/session/"+id+"/turn", `{"n": 1}`).Refused(http.StatusBadRequest, "INVALID_REQUEST")
	accepted := s.Do("POST "+fd+"/sessions/"+id+"/turn", `{"content": "Run workflow", "inputs": {"n": 1}}`).Is(http.StatusAccepted)
	like(t, accepted.At("data"), `{"sessionId":%q,"userMessageId":<text>,"pipelineId":<text>,"status":"running","assistantMessages":[],"artifacts":[]}`, id)
	s.Until(playground+id+"/messages", "sessionStatus", `"completed"`).Has("data.0.content", `"Run workflow"`).Has("data.1.metadata.enableRun", "true")
}

func TestALaunchMayNameASession(t *testing.T) {
	t.Parallel()
	s := serve(t, chatEcho+"\ninputs: {text: chat.message}", chatChoice)
	id := newSession(s.Client, "echo")
	body := value.ObjectOf("sessionId", id, "inputs", value.ObjectOf("text", "Hi"), "wait", true)
	s.Do("POST "+fd+"/workflow/pick/run", body).Refused(http.StatusConflict, "SESSION_OF_ANOTHER_WORKFLOW")
	s.Holding(service.ExecuteWorkflows, service.TakeTurns).Do("POST "+fd+"/workflow/echo/run", body).Is(http.StatusForbidden)
	s.Do("POST "+fd+"/workflow/echo/run", `{"sessionId": "none"}`).Refused(http.StatusNotFound, "SESSION_NOT_FOUND")
	run := s.Do("POST "+fd+"/workflow/echo/run", body).Is(http.StatusOK).At("data.pipelineId")
	s.Get(playground+id+"/messages").Has("data.1.content", `"Hi"`).Has("data.1.executionId", value.JSON(run))
}

func TestASessionWhoseWorkflowIsGone(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "API-3")
	log := &sharedLog{}
	s := servertest.Start(t, servertest.Options{Options: local.Options{Log: slog.New(slog.NewTextHandler(log, nil))}})
	s.Publish(chatEcho)
	id := newSession(s.Client, "echo")
	turn(s.Client, id, "Hi")
	s.Do("DELETE "+fd+"/workflows/echo", nil).Is(http.StatusOK)
	for _, door := range []string{fd + "/session/" + id + "/turn", playground + id + "/messages"} {
		like(t, s.Do("POST "+door, `{"content": "Hi"}`).Is(http.StatusConflict).Body,
			`{"success":false,"error":"Session has no associated workflow","error_code":"SESSION_HAS_NO_WORKFLOW"}`)
	}
	if !log.has(`is gone" session_id=` + id) {
		t.Error("the log does not name the session")
	}
	s.Get(playground+id+"/messages").Has("data.#", "2")
}
