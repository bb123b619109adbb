package llm

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func writeOpenAI(m Model, request node.ChatRequest, q quirks) *value.Object {
	body := value.ObjectOf("model", m.Name, "stream", true)
	if !q.noStreamOptions {
		body.Set("stream_options", value.ObjectOf("include_usage", true))
	}
	if request.MaxTokens > 0 && q.completionTokens {
		body.Set("max_completion_tokens", int64(request.MaxTokens))
	} else if request.MaxTokens > 0 { // The older name, as some compatible servers ignore the newer one.
		body.Set("max_tokens", int64(request.MaxTokens))
	}
	if request.Temperature != nil {
		body.Set("temperature", *request.Temperature)
	}
	if request.Schema.Text("type") == "object" && !q.noSchema {
		body.Set("response_format", value.ObjectOf("type", "json_schema", "json_schema", value.ObjectOf("name", "answer", "schema", request.Schema)))
	} else if request.Schema != nil {
		request.System = withSchema(request.System, request.Schema)
	}
	var messages, tools []any
	for _, message := range slices.Concat([]node.Message{{Role: node.RoleSystem, Content: request.System}}, request.Messages) {
		if !isBlank(message) {
			messages = append(messages, openAIMessage(m.Provider, message))
		}
	}
	body.Set("messages", messages)
	for _, tool := range request.Tools {
		tools = append(tools, value.ObjectOf("type", "function",
			"function", value.ObjectOf("name", tool.Name, "description", tool.Description, "parameters", toolSchema(tool))))
	}
	if tools != nil {
		body.Set("tools", tools)
	}
	return body
}

func openAIMessage(p Provider, m node.Message) *value.Object {
	sent := value.ObjectOf("role", m.Role)
	sent.Set("content", m.Content)
	switch {
	case m.Role == node.RoleTool:
		sent.Set("tool_call_id", m.ToolCallID)
	case len(m.Images) > 0:
		var parts []any
		if m.Content != "" {
			parts = append(parts, textBlock(m.Content))
		}
		for _, image := range m.Images {
			parts = append(parts, value.ObjectOf("type", "image_url", "image_url", value.ObjectOf("url", image)))
		}
		sent.Set("content", parts)
	case m.Role == node.RoleAssistant && len(m.ToolCalls) > 0:
		var calls []any
		for _, call := range m.ToolCalls {
			attachments := attached(p, call.ProviderData)
			function := fillIn(value.ObjectOf("name", call.Name, "arguments", sentArguments(call).String()), attachments.Object("function"))
			calls = append(calls, fillIn(value.ObjectOf("id", call.ID, "type", "function", "function", function), attachments))
		}
		sent.Set("tool_calls", calls)
		if m.Content == "" {
			sent.Set("content", nil)
		}
		fillIn(sent, attached(p, m.ProviderData))
	}
	return sent
}

func textBlock(text string) *value.Object {
	block := value.ObjectOf("type", "text")
	block.Set("text", text)
	return block
}

// openAIReader takes chunks, of which a whole reply is one with "message" in place of "delta".
type openAIReader struct {
	*turn
	reasoning strings.Builder
	finished  bool
}

func readOpenAI(resp *http.Response, t *turn) error {
	r := &openAIReader{turn: t}
	if !isStream(resp) {
		whole, err := readObject(resp.Body)
		if err != nil {
			return err
		}
		if len(whole.List("choices")) == 0 {
			return malformed("it has no choices")
		}
		r.take(whole)
		return nil
	}
	done, err := readEvents(resp.Body, func(chunk *value.Object) (bool, error) { r.take(chunk); return false, nil })
	if err == nil && !r.finished && (!done || slices.ContainsFunc(t.calls, isOpen)) {
		return errCut
	}
	return err
}

func isOpen(call *partialCall) bool {
	_, whole := call.finish(true)
	return !whole
}

func (r *openAIReader) take(chunk *value.Object) {
	if usage := chunk.Object("usage"); usage != nil {
		r.usage = node.Usage{InputTokens: count(usage, "prompt_tokens"), OutputTokens: count(usage, "completion_tokens")}
	}
	for _, choice := range objects(chunk.List("choices")) {
		delta := cmp.Or(choice.Object("delta"), choice.Object("message"))
		r.write(delta.Text("content"))
		for _, part := range objects(delta.List("content")) {
			r.write(part.Text("text"))
		}
		for _, piece := range objects(delta.List("tool_calls")) {
			r.takeCall(piece, choice.Object("delta") != nil)
		}
		r.takeAttachments(delta)
		reason := choice.Text("finish_reason")
		r.refusal += delta.Text("refusal")
		r.finished, r.truncated = r.finished || reason != "", r.truncated || reason == "length"
		r.refused = r.refused || reason == "content_filter" || r.refusal != ""
	}
}

// takeAttachments keeps the reasoning that DeepSeek, OpenRouter and Gemini want back.
func (r *openAIReader) takeAttachments(delta *value.Object) {
	if more := delta.Text("reasoning_content"); more != "" {
		r.reasoning.WriteString(more)
		r.attachments.Set("reasoning_content", r.reasoning.String())
	}
	if more := delta.List("reasoning_details"); len(more) > 0 {
		r.attachments.Set("reasoning_details", append(r.attachments.List("reasoning_details"), more...))
	}
	if extra := delta.Get("extra_content"); extra != nil {
		r.attachments.Set("extra_content", extra)
	}
}

func (r *openAIReader) takeCall(piece *value.Object, streamed bool) {
	function := piece.Object("function")
	index, id, name, arguments := count(piece, "index"), piece.Text("id"), function.Text("name"), value.Text(function.Get("arguments"))
	var call *partialCall
	if streamed {
		call = r.continued(index, id, name, arguments)
	}
	if call == nil {
		call = &partialCall{index: index}
		r.calls = append(r.calls, call)
	}
	call.id, call.name = cmp.Or(call.id, id), cmp.Or(call.name, name)
	call.add(arguments)
	keepOthers(&call.attachments, piece, "index", "id", "type", "function")
	inner := call.attachments.Object("function").Clone()
	if keepOthers(inner, function, "name", "arguments"); inner.Len() > 0 {
		call.attachments.Set("function", inner)
	}
}

// continued returns the call that a piece belongs to, or nil if it begins one. The
// index alone does not tell, nor does the id: some servers give all calls the same (H20).
func (r *openAIReader) continued(index int64, id, name, arguments string) *partialCall {
	var last *partialCall
	for _, call := range slices.Backward(r.calls) {
		if call.index == index && (last == nil || id != "" && call.id == id && last.id != id) {
			last = call
		}
	}
	switch {
	case last == nil, name == "", last.name == "":
		return last
	case name != last.name, id != "" && last.id != "" && id != last.id:
		return nil
	}
	if last.closed().Len() == 0 {
		return last
	}
	// After whole arguments, its name again begins another call, unless the rest is a repeat too.
	if again := parseObject(arguments); again != nil && !value.Equal(again, last.closed()) || again == nil && id == "" {
		return nil
	}
	return last
}
