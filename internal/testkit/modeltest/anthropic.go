package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type anthropicRequest struct {
	Model, System string
	Stream        bool
	Temperature   *float64
	MaxTokens     int `json:"max_tokens"`
	Messages      []struct {
		Role    string
		Content json.RawMessage
	}
	Tools []struct {
		Name, Description string
		InputSchema       *value.Object `json:"input_schema"`
	}
	OutputConfig *struct {
		Format struct {
			Type   string
			Schema *value.Object
		}
	} `json:"output_config"`
}

type anthropicBlock struct {
	Type, Text, ID, Name, Content, Thinking, Signature, Data string

	Input     *value.Object
	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
	Source    struct {
		Type, URL, Data string
		MediaType       string `json:"media_type"`
	}
}

func readAnthropic(body []byte) (Request, error) {
	var sent anthropicRequest
	err := strictly(body, &sent)
	r := Request{Model: sent.Model, System: sent.System, Stream: sent.Stream, Temperature: sent.Temperature, MaxTokens: sent.MaxTokens}
	switch config := sent.OutputConfig; {
	case err != nil:
		return r, err
	case sent.MaxTokens < 1 || sent.Temperature != nil && (*sent.Temperature < 0 || *sent.Temperature > 1):
		return r, errors.New("max_tokens is missing, or the temperature is not from 0 to 1")
	case config == nil:
	case config.Format.Type != "json_schema" || !isNarrow(config.Format.Schema):
		return r, errors.New("output_config.format needs a schema in the supported subset")
	default:
		r.Schema = []byte(config.Format.Schema.String())
	}
	for _, tool := range sent.Tools {
		r.Tools = append(r.Tools, node.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.InputSchema})
	}
	for i, row := range sent.Messages {
		text, blocks, err := textOrList[anthropicBlock](row.Content)
		if blocks == nil {
			blocks = []anthropicBlock{{Type: "text", Text: text}}
		}
		if row.Role != []string{node.RoleUser, node.RoleAssistant}[i%2] || len(blocks) == 0 {
			err = errors.New("turns must alternate, begin with the user's, and have content")
		}
		messages, blockErr := readBlocks(row.Role, blocks)
		if err = cmp.Or(err, blockErr); err != nil {
			return r, fmt.Errorf("message %d: %w", i, err)
		}
		r.Messages = append(r.Messages, messages...)
	}
	return r, nil
}

func isNarrow(schema *value.Object) bool {
	narrow := schema.Text("type") != "" && (schema.Text("type") != "object" || schema.Get("additionalProperties") == false)
	for _, key := range schema.Keys() {
		narrow = narrow && slices.Contains(strings.Fields("type title description enum format items properties required additionalProperties"), key)
	}
	for _, name := range schema.Object("properties").Keys() {
		narrow = narrow && isNarrow(schema.Object("properties").Object(name))
	}
	return narrow && (!schema.Has("items") || isNarrow(schema.Object("items")))
}

// readBlocks makes a message of each result, and of each text of the user's.
func readBlocks(role string, blocks []anthropicBlock) (messages []node.Message, err error) {
	m, signature := node.Message{Role: role}, ""
	for _, block := range blocks {
		switch kind := role + " " + block.Type; {
		case block.Type == "text" && strings.TrimSpace(block.Text) != "":
			if m.Content += block.Text; role == node.RoleUser {
				messages, m = append(messages, m), node.Message{Role: role}
			}
		case kind == "user image" && block.Source.Type == "url":
			m.Images = append(m.Images, block.Source.URL)
		case kind == "user image" && block.Source.Type == "base64":
			m.Images = append(m.Images, "data:"+block.Source.MediaType+";base64,"+block.Source.Data)
		case kind == "user tool_result" && (block.Content != "" || !block.IsError):
			messages = append(messages, node.Message{Role: node.RoleTool, ToolCallID: block.ToolUseID, Content: block.Content, Failed: block.IsError})
		case kind == "assistant thinking" && block.Thinking == thought && m.Content == "":
			signature = block.Signature
		case kind == "assistant tool_use" && block.Input != nil && plainName.MatchString(block.ID):
			m.ToolCalls = append(m.ToolCalls, node.ToolCall{ID: block.ID, Name: block.Name, Arguments: block.Input, ProviderData: signature})
		default:
			return nil, fmt.Errorf("its block of type %q is empty, changed or out of place", block.Type)
		}
	}
	if role == node.RoleAssistant || m.Images != nil {
		messages = append(messages, m)
	}
	return messages, nil
}

// thought is what a signature signs. This API has one for the whole turn.
const thought = "Let me see."

func answerAnthropic(x *exchange, request Request, reply Reply) {
	reason := "end_turn"
	if reply.Truncated {
		reason = "max_tokens"
	} else if len(reply.Calls) > 0 {
		reason = "tool_use"
	}
	message := object{
		"id": "msg_mock", "type": "message", "role": "assistant", "model": request.Model, "content": []object{},
		"usage": object{"input_tokens": reply.Usage.InputTokens, "output_tokens": 1},
	}
	var blocks []object
	emit := func(event object) {
		if !reply.Whole {
			x.event(event)
		}
	}
	delta := func(kind, name, piece string) {
		emit(object{"type": "content_block_delta", "index": len(blocks), "delta": object{"type": kind, name: piece}})
	}
	block := func(empty, whole object, deltas func()) {
		emit(object{"type": "content_block_start", "index": len(blocks), "content_block": empty})
		deltas()
		emit(object{"type": "content_block_stop", "index": len(blocks)})
		blocks = append(blocks, whole)
	}
	emit(object{"type": "message_start", "message": message})
	emit(object{"type": "ping"})
	if i := slices.IndexFunc(reply.Calls, func(call Call) bool { return call.Signature != "" }); i >= 0 {
		signature := reply.Calls[i].Signature
		block(object{"type": "thinking", "thinking": "", "signature": ""}, object{"type": "thinking", "thinking": thought, "signature": signature}, func() {
			for _, piece := range halves(thought) {
				delta("thinking_delta", "thinking", piece)
			}
			delta("signature_delta", "signature", signature)
		})
	}
	if reply.Text != "" || reply.Hold != nil {
		block(object{"type": "text", "text": ""}, object{"type": "text", "text": reply.Text}, func() {
			x.words(reply, func(word string) { delta("text_delta", "text", word) })
		})
	}
	for _, call := range reply.Calls {
		input := &value.Object{}
		_ = input.UnmarshalJSON([]byte(call.Arguments)) // A whole reply can only hold an object.
		use := func(input any) object {
			return object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": input}
		}
		block(use(object{}), use(input), func() {
			for _, piece := range halves(call.Arguments) {
				delta("input_json_delta", "partial_json", piece)
			}
		})
	}
	emit(object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"input_tokens": nil, "output_tokens": reply.Usage.OutputTokens}})
	emit(object{"type": "message_stop"})
	if reply.Whole {
		message["content"], message["stop_reason"] = blocks, reason
		message["usage"] = object{"input_tokens": reply.Usage.InputTokens, "output_tokens": reply.Usage.OutputTokens}
		x.json(http.StatusOK, message)
	}
}
