package model

import (
	"context"
	"strings"

	"github.com/weirflow/weir/internal/nodes/conversation"
	"github.com/weirflow/weir/internal/schemacheck"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type chatIn struct {
	asked
	SystemPrompt string `json:"systemPrompt" default:"" format:"multiline" doc:"Who the model is, and how it should answer."`
	chatSettings
}

type simpleChatIn struct {
	asked
	SystemPrompt string `json:"systemPrompt" node:"verbatim" default:"" format:"multiline" doc:"Who the model is, and how it should answer. Flow tags in it are plain text."`
	chatSettings
}

type asked struct {
	Message any `json:"message" node:"required" format:"multiline" doc:"What the model is asked. Any value but a text is written as JSON."`
}

type chatSettings struct {
	History     []any         `json:"history" default:"[]" lane:"messages" doc:"The earlier turns, each with a role and a content."`
	Model       string        `json:"model" node:"hidden" default:"" doc:"PROVIDER/MODEL, or empty for the default model."`
	Temperature *float64      `json:"temperature" node:"hidden" default:"0.7" min:"0" max:"2" doc:"How freely the model chooses its words."`
	MaxTokens   int           `json:"maxTokens" node:"hidden" default:"1000" min:"0" doc:"The longest reply, or 0 to leave that to the provider."`
	Images      []string      `json:"images" node:"hidden" group:"advanced" doc:"Addresses or data: URLs of images that go with the message."`
	Schema      *value.Object `json:"schema" node:"hidden,verbatim" group:"advanced" doc:"A JSON Schema that the answer must satisfy. The answer is then also in data."`
	Operation   string        `json:"operation_type" node:"hidden" default:"chat" group:"advanced" doc:"FlowDrop's kind of request. It is always a chat."`
}

type chatOut struct {
	Response  string `json:"response" doc:"What the model said."`
	Data      any    `json:"data" node:"hidden" doc:"The answer as a value, if there is a schema."`
	Truncated bool   `json:"truncated" node:"hidden" doc:"Whether the token limit cut the answer off."`
	answeredBy
	Temperature *float64 `json:"temperature" node:"closed" doc:"As given."`
	MaxTokens   int      `json:"max_tokens" node:"closed" doc:"As given."`
	TokensUsed  int64    `json:"tokens_used" node:"closed" doc:"The tokens of the request and of the reply."`
}

func chat() *node.Processor {
	return node.New("flowdrop_ai_provider:chat", ask, node.Waits, node.ResolvesFlowTags, Uses(node.ForChat), schemacheck.OfSetting,
		describe("chat", "Chat", "mdi:chat-processing-outline", "Asks a model, and gives its answer as text or as checked data."))
}

func simpleChat() *node.Processor {
	return node.New("flowdrop_ai_provider:simple_chat", func(ctx context.Context, in simpleChatIn) (chatOut, error) { return ask(ctx, chatIn(in)) },
		node.Waits, node.ResolvesFlowTags, Uses(node.ForChat), schemacheck.OfSetting,
		describe("simple_chat", "Simple Chat", "mdi:chat-outline", "Asks a model, with a system prompt that is plain text."))
}

func ask(ctx context.Context, in chatIn) (chatOut, error) {
	message := node.Message{Role: node.RoleUser, Content: value.Text(in.Message), Images: in.Images}
	if strings.TrimSpace(message.Content) == "" && len(message.Images) == 0 {
		return chatOut{}, node.Invalid("The message for the model is empty.")
	}
	request := node.ChatRequest{Model: in.Model, Temperature: in.Temperature, MaxTokens: in.MaxTokens}
	request.System, request.Messages = Prompt(ctx, in.SystemPrompt, in.History)
	if request.Messages = append(request.Messages, message); in.Schema.Len() > 0 {
		request.Schema = in.Schema
	}
	reply, err := node.JobFrom(ctx).Models.Chat(ctx, request)
	return chatOut{reply.Message.Content, reply.Data, reply.Truncated, by(reply.Receipt), in.Temperature, in.MaxTokens, reply.Usage.Tokens()}, err
}

// Prompt makes rows fit to send, and puts their system messages after the node's own.
func Prompt(ctx context.Context, system string, rows []any) (string, []node.Message) {
	more, messages, dropped := conversation.Sendable(rows)
	conversation.WarnOfDropped(ctx, dropped)
	for _, m := range more {
		system += "\n\n" + m.Content
	}
	return strings.TrimSpace(system), messages
}
