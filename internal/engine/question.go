package engine

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// ErrNoQuestion refuses an answer to a question that is not open.
var ErrNoQuestion = errors.New("the run is not waiting on that question")

// Question is a question that a job waits on.
type Question struct {
	ID     string `json:"id"`
	NodeID string `json:"node_id"`
	node.Question
	// Gate is set if the engine asks for approval, and not the node.
	Gate *Gate `json:"gate,omitzero"`
}

// Gate is the call that a person is asked to approve.
type Gate struct {
	Digest    string        `json:"digest"`
	Arguments *value.Object `json:"arguments"`
}

func (c *call) ask(q node.Question) error {
	if err := question.Answerable(q); err != nil {
		return &node.Error{Code: "invalid_parameter", Message: "Nobody could answer this question: " + err.Error() + "."}
	}
	c.question = &Question{ID: uuid.NewString(), NodeID: c.NodeID, Question: q}
	return node.ErrPaused
}

func (j *job) takeAnswer(answer node.Answer) {
	if gate := j.Question.Gate; gate != nil {
		j.Consent = &consent{j.Question.ID, gate.Digest, answer}
	} else {
		j.Answers = append(j.Answers, answer)
	}
	j.Question = nil
}

// Questions lists the open questions in plan order, which timing cannot change.
func (r *Run) Questions() []Question {
	r.mu.Lock()
	defer r.mu.Unlock()
	var questions []Question
	for _, n := range r.plan.Nodes {
		for _, j := range r.Open {
			if j.Node == n && j.Question != nil {
				questions = append(questions, *j.Question)
			}
		}
	}
	return questions
}

// Answer checks an answer and stores it. Unless the run is being driven, it
// goes on at the next [Run.Advance].
func (r *Run) Answer(ctx context.Context, questionID string, answer any, userID string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Status.Final() || r.Ending != "" {
		return ErrEnded
	}
	for _, j := range r.Open {
		if j.Question == nil || j.Question.ID != questionID {
			continue
		}
		checked, err := question.Check(j.Question.Question, answer)
		if err != nil {
			return err
		}
		r.emit(Record{Kind: Answered, Job: j.Ordinal, Node: j.Node.ID, Value: checked, User: userID})
		if r.driver != nil {
			r.driver.nudge()
		}
		return r.commit(ctx)
	}
	return ErrNoQuestion
}
