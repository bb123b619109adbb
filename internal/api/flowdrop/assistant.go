package flowdrop

import (
	"net/url"
	"strings"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type said struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func (d *doors) assistant() {
	edit := service.Need{service.EditWorkflows}
	d.add("GET /workflows/{id}/chat/messages", edit, d.assistantHistory)
	d.add("POST /workflows/{id}/chat/messages", edit, d.askAssistant)
	d.add("DELETE /workflows/{id}/chat/messages", edit, func(r request) (any, error) { return nil, d.ClearAssistant(r.Context(), r.id()) })
}

func (d *doors) assistantHistory(r request) (any, error) {
	const newest = 500
	history := []said{}
	t, err := d.AssistantTranscript(r.Context(), r.id())
	if t == nil {
		return history, err
	}
	messages, _, err := t.Messages(r.Context(), store.MessageFilter{Limit: newest})
	for _, m := range messages {
		if m.Role == node.RoleUser || m.Role == node.RoleAssistant {
			history = append(history, said{m.Role, m.Content})
		}
	}
	return history, err
}

// askAssistant reads neither "workflowState", which is no whole document, nor
// "history": the server has the draft and the conversation.
func (d *doors) askAssistant(r request) (any, error) {
	body, err := r.body()
	if err != nil {
		return nil, err
	}
	message, isText := body.Get("message").(string)
	if !isText {
		return nil, invalid(`The body needs a "message", as text.`)
	}
	turn, err := d.AskAssistant(r.Context(), r.id(), service.Turn{Content: message, Wait: true})
	if err != nil {
		return nil, err
	} else if turn.Failure != nil {
		return nil, service.Refuse(service.Unprocessable, "ASSISTANT_FAILED", "The assistant could not answer: %s", turn.Failure.Message)
	}
	var parts []string
	for _, m := range turn.Messages {
		if m.Role == node.RoleAssistant {
			parts = append(parts, m.Content)
		}
	}
	editor := d.PublicURL() + "/workflows/" + url.PathEscape(r.id())
	if !turn.Status.Final() {
		parts = append(parts, "The assistant is still working. Its answer will be at "+editor)
	} else if len(turn.Artifacts()) > 0 {
		parts = append(parts, "Review the proposed change at "+editor)
	}
	return value.ObjectOf("content", strings.Join(parts, "\n\n"), "conversationId", turn.Messages[0].SessionID), nil
}
