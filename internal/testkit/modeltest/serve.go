package modeltest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type object = map[string]any

// exchange is one request, with the means to answer it in its API's format.
type exchange struct {
	http.ResponseWriter
	req  *http.Request
	kind string
	body []byte
}

// route checks what every request must have. An error from handle is a malformed request.
func (m *Mock) route(pattern, kind string, handle func(*exchange) error) {
	m.mux.HandleFunc(pattern, func(w http.ResponseWriter, req *http.Request) {
		x := &exchange{ResponseWriter: w, req: req, kind: llm.OpenAI}
		key := strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer ")
		if req.Header.Get("Anthropic-Version") == "2023-06-01" {
			x.kind, key = llm.Anthropic, req.Header.Get("X-Api-Key")
		}
		var err error
		switch x.body, err = io.ReadAll(req.Body); {
		case err != nil: // The caller has gone.
			return
		case kind != "" && x.kind != kind || req.Method == http.MethodPost && req.Header.Get("Content-Type") != "application/json":
			err = errors.New("the headers are not those of this API")
		case key != Key:
			x.refuse(http.StatusUnauthorized, "Incorrect API key provided: "+key)
		default:
			err = handle(x)
		}
		if err != nil {
			m.complain("modeltest: %s: %v\n%.4000s", pattern, err, x.body)
			x.refuse(http.StatusBadRequest, err.Error())
		}
	})
}

func (x *exchange) refuse(status int, message string) {
	kind := "invalid_request_error"
	if status >= http.StatusTooManyRequests {
		kind = "api_error"
	}
	body := object{"error": object{"type": kind, "message": message}}
	if x.kind == llm.Anthropic {
		body["type"] = "error"
	}
	x.json(status, body)
}

func (x *exchange) json(status int, body any) {
	x.Header().Set("Content-Type", "application/json")
	x.WriteHeader(status)
	_ = json.NewEncoder(x).Encode(body)
}

func (x *exchange) event(data any) {
	x.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	if fields, ok := data.(object); ok {
		if name, named := fields["type"]; named {
			fmt.Fprintf(x, "event: %s\n", name)
		}
		encoded, _ := json.Marshal(data)
		data = string(encoded)
	}
	fmt.Fprintf(x, "data: %s\n\n", data)
	_ = http.NewResponseController(x.ResponseWriter).Flush()
}

// words sends a reply's text a word at a time.
func (x *exchange) words(reply Reply, send func(word string)) {
	for word := range strings.SplitAfterSeq(reply.Text, " ") {
		if word != "" && x.req.Context().Err() == nil {
			time.Sleep(reply.Pace)
			send(word)
		}
	}
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-x.req.Context().Done():
		}
	}
}

func halves(text string) []string {
	letters := []rune(text)
	return []string{string(letters[:len(letters)/2]), string(letters[len(letters)/2:])}
}

// strictly refuses any member that target does not declare.
func strictly(data []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(target)
}

// textOrList reads content, which both APIs take as a text or as a list of parts.
func textOrList[T any](content json.RawMessage) (text string, parts []T, err error) {
	if len(content) > 0 && json.Unmarshal(content, &text) != nil {
		err = strictly(content, &parts)
	}
	return text, parts, err
}

func (m *Mock) chat(read func([]byte) (Request, error), answer func(*exchange, Request, Reply)) func(*exchange) error {
	return func(x *exchange) error {
		request, err := read(x.body)
		if err = cmp.Or(err, checkTools(request.Tools), m.checkConversation(request)); err != nil {
			return err
		}
		request.Kind, request.Body = x.kind, string(x.body)
		if request.MaxTokens > MostTokens {
			x.refuse(http.StatusBadRequest, fmt.Sprintf(tooManyTokens[x.kind], request.MaxTokens, MostTokens))
			return nil
		}
		switch reply, err := m.next(request); {
		case err != nil:
			return err
		case reply.Status != 0:
			x.Header().Set("Retry-After", reply.RetryAfter)
			x.refuse(reply.Status, reply.Text)
		case reply.Events != nil:
			for _, data := range reply.Events {
				x.event(data)
			}
		default:
			reply.Whole = reply.Whole || !request.Stream
			answer(x, request, reply)
		}
		return nil
	}
}

var (
	tooManyTokens = map[string]string{
		llm.OpenAI:    "max_tokens is too large: %d. This model supports at most %d completion tokens.",
		llm.Anthropic: "max_tokens: %d > %d, which is the maximum allowed number of output tokens for this model",
	}
	plainName = regexp.MustCompile(`^[\w-]{1,64}$`)
)

func checkTools(tools []node.Tool) error {
	for i, tool := range tools {
		switch {
		case !plainName.MatchString(tool.Name):
			return fmt.Errorf("the tool name %q does not match %s", tool.Name, plainName)
		case slices.ContainsFunc(tools[:i], func(other node.Tool) bool { return other.Name == tool.Name }):
			return fmt.Errorf("two tools are named %q", tool.Name)
		case tool.Schema.Text("type") != "object":
			return fmt.Errorf("the schema of the tool %q is not that of an object", tool.Name)
		}
	}
	return nil
}

// checkConversation holds that each call has an id of its own, its signature, and
// one result straight after its turn. A call's ProviderData is its signature.
func (m *Mock) checkConversation(request Request) error {
	if request.Model == "" || len(request.Messages) == 0 {
		return errors.New("a model and a message are required")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	declared, unanswered := map[string]bool{}, map[string]bool{}
	for _, message := range append(slices.Clip(request.Messages), node.Message{}) {
		switch {
		case message.Role == node.RoleTool && !unanswered[message.ToolCallID]:
			return fmt.Errorf("the result for %q answers no call of the turn before it", message.ToolCallID)
		case message.Role != node.RoleTool && len(unanswered) > 0:
			return fmt.Errorf("these calls have no result straight after their turn: %v", unanswered)
		}
		delete(unanswered, message.ToolCallID)
		for _, call := range message.ToolCalls {
			if call.ID == "" || declared[call.ID] || call.Name == "" {
				return fmt.Errorf("the call %q has no name, or no id of its own", call.ID)
			}
			if wanted := m.signatures[call.ID]; wanted != "" && value.Text(call.ProviderData) != wanted {
				return fmt.Errorf("the call %q has the signature %q, and not %q", call.ID, call.ProviderData, wanted)
			}
			declared[call.ID], unanswered[call.ID] = true, true
		}
	}
	return nil
}

func listModels(x *exchange) error {
	x.json(http.StatusOK, object{"object": "list", "data": []object{{"id": "mock"}, {"id": "mock-large"}}})
	return nil
}
