package service

import (
	"context"
	"errors"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
)

// Message is an entry of a transcript, as its reader may see it.
type Message struct {
	*store.Message
	// Question is set on a question that the reader may see.
	Question *Question
}

// Transcript is a session's messages, opened for one reader.
type Transcript struct {
	Session *store.Session
	service *Service
	// reader is nil for a visitor.
	reader *Actor
	// seesJobs is set for a reader who may see what the workflow's steps read and write.
	seesJobs bool
}

func (s *Service) transcript(ctx context.Context, session *store.Session) *Transcript {
	actor := ActorOf(ctx)
	return &Transcript{session, s, actor, actor.mayOn(session.OwnerID, ViewAnyJob, ViewOwnJob)}
}

// Transcript needs access to the messages, and to their session too (OPEN-12).
func (s *Service) Transcript(ctx context.Context, sessionID string) (*Transcript, error) {
	session, err := s.sessionFor(ctx, sessionID, toView, toRead)
	if err != nil {
		return nil, err
	}
	return s.transcript(ctx, session), nil
}

// Messages returns a page, oldest first, and whether there are any before it.
func (t *Transcript) Messages(ctx context.Context, filter store.MessageFilter) (page []*Message, hasOlder bool, err error) {
	rows, err := t.service.store.Messages(ctx, t.Session.ID, filter)
	if err != nil || len(rows) == 0 {
		return nil, false, err
	}
	older, err := t.service.store.Messages(ctx, t.Session.ID, store.MessageFilter{Role: filter.Role, Before: rows[0].Number, Limit: 1})
	if err != nil {
		return nil, false, err
	}
	page, err = t.show(ctx, rows)
	return page, len(older) > 0, err
}

// Message returns one.
func (t *Transcript) Message(ctx context.Context, id string) (*Message, error) {
	row, err := t.service.store.Message(ctx, t.Session.ID, id)
	if err != nil {
		return nil, instead(err, store.ErrNotFound, Refuse(NotFound, "MESSAGE_NOT_FOUND", "The session has no such message."))
	}
	return t.showOne(ctx, row)
}

// Turns lists the last runs of a session that the caller has been given, oldest
// first, as its user's messages without what they say.
func (s *Service) Turns(ctx context.Context, session *Session, limit int) ([]*store.Message, error) {
	turns, err := s.store.Messages(ctx, session.ID, store.MessageFilter{Role: node.RoleUser, Limit: limit})
	for _, turn := range turns {
		turn.MessageBody = store.MessageBody{}
	}
	return turns, err
}

func (t *Transcript) show(ctx context.Context, rows []*store.Message) (messages []*Message, err error) {
	messages = make([]*Message, len(rows))
	for i, row := range rows {
		if messages[i], err = t.showOne(ctx, row); err != nil {
			return nil, err
		}
	}
	return messages, nil
}

func (t *Transcript) showOne(ctx context.Context, row *store.Message) (*Message, error) {
	m := &Message{Message: row}
	if m.Tool != nil && !t.seesJobs { // PIPE-5
		m.Tool, m.Error = &store.ToolUse{Name: m.Tool.Name, CallID: m.Tool.CallID}, nil
	}
	if m.Role != store.RoleQuestion {
		return m, nil
	}
	q, err := t.service.store.Question(ctx, m.ID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	} else if err != nil || q.Status != store.Pending {
		m.Status = store.TurnCompleted // Its run may not have heard yet.
	}
	if err == nil && t.shows(q) {
		m.Question = q
	} else {
		m.Content = "The workflow has asked somebody else."
	}
	return m, nil
}

func (t *Transcript) shows(q *Question) bool {
	if t.reader == nil {
		return forVisitor(q)
	}
	return maySee(t.reader, q)
}

// forVisitor leaves out gates, and the questions that name or reach somebody:
// a customer must not approve their own refund.
func forVisitor(q *Question) bool {
	return q.ForPerson() && q.Gate == nil && len(q.Approvers) == 0 && !q.Link && q.Notifier == ""
}

// SessionQuestions lists, oldest first, those of a session that the caller may see.
func (s *Service) SessionQuestions(ctx context.Context, sessionID string, status store.QuestionStatus, limit int) (questions []*Question, err error) {
	if _, err := s.sessionFor(ctx, sessionID, toView); err != nil {
		return nil, err
	}
	asked, err := s.store.Questions(ctx, store.QuestionFilter{SessionID: sessionID, Status: status, Limit: limit})
	for _, q := range asked {
		if maySee(ActorOf(ctx), q) {
			questions = append(questions, q)
		}
	}
	return questions, err
}
