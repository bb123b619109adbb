package v1_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const agentWithTools = `
id: agent
chat_page: true
nodes:
  chat: {type: chat_input}
  agent: {type: agent}
  draw: {type: draw, label: draw, confirm: false}
  refund: {type: draw, label: refund, confirm: true}
  reply: {type: chat_output}
edges: [chat.message -> agent.message, draw.tool -> agent.tool, refund.tool -> agent.tool, agent.text -> reply.message]`

type drawing struct {
	Title string `json:"title"`
	Size  int    `json:"size" default:"0"`
}

type drawn struct {
	Result    string          `json:"result"`
	Artifacts []node.Artifact `json:"artifacts"`
}

func draw(_ context.Context, in drawing) (drawn, error) {
	padding := strings.Repeat("x", in.Size)
	return drawn{"drew " + in.Title + padding, []node.Artifact{{Type: "chart", Payload: value.ObjectOf("title", in.Title)}}}, nil
}

// chatServer has a model that calls the tools which a message names, and repeats anything else.
func chatServer(t *testing.T, db string, script ...modeltest.Reply) *servertest.Server {
	t.Helper()
	mock := modeltest.Start(t, script...)
	mock.Respond(modeltest.Parrot)
	s := servertest.Start(t, servertest.Options{
		Config:  server.Config{DB: db},
		Options: local.Options{Models: mock.Settings(modeltest.Kinds[0]), Processors: []*node.Processor{node.New("draw", draw, node.ResolvesFlowTags, node.Description{Tool: true})}},
	})
	s.Publish(agentWithTools)
	return s
}

func tokensUntil(stream *servertest.Stream, want string) {
	for !strings.HasSuffix(stream.All("token.text"), want) {
		stream.Until("type", "token")
	}
}

func TestTheStreamCarriesTokensAndThenTheReply(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		testkit.Covers(t, "DUR-18")
		hold := make(chan struct{})
		const text = "So it is, so so so it is."
		s := chatServer(t, db, modeltest.Reply{Text: text, Hold: hold})
		session := s.Chat("agent")
		stream := s.Follow(session + "/events")
		stream.Until("session.status", "idle")
		s.Do("POST "+session+"/turns", `{"content": "Hi"}`).Is(http.StatusAccepted)
		tokensUntil(stream, text)

		late := s.Follow(session + "/events")
		late.Until("type", "token").Has("token.text", value.JSON(text)).Has("token.restart", "true").Has("token.node_id", `"agent"`)
		late.Until("session.status", "running")
		late.Close()
		close(hold)
		stream.Until("message.role", "assistant").Has("message.content", value.JSON(text)).Has("message.node_id", `"reply"`)
		stream.Until("session.status", "completed")

		resumed := s.With("Last-Event-ID", late.LastID).Follow(session + "/events")
		resumed.Until("session.status", "completed")
		if got := resumed.All("message.role") + resumed.All("message.status") + resumed.All("token.text"); got != "userassistantcompletedcompleted" {
			t.Errorf("a client that came back was sent %s", resumed.All(""))
		}
	})
}

func TestTokensReachAFollowerOnAnotherServer(t *testing.T) {
	t.Parallel()
	hold, text := make(chan struct{}), "la la la "+strings.Repeat("\x01ä", 3000)
	defer close(hold)
	one := chatServer(t, testkit.Postgres(t), modeltest.Reply{Text: text, Hold: hold})
	two := servertest.Start(t, one.Options())
	session := one.Chat("agent")
	streams := []*servertest.Stream{one.Follow(session + "/events"), two.Follow(session + "/events")}
	for _, stream := range streams {
		stream.Until("session.status", "idle")
	}
	one.Do("POST "+session+"/turns", `{"content": "Hi"}`).Is(http.StatusAccepted)
	for _, stream := range streams {
		if tokensUntil(stream, text[9:]); stream.All("token.text") != text {
			t.Errorf("got %.40q", stream.All("token.text"))
		}
	}
}

func TestALongTranscriptIsStreamedWhole(t *testing.T) {
	t.Parallel()
	s := serverOn(t, "")
	s.Publish("id: w\nnodes: {numbers: {type: range, config: {start: 1, end: 250}}, each: {type: foreach}, reply: {type: chat_output}}\n" +
		"edges: [numbers.items -> each.items, each.current_item -> reply.message, reply.message -> each.loop_back]")
	session := s.Chat("w")
	replies := len(s.Say(session, "").Is(http.StatusOK).Body.List("messages"))
	stream := s.Follow(session + "/events")
	if stream.Until("type", "session"); len(stream.Seen) != replies+1 || replies < 250 {
		t.Errorf("%d events for %d messages", len(stream.Seen), replies)
	}
}

func TestToolCallsAndTheirArtifactsOutliveAnApproval(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		testkit.Covers(t, "RT-TOOL-4", "RT-TOOL-7", "PLAY-4")
		s := chatServer(t, db)
		session := s.Chat("agent")
		const calls = "call draw {\"title\": \"before\"}\ncall nothing {}\ncall refund {\"title\": \"after\"}"
		s.Say(session, calls).Is(http.StatusAccepted).Has("artifacts.#", "1")
		s.Restart()
		page := hasTranscript(s.Client, session, "user/running:"+calls+` | tool:draw | tool/failed:nothing | tool/running:refund | question/awaiting_input:`+
			s.Get("/api/v1/questions").String("items.0.message")).
			Has("items.1.tool.arguments", `{"title":"before"}`).Has("items.1.tool.outputs.result", `"drew before"`).
			Has("items.1.artifacts.0.payload", `{"title":"before"}`).Has("items.4.question.arguments.title", `"after"`)
		stream := s.Follow(session + "/events?after=" + page.String("revision"))
		s.Do("POST /api/v1/questions/"+page.String("items.4.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
		stream.Until("session.status", "completed")
		if all := stream.All("message.id"); !strings.Contains(all, page.String("items.3.id")) || !strings.Contains(all, page.String("items.4.id")) {
			t.Errorf("the stream did not revise the call and its question: %s", stream.All(""))
		}
		s.Get(session+"/messages").Has("items.3.status", `"completed"`).Has("items.3.artifacts.0.payload.title", `"after"`).Has("items.5.artifacts", "null")

		flowdrop := strings.Replace(session, "/api/v1/", "/api/flowdrop/", 1)
		reply := s.Get(flowdrop+"/messages").Has("data.5.role", `"assistant"`).Has("data.5.toolArtifacts.#", "2").Has("data.1.toolArtifacts", "null")
		reply.Has("data.5.executionId", value.JSON(reply.String("data.0.executionId")))
		reply.Has("data.5.toolArtifacts.0", `{"type":"chart","payload":{"title":"before"},"tool_call_id":`+value.JSON(page.At("items.1.tool.call_id"))+`}`)
		s.Do("POST "+flowdrop+"/turn?wait=1", `{"content": "call draw {\"title\": \"next\"}\ncall draw {\"title\": \"last\"}"}`).Is(http.StatusOK).
			Has("data.artifacts.#", "2").Has("data.assistantMessages.0.toolArtifacts.#", "2").Has("data.artifacts.0.payload.title", `"next"`)
	})
}

func TestOnlyATurnsOwnArtifactsReachATranscript(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "RT-TOOL-5", "RT-TOOL-4", "RT-TOOL-3", "ORC-4")
	s := chatServer(t, "")
	session := s.Chat("agent")
	turn := s.Say(session, `call draw {"title": "mine"}`).Has("artifacts.#", "1").String("id")
	before := s.Get(session + "/messages").Text
	launched := s.Do("POST /api/v1/workflows/agent/runs", `{"message": "call draw {\"title\": \"launched\"}", "wait": true}`).Has("status", `"completed"`)
	s.Get("/api/v1/runs/"+launched.String("id")+"/jobs?node=draw").Has("items.0.artifacts.#", "1") // It stays with its call.
	s.Do("POST /api/v1/runs/"+turn+"/rerun", `{"wait": true}`).Has("status", `"completed"`)
	if after := s.Get(session + "/messages").Text; after != before {
		t.Errorf("runs that were no turns changed the transcript to %s", after)
	}
	s.Get("/api/v1/sessions").Has("total", "1")

	s.Publish(strings.NewReplacer("nodes:", "strategy: synchronous_pipeline\nnodes:\n  last: {type: chat_output, config: {message: Bye}}", "edges: [", "edges: [reply.trigger -> last.trigger, ").Replace(agentWithTools))
	two := s.Do("POST "+strings.Replace(session, "/api/v1/", "/api/flowdrop/", 1)+"/turn?wait=1", `{"content": "call draw {\"title\": \"once\"}"}`).
		Has("data.assistantMessages.0.toolArtifacts", "null").Has("data.assistantMessages.1.toolArtifacts.#", "1").Has("data.artifacts.#", "1")
	s.Get("/api/flowdrop/pipeline/"+two.String("data.pipelineId")).Has("data.execution_data.context.orchestrator_type", `"flowdrop_runtime:synchronous_pipeline"`)
}

func TestAChildAddsItsCallsAndQuestionsAndNoReplies(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "PLAY-4")
	s := chatServer(t, "")
	s.Publish(strings.Replace(agentWithTools, "id: agent", "id: child", 1)+"\ninputs: {task: chat.message}\noutputs: {text: agent.text}", `
id: parent
nodes: {chat: {type: chat_input}, child: {type: flowdrop_workflow_child}, reply: {type: chat_output}}
edges: [chat.message -> child.task, child.text -> reply.message]`)
	session := s.Chat("parent")
	turn := s.Say(session, `call refund {"title": "it"}`).Is(http.StatusAccepted)
	s.Get(session).Has("status", `"awaiting_input"`)
	s.Do("POST /api/v1/questions/"+turn.String("messages.2.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
	s.Until(session, "status", `"completed"`)
	s.Get(session+"/messages").Has("items.#", "4").Has("items.3.content", `"The tool said: drew it"`).Has("items.3.run_id", value.JSON(turn.At("id")))
	messages := strings.Replace(session, "/api/v1/", "/api/flowdrop/", 1) + "/messages"
	page := s.Get(messages).Has("data.1.parentPipelineId", value.JSON(turn.At("id"))).Has("data.1.rootPipelineId", value.JSON(turn.At("id"))).
		Has("data.1.executionId", value.JSON(turn.At("messages.1.run_id"))).Has("data.1.role", `"log"`).Has("data.3.toolArtifacts.#", "1")
	for _, row := range []string{"data.1", "data.3"} {
		s.Get(messages+"/"+page.String(row+".id")).Has("data", value.JSON(page.At(row)))
	}
}

func TestATranscriptShowsNoMoreThanItsReaderMaySee(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-13", "DUR-15")
	s := chatServer(t, "")
	s.Do("PUT /api/v1/secrets/KEY", `{"value": "hunter2hunter2"}`).Is(http.StatusOK)
	s.Publish(strings.Replace(agentWithTools, "label: draw,", `label: draw, config: {title: "${{ secrets.KEY }}"},`, 1))
	ada := s.Holding(service.CreateSessions, service.TakeTurns, service.ViewOwnSession, service.ViewOwnMessage)
	session := ada.Chat("agent")
	ada.Say(session, `call draw {"size": 1}`).Has("messages.1.tool.name", `"draw"`).Has("messages.1.tool.outputs", "null").Has("messages.1.tool.arguments", "null")
	ada.Say(session, fmt.Sprintf(`call draw {"size": %d}`, 64<<10)).Is(http.StatusOK)
	ada.Say(session, `call refund {"title": "mine"}`).Has("messages.2.question", "null").Has("messages.2.content", `"The workflow has asked somebody else."`)
	s.Get(session+"/messages").Has("items.1.tool.outputs.result", `"drew <secret>x"`).Has("items.4.tool.truncated", "true").Has("items.4.tool.outputs", "null")
	if strings.Contains(s.Stored(), "hunter2") {
		t.Error("the secret is stored in the clear")
	}
}
