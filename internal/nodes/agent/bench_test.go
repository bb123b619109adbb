package agent_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func chatServer(b *testing.B, respond func(modeltest.Request) modeltest.Reply) (*servertest.Server, *modeltest.Mock) {
	mock := modeltest.Start(b)
	mock.Respond(respond)
	s := servertest.Start(b, servertest.Options{Options: local.Options{Models: mock.Settings(llm.OpenAI)}})
	s.Publish(`
id: chat
nodes:
  chat: {type: chat_input}
  agent: {type: agent}
  add: {type: calculator, config: {operation: add}}
  reply: {type: chat_output}
edges: [chat.message -> agent.message, add.tool -> agent.tool, agent.text -> reply.message]`)
	return s, mock
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// BenchmarkModelTurn times a chat of ten model turns, and then the same requests from a bare client.
func BenchmarkModelTurn(b *testing.B) {
	const turns = 10
	s, mock := chatServer(b, func(r modeltest.Request) modeltest.Reply {
		if len(r.Messages) < 2*turns-1 {
			return modeltest.Use("add", `{"values": [1, 2]}`)
		}
		return modeltest.Say("It is three.")
	})
	var added []time.Duration
	for b.Loop() {
		session, began := s.Chat("chat"), time.Now()
		s.Say(session, "Add them.").Has("status", `"completed"`)
		through, requests := time.Since(began), mock.Requests()
		if last := requests[len(requests)-1].Last().Content; last != "3" {
			b.Fatalf("the tool answered %q", last)
		}
		began = time.Now()
		for _, request := range requests[len(requests)-turns:] {
			askDirectly(b, mock, request.Body)
		}
		added = append(added, (through-time.Since(began))/turns)
	}
	slices.Sort(added)
	b.ReportMetric(milliseconds(added[len(added)/2]), "added-ms/turn")
}

func askDirectly(b *testing.B, mock *modeltest.Mock, body string) {
	request, _ := http.NewRequestWithContext(b.Context(), http.MethodPost, mock.URL+"/v1/chat/completions", strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer " + modeltest.Key}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	if _, err = io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != http.StatusOK {
		b.Fatal(response.Status, err)
	}
}

// BenchmarkChatsAtOnce has the model hold each stream open until every client has read all of its words.
func BenchmarkChatsAtOnce(b *testing.B) {
	const chats, words, pace = 200, 100, 20 * time.Millisecond
	text := strings.Repeat("word ", words-1) + "end"
	holds := make(chan chan struct{}, chats)
	s, _ := chatServer(b, func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Text: text, Pace: pace, Hold: <-holds}
	})
	var first, last []time.Duration
	for b.Loop() {
		sessions, streams, hold := make([]string, chats), make([]*servertest.Stream, chats), make(chan struct{})
		for i := range chats {
			sessions[i] = s.Chat("chat")
			streams[i] = s.Follow(sessions[i] + "/events")
			streams[i].Until("session.status", "idle")
			holds <- hold
		}
		var reading sync.WaitGroup
		firsts, lasts := make([]time.Duration, chats), make([]time.Duration, chats)
		for i, stream := range streams {
			reading.Go(func() {
				began := time.Now()
				s.Do("POST "+sessions[i]+"/turns", `{"content": "Talk."}`).Is(http.StatusAccepted)
				read := stream.Until("type", "token").String("token.text")
				for firsts[i] = time.Since(began); read != text; {
					read += stream.Until("type", "token").String("token.text")
				}
				lasts[i] = time.Since(began)
			})
		}
		reading.Wait()
		close(hold)
		for _, stream := range streams {
			stream.Until("message.role", "assistant").Has("message.content", value.JSON(text))
			stream.Close()
		}
		first, last = append(first, firsts...), append(last, lasts...)
	}
	b.ReportMetric(milliseconds(slices.Max(first)), "latest-first-token-ms")
	b.ReportMetric(milliseconds(slices.Max(last)), "latest-last-token-ms")
}
