package llm

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// dialect is one API's way to ask for a turn.
type dialect struct {
	path  string
	write func(Model, node.ChatRequest, quirks) *value.Object
	read  func(*http.Response, *turn) error
}

var dialects = map[string]dialect{
	OpenAI:    {"/chat/completions", writeOpenAI, readOpenAI},
	Anthropic: {"/messages", writeAnthropic, readAnthropic},
}

// Chat asks for a model's next turn.
func (c *Client) Chat(ctx context.Context, request node.ChatRequest) (node.ChatReply, error) {
	m, err := c.resolve(ctx, request.Model, node.ForChat)
	if err == nil {
		err = checkMessages(request.Messages)
	}
	if err != nil {
		return node.ChatReply{}, err
	}
	if request.Schema != nil {
		return c.chatToSchema(ctx, m, request)
	}
	return c.chat(ctx, m, request)
}

func (c *Client) chat(ctx context.Context, m Model, request node.ChatRequest) (node.ChatReply, error) {
	api, reply := dialects[m.Provider.Kind], node.ChatReply{Receipt: m.receipt()}
	known, _ := c.quirks.Get(m)
	var t *turn
	for {
		body := api.write(m, known.fit(ctx, m, request), known)
		err := c.post(ctx, m.Provider, api.path, body, func(resp *http.Response) error {
			if t != nil && request.OnRestart != nil {
				request.OnRestart()
			}
			t = &turn{onText: request.OnText}
			err := api.read(resp, t)
			if t.usage.Tokens() == 0 && t.written() > 0 {
				t.usage = estimate(body, t)
				if err == nil {
					warn(ctx, "The provider %q reports no usage, so its tokens are estimated, at one for every four bytes.", m.Provider.Name)
				}
			}
			t.usage.Calls = 1
			reply.Usage = reply.Usage.Plus(t.usage) // A try that was cut short is paid for too.
			return err
		})
		if err == nil {
			break
		}
		learnt := known.learn(err, request)
		if learnt == known {
			return reply, explain(m.Provider, err)
		}
		known = learnt
		c.quirks.Add(m, known)
	}
	if t.refused {
		return reply, &node.Error{Code: "model_refused", Message: strings.TrimSpace(fmt.Sprintf("%s declined to answer. %.1000s", m, t.refusal))}
	}
	reply.Message, reply.Truncated = t.message(m.Provider, request.Messages), t.truncated
	if dropped := len(t.calls) - len(reply.Message.ToolCalls); t.truncated && dropped > 0 {
		warn(ctx, "The token limit cut off the reply of %s in the middle of a tool call, which was not run.", m)
	} else if t.truncated {
		warn(ctx, "The token limit cut off the reply of %s.", m)
	} else if dropped > 0 {
		warn(ctx, "%s asked for a tool without naming it, and that call was dropped.", m)
	}
	return reply, nil
}

func estimate(request *value.Object, t *turn) node.Usage {
	const bytesInToken = 4
	return node.Usage{InputTokens: int64(len(request.String())/bytesInToken + 1), OutputTokens: int64(t.written()/bytesInToken + 1)}
}

var imageAddress = regexp.MustCompile(`^(?:https?://\S|data:(image/[\w.+-]+);base64,)`)

func checkMessages(messages []node.Message) error {
	said := false
	for i, m := range messages {
		switch m.Role {
		case node.RoleSystem:
		case node.RoleUser, node.RoleAssistant, node.RoleTool:
			said = said || !isBlank(m)
		default:
			return node.Invalid("Message %d has the role %.40q. Use system, user, assistant or tool.", i+1, m.Role)
		}
		for _, image := range m.Images {
			if m.Role != node.RoleUser {
				return node.Invalid("Message %d has an image, which only a user's message can have.", i+1)
			}
			if !imageAddress.MatchString(image) {
				return node.Invalid("The image %.60q is neither an http or https address nor of the form data:image/png;base64,….", image)
			}
		}
	}
	if !said {
		return node.Invalid("There is no message to send to the model.")
	}
	return nil
}

// isBlank marks a turn that providers refuse, and that says nothing.
func isBlank(m node.Message) bool {
	return m.Role != node.RoleTool && strings.TrimSpace(m.Content) == "" && len(m.Images)+len(m.ToolCalls) == 0
}

func toolSchema(tool node.Tool) *value.Object {
	schema := tool.Schema.Clone()
	schema.Set("type", "object")
	if schema.Object("properties") == nil {
		schema.Set("properties", &value.Object{})
	}
	return schema
}

// sentArguments is an empty object for arguments that were not one, since
// providers refuse to be sent those. The call's result says what was wrong.
func sentArguments(call node.ToolCall) *value.Object {
	arguments, _ := call.Arguments.(*value.Object)
	return arguments.Clone()
}

// attached returns what this provider attached to a turn or a call. Another would refuse it.
func attached(p Provider, data any) *value.Object {
	byProvider, _ := data.(*value.Object)
	return byProvider.Object(p.Name)
}

// fillIn adds the members of more that o lacks.
func fillIn(o, more *value.Object) *value.Object {
	for key, v := range more.All() {
		if !o.Has(key) {
			o.Set(key, v)
		}
	}
	return o
}
