package v1

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// ChatMessage is one entry of a session's transcript.
type ChatMessage struct {
	ID        string           `json:"id"`
	Number    int64            `json:"number" doc:"Orders the transcript. It has gaps."`
	Revision  int64            `json:"revision" doc:"Goes up when the message changes, as when a tool's result comes."`
	Role      string           `json:"role" enum:"user,assistant,tool,question,notice" doc:"A notice tells of a turn that failed, was stopped or gave no reply."`
	Status    store.TurnStatus `json:"status" enum:"running,awaiting_input,completed,failed,cancelled" doc:"For the user's message, and a notice, that of the turn."`
	Content   string           `json:"content"`
	CreatedAt time.Time        `json:"created_at"`
	TurnID    string           `json:"turn_id,omitzero" doc:"The run that the user's message started."`
	RunID     string           `json:"run_id,omitzero" doc:"That run, or the one under it that the message came from."`
	Job       *int             `json:"job,omitzero" nullable:"false"`
	NodeID    string           `json:"node_id,omitzero"`
	NodeLabel string           `json:"node_label,omitzero"`
	Inputs    *value.Object    `json:"inputs,omitzero" doc:"Those that came with the user's message."`
	Tool      *ChatToolCall    `json:"tool,omitzero"`
	Artifacts []node.Artifact  `json:"artifacts,omitzero" doc:"What a tool shows to the user. Treat all in them as plain text."`
	Question  *Question        `json:"question,omitzero" doc:"Is left out for a reader who may not see it."`
	Error     *StepError       `json:"error,omitzero"`
}

// ChatToolCall is a model's call, and its result.
type ChatToolCall struct {
	Name      string        `json:"name"`
	CallID    string        `json:"call_id,omitzero"`
	Arguments *value.Object `json:"arguments,omitzero" doc:"These and the outputs are for a reader who may see the run's jobs."`
	Outputs   *value.Object `json:"outputs,omitzero"`
	Truncated bool          `json:"truncated,omitzero" doc:"One of the two has more than 64 KiB, and is only with the job."`
}

// ChatMessagePage is a part of a transcript, oldest first.
type ChatMessagePage struct {
	Items    []ChatMessage `json:"items"`
	Next     int64         `json:"next,omitzero" doc:"The value of before for the page of older messages."`
	Revision int64         `json:"revision" doc:"The value of after for the stream of what happens next."`
}

// ChatToken is the next piece of what a model is writing. It is not stored.
type ChatToken struct {
	RunID   string `json:"run_id"`
	Job     int    `json:"job"`
	NodeID  string `json:"node_id"`
	Text    string `json:"text"`
	Restart bool   `json:"restart,omitzero" doc:"Drop the job's earlier text first."`
}

// ChatEvent has the one member that its type names.
type ChatEvent struct {
	Type    string       `json:"type" enum:"token,message,session"`
	Token   *ChatToken   `json:"token,omitzero"`
	Message *ChatMessage `json:"message,omitzero" doc:"New, or in place of the one with its id. Its revision is the event's id in the stream."`
	Session *ChatSession `json:"session,omitzero" doc:"Comes once the stream has caught up, and at each change of status."`
}

func (d *doors) messagesOf(ctx context.Context, messages []*service.Message) []ChatMessage {
	return api.Project(messages, func(m *service.Message) ChatMessage {
		message := ChatMessage{
			ID: m.ID, Number: m.Number, Revision: m.Revision, Role: m.Role, Status: m.Status, Content: m.Content, CreatedAt: m.CreatedAt.Time(),
			TurnID: m.TurnID, RunID: m.RunID, NodeID: m.NodeID, NodeLabel: m.NodeLabel, Inputs: m.Inputs, Tool: (*ChatToolCall)(m.Tool), Error: errorOf(m.Error),
		}
		if m.NodeID != "" {
			message.Job = &m.Job
		}
		if m.Role == node.RoleTool {
			message.Artifacts = m.Artifacts
		}
		if m.Question != nil {
			message.Question, _ = d.questionOf(ctx, m.Question, nil)
		}
		return message
	})
}

// Resumed is the part of an input that says where a stream of messages begins.
type Resumed struct {
	After int64 `query:"after" minimum:"0" doc:"The last revision seen. Without it, the whole transcript comes first."`
	Last  int64 `header:"Last-Event-ID" minimum:"0"`
}

func (d *doors) messages() {
	add(d, door{route: "GET /sessions/{id}/messages", id: "listMessages", summary: "Get a session's newest messages, oldest first", need: service.NeedToReadMessages},
		func(ctx context.Context, in *MessagesOf) (*ChatMessagePage, error) {
			t, err := d.Transcript(ctx, in.ID)
			if err != nil {
				return nil, err
			}
			return d.messagePage(ctx, t, in)
		})
	addWhole(d, door{
		route: "GET /sessions/{id}/events", id: "followSession", summary: "Stream a session's messages, its status and its models' tokens", need: service.NeedToReadMessages,
		responses: respondsWith(http.StatusOK, "Server-sent events, each with this as its data", "text/event-stream", ChatEvent{}),
	}, func(ctx context.Context, in *struct {
		ByID
		Resumed
	},
	) (*huma.StreamResponse, error) {
		t, err := d.Transcript(ctx, in.ID)
		if err != nil {
			return nil, err
		}
		return d.followChat(ctx, t, in.Resumed), nil
	})
}

// MessagesOf is the input of an operation that reads a page of a transcript.
type MessagesOf struct {
	ByID
	Paged
	Before int64 `query:"before" minimum:"0" doc:"Leave out the message with this number, and all after it."`
}

func (d *doors) messagePage(ctx context.Context, t *service.Transcript, in *MessagesOf) (*ChatMessagePage, error) {
	messages, hasOlder, err := t.Messages(ctx, store.MessageFilter{Before: in.Before, Limit: in.Limit})
	page := &ChatMessagePage{Items: d.messagesOf(ctx, messages), Revision: t.Session.Changes}
	if hasOlder {
		page.Next = messages[0].Number
	}
	return page, err
}

// noStream stops a browser from reconnecting.
func noStream() *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(c huma.Context) {
		_, w := humago.Unwrap(c)
		w.WriteHeader(http.StatusNoContent)
	}}
}

func (d *doors) followChat(ctx context.Context, t *service.Transcript, from Resumed) *huma.StreamResponse {
	return d.follow(ctx, t, from, func(p service.Progress, out *events) {
		for _, token := range p.Tokens {
			out.add(0, ChatEvent{Type: "token", Token: new(ChatToken(token))})
		}
		for _, m := range d.messagesOf(ctx, p.Messages) {
			out.add(m.Revision, ChatEvent{Type: "message", Message: &m})
		}
		if p.Session != nil {
			out.add(0, ChatEvent{Type: "session", Session: chatSessionOf(p.Session)})
		}
	})
}

func (d *doors) follow(ctx context.Context, t *service.Transcript, from Resumed, tell func(service.Progress, *events)) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(c huma.Context) {
		req, w := humago.Unwrap(c)
		s := openStream(ctx, w)
		defer s.close()
		if err := t.Follow(ctx, max(from.After, from.Last), func(p service.Progress) error {
			var out events
			tell(p, &out)
			return s.sendAll(out)
		}); err != nil && s.err == nil {
			_ = d.router.Failure(ctx, req.Pattern, err) // It is logged, and the client reconnects.
		}
	}}
}
