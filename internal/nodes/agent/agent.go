package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/weirflow/weir/internal/nodes/conversation"
	"github.com/weirflow/weir/internal/nodes/memory"
	"github.com/weirflow/weir/internal/nodes/model"
	"github.com/weirflow/weir/internal/schemacheck"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type agentIn struct {
	Message         any           `json:"message" node:"required" format:"multiline" doc:"What the agent is asked. Any value but a text is written as JSON."`
	SystemPrompt    string        `json:"system_prompt" node:"hidden" format:"multiline" doc:"Who the agent is, and how it should work."`
	Model           string        `json:"model" node:"hidden" default:"" doc:"PROVIDER/MODEL, or empty for the default model."`
	Memory          string        `json:"memory" node:"setting" default:"session" astool:"none" enum:"session,user,workflow,none" doc:"Whose earlier turns the agent remembers: this chat's, its user's, all of this workflow's, or nobody's. As a tool it remembers none, unless this is set."`
	History         []any         `json:"history" node:"hidden" lane:"messages" group:"advanced" doc:"The earlier turns, in place of the agent's own memory."`
	Images          []string      `json:"images" node:"hidden" group:"advanced" doc:"Addresses or data: URLs of images that go with the message."`
	Schema          *value.Object `json:"schema" node:"hidden,verbatim" group:"advanced" doc:"A JSON Schema that the answer must satisfy. The answer is then also in data."`
	MaxTurns        int           `json:"max_turns" node:"hidden" default:"25" min:"1" max:"1000" group:"advanced" doc:"How often the model may be called before the node fails."`
	MaxTokens       int           `json:"max_tokens" node:"hidden" default:"0" min:"0" group:"advanced" doc:"The longest reply, or 0 to leave that to the provider."`
	Temperature     *float64      `json:"temperature" node:"hidden" min:"0" max:"2" group:"advanced" doc:"How freely the model chooses its words. Unset, the provider decides."`
	MaxResultLength int           `json:"max_result_length" node:"hidden" default:"100000" min:"0" group:"advanced" doc:"How many characters of a tool's result the model is given, or 0 for all."`
	MemoryKey       string        `json:"memory_key" node:"hidden" default:"" group:"advanced" doc:"The name under which the conversation is kept. By default, the workflow's and the node's ids."`
	MaxMessages     int           `json:"max_messages" node:"hidden" default:"100" min:"0" group:"advanced" doc:"How many of the newest messages it remembers, or 0 for all."`
}

type agentOut struct {
	Text      string          `json:"text" doc:"The answer."`
	Data      any             `json:"data" node:"hidden" doc:"The answer as a value, if there is a schema."`
	Messages  []node.Message  `json:"messages" node:"hidden" lane:"messages" doc:"The whole conversation, with the tools' calls and results."`
	Artifacts []node.Artifact `json:"tool_artifacts" node:"hidden" doc:"What the tools made for the user."`
	Truncated bool            `json:"truncated" node:"hidden" doc:"Whether the token limit cut the answer off."`
	Usage     node.Usage      `json:"usage" node:"hidden" doc:"The tokens and the calls that it took."`
}

func agent() *node.Processor {
	return node.New("weir:agent", runAgent, node.TakesTools, node.Waits, node.ResolvesFlowTags, model.Uses(node.ForChat), schemacheck.WarnsOfSetting, node.Description{
		Label:    "Agent",
		Summary:  "Asks a model, and calls the tools that it wants, until it has an answer.",
		Category: "agents",
		Icon:     "mdi:robot-outline",
		Tool:     true,
	})
}

// runAgent is entered again after each round of tools, and its steps bring it back to where it was.
func runAgent(ctx context.Context, in agentIn) (out agentOut, err error) {
	asked := node.Message{Role: node.RoleUser, Content: value.Text(in.Message), Images: in.Images}
	if asked.Content == "" && len(asked.Images) == 0 {
		return out, node.Invalid("The agent was given an empty message.")
	}
	request := node.ChatRequest{Model: in.Model, Temperature: in.Temperature, MaxTokens: in.MaxTokens}
	if in.Schema.Len() > 0 {
		request.Schema = in.Schema
	}
	if request.Tools, err = node.Tools(ctx); err != nil {
		return out, err
	}
	remembered, err := in.remember(ctx, "asked", asked)
	if err != nil {
		return out, err
	}
	request.System, request.Messages = model.Prompt(ctx, in.SystemPrompt, in.History)
	request.Messages, _ = conversation.Repair(append(request.Messages, remembered...))
	out.Artifacts = []node.Artifact{}
	for turn := 1; ; turn++ {
		name := "turn " + strconv.Itoa(turn)
		reply, err := node.Step(ctx, name, func() (node.ChatReply, error) { return node.JobFrom(ctx).Models.Chat(ctx, request) })
		if err != nil {
			return out, err
		}
		calls := reply.Message.ToolCalls
		if len(calls) > 0 && turn == in.MaxTurns {
			return out, &node.Error{Code: "too_many_turns", Message: fmt.Sprintf(
				"The model still wanted tools after %d turns. Raise max_turns, or make the task smaller.", turn)}
		}
		said, err := in.act(ctx, name, reply.Message, &out)
		if err == nil {
			_, err = in.remember(ctx, "after "+name, said...)
		}
		if err != nil {
			return out, err
		}
		request.Messages, out.Usage = append(slices.Clip(request.Messages), said...), out.Usage.Plus(reply.Usage)
		if len(calls) == 0 {
			out.Text, out.Data, out.Truncated, out.Messages = reply.Message.Content, reply.Data, reply.Truncated, request.Messages
			return out, nil
		}
	}
}

// act returns the model's turn, followed by the results of its calls.
func (in *agentIn) act(ctx context.Context, turn string, reply node.Message, out *agentOut) ([]node.Message, error) {
	said := []node.Message{reply}
	if len(reply.ToolCalls) == 0 {
		return said, nil
	}
	results, err := node.CallTools(ctx, turn, reply.ToolCalls)
	for i, result := range results {
		message := resultMessage(reply.ToolCalls[i], result)
		message.Content = shorten(ctx, reply.ToolCalls[i].Name, message.Content, in.MaxResultLength)
		said, out.Artifacts = append(said, message), append(out.Artifacts, result.Artifacts...)
	}
	return said, err
}

// remember returns the messages, after those that it had.
func (in *agentIn) remember(ctx context.Context, step string, messages ...node.Message) ([]node.Message, error) {
	if in.Memory == "none" || in.History != nil {
		return messages, nil
	}
	job := node.JobFrom(ctx)
	kept := memory.Conversation{Scope: in.Memory, Key: cmp.Or(in.MemoryKey, job.WorkflowID+"/"+job.NodeID), MaxMessages: in.MaxMessages}
	return kept.Append(ctx, step, messages...)
}
