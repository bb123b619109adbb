package llm

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	// anthropicTokens is the limit where a request has none, since this API requires one.
	anthropicTokens = 8192
	// opening goes before a conversation whose first turn, after a window was cut from it, is the model's.
	opening = "(The conversation continues.)"
)

func writeAnthropic(m Model, request node.ChatRequest, q quirks) *value.Object {
	body := value.ObjectOf("model", m.Name, "stream", true,
		"max_tokens", cmp.Or(request.MaxTokens, min(anthropicTokens, cmp.Or(q.mostTokens, anthropicTokens))))
	if request.Temperature != nil {
		body.Set("temperature", *request.Temperature)
	}
	system := request.System
	for _, message := range request.Messages {
		if message.Role == node.RoleSystem {
			system = paragraphs(system, message.Content)
		}
	}
	if schema := narrowed(request.Schema); schema != nil && !q.noSchema {
		body.Set("output_config", value.ObjectOf("format", value.ObjectOf("type", "json_schema", "schema", schema)))
	} else if request.Schema != nil {
		system = withSchema(system, request.Schema)
	}
	if strings.TrimSpace(system) != "" {
		body.Set("system", system)
	}
	body.Set("messages", anthropicMessages(m.Provider, request.Messages))
	var tools []any
	for _, tool := range request.Tools {
		tools = append(tools, value.ObjectOf("name", tool.Name, "description", tool.Description, "input_schema", toolSchema(tool)))
	}
	if tools != nil {
		body.Set("tools", tools)
	}
	return body
}

// anthropicMessages joins neighbours of one role, as the results of a turn's calls must share one message.
func anthropicMessages(p Provider, messages []node.Message) (sent []any) {
	var last *value.Object
	add := func(role string, blocks ...any) {
		if last.Text("role") != role {
			last = value.ObjectOf("role", role)
			sent = append(sent, last)
		}
		last.Set("content", append(last.List("content"), blocks...))
	}
	for _, m := range messages {
		switch {
		case m.Role == node.RoleSystem || isBlank(m):
		case m.Role == node.RoleTool:
			result := value.ObjectOf("type", "tool_result", "tool_use_id", anthropicID(m.ToolCallID))
			if result.Set("content", m.Content); m.Failed {
				result.Set("is_error", true)
			}
			add(node.RoleUser, result)
		default:
			if last == nil && m.Role == node.RoleAssistant {
				add(node.RoleUser, textBlock(opening))
			}
			add(m.Role, anthropicBlocks(p, m)...)
		}
	}
	return sent
}

func anthropicBlocks(p Provider, m node.Message) (blocks []any) {
	blocks = append(blocks, attached(p, m.ProviderData).List("thinking")...)
	for _, image := range m.Images {
		source := value.ObjectOf("type", "url", "url", image)
		if data := imageAddress.FindStringSubmatch(image); data[1] != "" {
			source = value.ObjectOf("type", "base64", "media_type", data[1], "data", image[len(data[0]):])
		}
		blocks = append(blocks, value.ObjectOf("type", "image", "source", source))
	}
	if strings.TrimSpace(m.Content) != "" {
		blocks = append(blocks, textBlock(m.Content))
	}
	for _, call := range m.ToolCalls {
		use := value.ObjectOf("type", "tool_use", "id", anthropicID(call.ID), "name", call.Name, "input", sentArguments(call))
		blocks = append(blocks, fillIn(use, attached(p, call.ProviderData)))
	}
	return blocks
}

var notInID = regexp.MustCompile(`[^\w-]`)

// anthropicID fits an id that another provider made.
func anthropicID(id string) string { return notInID.ReplaceAllString(id, "_") }

type anthropicReader struct {
	*turn
	// open are the blocks that have begun, and openCalls those that are calls, by index.
	open      map[int64]*value.Object
	openCalls map[int64]*partialCall
	counts    value.Object
}

func readAnthropic(resp *http.Response, t *turn) error {
	r := &anthropicReader{turn: t, open: map[int64]*value.Object{}, openCalls: map[int64]*partialCall{}}
	if isStream(resp) {
		stopped, err := readEvents(resp.Body, r.take)
		if err == nil && !stopped {
			return errCut
		}
		return err
	}
	whole, err := readObject(resp.Body)
	if err != nil {
		return err
	}
	if !whole.Has("content") {
		return malformed("it has no content")
	}
	blocks := objects(whole.List("content"))
	for i, block := range blocks {
		r.begin(int64(i), block)
	}
	r.tally(whole.Object("usage"))
	r.stop(whole.Text("stop_reason"))
	if last := r.openCalls[int64(len(blocks)-1)]; last != nil && r.truncated { // The API closes what the limit cut.
		last.arguments.Reset()
	}
	return nil
}

func (r *anthropicReader) take(event *value.Object) (last bool, _ error) {
	index, delta := count(event, "index"), event.Object("delta")
	switch event.Text("type") {
	case "message_start":
		r.tally(event.Object("message").Object("usage"))
	case "content_block_start":
		r.begin(index, event.Object("content_block").Clone())
	case "content_block_delta":
		block := r.open[index]
		if block == nil {
			return false, malformed("it continues block %d, which has not begun", index)
		}
		r.write(delta.Text("text"))
		if call := r.openCalls[index]; call != nil {
			call.add(delta.Text("partial_json"))
		}
		for _, name := range []string{"thinking", "signature"} {
			if delta.Has(name) {
				block.Set(name, block.Text(name)+delta.Text(name))
			}
		}
	case "message_delta":
		r.tally(event.Object("usage"))
		r.stop(delta.Text("stop_reason"))
	case "message_stop":
		return true, nil
	}
	return false, nil
}

func (r *anthropicReader) begin(index int64, block *value.Object) {
	r.open[index] = block
	switch block.Text("type") {
	case "text":
		r.write(block.Text("text"))
	case "thinking", "redacted_thinking":
		r.attachments.Set("thinking", append(r.attachments.List("thinking"), block))
	case "tool_use":
		call := &partialCall{id: block.Text("id"), name: block.Text("name")}
		if input := block.Object("input"); input.Len() > 0 {
			call.add(input.String())
		}
		keepOthers(&call.attachments, block, "type", "id", "name", "input")
		r.calls, r.openCalls[index] = append(r.calls, call), call
	}
}

// tally takes counts, which are totals so far. Cached input is counted apart from the rest.
func (r *anthropicReader) tally(usage *value.Object) {
	keepOthers(&r.counts, usage)
	r.usage = node.Usage{
		InputTokens:  count(&r.counts, "input_tokens") + count(&r.counts, "cache_creation_input_tokens") + count(&r.counts, "cache_read_input_tokens"),
		OutputTokens: count(&r.counts, "output_tokens"),
	}
}

func (r *anthropicReader) stop(reason string) {
	r.truncated = r.truncated || reason == "max_tokens" || reason == "model_context_window_exceeded"
	r.refused = r.refused || reason == "refusal"
}
