package v1_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const echoing = `
id: echo
nodes: {chat: {type: chat_input}, reply: {type: chat_output}}
edges: [chat.message -> reply.message]`

const askingBack = `
id: ask
nodes: {chat: {type: chat_input}, ask: {type: text_input_interrupt}, reply: {type: chat_output}}
edges: [chat.message -> ask.message, ask.text -> reply.message]`

// said writes a list of messages as "role/status:content".
func said(list any) string {
	var lines []string
	for _, m := range list.([]any) {
		m := m.(*value.Object)
		lines = append(lines, strings.TrimSuffix(m.Text("role")+"/"+m.Text("status"), "/completed")+":"+m.Text("content")+m.Object("tool").Text("name"))
	}
	return strings.Join(lines, " | ")
}

func hasTranscript(c *servertest.Client, session, want string) *servertest.Reply {
	c.T.Helper()
	page := c.Get(session + "/messages")
	if got := said(page.At("items")); got != want {
		c.T.Errorf("the transcript is\n     %s\nwant %s", got, want)
	}
	return page
}

func TestASessionFromItsFirstTurnToItsDeletion(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		testkit.Covers(t, "STORE-12")
		s := serverOn(t, db)
		s.Publish(`
id: w
nodes:
  chat: {type: chat_input}
  buffer: {type: conversation_buffer, config: {role: user}}
  recent: {type: flowdrop_ai_provider_session_history, config: {history_context_length: 3}}
  reply: {type: chat_output}
edges: [chat.message -> buffer.content, buffer.count -> reply.message, chat.sessionId -> recent.session_id]
outputs: {history: chat.history, recent: recent.history, message: chat.messageId}`)
		session, other := s.Chat("w"), s.Chat("w")
		s.Get(session).Has("status", `"idle"`).Has("name", `""`)
		first := s.Say(session, " Hello,\n\x00world ").Is(http.StatusOK).Has("outputs.history", "[]")
		first.Has("outputs.message", value.JSON(first.At("messages.0.id")))
		s.Get(session).Has("status", `"completed"`).Has("name", `"Hello, world"`).Has("run_id", value.JSON(first.At("id")))
		s.Get("/api/v1/runs/"+first.String("id")).Has("source", `"chat"`)

		s.Restart()
		s.Say(other, "Elsewhere").Has("messages.1.content", `"1"`)
		s.Say(session, "Two").Has("messages.1.content", `"2"`)
		s.Say(session, "Three").Has("outputs.history.#", "4").
			Has("outputs.recent", `[{"role":"assistant","content":"1"},{"role":"user","content":"Two"},{"role":"assistant","content":"2"}]`)
		newest := s.Get(session + "/messages?limit=4")
		if got := said(newest.At("items")); got != "user:Two | assistant:2 | user:Three | assistant:3" {
			t.Errorf("the newest page is %s", got)
		}
		s.Get(session+"/messages?limit=2&before="+newest.String("next")).Has("items.1.content", `"1"`).Has("next", "null")

		s.Do("PATCH "+other, `{"name": "Mine"}`).Has("name", `"Mine"`)
		s.Get("/api/v1/sessions?workflow=w&kind=published").Has("total", "2").Has("items.1.name", `"Mine"`)
		s.Get("/api/v1/sessions?kind=draft").Has("total", "0")
		s.Get("/api/v1/memory?scope=session").Has("total", "2")
		stream := s.Follow(session + "/events")
		stream.Until("type", "session")
		s.Do("DELETE "+session, nil).Is(http.StatusNoContent)
		if event := stream.Next(); event != nil {
			t.Errorf("a deleted session's stream goes on with %s", event.Text)
		}
		s.Say(session, "Four").Refused(http.StatusNotFound, "SESSION_NOT_FOUND")
		s.Get("/api/v1/memory?scope=session").Has("total", "1")
	})
}

func TestOneTurnAtATime(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		testkit.Covers(t, "DUR-1", "DUR-4")
		s := serverOn(t, db)
		s.Publish(askingBack)
		session, statuses := s.Chat("ask"), make([]int, 4)
		racers := make([]func(), len(statuses))
		for i := range racers {
			racers[i] = func() { statuses[i] = s.Say(session, "Who?").Status }
		}
		servertest.Together(racers...)
		if slices.Sort(statuses); fmt.Sprint(statuses) != "[202 409 409 409]" {
			t.Errorf("four turns at once got %v", statuses)
		}
		s.Get("/api/v1/runs").Has("items.#", "1")
		s.Get(session).Has("status", `"awaiting_input"`)
		s.Say(session, "Again").Refused(http.StatusConflict, "SESSION_BUSY")

		s.Restart()
		question := hasTranscript(s.Client, session, "user/running:Who? | question/awaiting_input:Who?").Has("items.1.question.may_answer", "true").String("items.1.id")
		s.Do("POST /api/v1/questions/"+question+"/answer", `{"value": "Ada"}`).Is(http.StatusOK)
		s.Until(session, "status", `"completed"`)
		hasTranscript(s.Client, session, "user:Who? | question:Who? | assistant:Ada").Has("items.1.question.answer", `"Ada"`)
	})
}

func TestATurnThatGivesNoReplySaysWhy(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := serverOn(t, db)
		s.Publish(askingBack, "id: divide"+dividing)
		session := s.Chat("ask")
		s.Say(session, "Who?").Is(http.StatusAccepted)
		s.Do("POST "+session+"/stop", nil).Has("status", `"cancelled"`)
		s.Do("POST "+session+"/stop", nil).Has("status", `"cancelled"`)
		hasTranscript(s.Client, session, "user/cancelled:Who? | question:Who? | notice/cancelled:The workflow was stopped.").Has("items.1.question.status", `"cancelled"`)
		run := s.Say(session, "Who else?").Is(http.StatusAccepted).String("id")
		s.Do("DELETE "+session, nil).Is(http.StatusNoContent)
		s.Await(run, "cancelled")

		session = s.Chat("divide")
		s.Do("POST "+session+"/turns", `{"inputs": {"n": 2}, "wait": true}`).Has("outputs.part", "3")
		s.Do("POST "+session+"/turns", `{"inputs": {"n": 0}, "wait": true}`).Has("status", `"failed"`)
		hasTranscript(s.Client, session, "user: | notice:The workflow ended without a reply. | user/failed: | notice/failed:The workflow failed.").
			Has("items.0.inputs", `{"n":2}`).Has("items.3.error.node_id", `"divide"`)
		s.Get(session).Has("status", `"failed"`)
	})
}

func TestARefusedTurnLeavesNoTrace(t *testing.T) {
	t.Parallel()
	s := serverOn(t, "")
	s.Publish(echoing, "id: divide"+dividing)
	echo, divide := s.Chat("echo"), s.Chat("divide")
	s.Say(echo, " \n").Refused(http.StatusBadRequest, "MESSAGE_EMPTY")
	s.Say(divide, "Hi").Refused(http.StatusBadRequest, "INVALID_INPUTS")
	s.Do("POST "+echo+"/turns", `{"content": "Hi", "document": {}}`).Refused(http.StatusBadRequest, "DOCUMENT_NEEDS_DRAFT")
	s.Do("POST /api/v1/workflows/echo/unpublish", nil).Is(http.StatusOK)
	s.Say(echo, "Hi").Refused(http.StatusConflict, "NOT_PUBLISHED")
	s.Get(echo).Has("status", `"idle"`)
	s.Get(divide+"/messages").Has("items", "[]")
	s.Get("/api/v1/runs").Has("items", "[]")

	s.Do("POST /api/v1/sessions", `{"workflow_id": "none"}`).Refused(http.StatusNotFound, "WORKFLOW_NOT_FOUND")
	s.Do("POST /api/v1/sessions", value.ObjectOf("workflow_id", "echo", "name", strings.Repeat("ä", 101))).Refused(http.StatusBadRequest, "INVALID_NAME")
	s.Do("POST /api/v1/sessions", value.ObjectOf("workflow_id", "echo", "metadata", value.ObjectOf("a", strings.Repeat("a", 16<<10)))).Refused(http.StatusBadRequest, "INVALID_METADATA")
}

func TestATurnThatIsSentTwiceRunsOnce(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-8")
	s := serverOn(t, "")
	s.Publish(askingBack)
	session, keyed := s.Chat("ask"), s.With("Idempotency-Key", "k")
	first := keyed.Say(session, "Who?").Is(http.StatusAccepted)
	keyed.Say(session, "Who?").Is(http.StatusAccepted).Has("messages.0.id", value.JSON(first.At("messages.0.id")))
	keyed.Say(session, "What?").Refused(http.StatusConflict, "IDEMPOTENCY_KEY_REUSED")
	keyed.Say(s.Chat("ask"), "Who?").Refused(http.StatusConflict, "IDEMPOTENCY_KEY_REUSED")
}

func TestADraftSessionChatsWithWhatIsNotPublished(t *testing.T) {
	t.Parallel()
	s := serverOn(t, "")
	s.Publish(echoing)
	const draft = `{"workflow_id": "echo", "draft": true}`
	s.User("olga", "operator").Do("POST /api/v1/sessions", draft).Is(http.StatusForbidden)
	session := "/api/v1/sessions/" + s.Do("POST /api/v1/sessions", draft).Is(http.StatusCreated).String("id")
	unsaved := s.Do("POST /api/v1/convert", value.ObjectOf("to", "flowdrop",
		"text", "id: echo\nnodes: {chat: {type: chat_input}, reply: {type: chat_output, config: {message: Unsaved}}}")).At("document")
	turn := s.Do("POST "+session+"/turns", value.ObjectOf("content", "Hi", "document", unsaved, "wait", true)).Has("messages.1.content", `"Unsaved"`)
	s.Get("/api/v1/runs/"+turn.String("id")).Has("source", `"test"`)
	s.Say(s.Chat("echo"), "Hi").Has("messages.1.content", `"Hi"`)
	s.Holding(service.AdministerSessions).Say(session, "Hi").Is(http.StatusForbidden)
}

func TestATurnRunsAsItsSessionsOwner(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-8", "MEM-9")
	s := serverOn(t, "")
	s.Publish("id: w\nchat_page: true\nnodes: {chat: {type: chat_input}, keep: {type: memory_write, config: {key: k, scope: user}}}\n" +
		"edges: [chat.message -> keep.value]\noutputs: {kept: keep.success}")
	ada := s.Holding(service.CreateSessions, service.TakeTurns)
	session := ada.Chat("w")
	ada.Say(session, "Mine").Has("outputs.kept", "true").Has("messages.#", "1")
	s.Holding(service.ViewAnySession, service.ViewAnyMessage, service.TakeTurns).Say(session, "An observer's").Is(http.StatusForbidden)
	s.Holding(service.EditAnySession).Say(session, "No right to turns").Is(http.StatusForbidden)
	ada.Do("PATCH "+session, value.ObjectOf("name", "Given away", "owner_id", s.ID())).Is(http.StatusUnprocessableEntity)
	s.Holding(service.CreateSessions, service.TakeTurns).Say(session, "A stranger's").Is(http.StatusForbidden)
	s.Say(session, "The admin's").Is(http.StatusOK)
	s.Get("/api/v1/memory").Has("total", "1").Has("items.0.scope_id", value.JSON(ada.ID())).Has("items.0.preview", `"\"The admin's\""`)

	s.Do("POST /api/v1/chats/w/messages", `{"content": "Signed in, as a visitor"}`).Is(http.StatusNoContent)
	visit := "/api/v1/sessions/" + s.Until("/api/v1/sessions?kind=visitor", "items.0.status", `"completed"`).Has("items.0.owner_id", "null").String("items.0.id")
	s.Say(visit, "Nobody's").Has("outputs.kept", "false")
	s.Get("/api/v1/memory").Has("total", "1")
}

func TestTheLadderOfAccess(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-15", "MEM-9", "DUR-20")
	s := serverOn(t, "")
	s.Publish(echoing + "\nchat_page: true")
	own := []service.Permission{service.ViewOwnSession, service.ViewOwnMessage, service.DeleteOwnSession, service.TakeTurns}
	for _, c := range []struct {
		held []service.Permission
		// Whether it may view, read, drive and delete: its own, another user's and a visitor's.
		want string
	}{
		{nil, "---- ---- ----"},
		{own, "vrtd ---- ----"},
		{[]service.Permission{service.ViewOwnSession}, "v--- ---- ----"},
		{[]service.Permission{service.DeleteOwnSession}, "---d ---- ----"},
		{[]service.Permission{service.TakeTurns}, "--t- ---- ----"},
		{[]service.Permission{service.ViewAnySession, service.ViewOwnMessage}, "vr-- v--- v---"},
		{[]service.Permission{service.DeleteAnySession}, "---d ---d ---d"},
		{[]service.Permission{service.EditAnySession, service.TakeTurns}, "--t- --t- --t-"},
		{[]service.Permission{service.ViewAnySession}, "v--- v--- v---"},
		{[]service.Permission{service.ViewAnyMessage, service.ViewOwnSession}, "vr-- ---- ----"},
		{[]service.Permission{service.ViewAnyMessage, service.ViewAnySession}, "vr-- vr-- vr--"},
		{[]service.Permission{service.EditAnySession, service.TakeTurns, service.DeleteAnySession}, "--td --td --td"},
		{[]service.Permission{service.AdministerSessions}, "vrtd vrtd vrtd"},
		{[]service.Permission{service.Administer}, "vrtd vrtd vrtd"},
	} {
		caller := s.Holding(append(c.held[:len(c.held):len(c.held)], service.CreateSessions)...)
		s.As("").Do("POST /api/v1/chats/echo/messages", `{"content": "Hi"}`).Is(http.StatusNoContent)
		visit := s.Until("/api/v1/sessions?kind=visitor", "items.0.status", `"completed"`).String("items.0.id")
		var got []string
		for _, session := range []string{caller.Chat("echo"), s.Chat("echo"), "/api/v1/sessions/" + visit} {
			may := []byte("vrtd")
			for i, call := range []string{"GET " + session, "GET " + session + "/messages", "POST " + session + "/stop", "DELETE " + session} {
				if reply := caller.Do(call, nil); reply.Status >= http.StatusMultipleChoices {
					reply.Is(http.StatusForbidden)
					may[i] = '-'
				}
			}
			got = append(got, string(may))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q may %q, want %q", c.held, got, c.want)
		}
	}
	s.Holding(own...).Do("POST /api/v1/sessions", `{"workflow_id": "echo"}`).Refused(http.StatusForbidden, "FORBIDDEN")
	keeper := s.Holding(service.AdministerSessions)
	keeper.Say(keeper.Chat("echo"), "Hi").Is(http.StatusOK)
	ada := s.Holding(service.CreateSessions, service.ViewOwnSession)
	ada.Chat("echo")
	ada.Get("/api/v1/sessions").Has("total", "1")
	ada.Get("/api/v1/sessions?owner=system").Has("total", "0")
}

func TestATurnOutlivesACrashAndSaysEachThingOnce(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-5")
	site, p := servertest.NewSite(t), servertest.Spawn(t, "")
	release := site.Hold("/slow")
	p.Publish(site.In(`
id: w
confirm: false
nodes:
  chat: {type: chat_input}
  buffer: {type: conversation_buffer, config: {role: user}}
  early: {type: chat_output, config: {message: One moment}}
  fetch: {type: http_request, config: {url: SITE/slow}}
  late: {type: chat_output, config: {message: Done}}
edges: [chat.message -> buffer.content, buffer.trigger -> early.trigger, early.trigger -> fetch.trigger, fetch.trigger -> late.trigger]`))
	session := p.Chat("w")
	p.Do("POST "+session+"/turns", `{"content": "Go"}`).Is(http.StatusAccepted)
	site.Await("/slow", 1)
	p.Revive()
	release()
	p.Until(session, "status", `"completed"`)
	hasTranscript(p.Client, session, "user:Go | assistant:One moment | assistant:Done")
	p.Get("/api/v1/memory/entry?scope=session&key=chat_history&scope_id="+p.Get(session).String("id")).Has("value.#", "1")
}
