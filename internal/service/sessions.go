package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const (
	longestSessionName = 100
	largestMetadata    = 16 << 10
)

// Session is a conversation with one workflow.
type Session struct {
	*store.Session
	// OwnerName is empty for a visitor, or a user who is gone.
	OwnerName string
}

// ladder is who may do one thing to a session: its administrators, those who
// may for any, and its owner, with the permission for one's own (MEM-15).
type ladder struct{ anyRow, ownRow Permission }

var (
	toView   = ladder{ViewAnySession, ViewOwnSession}
	toRead   = ladder{ViewAnyMessage, ViewOwnMessage}
	toDelete = ladder{DeleteAnySession, DeleteOwnSession}
	// toDrive needs nothing of an owner (MEM-9) but the permission to take turns at all.
	toDrive = ladder{EditAnySession, TakeTurns}
)

func (l ladder) need() Need { return Need{l.anyRow, l.ownRow, AdministerSessions} }

func (l ladder) admits(actor *Actor, ownerID string) bool {
	return actor.May(AdministerSessions) || actor.May(l.anyRow) || ownerID != "" && actor.mayOn(ownerID, l.anyRow, l.ownRow)
}

// What the doors ask of a caller before they read its request.
var (
	NeedToViewSessions   = toView.need()
	NeedToReadMessages   = toRead.need()
	NeedToDeleteSessions = toDelete.need()
	NeedToCreateSessions = Need{CreateSessions, AdministerSessions}
	NeedToTakeTurns      = Need{TakeTurns, AdministerSessions}
)

func noSession() *Refusal { return Refuse(NotFound, "SESSION_NOT_FOUND", "There is no such session.") }

// sessionFor returns a session to a caller whom each ladder admits.
func (s *Service) sessionFor(ctx context.Context, id string, ladders ...ladder) (*store.Session, error) {
	for _, l := range ladders {
		if _, err := Allow(ctx, l.need()...); err != nil {
			return nil, err
		}
	}
	session, err := s.store.Session(ctx, id)
	if err != nil {
		return nil, instead(err, store.ErrNotFound, noSession())
	}
	for _, l := range ladders {
		if !l.admits(ActorOf(ctx), session.OwnerID) {
			return nil, forbidden(l.anyRow)
		}
	}
	return session, nil
}

// sessionToDrive is for a write, since a turn runs as the session's owner (MEM-9).
func (s *Service) sessionToDrive(ctx context.Context, id string) (*store.Session, error) {
	if _, err := Allow(ctx, NeedToTakeTurns...); err != nil {
		return nil, err
	}
	return s.sessionFor(ctx, id, toDrive)
}

func (s *Service) withOwners(ctx context.Context, rows ...*store.Session) ([]*Session, error) {
	a, err := s.access(ctx)
	if err != nil {
		return nil, err
	}
	sessions := make([]*Session, len(rows))
	for i, row := range rows {
		if sessions[i] = (&Session{Session: row}); row.OwnerID == System.ID {
			sessions[i].OwnerName = System.Name
		} else if owner := a.user(row.OwnerID); owner != nil {
			sessions[i].OwnerName = owner.Name
		}
	}
	return sessions, nil
}

func (s *Service) withOwner(ctx context.Context, row *store.Session, err error) (*Session, error) {
	if err != nil {
		return nil, instead(err, store.ErrNotFound, noSession())
	}
	sessions, err := s.withOwners(ctx, row)
	if err != nil {
		return nil, err
	}
	return sessions[0], nil
}

// NewSession asks for one.
type NewSession struct {
	WorkflowID string
	// Name, if it is empty, is taken from the first message.
	Name     string
	Draft    bool
	Metadata *value.Object
}

// CreateSession stores one that the caller owns.
func (s *Service) CreateSession(ctx context.Context, request NewSession) (*Session, error) {
	actor, err := Allow(ctx, NeedToCreateSessions...)
	if err == nil && request.Draft {
		_, err = Allow(ctx, EditWorkflows)
	}
	if err = cmp.Or(err, checkSessionName(request.Name)); err != nil {
		return nil, err
	} else if len(value.JSON(orEmpty(request.Metadata))) > largestMetadata {
		return nil, Refuse(Invalid, "INVALID_METADATA", "A session's metadata has at most %d bytes.", largestMetadata)
	} else if _, err := s.workflowRow(ctx, request.WorkflowID); err != nil {
		return nil, err
	}
	var row *store.Session
	err = s.store.Write(ctx, func(tx *store.Tx) (err error) {
		row, err = tx.AddSession(store.Session{
			ID: uuid.NewString(), WorkflowID: request.WorkflowID, OwnerID: actor.ID,
			Name: strings.TrimSpace(request.Name), Draft: request.Draft, Metadata: request.Metadata,
		})
		return err
	})
	return s.withOwner(ctx, row, err)
}

func checkSessionName(name string) error {
	if utf8.RuneCountInString(name) > longestSessionName {
		return Refuse(Invalid, "INVALID_NAME", "A session's name has at most %d characters.", longestSessionName)
	}
	return nil
}

// nameFrom makes a session's name of its first message.
func nameFrom(content string) string {
	const longest = 60
	name := []rune(strings.Join(strings.Fields(strings.ReplaceAll(content[:min(len(content), 8*longest)], "\x00", " ")), " "))
	if len(name) > longest {
		return strings.TrimSpace(string(name[:longest])) + "…"
	}
	return string(name)
}

// Session returns one.
func (s *Service) Session(ctx context.Context, id string) (*Session, error) {
	row, err := s.sessionFor(ctx, id, toView)
	return s.withOwner(ctx, row, err)
}

// Sessions returns a page of those that the caller may see, the last active first, and how many there are.
func (s *Service) Sessions(ctx context.Context, filter store.SessionFilter) ([]*Session, int64, error) {
	actor, err := Allow(ctx, NeedToViewSessions...)
	if err != nil {
		return nil, 0, err
	} else if !toView.admits(actor, "") { // PLAY-5
		if !slices.Contains([]string{"", actor.ID}, filter.OwnerID) {
			return nil, 0, nil
		}
		filter.OwnerID = actor.ID
	}
	rows, total, err := s.store.Sessions(ctx, filter)
	if err != nil {
		return nil, 0, err
	}
	sessions, err := s.withOwners(ctx, rows...)
	return sessions, total, err
}

// CheckWorkflowExists tells a workflow with no sessions from one that is not there.
func (s *Service) CheckWorkflowExists(ctx context.Context, id string) error {
	_, err := Allow(ctx, NeedToViewSessions...)
	if err == nil {
		_, err = s.workflowRow(ctx, id)
	}
	return err
}

// RenameSession is for whoever may take its turns.
func (s *Service) RenameSession(ctx context.Context, id, name string) (*Session, error) {
	_, err := s.sessionToDrive(ctx, id)
	if err = cmp.Or(err, checkSessionName(name)); err != nil {
		return nil, err
	}
	var row *store.Session
	err = s.store.Write(ctx, func(tx *store.Tx) (err error) {
		if err = tx.RenameSession(id, strings.TrimSpace(name)); err == nil {
			row, err = tx.Session(tx, id)
		}
		return err
	})
	return s.withOwner(ctx, row, err)
}

// DeleteSession removes one with its transcript and its memory, and cancels its turn.
func (s *Service) DeleteSession(ctx context.Context, id string) error {
	session, err := s.sessionFor(ctx, id, toDelete)
	if err != nil {
		return err
	}
	return instead(s.audited(ctx, "chat.delete", id, value.ObjectOf("workflow_id", session.WorkflowID), func(tx *store.Tx) error {
		if _, err := cancelTurn(tx, id, ActorOf(ctx).ID, "Its session was deleted."); err != nil {
			return err
		}
		return tx.DeleteSession(id)
	}), store.ErrNotFound, noSession())
}

// cancelTurn returns the id of the run that it has told to stop, or "" if the session is in no turn.
func cancelTurn(tx *store.Tx, sessionID, userID, reason string) (runID string, err error) {
	session, err := tx.Session(tx, sessionID)
	if err != nil || !session.Status.Busy() {
		return "", err
	}
	run, err := tx.LockRun(session.RunID) // Before the session, as in a commit.
	if errors.Is(err, store.ErrNotFound) || err == nil && run.Status.Final() {
		return "", nil
	} else if err == nil && run.Signal != store.Cancel {
		err = tx.Send(run, engine.Mail{Kind: engine.Halting, User: userID, Reason: reason})
	}
	return session.RunID, err
}
