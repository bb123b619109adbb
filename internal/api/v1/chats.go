package v1

import (
	"context"
	"net/http"
	"net/url"

	"github.com/danielgtaylor/huma/v2"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
)

// ChatPage is what a visitor is told of a workflow.
type ChatPage struct {
	Title     string `json:"title"`
	Greeting  string `json:"greeting"`
	MaxLength int    `json:"max_length" doc:"The most characters in a message."`
	Begun     bool   `json:"begun" doc:"Whether the visitor's cookie names a session."`
}

// VisitorMessage is an entry of a transcript, without anything about the workflow's steps.
type VisitorMessage struct {
	ID        string           `json:"id"`
	Number    int64            `json:"number" doc:"Orders the transcript. It has gaps."`
	Role      string           `json:"role" enum:"user,assistant,question,notice"`
	Status    store.TurnStatus `json:"status" enum:"running,awaiting_input,completed,failed,cancelled"`
	Content   string           `json:"content"`
	Artifacts []node.Artifact  `json:"artifacts,omitzero" doc:"On a turn's last reply: what its tools show to the user. Treat all in them as plain text."`
	Ask       *Ask             `json:"ask,omitzero" doc:"On a question that is the visitor's to answer."`
	Answer    any              `json:"answer,omitzero"`
}

// VisitorEvent has the one member that its type names.
type VisitorEvent struct {
	Type    string           `json:"type" enum:"token,message,status"`
	Token   *ChatToken       `json:"token,omitzero" doc:"Only of text that goes straight to a chat output."`
	Message *VisitorMessage  `json:"message,omitzero" doc:"New, or in place of the one with its id."`
	Status  store.TurnStatus `json:"status,omitzero" enum:"idle,running,awaiting_input,completed,failed,cancelled"`
}

// Visiting is the part of an input that says who is on which chat page.
type Visiting struct {
	Workflow string `path:"workflow"`
	Pass     string `cookie:"weir_visit" doc:"The signed session, which the first message sets."`
}

func (d *doors) visit(ctx context.Context, in Visiting) (*service.Visit, error) {
	return d.Visit(ctx, in.Workflow, in.Pass, api.Address(ctx))
}

type withPass struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

// passCookie clears the cookie for an empty pass.
func (d *doors) passCookie(workflowID, pass string) *withPass {
	cookie := d.router.Cookie(nil)
	if cookie.Name, cookie.Value, cookie.Path = "weir_visit", pass, d.PathPrefix()+Prefix+"/chats/"+url.PathEscape(workflowID); pass != "" {
		cookie.MaxAge = int(service.VisitLife.Seconds())
	}
	return &withPass{cookie}
}

func visitorDoor(method, path, id, summary string) door {
	return door{route: method + " /chats/{workflow}" + path, id: id, summary: summary, public: true, session: true}
}

func (d *doors) chats() {
	add(d, visitorDoor("GET", "", "getChatPage", "Describe a workflow's chat page"), func(ctx context.Context, in *Visiting) (*ChatPage, error) {
		v, err := d.visit(ctx, *in)
		if err != nil {
			return nil, err
		}
		return &ChatPage{v.Title, v.Greeting, service.LongestVisitorMessage, v.Session != nil}, nil
	})
	addWhole(d, visitorDoor("POST", "/messages", "sayAsVisitor", "Send a visitor's message"), d.sayAsVisitor)
	addWhole(d, visitorDoor("POST", "/questions/{id}/answer", "answerAsVisitor", "Answer a question that was put to the visitor"), d.answerAsVisitor)
	addWhole(d, visitorDoor("POST", "/stop", "stopAsVisitor", "Cancel a visitor's turn"), func(ctx context.Context, in *Visiting) (*nothing, error) {
		return nil, d.stopVisit(ctx, *in)
	})
	addWhole(d, visitorDoor("DELETE", "/session", "leaveAsVisitor", "Cancel a visitor's turn, and have the next message begin a new session"),
		func(ctx context.Context, in *Visiting) (*withPass, error) {
			return d.passCookie(in.Workflow, ""), d.stopVisit(ctx, *in)
		})
	stream := visitorDoor("GET", "/events", "followAsVisitor", "Stream a visitor's session. It is a 204 until the first message")
	stream.responses = respondsWith(http.StatusOK, "Server-sent events, each with this as its data", "text/event-stream", VisitorEvent{})
	addWhole(d, stream, d.followAsVisitor)
}

func (d *doors) sayAsVisitor(ctx context.Context, in *struct {
	Visiting
	Body struct {
		Content string `json:"content"`
	}
},
) (*withPass, error) {
	v, err := d.visit(ctx, in.Visiting)
	if err != nil {
		return nil, err
	}
	pass, err := v.Say(ctx, in.Body.Content)
	return d.passCookie(in.Workflow, pass), err
}

func (d *doors) answerAsVisitor(ctx context.Context, in *struct {
	Visiting
	ByID
	Body struct {
		Value any `json:"value"`
	}
},
) (*nothing, error) {
	v, err := d.visit(ctx, in.Visiting)
	if err != nil {
		return nil, err
	}
	return nil, v.Answer(ctx, in.ID, in.Body.Value)
}

func (d *doors) stopVisit(ctx context.Context, in Visiting) error {
	v, err := d.visit(ctx, in)
	if err != nil {
		return err
	}
	return v.Stop(ctx)
}

func (d *doors) followAsVisitor(ctx context.Context, in *struct {
	Visiting
	Resumed
},
) (*huma.StreamResponse, error) {
	v, err := d.visit(ctx, in.Visiting)
	if err != nil {
		return nil, err
	} else if v.Session == nil {
		return noStream(), nil
	}
	return d.follow(ctx, v.Transcript(), in.Resumed, func(p service.Progress, out *events) {
		for _, token := range p.Tokens {
			out.add(0, VisitorEvent{Type: "token", Token: &ChatToken{Job: token.Job, Text: token.Text, Restart: token.Restart}})
		}
		for _, m := range p.Messages {
			if m.Role != node.RoleTool {
				out.add(m.Revision, VisitorEvent{Type: "message", Message: visitorMessageOf(m)})
			}
		}
		if p.Session != nil {
			out.add(0, VisitorEvent{Type: "status", Status: p.Session.Status})
		}
	}), nil
}

func visitorMessageOf(m *service.Message) *VisitorMessage {
	message := &VisitorMessage{ID: m.ID, Number: m.Number, Role: m.Role, Status: m.Status, Content: m.Content, Artifacts: m.Artifacts}
	if q := m.Question; q != nil {
		message.Ask, message.Answer = new(Ask(q.Question.Question)), q.Answer
	}
	return message
}
