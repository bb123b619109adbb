package engine

import (
	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Question is a question that a job waits on.
type Question struct {
	ID     string `json:"id"`
	NodeID string `json:"node_id"`
	Job    int    `json:"job"`
	node.Question
	// Gate is set if the engine asks for approval, and not the node.
	Gate *Gate `json:"gate,omitzero"`
	// Awaits names a child whose end answers the question.
	Awaits string `json:"awaits,omitzero"`
}

// Gate is the call that a person is asked to approve.
type Gate struct {
	Digest    string        `json:"digest"`
	Arguments *value.Object `json:"arguments"`
}

// ForPerson reports whether the question waits for somebody, and not for the
// clock or another system.
func (q *Question) ForPerson() bool { return q.Kind != node.Timer && q.Kind != node.Callback }

func (c *call) ask(q node.Question) error {
	if err := question.Answerable(q); err != nil {
		return &node.Error{Code: "invalid_parameter", Message: "Nobody could answer this question: " + err.Error() + "."}
	}
	c.question = &Question{ID: uuid.NewString(), NodeID: c.NodeID, Job: c.job.Ordinal, Question: q}
	return node.ErrPaused
}

func (c *call) nextAnswer() (answer node.Answer, given bool) {
	if c.asked == len(c.job.Answers) {
		return answer, false
	}
	c.asked++
	return c.job.Answers[c.asked-1], true
}

func (r *recorder) Ask(q node.Question) (node.Answer, error) {
	c, unlock := r.locked()
	defer unlock()
	if answer, given := c.nextAnswer(); given {
		return answer, nil
	}
	return node.Answer{}, c.ask(q)
}

func (r *recorder) Expect(q node.Question, send func(node.Ticket) error) (node.Answer, error) {
	c, unlock := r.locked()
	answer, given := c.nextAnswer()
	var ticket node.Ticket
	var err error
	if !given {
		ticket, err = c.openEarly(q)
	}
	unlock()
	if given || err != nil {
		return answer, err
	}
	if err := send(ticket); err != nil {
		return answer, err
	}
	c.expecting = true
	return answer, node.ErrPaused
}

// openEarly stores a question before anybody can hear of it (INT-20).
func (c *call) openEarly(q node.Question) (ticket node.Ticket, err error) {
	d := c.driver
	if err := c.ask(q); c.question == nil {
		return ticket, err
	}
	opened := c.question
	c.question, ticket.ID = nil, opened.ID
	if d.engine.Address != nil {
		ticket.URL = d.engine.Address(opened)
	}
	if d.noticeContext(); d.broken != nil {
		return ticket, d.broken
	}
	d.emit(c.record(Opened, func(r *Record) { r.Question = opened }))
	return ticket, d.commit(d.ctx)
}

// open takes nil for a question that is open already.
func (r *Run) open(j *job, q *Question) {
	if q != nil && r.Ending == "" {
		j.Question, r.effects.Asked = q, append(r.effects.Asked, q)
	}
}

func (r *Run) withdraw(j *job) {
	if j.Question != nil {
		j.Question, r.effects.Withdrawn = nil, append(r.effects.Withdrawn, j.Question.ID)
	}
}

func (j *job) takeAnswer(answer node.Answer) {
	if gate := j.Question.Gate; gate != nil {
		j.Consent = &consent{j.Question.ID, gate.Digest, answer}
	} else {
		j.Answers = append(j.Answers, answer)
	}
	// An answer proves that the question went out, whatever crashed meanwhile.
	j.Question, j.InFlight, j.Lost = nil, false, false
}

// Questions lists the open questions, masked, in plan order, which timing cannot change.
func (r *Run) Questions() []Question {
	r.mu.Lock()
	defer r.mu.Unlock()
	var questions []Question
	for _, n := range r.plan.Nodes {
		for _, j := range r.Open {
			if j.Node == n && j.Question != nil {
				questions = append(questions, *r.mask.Load().Question(j.Question))
			}
		}
	}
	return questions
}

func (r *Run) asking(questionID string) *job {
	for _, j := range r.Open {
		if j.Question != nil && j.Question.ID == questionID {
			return j
		}
	}
	return nil
}
