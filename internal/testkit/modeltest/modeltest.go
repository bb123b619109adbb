// Package modeltest is a strict mock of OpenAI's and Anthropic's APIs, on one
// address. It refuses what they would refuse, and answers from a script.
package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/node"
)

const (
	// Key is the only API key that the mock takes.
	Key = "mock-api-key"
	// MostTokens is the largest limit that it takes.
	MostTokens = 64000
	// InputTokens is what each chat turn reports, unless its reply has a usage.
	InputTokens = 10
	// OutputTokens goes with it.
	OutputTokens = 5
)

// Kinds lists both APIs, for tests that run on each.
var Kinds = []string{llm.OpenAI, llm.Anthropic}

// Request is a chat request, read from either API's format.
type Request struct {
	Kind, Model, System string
	// Messages has one for each tool result. Arguments are a *value.Object.
	Messages    []node.Message
	Tools       []node.Tool
	MaxTokens   int
	Temperature *float64
	Schema      json.RawMessage
	Stream      bool
	Body        string
}

// Last returns the newest message.
func (r Request) Last() node.Message { return r.Messages[len(r.Messages)-1] }

// Reply is one answer.
type Reply struct {
	Text  string `json:"text"`
	Calls []Call `json:"calls"`
	// Truncated reports that the token limit was reached.
	Truncated bool       `json:"truncated"`
	Usage     node.Usage `json:"usage"`
	// Whole answers in one piece, though a stream was asked for.
	Whole bool `json:"whole"`
	// Pace is the pause before each word of a stream. Hold, unless nil, stops a
	// stream after its text, until it is closed.
	Pace time.Duration   `json:"pace"`
	Hold <-chan struct{} `json:"-"`
	// Status, unless 0, answers with an error whose message is Text.
	Status     int    `json:"status"`
	RetryAfter string `json:"retry_after"`
	// Events, unless nil, are the data of a stream, which is sent as it is.
	Events []string `json:"events"`
}

// Call is a tool call in a reply. An empty ID is made up.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is JSON text, or whatever a model might write in its place.
	Arguments string `json:"arguments"`
	// Signature, unless empty, is attached to the call. Any later request that
	// has the call without it is refused.
	Signature string `json:"signature"`
}

// Say is a reply of text alone.
func Say(text string) Reply { return Reply{Text: text} }

// Use is a reply that calls one tool.
func Use(tool, arguments string) Reply {
	return Reply{Calls: []Call{{Name: tool, Arguments: arguments}}}
}

// Mock is an [http.Handler]. It is safe for concurrent use.
type Mock struct {
	// URL is set by [Start].
	URL string

	mux      *http.ServeMux
	complain func(format string, args ...any)

	mu         sync.Mutex
	script     []Reply
	respond    func(Request) Reply
	requests   []Request
	embedded   []string
	calls      int
	signatures map[string]string
}

// New returns a mock that reports each malformed or unexpected request to complain.
func New(complain func(format string, args ...any)) *Mock {
	m := &Mock{mux: http.NewServeMux(), complain: complain, signatures: map[string]string{}}
	m.route("POST /v1/chat/completions", llm.OpenAI, m.chat(readOpenAI, answerOpenAI))
	m.route("POST /v1/messages", llm.Anthropic, m.chat(readAnthropic, answerAnthropic))
	m.route("POST /v1/embeddings", llm.OpenAI, m.embed)
	m.route("POST /v1/moderations", llm.OpenAI, moderate)
	m.route("POST /v1/rerank", llm.OpenAI, rerank)
	m.route("GET /v1/models", "", listModels)
	return m
}

// Start serves a mock until the test ends. A malformed request fails the test, as does one past the script.
func Start(t testing.TB, script ...Reply) *Mock {
	m := New(t.Errorf)
	m.Script(script...)
	server := httptest.NewServer(m)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL
	return m
}

func (m *Mock) ServeHTTP(w http.ResponseWriter, req *http.Request) { m.mux.ServeHTTP(w, req) }

// Script adds replies, which are given in order.
func (m *Mock) Script(replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = append(m.script, replies...)
}

// Respond answers the requests that come once the script has run out. It may block.
func (m *Mock) Respond(respond func(Request) Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.respond = respond
}

// Requests returns the chat requests that were accepted.
func (m *Mock) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Embedded returns the texts that vectors were asked for.
func (m *Mock) Embedded() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.embedded)
}

// Env returns the variables that set up both providers, with KIND/mock as the default chat model.
func (m *Mock) Env(kind string) map[string]string {
	return map[string]string{
		"OPENAI_BASE_URL": m.URL + "/v1", "OPENAI_API_KEY": Key, "ANTHROPIC_BASE_URL": m.URL, "ANTHROPIC_API_KEY": Key,
		"WEIR_MODEL": kind + "/mock",
	}
}

// Setenv sets the variables of [Mock.Env] for the rest of a test.
func (m *Mock) Setenv(t testing.TB, kind string) {
	for name, v := range m.Env(kind) {
		t.Setenv(name, v)
	}
}

// Settings are those that [Mock.Env] gives.
func (m *Mock) Settings(kind string) llm.Settings {
	env := m.Env(kind)
	return llm.FromEnvironment(func(name string) string { return env[name] })
}

func (m *Mock) next(request Request) (Reply, error) {
	m.mu.Lock()
	m.requests = append(m.requests, request)
	respond := m.respond
	if len(m.script) > 0 {
		reply := m.script[0]
		m.script, respond = m.script[1:], func(Request) Reply { return reply }
	}
	m.mu.Unlock()
	if respond == nil {
		return Reply{}, fmt.Errorf("the script has no reply left for %q", request.Last().Content)
	}
	return m.complete(respond(request)), nil
}

func (m *Mock) complete(reply Reply) Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		call := &reply.Calls[i]
		if m.calls++; call.ID == "" {
			call.ID = fmt.Sprintf("call_%d", m.calls)
		}
		if call.Signature != "" {
			m.signatures[call.ID] = call.Signature
		}
	}
	if reply.Usage == (node.Usage{}) {
		reply.Usage = node.Usage{InputTokens: InputTokens, OutputTokens: OutputTokens}
	}
	return reply
}
