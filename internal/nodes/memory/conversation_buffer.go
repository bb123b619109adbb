package memory

import (
	"context"

	"github.com/weirflow/weir/internal/nodes/conversation"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type bufferIn struct {
	Role        string `json:"role" node:"required" initial:"user" enum:"user,assistant,tool" doc:"Who says the content."`
	Content     string `json:"content" format:"multiline" doc:"A new turn. With neither this nor a message, the node only reads."`
	Message     any    `json:"message" node:"hidden" doc:"A ready-made turn, or a list of them, such as a model's reply or its tools' results."`
	Key         string `json:"key" default:"chat_history" doc:"The name under which the conversation is kept."`
	Scope       string `json:"scope" node:"hidden" default:"session" enum:"global,workflow,pipeline,execution,session,user" doc:"Who shares the conversation: all workflows, this one, this run (pipeline or execution), this chat, or its user."`
	MaxMessages int    `json:"max_messages" node:"hidden" default:"0" min:"0" doc:"How many of the newest messages to keep, or 0 for all. A tool's call and its result stay or go together."`
	Backend     string `json:"backend" node:"hidden" default:"static" enum:"static,cached,entity" group:"advanced" doc:"FlowDrop's choice of storage. Weir keeps all memory alike."`
}

type bufferOut struct {
	Messages    []any `json:"messages" lane:"messages" doc:"The whole conversation, oldest first."`
	Count       int   `json:"count" node:"hidden" doc:"How many messages it has."`
	Appended    int   `json:"appended" node:"hidden" doc:"How many this job added. Repeats and empty turns do not count."`
	AppendedAny bool  `json:"appended_any" doc:"Whether this job added any."`
	resolvedPlace
}

func conversationBuffer() *node.Processor {
	return node.New("flowdrop_memory:conversation_buffer", useBuffer, node.UsesState, node.ResolvesFlowTags, node.Description{
		Label:        "Conversation Buffer",
		Summary:      "Adds a turn to a stored conversation, and gives the whole of it.",
		Category:     "memories",
		Icon:         "mdi:forum-outline",
		Confirmation: "skip",
	})
}

func useBuffer(ctx context.Context, in bufferIn) (bufferOut, error) {
	key := resolve(ctx, in.Scope, in.Key)
	if refused(ctx, key) {
		return bufferOut{Messages: []any{}, resolvedPlace: placeOf(key)}, nil
	}
	given, isList := in.Message.([]any)
	if !isList {
		given = []any{in.Message}
	}
	rows, appended, err := appendRows(ctx, "append", key, in.MaxMessages, append(rowsOf(given, in.Role), rowsOf([]any{in.Content}, in.Role)...))
	return bufferOut{rows, len(rows), appended, appended > 0, placeOf(key)}, err
}

// rowsOf reads whatever is no message as the content of one.
func rowsOf(messages []any, role string) (rows []*value.Object) {
	for _, given := range messages {
		message, _ := given.(*value.Object)
		if message == nil || message.Len() > 0 && !message.Has("role") && !message.Has("content") && !message.Has("tool_calls") {
			message = value.ObjectOf("content", given)
		}
		rows = append(rows, rowOf(message, role))
	}
	return rows
}

// Conversation is what a conversation_buffer with this scope, key and
// max_messages keeps, for another node to share.
type Conversation struct {
	Scope, Key  string
	MaxMessages int
}

// Append adds messages and returns the whole conversation; with none, it only
// reads. It is a [node.Step] of this name. A run that lacks the scope, as one outside
// a session does, keeps nothing and gets back just what it gave, with no warning.
func (c Conversation) Append(ctx context.Context, step string, messages ...node.Message) ([]node.Message, error) {
	if _, ok := node.JobFrom(ctx).Memory.ScopeID(c.Scope); !ok {
		return messages, nil
	}
	flat, err := value.From(messages)
	if err != nil {
		return nil, err
	}
	given, _ := flat.([]any)
	rows, _, err := appendRows(ctx, step, resolve(ctx, c.Scope, c.Key), c.MaxMessages, rowsOf(given, node.RoleUser))
	whole, _ := conversation.Read(rows)
	return whole, err
}
