package llm_test

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"pgregory.net/rapid"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// piece is a chunk with part of a call. What is empty is left out, as is an index below 0.
func piece(index int, id, name, arguments string) string {
	call, function := &value.Object{}, value.ObjectOf("arguments", arguments)
	if index >= 0 {
		call.Set("index", int64(index))
	}
	if id != "" {
		call.Set("id", id)
	}
	if name != "" {
		function.Set("name", name)
	}
	call.Set("function", function)
	return fmt.Sprintf(`{"choices": [{"delta": {"tool_calls": [%s]}}]}`, call)
}

func finished(events ...string) modeltest.Reply {
	return modeltest.Reply{Events: append(events, `{"choices": [{"delta": {}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 1}}`, "[DONE]")}
}

var minted = regexp.MustCompile(`call_\w{26}`)

func describeCalls(calls []node.ToolCall) string {
	var described []string
	for _, call := range calls {
		described = append(described, minted.ReplaceAllString(call.ID, "NEW")+" "+call.Name+value.JSON(call.Arguments))
	}
	return strings.Join(described, ", ")
}

func TestCallsAreKeptApartHoweverTheyAreStreamed(t *testing.T) {
	testkit.Covers(t, "H20")
	for name, c := range map[string]struct {
		events []string
		want   string
	}{
		"two ids at index 0": {
			[]string{piece(0, "a", "pay", `{"n":`), piece(0, "", "", `5}`), piece(0, "b", "pay", `{"n":`), piece(0, "", "", `500}`)}, `a pay{"n":5}, b pay{"n":500}`,
		},
		"two ids at index 0, interleaved": {
			[]string{piece(0, "a", "pay", `{"n":`), piece(0, "b", "pay", `{"n":`), piece(0, "a", "", `5}`), piece(0, "b", "", `500}`)}, `a pay{"n":5}, b pay{"n":500}`,
		},
		"two indexes, interleaved": {
			[]string{piece(0, "a", "pay", `{"n":`), piece(1, "b", "log", `{"n":`), piece(0, "", "", `5}`), piece(1, "", "", `6}`)}, `a pay{"n":5}, b log{"n":6}`,
		},
		"no index":                  {[]string{piece(-1, "a", "pay", `{"n":5}`), piece(-1, "b", "pay", `{"n":5}`)}, `a pay{"n":5}, b pay{"n":5}`},
		"sent again whole":          {[]string{piece(0, "a", "pay", `{"n":`), piece(0, "", "", `5}`), piece(0, "a", "pay", `{"n": 5}`)}, `a pay{"n":5}`},
		"sent again, with no id":    {[]string{piece(0, "", "pay", `{"n":5}`), piece(0, "", "pay", `{"n":5}`)}, `NEW pay{"n":5}`},
		"each piece has it all":     {[]string{piece(0, "a", "pay", `{"n"`), piece(0, "", "", `{"n":5`), piece(0, "", "", `{"n":50}`)}, `a pay{"n":50}`},
		"nested, and no repeat":     {[]string{piece(0, "a", "pay", `{"n":`), piece(0, "", "", `{"n":5}`), piece(0, "", "", `}`)}, `a pay{"n":{"n":5}}`},
		"an empty object first":     {[]string{piece(0, "a", "pay", `{}`), piece(0, "", "", `{"n":`), piece(0, "", "", `5}`)}, `a pay{"n":5}`},
		"empty arguments":           {[]string{piece(0, "a", "now", "")}, `a now{}`},
		"no id":                     {[]string{piece(0, "", "pay", `{"n":`), piece(0, "", "", `5}`)}, `NEW pay{"n":5}`},
		"no ids, all at index 0":    {[]string{piece(0, "", "pay", `{"n":5}`), piece(0, "", "pay", `{"n":6}`), piece(0, "", "now", "")}, `NEW pay{"n":5}, NEW pay{"n":6}, NEW now{}`},
		"no ids, in pieces":         {[]string{piece(0, "", "pay", ""), piece(0, "", "", `{"n":5}`), piece(0, "", "pay", ""), piece(0, "", "", `{"n":6}`)}, `NEW pay{"n":5}, NEW pay{"n":6}`},
		"one id for two calls":      {[]string{piece(0, "a", "pay", `{"n":5}`), piece(0, "a", "pay", `{"n":6}`)}, `a pay{"n":5}, NEW pay{"n":6}`},
		"a new id for each piece":   {[]string{piece(0, "a", "pay", `{"n":`), piece(0, "b", "", `5}`)}, `a pay{"n":5}`},
		"the name with each piece":  {[]string{piece(0, "a", "pay", `{"n":`), piece(0, "a", "pay", `5}`), piece(0, "a", "pay", "")}, `a pay{"n":5}`},
		"the id and name come late": {[]string{piece(0, "", "", `{"n":`), piece(0, "a", "pay", `5}`)}, `a pay{"n":5}`},
	} {
		t.Run(name, func(t *testing.T) {
			if got := describeCalls(newRig(t, llm.OpenAI, finished(c.events...)).ask(hi()).Message.ToolCalls); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestArgumentsSurviveAnyCutIntoPieces(t *testing.T) {
	const arguments = `{"a":{"a":{"a":{}},"b":"}{"},"c":[{},{"a":1}]}`
	r := newRig(t, llm.OpenAI)
	rapid.Check(t, func(t *rapid.T) {
		events := []string{piece(0, "a", "pay", "")}
		for rest := arguments; rest != ""; {
			size := rapid.IntRange(1, min(len(rest), 9)).Draw(t, "size")
			events, rest = append(events, piece(0, "", "", rest[:size])), rest[size:]
		}
		r.Script(finished(events...))
		if got := describeCalls(r.ask(hi()).Message.ToolCalls); got != "a pay"+arguments {
			t.Fatal(got)
		}
	})
}

func TestAStreamThatIsCutMidCallIsAskedForAgain(t *testing.T) {
	testkit.Covers(t, "H20")
	said := `{"choices": [{"delta": {"content": "Paying."}}]}`
	began := []string{
		`{"type": "message_start", "message": {"usage": {"input_tokens": 7}}}`,
		`{"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": "Paying."}}`,
		`{"type": "content_block_start", "index": 1, "content_block": {"type": "tool_use", "id": "a", "name": "pay", "input": {}}}`,
	}
	for name, c := range map[string]struct {
		kind   string
		events []string
	}{
		"inside the arguments":  {llm.OpenAI, []string{said, piece(0, "a", "pay", `{"n": 5`)}},
		"before the arguments":  {llm.OpenAI, []string{said, piece(0, "a", "pay", "")}},
		"before the next call":  {llm.OpenAI, []string{said, piece(0, "a", "pay", `{"n": 5}`)}},
		"closed by a proxy":     {llm.OpenAI, []string{said, piece(0, "a", "pay", `{"n": 5`), "[DONE]"}},
		"with an error":         {llm.OpenAI, []string{said, `{"error": {"message": "The server had an error."}}`}},
		"before message_stop":   {llm.Anthropic, began},
		"with overloaded_error": {llm.Anthropic, append(began[:3:3], `{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}`)},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cut := modeltest.Reply{Events: c.events}
				r, request, shown := newRig(t, c.kind, cut, modeltest.Reply{Text: "Now.", Calls: []modeltest.Call{{ID: "b", Name: "pay", Arguments: `{"n": 500}`}}}, cut, cut, cut, cut), hi(), ""
				request.OnText, request.OnRestart = func(text string) { shown += text }, func() { shown += "|" }
				reply := r.ask(request)
				same(t, []any{shown, describeCalls(reply.Message.ToolCalls), reply.Usage.Calls, reply.Usage.InputTokens > 10}, `["Paying.|Now.","b pay{\"n\":500}",2,true]`)
				reply, err := r.Chat(r.ctx, hi())
				same(t, []any{refused(t, err, "model_unavailable", "").Retryable, reply.Message.ToolCalls, reply.Usage.Calls}, `[true,[],4]`)
			})
		})
	}
}

// raw answers every request with these bytes, one at a time.
type raw struct{ mediaType, body string }

func (r raw) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {r.mediaType}}, Body: io.NopCloser(iotest.OneByteReader(strings.NewReader(r.body)))}, nil
}

func TestEventsAreReadAsServersWriteThem(t *testing.T) {
	r := newRig(t, llm.OpenAI)
	r.Client = newClient(t, r.Mock.Settings(r.kind), raw{"text/event-stream", ": keep-alive\r\n\r\n" +
		`data: {"choices": [], "prompt_filter_results": []}` + "\r\n\r\n" +
		"id: 1\n" + `data:{"choices": [{"delta":` + "\n" + `data: {"content": "Grüß", "tool_calls": null}}], "error": null}` + "\n\n" +
		`data: {"choices": [{"delta": {"content": [{"type": "text", "text": " dich"}]}, "finish_reason": "stop"}]}`})
	reply := r.ask(hi())
	same(t, []any{reply.Message.Content, reply.Usage.OutputTokens}, `["Grüß dich",3]`)
	r.warned("are estimated")
}

func TestWhatIsNoReplyIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		for _, answer := range []raw{{"text/html", "<h1>Welcome</h1>"}, {"application/json", "{}"}, {"application/json", "null"}, {"text/event-stream", "data: <p>\n\n"}} {
			_, err := newClient(t, newRig(t, kind).Mock.Settings(kind), answer).Chat(t.Context(), hi())
			refused(t, err, "model_reply_invalid", "a reply that Weir cannot read")
		}
	})
}

func TestAModelThatDeclinesFailsTheCall(t *testing.T) {
	for kind, events := range map[string][]string{
		llm.OpenAI:    {`{"choices": [{"delta": {"refusal": "I cannot."}, "finish_reason": "stop"}]}`},
		llm.Anthropic: {`{"type": "message_delta", "delta": {"stop_reason": "refusal"}}`, `{"type": "message_stop"}`},
	} {
		r := newRig(t, kind, modeltest.Reply{Events: events})
		_, err := r.Chat(r.ctx, hi())
		refused(t, err, "model_refused", kind+"/mock declined to answer.")
	}
}

func TestCachedInputCounts(t *testing.T) {
	r := newRig(t, llm.Anthropic, modeltest.Reply{Events: []string{
		`{"type": "message_start", "message": {"usage": {"input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300, "output_tokens": 1}}}`,
		`{"type": "an_event_of_the_future"}`, `{"type": "message_delta", "delta": {}, "usage": {"input_tokens": null, "output_tokens": 9}}`, `{"type": "message_stop"}`,
	}})
	same(t, r.ask(hi()).Usage, `{"input_tokens":321,"output_tokens":9,"calls":1}`)
}

func TestReasoningGoesBackWithItsCalls(t *testing.T) {
	thought := func(text string) string { return `{"choices": [{"delta": {"reasoning_content": "` + text + `"}}]}` }
	r := newRig(t, llm.OpenAI, finished(thought("I must "), thought("pay."), piece(0, "a", "pay", "{}")), modeltest.Say("Paid."))
	said := r.ask(hi()).Message
	r.ask(node.ChatRequest{Messages: []node.Message{user("Hi"), said, {Role: node.RoleTool, ToolCallID: "a"}}})
	if sent := r.Requests()[1].Body; said.Content != "" || !strings.Contains(sent, `"reasoning_content":"I must pay."`) {
		t.Error(sent)
	}
}
