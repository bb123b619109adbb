package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/node"
)

// ErrNoQuestion refuses an answer to a question that is not open.
var ErrNoQuestion = errors.New("the run is not waiting on that question")

// Mail is news for a run from outside it. Its JSON form is a stored format.
type Mail struct {
	// ID is the host's, and comes back in [Effects].
	ID int64 `json:"-"`
	// Kind is Answered, Expired, Returned, Held, Released, or Halting, which cancels.
	Kind     Kind        `json:"kind"`
	Question string      `json:"question,omitzero"`
	Value    any         `json:"value,omitzero"`
	User     string      `json:"user,omitzero"`
	Reason   string      `json:"reason,omitzero"`
	Child    *node.Child `json:"child,omitzero"`
	Secrets  []Secret    `json:"secrets,omitzero"`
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
			r.emit(settled(j, record))
		}
	case Returned:
		if _, running := r.Children[m.Child.RunID]; running {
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
	if d := r.driver; d != nil && (m.Kind == Halting || r.Ending == StatusCancelled) {
		d.cancel(context.Canceled)
	} else if d != nil {
		d.nudge()
	}
}

// settled says what an expiry comes to: a timer's answer, the timeout edges, or
// else the end of the run (INT-18).
func settled(j *job, record Record) Record {
	switch {
	case record.Kind == Answered:
	case j.Question.Kind == node.Timer:
		record.Kind = Answered
	case j.Question.Gate != nil || !slices.ContainsFunc(j.Node.Exits, func(e *plan.Edge) bool { return e.TimesOut }):
		return Record{Kind: Halting, Status: StatusCancelled, Failure: &Failure{
			Code: CodeExpired, NodeID: j.Node.ID, Message: "Nobody answered in time.",
		}}
	}
	return record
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
	checked, err := question.Check(j.Question.Question, answer)
	if err != nil {
		return err
	}
	r.deliver(Mail{Kind: Answered, Question: questionID, Value: checked, User: userID})
	return r.commit(ctx)
}
