package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Question is a stored question, timer or callback.
type Question = store.Question

// InboxFilter picks a page of the inbox.
type InboxFilter struct {
	// Status is empty for all.
	Status     store.QuestionStatus
	WorkflowID string
	// After is the id of the last question of the page before.
	After string
	Limit int
}

func noQuestion() *Refusal {
	return Refuse(NotFound, "QUESTION_NOT_FOUND", "There is no such question.")
}

// approverNames are those by which a question may name the actor.
func (a *Actor) approverNames() []string {
	names := []string{strings.ToLower(a.Name)}
	if a.Email != "" {
		names = append(names, strings.ToLower(a.Email))
	}
	for _, role := range a.Roles {
		names = append(names, "role:"+strings.ToLower(role))
	}
	return names
}

// MayAnswer reports whether the actor is among those whom a question names, or
// else whether it may answer for the question's run.
func (a *Actor) MayAnswer(q *Question) bool {
	if !q.ForPerson() {
		return false
	} else if len(q.Approvers) == 0 || a.May(Administer) {
		return a.mayOn(q.OwnerID, AnswerAny, AnswerOwn)
	}
	return (a.May(AnswerAny) || a.May(AnswerOwn)) && slices.ContainsFunc(q.Approvers, func(name string) bool {
		return slices.Contains(a.approverNames(), strings.ToLower(name))
	})
}

// Inbox lists, oldest first, the questions that are the caller's to answer.
func (s *Service) Inbox(ctx context.Context, request InboxFilter) ([]*Question, error) {
	actor, err := Allow(ctx, AnswerAny, AnswerOwn)
	if err != nil {
		return nil, err
	}
	filter := store.QuestionFilter{Status: request.Status, WorkflowID: request.WorkflowID, ForPeople: true, Limit: request.Limit}
	if !actor.May(Administer) {
		if filter.Answerer = (&store.Answerer{Names: actor.approverNames()}); !actor.May(AnswerAny) {
			filter.Answerer.OwnerID = actor.ID
		}
	}
	if request.After != "" {
		if filter.After, err = s.question(ctx, request.After); err != nil {
			return nil, err
		}
	}
	return s.store.Questions(ctx, filter)
}

// RunQuestions lists all that a run which the caller has been given waits or
// waited on, with what its children do if it is their root.
func (s *Service) RunQuestions(ctx context.Context, run *Run, status store.QuestionStatus, limit int) ([]*Question, error) {
	filter := store.QuestionFilter{Status: status, RootID: run.RootID, Limit: limit}
	if run.RootID != run.ID {
		filter.RunID = run.ID
	}
	questions, err := s.store.Questions(ctx, filter)
	return slices.DeleteFunc(questions, func(q *Question) bool { return !maySee(ActorOf(ctx), q) }), err
}

func maySee(actor *Actor, q *Question) bool {
	return actor.MayAnswer(q) || actor.mayOn(q.OwnerID, ViewAnyJob, ViewOwnJob)
}

func (s *Service) question(ctx context.Context, id string) (*Question, error) {
	q, err := s.store.Question(ctx, id)
	return q, instead(err, store.ErrNotFound, noQuestion())
}

// Question returns one.
func (s *Service) Question(ctx context.Context, id string) (*Question, error) {
	actor, err := Allow(ctx, AnswerAny, AnswerOwn, ViewAnyJob, ViewOwnJob)
	if err != nil {
		return nil, err
	}
	q, err := s.question(ctx, id)
	if err == nil && !maySee(actor, q) {
		return nil, notApprover()
	}
	return q, err
}

func notApprover() *Refusal {
	return Refuse(Forbidden, "NOT_AN_APPROVER", "That question is not yours to answer.")
}

// Answer settles a question, and wakes its run. Whoever repeats their own answer
// is told the same again (DUR-8).
func (s *Service) Answer(ctx context.Context, id string, answer any) (*Question, error) {
	actor, err := Allow(ctx, AnswerAny, AnswerOwn)
	if err != nil {
		return nil, err
	}
	q, err := s.question(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case !q.ForPerson():
		return nil, Refuse(Conflict, "NOT_FOR_A_PERSON", "That waits for the clock or for another system, and not for a person.")
	case !actor.MayAnswer(q):
		return nil, notApprover()
	}
	return s.answer(ctx, q, answer, true)
}

// Callback answers an outbound call's wait, and never a person's question (INT-19).
func (s *Service) Callback(ctx context.Context, id string, answer any) (*Question, error) {
	if _, err := Allow(ctx, AnswerCallback); err != nil {
		return nil, err
	}
	q, err := s.question(ctx, id)
	if err != nil {
		return nil, err
	} else if q.Kind != node.Callback {
		return nil, Refuse(Conflict, "NOT_A_CALLBACK", "Only an external call can be answered by a callback.")
	}
	return s.answer(ctx, q, answer, false)
}

// linkHolder is whoever answers through a signed link.
var linkHolder = &Actor{ID: "link", Name: "signed link"}

// address is where a question is answered from outside.
func (s *Service) address(q *engine.Question) string {
	switch {
	case q.Kind == node.Callback:
		return s.config.PublicURL + "/api/flowdrop/interrupts/" + q.ID + "/callback"
	case q.Link:
		return s.config.PublicURL + "/answer/" + q.ID + "/" + s.store.Sign("answer", q.ID)
	}
	return s.config.PublicURL + "/inbox/" + q.ID
}

// Link returns a question's signed address to one who could answer it anyway, and otherwise "".
func (s *Service) Link(ctx context.Context, q *Question) string {
	if q.Link && ActorOf(ctx).MayAnswer(q) {
		return s.address(q.Question)
	}
	return ""
}

// LinkedQuestion returns the question of a signed link. It needs no identity.
func (s *Service) LinkedQuestion(ctx context.Context, id, signature string) (*Question, error) {
	q, _, err := s.linked(ctx, id, signature)
	return q, err
}

func (s *Service) linked(ctx context.Context, id, signature string) (q *Question, holder *Actor, err error) {
	if uuid.Validate(id) != nil {
		return nil, nil, noQuestion()
	} else if q, err = s.question(ctx, id); err != nil {
		return nil, nil, err
	} else if holder, err = s.holderOf(ctx, q, signature); holder == nil {
		return nil, nil, cmp.Or(err, error(noQuestion()))
	}
	return q, holder, nil
}

// AnswerLinked is [Service.Answer] for whoever holds a signed link.
func (s *Service) AnswerLinked(ctx context.Context, id, signature string, answer any) (*Question, error) {
	q, holder, err := s.linked(ctx, id, signature)
	if err != nil {
		return nil, err
	}
	return s.answer(As(ctx, holder), q, answer, true)
}

func (s *Service) answer(ctx context.Context, q *Question, given any, mayRepeat bool) (*Question, error) {
	actor := ActorOf(ctx)
	mask, err := s.store.RunMask(ctx, q.RunID) // A callback may bring back a secret that it was sent.
	if err != nil {
		return nil, err
	}
	answer, err := question.Check(q.Question.Question, given)
	shown := mask.Value(answer)
	switch {
	case err != nil && q.Status == store.Pending:
		return nil, err
	case err == nil:
		err = s.audited(ctx, "question.answer", q.ID, value.ObjectOf("run_id", q.RunID, "node_id", q.NodeID), func(tx *store.Tx) error {
			return tx.Answer(q, answer, shown, actor.ID)
		})
	default:
		err = store.ErrConflict
	}
	expired := Refuse(Conflict, "QUESTION_EXPIRED", "The question has expired.")
	if err != nil && !errors.Is(err, store.ErrConflict) {
		return nil, instead(err, engine.ErrExpired, expired)
	}
	settled, readErr := s.question(ctx, q.ID)
	switch {
	case err == nil || readErr != nil:
		return settled, readErr
	case settled.Status == store.Expired:
		return nil, expired
	case settled.Status != store.Resolved:
		return nil, Refuse(Conflict, "QUESTION_CANCELLED", "The question no longer needs an answer.")
	case mayRepeat && settled.SettledBy == actor.ID && value.Equal(settled.Answer, shown):
		return settled, nil
	}
	return nil, Refuse(Conflict, "QUESTION_ALREADY_ANSWERED", "The question has been answered already.")
}
