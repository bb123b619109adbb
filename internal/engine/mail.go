package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/workflow"
)

// ErrNoQuestion refuses an answer to a question that is not open.
var ErrNoQuestion = errors.New("the run is not waiting on that question")

// ErrExpired refuses an answer that comes after its question's time.
var ErrExpired = errors.New("the question has expired")

// Mail is news for a run from outside it. Its JSON form is a stored format.
type Mail struct {
	// ID is the host's, and comes back in [Effects].
	ID int64 `json:"-"`
	// Kind is Answered, Expired, Returned, Held, Released, Next, or Halting, which cancels.
	Kind     Kind        `json:"kind"`
	Question string      `json:"question,omitzero"`
	Value    any         `json:"value,omitzero"`
	User     string      `json:"user,omitzero"`
	Reason   string      `json:"reason,omitzero"`
	Child    *node.Child `json:"child,omitzero"`
	Secrets  []Secret    `json:"secrets,omitzero"`
	// Gentle has a cancellation let the jobs in flight finish.
	Gentle bool `json:"gentle,omitzero"`
}

// Deliver gives the run its mail, in order. What no longer applies is dropped,
// so delivering twice is harmless. Unless the run is being driven, it acts on
// the mail at the next [Run.Advance].
func (r *Run) Deliver(mail ...Mail) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range mail {
		r.deliver(m)
	}
}

func (r *Run) deliver(m Mail) {
	if r.Status.Final() || m.ID != 0 && slices.Contains(r.effects.Delivered, m.ID) {
		return
	}
	record := Record{Kind: m.Kind, Value: m.Value, User: m.User, Reason: m.Reason, Child: m.Child, Secrets: m.Secrets}
	switch m.Kind {
	case Answered, Expired:
		if j := r.asking(m.Question); j != nil {
			record.Job, record.Node = j.Ordinal, j.Node.ID
			r.emit(r.settled(j, record))
		}
	case Returned:
		if _, running := r.Children[m.Child.RunID]; running || r.notifiedBy(m.Child.RunID) != nil {
			r.emit(record)
		}
	case Halting:
		record.Status = StatusCancelled
		r.emit(record)
	default:
		r.emit(record)
	}
	if m.ID != 0 {
		r.effects.Delivered = append(r.effects.Delivered, m.ID)
	}
	r.urgent = true
	if d := r.driver; d != nil && !m.Gentle && (m.Kind == Halting || r.Ending == StatusCancelled) {
		d.cancel(context.Canceled)
	} else if d != nil {
		d.nudge()
	}
}

// settled says what an expiry comes to: a timer's answer, the timeout edges, or
// else the end of the run (INT-18).
func (r *Run) settled(j *job, record Record) Record {
	switch {
	case record.Kind == Answered:
	case j.Question.Kind == node.Timer:
		record.Kind = Answered
	case j.Question.Gate != nil || !r.handlesTimeout(j.Node):
		return Record{Kind: Halting, Status: StatusCancelled, Failure: &Failure{
			Code: CodeExpired, NodeID: j.Node.ID, Message: "Nobody answered in time.",
		}}
	}
	return record
}

func (r *Run) handlesTimeout(n *plan.Node) bool {
	return slices.ContainsFunc(n.Exits, func(e *plan.Edge) bool { return e.TimesOut }) ||
		slices.ContainsFunc(r.plan.Graph.Workflow.Outputs, func(p workflow.Port) bool { return p.NodeID == n.ID && p.Port == plan.PortTimeout })
}

// CodeExpired is the failure of a run that was cancelled for want of an answer.
const CodeExpired = "question_expired"

// Answer checks an answer, delivers it and commits.
func (r *Run) Answer(ctx context.Context, questionID string, answer any, userID string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Status.Final() || r.Ending != "" {
		return ErrEnded
	}
	j := r.asking(questionID)
	if j == nil {
		return ErrNoQuestion
	}
	if at := j.Question.ExpiresAt; !at.IsZero() && r.engine.Now().After(at) {
		return ErrExpired
	}
	checked, err := question.Check(j.Question.Question, answer)
	if err != nil {
		return err
	}
	r.deliver(Mail{Kind: Answered, Question: questionID, Value: checked, User: userID})
	return r.commit(ctx)
}
