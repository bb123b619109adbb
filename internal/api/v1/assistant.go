package v1

import (
	"context"
	"net/http"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// AssistantTurn is what an author asks of the assistant.
type AssistantTurn struct {
	Content  string        `json:"content" maxLength:"20000"`
	Document *value.Object `json:"document,omitzero" doc:"The draft as the author has it, in place of the saved one."`
	Wait     bool          `json:"wait,omitzero" doc:"Reply when the turn has ended, within the server's limit."`
}

// AssistantMessages are a part of a conversation with the assistant.
type AssistantMessages struct {
	ChatMessagePage
	SessionID string `json:"session_id,omitzero" doc:"Its routes stream the conversation, and stop a turn. Absent before the first message."`
}

// Proposed is a draft as a proposal would leave it.
type Proposed struct {
	Document *value.Object     `json:"document" doc:"To accept the proposal, save this as the draft."`
	Problems workflow.Problems `json:"problems" doc:"Its warnings. It has no error."`
}

func (d *doors) assistant() {
	edit := service.Need{service.EditWorkflows}
	add(d, door{route: "GET /workflows/{id}/chat/messages", id: "listAssistantMessages", summary: "Get the caller's conversation with the assistant about a workflow", need: edit},
		func(ctx context.Context, in *MessagesOf) (*AssistantMessages, error) {
			t, err := d.AssistantTranscript(ctx, in.ID)
			if t == nil {
				return &AssistantMessages{}, err
			}
			page, err := d.messagePage(ctx, t, in)
			return &AssistantMessages{*page, t.Session.ID}, err
		})
	addWhole(d, door{
		route: "POST /workflows/{id}/chat/messages", id: "askAssistant", summary: "Ask the assistant about the draft, or for a change to it", need: edit,
		responses: respondsWith(http.StatusAccepted, "The turn has not ended", "application/json", TurnOutcome{}),
	}, func(ctx context.Context, in *struct {
		ByID
		Body AssistantTurn
	},
	) (*turnTaken, error) {
		turn, err := d.AskAssistant(ctx, in.ID, service.Turn{Content: in.Body.Content, Document: in.Body.Document, Wait: in.Body.Wait})
		if err != nil {
			return nil, err
		}
		return d.turnTakenOf(ctx, turn)
	})
	addWhole(d, door{route: "DELETE /workflows/{id}/chat/messages", id: "clearAssistant", summary: "Forget that conversation", need: edit},
		func(ctx context.Context, in *ByID) (*nothing, error) { return nil, d.ClearAssistant(ctx, in.ID) })
	add(d, door{route: "POST /workflows/{id}/chat/messages/{message}/proposed", id: "getProposed", summary: "Work out the draft as a message's proposal would leave it, and store nothing", need: edit},
		func(ctx context.Context, in *struct {
			ByID
			Message string `path:"message"`
			Body    struct {
				Document *value.Object `json:"document,omitzero" doc:"The draft as the author has it, in place of the saved one."`
			} `required:"false"`
		},
		) (*Proposed, error) {
			checked, err := d.Proposed(ctx, in.ID, in.Message, in.Body.Document)
			if err != nil {
				return nil, err
			}
			return &Proposed{checked.Document.Object(), checked.Problems}, nil
		})
}
