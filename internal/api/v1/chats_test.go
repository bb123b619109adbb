package v1_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const chats = "/api/v1/chats/"

func tell(c *servertest.Client, workflowID, content string) *servertest.Reply {
	c.T.Helper()
	return c.Do("POST "+chats+workflowID+"/messages", value.ObjectOf("content", content))
}

// visit sends a first message, and returns a client with the cookie that it got, and its stream.
func visit(s *servertest.Server, workflowID, content string) (*servertest.Client, *servertest.Stream) {
	s.T.Helper()
	cookie, _, _ := strings.Cut(tell(s.As(""), workflowID, content).Is(http.StatusNoContent).Header.Get("Set-Cookie"), ";")
	visitor := s.As("").With("Cookie", cookie)
	return visitor, visitor.Follow(chats + workflowID + "/events")
}

func TestOnlyAPublishedWorkflowThatOptsInHasAChatPage(t *testing.T) {
	t.Parallel()
	s := serverOn(t, "")
	s.Publish(echoing, askingBack+"\nname: Ask us\nchat_page: true\nchat_greeting: Hello")
	s.As("").Get(chats+"ask").Has("title", `"Ask us"`).Has("greeting", `"Hello"`).Has("begun", "false")
	s.As("").Do("GET "+chats+"ask/events", nil).Is(http.StatusNoContent)
	s.Do("POST /api/v1/workflows/ask/unpublish", nil).Is(http.StatusOK)
	for _, id := range []string{"echo", "ask", "none"} {
		s.As("").Do("GET "+chats+id, nil).Refused(http.StatusNotFound, "CHAT_NOT_FOUND")
		tell(s.As(""), id, "Hi").Refused(http.StatusNotFound, "CHAT_NOT_FOUND")
	}
	for text, want := range map[string]string{
		"id: w\nchat_page: true" + dividing:                                            "no chat input",
		echoing + "\nchat_page: true\ninputs: {f: {to: reply.format, required: true}}": "send only a message",
		echoing + "\nchat_page: yes please":                                            "true or false",
		echoing + "\nchat_messages_per_day: 0":                                         "above 0",
	} {
		if reply := s.Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("name", "w.yaml", "text", text)})); !strings.Contains(reply.Text, want) {
			t.Errorf("no %q in %s", want, reply.Text)
		}
	}
}

func TestAVisitorsCookieOpensOneSessionOnOnePage(t *testing.T) {
	t.Parallel()
	s := serverOn(t, "")
	s.Publish(echoing+"\nchat_page: true", askingBack+"\nchat_page: true")
	set := tell(s.As(""), "echo", "Another's").Header.Get("Set-Cookie")
	if !strings.HasSuffix(set, "; Path=/api/v1/chats/echo; Max-Age=2592000; HttpOnly; SameSite=Lax") {
		t.Errorf("the cookie is %s", set)
	}
	visitor, stream := visit(s, "echo", "One")
	stream.Until("status", "completed")
	tell(visitor, "echo", "Two").Is(http.StatusNoContent)
	if stream.Until("status", "completed"); !strings.Contains(stream.All("message.content"), "OneTwo") || strings.Contains(stream.All(""), "Another") {
		t.Errorf("the visitor was sent %s", stream.All(""))
	}
	visitor.Get(chats+"echo").Has("begun", "true")
	visitor.Get(chats+"ask").Has("begun", "false")
	othersID, _, _ := strings.Cut(set, ".")
	_, signature, _ := strings.Cut(visitor.Header.Get("Cookie"), ".")
	for _, forged := range []string{othersID, othersID + "." + signature, "weir_visit=."} {
		s.As("").With("Cookie", forged).Get(chats+"echo").Has("begun", "false")
	}
	if cleared := visitor.Do("DELETE "+chats+"echo/session", nil).Is(http.StatusNoContent).Header.Get("Set-Cookie"); !strings.Contains(cleared, "Max-Age=0") {
		t.Errorf("leaving sets %s", cleared)
	}
	s.Do("DELETE /api/v1/sessions/"+s.Get("/api/v1/sessions").Has("total", "2").String("items.0.id"), nil).Is(http.StatusNoContent)
	visitor.Get(chats+"echo").Has("begun", "false")
}

func TestAChatPageIsRateLimited(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := serverOn(t, db)
		s.Publish(echoing+"\nchat_page: true\nchat_messages_per_minute: 1", askingBack+"\nchat_page: true\nchat_messages_per_day: 3")
		tell(s.As(""), "echo", " ").Refused(http.StatusBadRequest, "MESSAGE_EMPTY")
		tell(s.As(""), "echo", strings.Repeat("ä", 4001)).Refused(http.StatusBadRequest, "MESSAGE_TOO_LONG")
		visitor, stream := visit(s, "echo", strings.Repeat("ä", 4000))
		stream.Until("status", "completed")
		tell(visitor, "echo", "Again").Refused(http.StatusTooManyRequests, "CHAT_RATE_LIMIT")
		for range 4 {
			tell(s.As(""), "echo", "With no cookie").Is(http.StatusNoContent)
		}
		s.Restart()
		tell(s.As(""), "echo", "From the same address").Refused(http.StatusTooManyRequests, "CHAT_RATE_LIMIT")
		s.Get("/api/v1/sessions").Has("total", "5")

		racers := make([]func(), 8)
		for i := range racers {
			racers[i] = func() { tell(s.As(""), "ask", "All at once") }
		}
		servertest.Together(racers...)
		tell(s.As(""), "ask", "Too late").Refused(http.StatusTooManyRequests, "CHAT_DAILY_LIMIT")
		s.Get("/api/v1/runs?workflow=ask").Has("items.#", "3")
	})
}

func TestAVisitorAnswersItsOwnQuestionsAndNoGate(t *testing.T) {
	t.Parallel()
	s := chatServer(t, "")
	s.Publish(askingBack+"\nchat_page: true", strings.NewReplacer("id: ask", "id: staff", "interrupt}", "interrupt, config: {approvers: [role:operator]}}").Replace(askingBack)+"\nchat_page: true")
	answer := func(c *servertest.Client, workflowID string, asked *servertest.Reply, v any) *servertest.Reply {
		return c.Do("POST "+chats+workflowID+"/questions/"+asked.String("message.id")+"/answer", value.ObjectOf("value", v))
	}
	visitor, stream := visit(s, "ask", "Who?")
	asked := stream.Until("message.role", "question").Has("message.ask.kind", `"text"`)
	other, othersStream := visit(s, "ask", "Me?")
	answer(other, "ask", asked, "Bob").Refused(http.StatusNotFound, "QUESTION_NOT_FOUND")
	answer(s.As(""), "ask", asked, "Bob").Refused(http.StatusNotFound, "QUESTION_NOT_FOUND")
	answer(visitor, "ask", asked, strings.Repeat("a", 4001)).Refused(http.StatusBadRequest, "MESSAGE_TOO_LONG")
	answer(visitor, "ask", asked, "Ada").Is(http.StatusNoContent)
	stream.Until("message.role", "assistant").Has("message.content", `"Ada"`)
	other.Do("POST "+chats+"ask/stop", nil).Is(http.StatusNoContent)
	othersStream.Until("status", "cancelled")

	visitor, stream = visit(s, "staff", "For the staff")
	answer(visitor, "staff", stream.Until("message.role", "question").Has("message.ask", "null"), "Me").Refused(http.StatusNotFound, "QUESTION_NOT_FOUND")

	visitor, stream = visit(s, "agent", `call refund {"title": "mine"}`)
	gate := stream.Until("message.role", "question").Has("message.ask", "null")
	answer(visitor, "agent", gate, true).Refused(http.StatusNotFound, "QUESTION_NOT_FOUND")
	s.User("amy", "approver").Do("POST /api/v1/questions/"+gate.String("message.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
	if stream.Until("status", "completed"); !strings.Contains(stream.All("message.artifacts"), `"mine"`) || strings.Contains(stream.All("message.role"), "tool") {
		t.Errorf("the visitor was sent %s", stream.All(""))
	}
}

func TestAVisitorSeesNoTextThatTheWorkflowMayWithhold(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	s := chatServer(t, "", modeltest.Reply{Text: "Straight out", Hold: hold}, modeltest.Say("Unchecked"), modeltest.Reply{Status: http.StatusBadRequest, Text: "Unchecked"})
	_, stream := visit(s, "agent", "Hi")
	tokensUntil(stream, "Straight out")
	close(hold)

	s.Publish(`
id: checked
chat_page: true
nodes: {chat: {type: chat_input}, agent: {type: agent}, check: {type: confirmation, config: {message: "Send it?", approvers: [role:operator]}}, reply: {type: chat_output}}
edges: [chat.message -> agent.message, agent.trigger -> check.trigger, check.trigger -> reply.trigger, agent.text -> reply.message]`)
	for _, status := range []string{"awaiting_input", "failed"} {
		_, stream = visit(s, "checked", "Hi")
		if stream.Until("status", status); strings.Contains(stream.All(""), "Unchecked") {
			t.Errorf("the visitor was sent %s", stream.All(""))
		}
	}
}

func TestAVisitorSeesNoTextOfAReplyThatWaitsAtAGateOrSaysSomethingElse(t *testing.T) {
	t.Parallel()
	for reply, input := range map[string]string{"confirm: true": "message", "config: {message: Thanks}": "trigger"} {
		hold := make(chan struct{})
		s := chatServer(t, "", modeltest.Reply{Text: "Unchecked", Hold: hold})
		s.Publish("id: w\nchat_page: true\nnodes: {chat: {type: chat_input}, agent: {type: agent}, reply: {type: chat_output, " + reply + "}}\n" +
			"edges: [chat.message -> agent.message, agent.text -> reply." + input + "]")
		visitor, _ := visit(s, "w", "Hi")
		tokensUntil(s.Follow("/api/v1/sessions/"+s.Get("/api/v1/sessions").String("items.0.id")+"/events"), "Unchecked")
		stream := visitor.Follow(chats + "w/events") // It is sent the text so far before the status.
		if stream.Until("status", "running"); strings.Contains(stream.All(""), "Unchecked") {
			t.Errorf("with %s, the visitor was sent %s", reply, stream.All(""))
		}
		close(hold)
	}
}

func TestAVisitorsWordsStayText(t *testing.T) {
	t.Parallel()
	const words = "${{ secrets.KEY }} ${{ vars.KEY }} {{ 6 * 7 }} {{ chat.history }}"
	s := chatServer(t, "")
	s.Do("PUT /api/v1/secrets/KEY", `{"value": "not for visitors"}`).Is(http.StatusOK)
	_, stream := visit(s, "agent", words)
	if reply := stream.Until("message.role", "assistant").String("message.content"); !strings.HasSuffix(reply, words) {
		t.Errorf("the reply is %q", reply)
	}
}
