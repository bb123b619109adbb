package service

import (
	"context"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// OwnInbox is narrower than [Service.Inbox]. It lists the questions of the
// caller's runs and those that name the caller. The right to answer any adds
// only the gates of runs that nobody started (RT-GATE-13).
func (s *Service) OwnInbox(ctx context.Context, status store.QuestionStatus, limit int) (inbox []*Question, err error) {
	actor, err := Allow(ctx, AnswerAny, AnswerOwn)
	if err != nil {
		return nil, err
	}
	const stride = 500
	filter := store.QuestionFilter{
		Status: status, ForPeople: true, Limit: stride,
		Answerer: &store.Answerer{Names: actor.approverNames(), OwnerID: actor.ID, Unowned: actor.May(AnswerAny)},
	}
	for {
		questions, err := s.store.Questions(ctx, filter)
		for _, q := range questions {
			if len(inbox) < limit && (q.OwnerID != "" || q.Gate != nil || len(q.Approvers) > 0) {
				inbox = append(inbox, q)
			}
		}
		if len(questions) < stride || len(inbox) == limit {
			return inbox, err
		}
		filter.After = questions[stride-1]
	}
}

// Dismiss refuses to answer a question. That cancels its run, which nothing else could wake.
func (s *Service) Dismiss(ctx context.Context, id string) (*Question, error) {
	actor, err := Allow(ctx, AnswerAny, AnswerOwn)
	if err != nil {
		return nil, err
	}
	q, err := s.question(ctx, id)
	if err != nil {
		return nil, err
	} else if !actor.MayAnswer(q) {
		return nil, notApprover()
	}
	if err := s.audited(ctx, "question.dismiss", id, value.ObjectOf("run_id", q.RunID, "node_id", q.NodeID), func(tx *store.Tx) error {
		run, err := tx.LockRun(q.RunID)
		if err != nil {
			return err
		}
		if now, err := tx.Question(tx, id); err != nil {
			return err
		} else if now.Status != store.Pending || run.Status.Final() {
			return Refuse(Conflict, "QUESTION_NOT_PENDING", "The question is no longer open.")
		}
		return tx.Send(run, engine.Mail{Kind: engine.Halting, User: actor.ID, Reason: "A question was dismissed."})
	}); err != nil {
		return nil, err
	}
	return s.question(ctx, id)
}
