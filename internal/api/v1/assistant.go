package v1

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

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

// Proposed is a draft as a proposal would leave it.
type Proposed struct {
	Document *value.Object     `json:"document" doc:"To accept the proposal, save this as the draft."`
	Problems workflow.Problems `json:"problems" doc:"Its warnings. It has no error."`
}

func (d *doors) assistant() {
	edit := service.Need{service.EditWorkflows}
	add(d, door{route: "GET /workflows/{id}/chat/messages", id: "listAssistantMessages", summary: "Get the caller's conversation with the assistant about a workflow", need: edit},
		func(ctx context.Context, in *MessagesOf) (*ChatMessagePage, error) {
			t, err := d.AssistantTranscript(ctx, in.ID)
			if t == nil {
				return &ChatMessagePage{}, err
			}
			return d.messagePage(ctx, t, in)
		})
	addWhole(d, door{
		route: "POST /workflows/{id}/chat/messages", id: "askAssistant", summary: "Ask the assistant about the draft, or for a change to it", need: edit,
		responses: d.respondsWith(http.StatusAccepted, "The turn has not ended", "application/json", TurnOutcome{}),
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
	addWhole(d, door{route: "POST /workflows/{id}/chat/stop", id: "stopAssistant", summary: "Cancel the assistant's turn, if it is in one", need: edit},
		func(ctx context.Context, in *ByID) (*nothing, error) { return nil, d.StopAssistant(ctx, in.ID) })
	addWhole(d, door{
		route: "GET /workflows/{id}/chat/events", id: "followAssistant", summary: "Stream that conversation. It is a 204 until the first message", need: edit,
		responses: d.respondsWith(http.StatusOK, "Server-sent events, each with this as its data", "text/event-stream", ChatEvent{}),
	}, func(ctx context.Context, in *struct {
		ByID
		Resumed
	},
	) (*huma.StreamResponse, error) {
		t, err := d.AssistantTranscript(ctx, in.ID)
		if t == nil {
			return noStream(), err
		}
		return d.followChat(ctx, t, in.Resumed), nil
	})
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
