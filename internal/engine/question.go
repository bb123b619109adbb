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
	// Notifier is the id of the child that tells somebody about it.
	Notifier string `json:"notifier,omitzero"`
}

// Gate is the call that a person is asked to approve.
type Gate struct {
	Digest    string        `json:"digest"`
	Arguments *value.Object `json:"arguments"`
	// Tool and ToolCallID are set if a model asked for the call.
	Tool       string `json:"tool,omitzero"`
	ToolCallID string `json:"tool_call_id,omitzero"`
}

// ForPerson reports whether the question waits for somebody, and not for the
// clock or another system.
func (q *Question) ForPerson() bool { return q.Kind != node.Timer && q.Kind != node.Callback }

func (c *call) ask(q node.Question) error {
	if err := question.Answerable(q); err != nil {
		return node.Invalid("Nobody could answer this question: %v.", err)
	}
	asked := &Question{ID: uuid.NewString(), NodeID: c.NodeID, Job: c.job.Ordinal, Question: q}
	if err := c.defineNotifier(asked); err != nil {
		return err
	}
	c.question = asked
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
		ticket, err = c.openEarly(q, false)
	}
	unlock()
	if given || err != nil {
		return answer, err
	}
	err = send(ticket)
	_, unlock = r.locked()
	defer unlock()
	if answer, given = c.nextAnswer(); given { // Whoever answered was told that it counts.
		if err != nil {
			c.Warn("The answer came, though sending the question failed: " + err.Error())
		}
		return answer, nil
	}
	if err != nil && !c.job.Expired {
		return answer, err
	}
	c.expecting = true
	return answer, node.ErrPaused
}

// openEarly stores a question before anybody can hear of it (INT-20).
func (c *call) openEarly(q node.Question, repeatable bool) (ticket node.Ticket, err error) {
	d := c.driver
	if err := c.ask(q); c.question == nil {
		return ticket, err
	}
	opened := c.question
	c.question, ticket.ID = nil, opened.ID
	ticket.URL = d.address(opened)
	if d.noticeContext(); d.broken != nil {
		return ticket, d.broken
	}
	d.emit(c.record(Opened, func(r *Record) { r.Question, r.Repeatable = opened, repeatable }))
	c.startNotifier()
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
		r.effects.Withdrawn = append(r.effects.Withdrawn, j.Question.ID)
		r.closeQuestion(j)
	}
}

func (r *Run) closeQuestion(j *job) {
	if id := j.Question.Notifier; id != "" {
		r.effects.Recalled = append(r.effects.Recalled, id)
	}
	j.Question = nil
	j.stir()
}

func (r *Run) takeAnswer(j *job, answer node.Answer) {
	answer.QuestionID = j.Question.ID
	if gate := j.Question.Gate; gate != nil {
		j.Consent = &consent{gate.Digest, answer}
	} else {
		j.Answers = append(j.Answers, answer)
	}
	j.Acted = j.Acted || j.Question.Kind == node.Callback
	// An answer proves that the question went out, whatever crashed meanwhile.
	j.InFlight, j.Lost = j.InFlight && j.Staying, j.Lost && j.Staying
	r.closeQuestion(j)
}

func (r *Run) address(q *Question) string {
	if r.engine.Address == nil {
		return ""
	}
	return r.engine.Address(q)
}

// Questions lists the open questions, masked, in plan order, which timing cannot change.
func (r *Run) Questions() []Question {
	r.mu.Lock()
	defer r.mu.Unlock()
	var questions []Question
	open := r.openJobs()
	for n := range r.plan.All {
		for _, j := range open {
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
