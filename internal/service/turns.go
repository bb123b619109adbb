package service

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// stopPatience is how long a stop waits for its turn to end, so that the next can begin at once.
const stopPatience = 5 * time.Second

const (
	codeBusy  = "SESSION_BUSY"
	codeEmpty = "MESSAGE_EMPTY"
)

// Turn is what a session's user says next.
type Turn struct {
	Content string
	// Inputs are checked as a launch's are (API-2).
	Inputs *value.Object
	// Wait holds the reply until the run ends or has to wait, within the server's limit.
	Wait           bool
	IdempotencyKey string
	// Document, in a session that tests the draft, is run in place of the saved one.
	Document *value.Object
	// Label lets Content stand in the transcript alone where the workflow has no
	// chat input, as FlowDrop's "Run workflow" does.
	Label bool
	// builtIn, unless nil, is run in place of a stored workflow. Its inputs are not the user's words.
	builtIn *definition
}

// TurnOutcome is where a turn stands when its caller is answered.
type TurnOutcome struct {
	*Outcome
	// Messages are the turn's so far, the user's first. A caller who may not read
	// the transcript is given that one alone.
	Messages []*Message
}

// Artifacts are those of the turn's tool calls.
func (t *TurnOutcome) Artifacts() []node.Artifact {
	artifacts := []node.Artifact{}
	for _, m := range t.Messages {
		if m.Role == node.RoleTool {
			artifacts = append(artifacts, m.Artifacts...)
		}
	}
	return artifacts
}

// TakeTurn runs the session's workflow, as the session's owner (MEM-8).
func (s *Service) TakeTurn(ctx context.Context, sessionID string, turn Turn) (*TurnOutcome, error) {
	session, err := s.sessionToDrive(ctx, sessionID)
	if err != nil {
		return nil, err
	}
	outcome, err := s.takeTurn(ctx, session, turn, nil)
	if err != nil {
		return nil, err
	}
	rows, err := s.store.TurnMessages(ctx, outcome.RunID)
	if actor := ActorOf(ctx); err != nil {
		return nil, err
	} else if len(rows) == 0 {
		return nil, noSession()
	} else if !toView.admits(actor, session.OwnerID) || !toRead.admits(actor, session.OwnerID) {
		rows = rows[:1]
	}
	messages, err := s.transcript(ctx, session).show(ctx, rows)
	return &TurnOutcome{outcome, messages}, err
}

// launchAsTurn is for a launch that names a session, and brings inputs and no message.
func (s *Service) launchAsTurn(ctx context.Context, request Launch) (*Outcome, error) {
	session, err := s.sessionToDrive(ctx, request.Session)
	switch {
	case err != nil:
		return nil, err
	case session.WorkflowID != request.WorkflowID:
		return nil, Refuse(Conflict, "SESSION_OF_ANOTHER_WORKFLOW", "The session is with the workflow %q.", session.WorkflowID)
	case request.From != Seed{}:
		return nil, Refuse(Invalid, "INVALID_REQUEST", "A turn of a session cannot go on from a snapshot, a checkpoint or a thread.")
	}
	return s.takeTurn(ctx, session, Turn{Inputs: request.Inputs, Wait: request.Wait, IdempotencyKey: request.IdempotencyKey}, nil)
}

// takeTurn stores the run, the user's message and the session's new status
// together, after first, unless that is nil.
func (s *Service) takeTurn(ctx context.Context, session *store.Session, turn Turn, first func(*store.Tx) error) (*Outcome, error) {
	request := Launch{
		WorkflowID: session.WorkflowID, Inputs: turn.Inputs, Message: &turn.Content, Wait: turn.Wait,
		IdempotencyKey: turn.IdempotencyKey, Draft: session.Draft, Document: turn.Document, Session: session.ID, builtIn: turn.builtIn,
	}
	outcome, err := s.launch(ctx, request, store.Origin{OwnerID: session.OwnerID, Source: SourceChat}, func(d *definition, launch *worker.Launch) error {
		if err := fitMessage(d.Plan, launch, turn); err != nil {
			return err
		}
		said := store.Message{ID: engine.NewID(), MessageBody: store.MessageBody{Content: turn.Content}}
		if turn.Inputs.Len() > 0 && turn.builtIn == nil {
			said.Inputs = turn.Inputs
		}
		launch.RunID = engine.NewID()
		launch.Session = &engine.Session{Session: node.Session{ID: session.ID, UserID: session.OwnerID, MessageID: said.ID}, Transcribed: true}
		launch.With = func(tx *store.Tx) (err error) {
			if first != nil {
				err = first(tx)
			}
			if err == nil {
				err = instead(tx.BeginTurn(session.ID, launch.RunID, said), store.ErrNotFound, noSession())
			}
			if err == nil && session.Name == "" {
				err = tx.RenameSession(session.ID, nameFrom(turn.Content))
			}
			return err
		}
		return nil
	})
	switch {
	case errors.Is(err, store.ErrBusy):
		return nil, Refuse(Conflict, codeBusy, "The session's last turn has not ended. Wait for it, answer its question, or stop it.")
	case err != nil && RefusalOf(err).Code == noWorkflow("").Code: // API-3
		s.log.Warn("a session's workflow is gone", "session_id", session.ID, "workflow_id", session.WorkflowID)
		return nil, Refuse(Conflict, "SESSION_HAS_NO_WORKFLOW", "Session has no associated workflow")
	}
	return outcome, err
}

// fitMessage leaves the launch without a message where the turn has none for the workflow.
func fitMessage(p *plan.Plan, launch *worker.Launch, turn Turn) error {
	switch blank := strings.TrimSpace(turn.Content) == ""; {
	case blank && turn.Inputs.Len() == 0 && p.TakesChat():
		return Refuse(Invalid, codeEmpty, "A turn needs a message, or inputs.")
	case blank, turn.Label && !p.TakesChat():
		launch.Message = nil
	}
	return nil
}

// StopTurn cancels a session's turn, and reports whether there was one.
func (s *Service) StopTurn(ctx context.Context, sessionID string) (_ *Session, stopped bool, err error) {
	if _, err := s.sessionToDrive(ctx, sessionID); err != nil {
		return nil, false, err
	}
	return s.stopTurn(ctx, sessionID)
}

func (s *Service) stopTurn(ctx context.Context, sessionID string) (_ *Session, stopped bool, err error) {
	var runID string
	if err := s.audited(ctx, "chat.stop", sessionID, nil, func(tx *store.Tx) (err error) {
		runID, err = cancelTurn(tx, sessionID, ActorOf(ctx).ID, "Its turn was stopped.")
		return err
	}); err != nil {
		return nil, false, instead(err, store.ErrNotFound, noSession())
	}
	row, err := s.afterStop(ctx, sessionID, runID)
	session, err := s.withOwner(ctx, row, err)
	return session, runID != "", err
}

// afterStop returns a session once that run is no longer its turn, or after a while.
func (s *Service) afterStop(ctx context.Context, sessionID, runID string) (session *store.Session, err error) {
	patience, cancel := context.WithTimeout(ctx, stopPatience)
	defer cancel()
	err = s.worker.Watch(patience, runID, func() (bool, error) {
		session, err = s.store.Session(ctx, sessionID)
		return err != nil || session.RunID != runID || !session.Status.Busy(), err
	})
	return session, err
}
