package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type openAIRequest struct {
	Model               string
	Messages            []openAIMessage
	Stream              bool
	Temperature         *float64
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	StreamOptions       *struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Tools []struct {
		Type     string
		Function struct {
			Name, Description string
			Parameters        *value.Object
		}
	}
	ResponseFormat *struct {
		Type       string
		JSONSchema struct {
			Name   string
			Schema *value.Object
		} `json:"json_schema"`
	} `json:"response_format"`
}

type openAIMessage struct {
	Role       string
	Content    json.RawMessage
	ToolCallID string `json:"tool_call_id"`
	ToolCalls  []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
		// Gemini's compatible API signs its calls here.
		ExtraContent struct {
			Google struct {
				Signature string `json:"thought_signature"`
			}
		} `json:"extra_content"`
	} `json:"tool_calls"`
	ReasoningContent string `json:"reasoning_content"`
}

type openAIPart struct {
	Type, Text string
	ImageURL   struct{ URL string } `json:"image_url"`
}

func readOpenAI(body []byte) (Request, error) {
	var sent openAIRequest
	err := strictly(body, &sent)
	r := Request{Model: sent.Model, Stream: sent.Stream, Temperature: sent.Temperature, MaxTokens: cmp.Or(sent.MaxTokens, sent.MaxCompletionTokens)}
	switch format := sent.ResponseFormat; {
	case err != nil:
		return r, err
	case sent.StreamOptions != nil && !sent.Stream, sent.Tools != nil && len(sent.Tools) == 0, sent.MaxTokens != 0 && sent.MaxCompletionTokens != 0:
		return r, errors.New("it has stream_options without a stream, an empty list of tools, or both limits")
	case sent.Temperature != nil && (*sent.Temperature < 0 || *sent.Temperature > 2):
		return r, errors.New("the temperature is not from 0 to 2")
	case format == nil:
	case format.Type != "json_schema" || !plainName.MatchString(format.JSONSchema.Name) || format.JSONSchema.Schema.Text("type") != "object":
		return r, errors.New("response_format needs a name, and the schema of an object")
	default:
		r.Schema = []byte(format.JSONSchema.Schema.String())
	}
	for _, tool := range sent.Tools {
		if tool.Type != "function" {
			return r, fmt.Errorf("a tool has the type %q", tool.Type)
		}
		r.Tools = append(r.Tools, node.Tool{Name: tool.Function.Name, Description: tool.Function.Description, Schema: tool.Function.Parameters})
	}
	for i, row := range sent.Messages {
		m, err := row.read()
		switch {
		case err != nil:
			return r, fmt.Errorf("message %d: %w", i, err)
		case m.Role == node.RoleSystem && r.System == "":
			r.System = m.Content
		case m.Role == node.RoleSystem:
			r.System += "\n\n" + m.Content
		default:
			r.Messages = append(r.Messages, m)
		}
	}
	return r, nil
}

func (row openAIMessage) read() (node.Message, error) {
	text, parts, err := textOrList[openAIPart](row.Content)
	m := node.Message{Role: row.Role, Content: text, ToolCallID: row.ToolCallID}
	switch {
	case err != nil:
		return m, err
	case m.Role != node.RoleSystem && m.Role != node.RoleUser && m.Role != node.RoleAssistant && m.Role != node.RoleTool:
		return m, fmt.Errorf("there is no role %q", m.Role)
	case (m.Role == node.RoleTool) != (m.ToolCallID != ""), row.ToolCalls != nil && (m.Role != node.RoleAssistant || len(row.ToolCalls) == 0):
		return m, errors.New("its tool_call_id or its tool_calls do not fit its role")
	case row.ToolCalls == nil && (row.Content == nil || string(row.Content) == "null"):
		return m, errors.New("it has no content")
	}
	for _, part := range parts {
		switch {
		case part.Type == "text":
			m.Content += part.Text
		case part.Type == "image_url" && m.Role == node.RoleUser && part.ImageURL.URL != "":
			m.Images = append(m.Images, part.ImageURL.URL)
		default:
			return m, fmt.Errorf("it cannot have this part of type %q", part.Type)
		}
	}
	for _, call := range row.ToolCalls {
		arguments := &value.Object{}
		if err := arguments.UnmarshalJSON([]byte(call.Function.Arguments)); err != nil || call.Type != "function" {
			return m, fmt.Errorf("the call %q is not one of a function, with an object for arguments", call.ID)
		}
		m.ToolCalls = append(m.ToolCalls, node.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: arguments, ProviderData: call.ExtraContent.Google.Signature})
	}
	return m, nil
}

func openAICall(call Call, arguments string) object {
	sent := object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": arguments}}
	if call.Signature != "" {
		sent["extra_content"] = object{"google": object{"thought_signature": call.Signature}}
	}
	return sent
}

func answerOpenAI(x *exchange, request Request, reply Reply) {
	reason := "stop"
	if reply.Truncated {
		reason = "length"
	} else if len(reply.Calls) > 0 {
		reason = "tool_calls"
	}
	usage := object{"prompt_tokens": reply.Usage.InputTokens, "completion_tokens": reply.Usage.OutputTokens, "total_tokens": reply.Usage.Tokens()}
	envelope := func(kind string, usage any, choices ...object) object {
		return object{"id": "chatcmpl-mock", "object": kind, "created": 1, "model": request.Model, "choices": append([]object{}, choices...), "usage": usage}
	}
	if reply.Whole {
		var calls []object
		for _, call := range reply.Calls {
			calls = append(calls, openAICall(call, call.Arguments))
		}
		message := object{"role": "assistant", "content": reply.Text, "refusal": nil, "tool_calls": calls}
		x.json(http.StatusOK, envelope("chat.completion", usage, object{"index": 0, "message": message, "finish_reason": reason}))
		return
	}
	send := func(delta object, reason any) {
		x.event(envelope("chat.completion.chunk", nil, object{"index": 0, "delta": delta, "finish_reason": reason}))
	}
	send(object{"role": "assistant", "content": ""}, nil)
	x.words(reply, func(word string) { send(object{"content": word}, nil) })
	for i, call := range reply.Calls {
		first := openAICall(call, "")
		first["index"] = i
		send(object{"tool_calls": []object{first}}, nil)
		for _, piece := range halves(call.Arguments) {
			send(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	send(object{}, reason)
	var sent openAIRequest
	if json.Unmarshal(x.body, &sent) == nil && sent.StreamOptions != nil && sent.StreamOptions.IncludeUsage {
		x.event(envelope("chat.completion.chunk", usage))
	}
	x.event("[DONE]")
}
