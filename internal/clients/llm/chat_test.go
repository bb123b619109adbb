package llm_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// rig is a client of a mock, which it reaches without a network, so that a test may fake the clock.
type rig struct {
	*llm.Client
	*modeltest.Mock
	node.Recorder
	t        *testing.T
	kind     string
	ctx      context.Context
	warnings []string
}

func (r *rig) Warn(message string) { r.warnings = append(r.warnings, message) }

func (r *rig) RoundTrip(req *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	r.ServeHTTP(response, req)
	return response.Result(), nil
}

func newRig(t *testing.T, kind string, script ...modeltest.Reply) *rig {
	r := &rig{Mock: modeltest.New(t.Errorf), t: t, kind: kind}
	r.URL, r.ctx = "http://models.test", node.WithJob(t.Context(), &node.Job{Recorder: r})
	r.Script(script...)
	r.Client = newClient(t, r.Mock.Settings(kind), r)
	return r
}

func newClient(t *testing.T, settings llm.Settings, transport http.RoundTripper) *llm.Client {
	client, err := llm.New(settings, transport)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func onBoth(t *testing.T, test func(*testing.T, string)) {
	for _, kind := range modeltest.Kinds {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

func user(text string) node.Message { return node.Message{Role: node.RoleUser, Content: text} }

func hi() node.ChatRequest { return node.ChatRequest{Messages: []node.Message{user("Hi")}} }

func (r *rig) ask(request node.ChatRequest) node.ChatReply {
	r.t.Helper()
	reply, err := r.Chat(r.ctx, request)
	if err != nil {
		r.t.Fatal(err)
	}
	return reply
}

func (r *rig) warned(parts ...string) {
	r.t.Helper()
	if !slices.EqualFunc(slices.Compact(r.warnings), parts, strings.Contains) {
		r.t.Errorf("warned %q, want %q", r.warnings, parts)
	}
	r.warnings = nil
}

func refused(t *testing.T, err error, code, part string) node.Error {
	t.Helper()
	failure, ok := errors.AsType[*node.Error](err)
	if !ok || failure.Code != code || !strings.Contains(failure.Message, part) {
		t.Fatalf("got %#v, want %s with %q", err, code, part)
	}
	return *failure
}

func same(t *testing.T, got any, want string) {
	t.Helper()
	if text, err := value.Marshal(got); err != nil || string(text) != want {
		t.Errorf("got  %s (%v)\nwant %s", text, err, want)
	}
}

func object(t *testing.T, text string) *value.Object {
	o := &value.Object{}
	if err := o.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestATurnIsTheSameStreamedOrWhole(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		for whole, wantPieces := range map[bool]int{false: 3, true: 1} {
			r := newRig(t, kind, modeltest.Reply{Text: "Größe, 世界 🙂", Whole: whole, Calls: []modeltest.Call{
				{ID: "a", Name: "pay", Arguments: `{"z": 9007199254740993, "a": "é"}`}, {ID: "b", Name: "now"},
			}})
			request, pieces := hi(), []string{}
			request.System, request.Temperature, request.MaxTokens = "Be brief.", new(0.0), 50
			request.Tools = []node.Tool{{Name: "pay", Description: "Pays.", Schema: object(t, `{"properties": {"z": {}}}`)}, {Name: "now"}}
			request.OnText = func(text string) { pieces = append(pieces, text) }
			same(t, r.ask(request), `{"message":{"role":"assistant","content":"Größe, 世界 🙂","tool_calls":[`+
				`{"tool_call_id":"a","name":"pay","args":{"z":9007199254740993,"a":"é"}},{"tool_call_id":"b","name":"now","args":{}}]},`+
				`"provider":"`+kind+`","model":"mock","usage":{"input_tokens":10,"output_tokens":5,"calls":1}}`)
			sent := r.Requests()[0]
			same(t, []any{sent.System, sent.Temperature, sent.MaxTokens, sent.Tools[0].Description, len(pieces) == wantPieces}, `["Be brief.",0.0,50,"Pays.",true]`)
			r.warned()
		}
	})
}

func TestAConversationIsSentAsEachAPITakesIt(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		r := newRig(t, kind, modeltest.Say("Done."))
		r.ask(node.ChatRequest{System: "One.", Messages: []node.Message{
			{Role: node.RoleSystem, Content: "Two."},
			{Role: node.RoleAssistant, Content: "The window starts here."},
			{Role: node.RoleUser, Content: "Look.", Images: []string{"https://example.com/a.png", "data:image/png;base64,AAAA"}},
			{Role: node.RoleAssistant, Content: " "},
			{Role: node.RoleAssistant, ToolCalls: []node.ToolCall{
				{ID: "functions.pay:0", Name: "pay", Arguments: value.ObjectOf("n", 5), ProviderData: value.ObjectOf("other", value.ObjectOf("x", 1))},
				{ID: "b", Name: "pay", Arguments: "not JSON"},
			}},
			{Role: node.RoleTool, ToolCallID: "functions.pay:0"},
			{Role: node.RoleTool, ToolCallID: "b", Content: "Error: no.", Failed: true},
			user("Well?"),
		}})
		sent := r.Requests()[0]
		var roles []string
		for _, m := range sent.Messages {
			roles = append(roles, m.Role)
		}
		last := sent.Messages[len(roles)-5:]
		same(t, []any{sent.System, roles[len(roles)-6:], last[0].Images, last[1].ToolCalls[1].Arguments, last[3].Failed == (kind == llm.Anthropic)},
			`["One.\n\nTwo.",["assistant","user","assistant","tool","tool","user"],["https://example.com/a.png","data:image/png;base64,AAAA"],{},true]`)
	})
}

func TestWhatNoProviderTakesIsNotSent(t *testing.T) {
	r := newRig(t, llm.OpenAI)
	for part, message := range map[string]node.Message{
		"no message":      user(" "),
		`the role "bot"`:  {Role: "bot", Content: "Hi"},
		"neither an http": {Role: node.RoleUser, Images: []string{"/etc/photo.png"}},
		"only a user's":   {Role: node.RoleAssistant, Images: []string{"https://example.com/a.png"}},
	} {
		_, err := r.Chat(r.ctx, node.ChatRequest{Messages: []node.Message{message}})
		refused(t, err, "invalid_parameter", part)
	}
}

// The mock refuses a call that comes back without its signature.
func TestASignatureGoesBackUnchangedAfterBeingStored(t *testing.T) {
	testkit.Covers(t, "H21")
	onBoth(t, func(t *testing.T, kind string) {
		for _, whole := range []bool{false, true} {
			const signature = "Eu8B+/=\u00e9"
			r := newRig(t, kind, modeltest.Reply{Whole: whole, Calls: []modeltest.Call{{ID: "a", Name: "pay", Signature: signature}}}, modeltest.Say("Paid."))
			var stored node.Message
			if err := value.Decode(r.ask(hi()).Message, &stored); err != nil {
				t.Fatal(err)
			}
			r.ask(node.ChatRequest{Messages: []node.Message{user("Hi"), stored, {Role: node.RoleTool, ToolCallID: "a", Content: "ok"}}})
			same(t, r.Requests()[1].Messages[1].ToolCalls[0].ProviderData, `"`+signature+`"`)
		}
	})
}

func TestAnIDThatTheConversationHasIsReplaced(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		again := modeltest.Reply{Calls: []modeltest.Call{{ID: "call_0", Name: "pay"}, {ID: "call_0", Name: "pay"}}}
		r, request, ids := newRig(t, kind, again, again, again), hi(), map[string]bool{}
		for range 3 {
			said := r.ask(request).Message
			request.Messages = append(request.Messages, said)
			for _, call := range said.ToolCalls {
				ids[call.ID], request.Messages = true, append(request.Messages, node.Message{Role: node.RoleTool, ToolCallID: call.ID, Content: "ok"})
			}
		}
		if len(ids) != 6 || !ids["call_0"] {
			t.Errorf("the ids are %v", ids)
		}
	})
}

func TestTheTokenLimitIsFlaggedAndLeavesNoHalfCall(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		for _, whole := range []bool{false, true} {
			for _, cut := range []string{`{"amount": 5`, ""} {
				r := newRig(t, kind, modeltest.Reply{Text: "So", Truncated: true, Whole: whole}, modeltest.Reply{Truncated: true, Whole: whole, Calls: []modeltest.Call{
					{ID: "a", Name: "log", Arguments: `{"n": 1}`}, {ID: "b", Name: "pay", Arguments: cut},
				}})
				reply := r.ask(hi())
				same(t, []any{reply.Truncated, reply.Message.Content}, `[true,"So"]`)
				r.warned("cut off the reply")
				same(t, r.ask(hi()).Message.ToolCalls, `[{"tool_call_id":"a","name":"log","args":{"n":1}}]`)
				r.warned("in the middle of a tool call")
			}
		}
	})
}

func TestArgumentsThatAreNoObjectStayText(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		r := newRig(t, kind, modeltest.Use("pay", "{amount: five}"))
		same(t, r.ask(hi()).Message.ToolCalls[0].Arguments, `"{amount: five}"`)
	})
}

func TestALimitThatIsTooHighIsLoweredOnceAndSaidEachTime(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		r, request := newRig(t, kind, modeltest.Say("One."), modeltest.Say("Two.")), hi()
		request.MaxTokens = 200000
		for i := range 2 {
			same(t, []any{r.ask(request).Usage.Calls, r.Requests()[i].MaxTokens}, `[1,64000]`)
			r.warned("writes at most 64000 tokens")
		}
	})
}

func TestARequestIsFittedToWhatAModelRefuses(t *testing.T) {
	for _, c := range []struct{ said, gone, added, warning string }{
		{"Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", `"max_tokens"`, `"max_completion_tokens":900`, ""},
		{"Unsupported value: 'temperature' does not support 0.7 with this model.", `"temperature"`, "", "takes no temperature"},
		{"'max_tokens' or 'max_completion_tokens' is too large: 900. This model's maximum context length is 512 tokens", `"max_tokens"`, "", "its own limit applied"},
		{"Unrecognized request argument supplied: stream_options", `"stream_options"`, "", "are estimated"},
		{"'response_format' of type 'json_schema' is not supported with this model.", `"response_format"`, "must satisfy this JSON Schema", ""},
	} {
		r, request := newRig(t, llm.OpenAI, modeltest.Reply{Status: http.StatusBadRequest, Text: c.said}, modeltest.Say("{}"), modeltest.Say("{}")), hi()
		request.MaxTokens, request.Temperature, request.Schema = 900, new(0.7), object(t, `{"type": "object"}`)
		r.ask(request)
		r.ask(request)
		for i, sent := range r.Requests() {
			if strings.Contains(sent.Body, c.gone) != (i == 0) || i > 0 && !strings.Contains(sent.Body, c.added) {
				t.Errorf("after %q, request %d is %s", c.said, i, sent.Body)
			}
		}
		r.warned(slices.DeleteFunc([]string{c.warning}, func(w string) bool { return w == "" })...)
	}
}

func TestARefusalThatFittingDoesNotEndIsReported(t *testing.T) {
	r := newRig(t, llm.OpenAI)
	r.Respond(func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Status: http.StatusBadRequest, Text: "temperature is not supported"}
	})
	_, err := r.Chat(r.ctx, hi())
	refused(t, err, "model_request_refused", "answered 400 Bad Request: temperature is not supported.")
}
