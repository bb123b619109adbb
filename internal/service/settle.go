package service

import (
	"context"
	"errors"
	"slices"

	"github.com/weirflow/weir/internal/store"
)

// AwaitTurn returns once the turn that asked a question has ended or asks a
// person again, or after the server's longest wait. The caller has been given the question.
func (s *Service) AwaitTurn(ctx context.Context, q *Question) error {
	if q.SessionID == "" {
		return nil
	}
	patience, cancel := context.WithTimeout(ctx, s.config.Wait)
	defer cancel()
	err := s.worker.Watch(patience, q.SessionID, func() (bool, error) {
		session, err := s.store.Session(ctx, q.SessionID)
		if err != nil || !session.Status.Busy() {
			return true, err
		}
		open, err := s.store.Questions(ctx, store.QuestionFilter{SessionID: q.SessionID, Status: store.Pending, Limit: messagesAtOnce})
		return session.Status == store.TurnAwaiting && slices.ContainsFunc(open, (*Question).ForPerson), err
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}
