package v1

import (
	"context"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// ChatSession is a conversation with one workflow.
type ChatSession struct {
	ID         string           `json:"id"`
	WorkflowID string           `json:"workflow_id"`
	Name       string           `json:"name" doc:"Unless it was given one, that of its first message."`
	Status     store.TurnStatus `json:"status" enum:"idle,running,awaiting_input,completed,failed,cancelled" doc:"That of its last turn, or idle before the first."`
	Draft      bool             `json:"draft" doc:"Whether its turns test the workflow's draft."`
	OwnerID    string           `json:"owner_id,omitzero" doc:"A visitor's session has none."`
	OwnerName  string           `json:"owner_name,omitzero"`
	RunID      string           `json:"run_id,omitzero" doc:"That of its last turn."`
	CreatedAt  time.Time        `json:"created_at"`
	ChangedAt  time.Time        `json:"changed_at"`
	Metadata   *value.Object    `json:"metadata"`
}

// ChatSessionPage is a part of a list, the last active first.
type ChatSessionPage struct {
	Items []*ChatSession `json:"items"`
	Total int64          `json:"total"`
}

// NewChatSession asks for one.
type NewChatSession struct {
	WorkflowID string        `json:"workflow_id"`
	Name       string        `json:"name,omitzero"`
	Draft      bool          `json:"draft,omitzero" doc:"Have its turns test the draft."`
	Metadata   *value.Object `json:"metadata,omitzero" doc:"The caller's own. It is only stored."`
}

// Turn is what a session's user says next.
type Turn struct {
	Content  string        `json:"content,omitzero" doc:"Feeds the chat input."`
	Inputs   *value.Object `json:"inputs,omitzero" doc:"By their declared names."`
	Wait     bool          `json:"wait,omitzero" doc:"Reply when the turn has ended or has to wait, within the server's limit."`
	Document *value.Object `json:"document,omitzero" doc:"In a session that tests the draft: what to run in place of the saved one."`
}

// TurnOutcome is where a turn's run stands when its caller is answered.
type TurnOutcome struct {
	Outcome
	Messages  []ChatMessage   `json:"messages" doc:"The turn's so far, the user's first."`
	Artifacts []node.Artifact `json:"artifacts" doc:"Those of all its tool calls so far."`
}

type turnTaken struct {
	Status int
	Body   TurnOutcome
}

func chatSessionOf(s *service.Session) *ChatSession {
	if s == nil {
		return nil
	}
	return &ChatSession{s.ID, s.WorkflowID, s.Name, s.Status, s.Draft, s.OwnerID, s.OwnerName, s.RunID, s.CreatedAt.Time(), s.ChangedAt.Time(), s.Metadata}
}

func oneChatSession(s *service.Session, err error) (*ChatSession, error) {
	return chatSessionOf(s), err
}

func (d *doors) sessions() {
	add(d, door{route: "GET /sessions", id: "listSessions", summary: "List sessions, the last active first", need: service.NeedToViewSessions}, d.listSessions)
	add(d, door{route: "POST /sessions", id: "createSession", summary: "Begin a conversation with a workflow", need: service.NeedToCreateSessions, status: http.StatusCreated},
		func(ctx context.Context, in *struct{ Body NewChatSession }) (*ChatSession, error) {
			return oneChatSession(d.CreateSession(ctx, service.NewSession(in.Body)))
		})
	add(d, door{route: "GET /sessions/{id}", id: "getChatSession", summary: "Get a session", need: service.NeedToViewSessions},
		func(ctx context.Context, in *ByID) (*ChatSession, error) {
			return oneChatSession(d.Session(ctx, in.ID))
		})
	add(d, door{route: "PATCH /sessions/{id}", id: "renameSession", summary: "Rename a session", need: service.NeedToTakeTurns},
		func(ctx context.Context, in *struct {
			ByID
			Body struct {
				Name string `json:"name"`
			}
		},
		) (*ChatSession, error) {
			return oneChatSession(d.RenameSession(ctx, in.ID, in.Body.Name))
		})
	addWhole(d, door{route: "DELETE /sessions/{id}", id: "deleteSession", summary: "Delete a session with its messages and its memory, and stop its turn", need: service.NeedToDeleteSessions},
		func(ctx context.Context, in *ByID) (*nothing, error) { return nil, d.DeleteSession(ctx, in.ID) })
	addWhole(d, door{
		route: "POST /sessions/{id}/turns", id: "takeTurn", summary: "Send a message, which runs the workflow", need: service.NeedToTakeTurns,
		responses: respondsWith(http.StatusAccepted, "The turn has not ended", "application/json", TurnOutcome{}),
	}, d.takeTurn)
	add(d, door{route: "POST /sessions/{id}/stop", id: "stopTurn", summary: "Cancel a session's turn, if it is in one", need: service.NeedToTakeTurns},
		func(ctx context.Context, in *ByID) (*ChatSession, error) {
			session, _, err := d.StopTurn(ctx, in.ID)
			return oneChatSession(session, err)
		})
}

func (d *doors) listSessions(ctx context.Context, in *struct {
	Paged
	Offset   int    `query:"offset" minimum:"0"`
	Workflow string `query:"workflow"`
	Owner    string `query:"owner" doc:"A user's id."`
	Kind     string `query:"kind" enum:"draft,published,visitor" doc:"Tests of a draft, users' chats with what is published, or those of the chat page."`
},
) (*ChatSessionPage, error) {
	filter := store.SessionFilter{WorkflowID: in.Workflow, OwnerID: in.Owner, Limit: in.Limit, Offset: in.Offset}
	if in.Kind != "" {
		filter.Draft, filter.Visitors = new(in.Kind == "draft"), new(in.Kind == "visitor")
	}
	sessions, total, err := d.Sessions(ctx, filter)
	return &ChatSessionPage{api.Project(sessions, chatSessionOf), total}, err
}

func (d *doors) takeTurn(ctx context.Context, in *struct {
	ByID
	Key  string `header:"Idempotency-Key" doc:"A turn that repeats a key gets the first one's run."`
	Body Turn
},
) (*turnTaken, error) {
	b := in.Body
	turn, err := d.TakeTurn(ctx, in.ID, service.Turn{Content: b.Content, Inputs: b.Inputs, Wait: b.Wait, IdempotencyKey: in.Key, Document: b.Document})
	if err != nil {
		return nil, err
	}
	return d.turnTakenOf(ctx, turn)
}

func (d *doors) turnTakenOf(ctx context.Context, turn *service.TurnOutcome) (*turnTaken, error) {
	run, err := launchedOf(turn.Outcome, nil)
	return &turnTaken{run.Status, TurnOutcome{run.Body, d.messagesOf(ctx, turn.Messages), turn.Artifacts()}}, err
}
