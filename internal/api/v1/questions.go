package v1

import (
	"context"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Ask is what a question asks.
type Ask node.Question

// Question is something that a run waits on: a person, the clock or another system.
type Question struct {
	ID         string               `json:"id"`
	RunID      string               `json:"run_id"`
	WorkflowID string               `json:"workflow_id"`
	NodeID     string               `json:"node_id"`
	Status     store.QuestionStatus `json:"status" enum:"pending,resolved,expired,cancelled"`
	CreatedAt  time.Time            `json:"created_at"`
	Ask
	Arguments  *value.Object `json:"arguments,omitzero" doc:"For a confirmation gate: what the node will be called with."`
	Tool       string        `json:"tool,omitzero" doc:"For a gate that a model's call met: the tool's name."`
	ToolCallID string        `json:"tool_call_id,omitzero"`
	MayAnswer  bool          `json:"may_answer" doc:"Whether it is the caller's to answer."`
	URL        string        `json:"url,omitzero" doc:"Its signed link, for a caller who may answer it."`
	SettledAt  time.Time     `json:"settled_at,omitzero"`
	SettledBy  string        `json:"settled_by,omitzero"`
	Answer     any           `json:"answer,omitzero"`
}

// QuestionPage is a part of a list, oldest first.
type QuestionPage struct {
	Items []Question `json:"items"`
	Next  string     `json:"next,omitzero" doc:"The value of after for the next page."`
}

func (d *doors) questionsOf(ctx context.Context, stored []*service.Question) []Question {
	return api.Project(stored, func(q *service.Question) Question {
		question := Question{
			ID: q.ID, RunID: q.RunID, WorkflowID: q.WorkflowID, NodeID: q.NodeID, Status: q.Status, CreatedAt: q.CreatedAt.Time(),
			Ask: Ask(q.Question.Question), MayAnswer: service.ActorOf(ctx).MayAnswer(q), URL: d.Link(ctx, q),
			SettledAt: timeOf(q.SettledAt), SettledBy: q.SettledBy, Answer: q.Answer,
		}
		if q.Diff != nil { // Only the question by itself has its patch, which may be large.
			question.Diff = new(*q.Diff)
			question.Diff.Patch = ""
		}
		if q.Gate != nil {
			question.Arguments, question.Tool, question.ToolCallID = q.Gate.Arguments, q.Gate.Tool, q.Gate.ToolCallID
		}
		return question
	})
}

func (d *doors) questionOf(ctx context.Context, q *service.Question, err error) (*Question, error) {
	if err != nil {
		return nil, err
	}
	question := &d.questionsOf(ctx, []*service.Question{q})[0]
	question.Diff = q.Diff
	return question, nil
}

func (d *doors) questions() {
	answer := service.Need{service.AnswerAny, service.AnswerOwn}
	add(d, door{route: "GET /questions", id: "listQuestions", summary: "List the caller's inbox, oldest first", need: answer}, d.inbox)
	add(d, door{route: "GET /questions/{id}", id: "getQuestion", summary: "Get a question", need: slices.Concat(answer, viewJobs)},
		func(ctx context.Context, in *ByID) (*Question, error) {
			q, err := d.Question(ctx, in.ID)
			return d.questionOf(ctx, q, err)
		})
	add(d, door{route: "POST /questions/{id}/answer", id: "answer", summary: "Answer a question, and wake its run", need: answer},
		func(ctx context.Context, in *struct {
			ByID
			Body struct {
				Value any `json:"value"`
			}
		},
		) (*Question, error) {
			q, err := d.Answer(ctx, in.ID, in.Body.Value)
			return d.questionOf(ctx, q, err)
		})
}

func (d *doors) inbox(ctx context.Context, in *struct {
	Paged
	Status   store.QuestionStatus `query:"status" enum:"pending,resolved,expired,cancelled" default:"pending"`
	Workflow string               `query:"workflow"`
	After    string               `query:"after"`
},
) (*QuestionPage, error) {
	questions, err := d.Inbox(ctx, service.InboxFilter{Status: in.Status, WorkflowID: in.Workflow, After: in.After, Limit: in.Limit + 1})
	items, next := cutPage(d.questionsOf(ctx, questions), in.Limit, func(q Question) string { return q.ID })
	return &QuestionPage{items, next}, err
}
