package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
)

const (
	// longestFollow has a client connect again, and so be checked again.
	longestFollow = 10 * time.Minute
	// lookAgain makes up for news that was lost between processes.
	lookAgain      = 2 * time.Second
	messagesAtOnce = 100
)

// Progress is what has happened in a session since its follower was last told, in this order.
type Progress struct {
	Tokens []store.Piece
	// Messages are new or changed, in the order of their revisions.
	Messages []*Message
	// Session is nil if it is as it was.
	Session *Session
}

func (s *Service) hear(news store.News) {
	s.feeds.hear(news)
	s.worker.Nudge(news.SessionID)
}

func (s *Service) announceToken(live engine.Live) {
	if live.SessionID != "" && live.SessionID != live.RunID {
		s.store.Announce(store.News{SessionID: live.SessionID, Token: store.Piece{
			RunID: live.RunID, Job: live.Job, NodeID: live.Node, Text: live.Text, Restart: live.Restart,
		}})
	}
}

// Follow sends the messages with a later revision, with no gap (DUR-18), and then
// all that happens, until ctx ends, the session is deleted or some minutes have passed.
func (t *Transcript) Follow(ctx context.Context, revision int64, send func(Progress) error) error {
	follower, leave := t.service.feeds.join(t.Session.ID)
	defer leave()
	patience, cancel := context.WithTimeout(ctx, longestFollow)
	defer cancel()
	f := &following{Transcript: t, follower: follower, revision: revision}
	err := t.service.worker.Watch(patience, t.Session.ID, func() (bool, error) {
		for {
			progress, err := f.look(ctx)
			if err == nil && (progress.Session != nil || len(progress.Tokens)+len(progress.Messages) > 0) {
				err = send(progress)
			}
			if err != nil || !f.behind {
				return false, err
			}
		}
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// following is how far one follower has been told.
type following struct {
	*Transcript
	follower *follower
	revision int64
	behind   bool
	told     *store.Session
	readAt   time.Time
	// replyRun is the turn whose plan replyPlan is.
	replyRun  string
	replyPlan *plan.Plan
}

// look takes the tokens after it has read the messages, so that none follows the reply that it became.
func (f *following) look(ctx context.Context) (progress Progress, err error) {
	s := f.service
	if s.feeds.takeChanged(f.follower) || f.behind || s.store.Shared() && time.Since(f.readAt) > lookAgain {
		if progress, err = f.read(ctx); err != nil {
			return progress, err
		}
	}
	progress.Tokens = slices.DeleteFunc(s.feeds.takeTokens(f.follower), func(token store.Piece) bool {
		return !f.seesJobs && !f.becomesReply(ctx, token)
	})
	return progress, nil
}

func (f *following) read(ctx context.Context) (progress Progress, err error) {
	s := f.service
	f.readAt = time.Now()
	session, err := s.store.Session(ctx, f.Session.ID) // First, so that its status is never ahead of the messages.
	if err != nil {
		return progress, err
	}
	var rows []*store.Message
	if f.revision < session.Changes {
		if rows, err = s.store.ChangedMessages(ctx, session.ID, f.revision, messagesAtOnce); err != nil {
			return progress, err
		}
	}
	if f.behind = len(rows) == messagesAtOnce; len(rows) > 0 {
		f.revision = rows[len(rows)-1].Revision
	}
	progress.Messages, err = f.show(ctx, rows)
	if told := f.told; err == nil && !f.behind && (told == nil || told.Status != session.Status || told.RunID != session.RunID || told.Name != session.Name) {
		f.told = session
		progress.Session, err = s.withOwner(ctx, session, nil)
	}
	return progress, err
}

// becomesReply keeps from a reader who sees only replies any text that the
// workflow may yet check, change or use for something else.
func (f *following) becomesReply(ctx context.Context, token store.Piece) bool {
	if token.RunID != f.replyRun {
		f.replyRun, f.replyPlan = token.RunID, f.service.planOfTurn(ctx, token.RunID)
	}
	if f.replyPlan == nil {
		return false
	}
	writer := f.replyPlan.Node(token.NodeID)
	return writer != nil && slices.ContainsFunc(writer.Exits, func(e *plan.Edge) bool { return repliesWith(f.replyPlan, e) })
}

// planOfTurn is nil for a run under a turn's, or one that cannot be read.
func (s *Service) planOfTurn(ctx context.Context, runID string) *plan.Plan {
	run, err := s.store.Run(ctx, runID)
	if err != nil || run.ParentID != "" {
		return nil
	}
	d, err := s.definition(ctx, run.Definition)
	if err != nil {
		return nil
	}
	return d.Plan
}

// repliesWith reports whether an edge takes a model's text to a chat output that waits for nothing else, and for nobody.
func repliesWith(p *plan.Plan, e *plan.Edge) bool {
	if e.To.Kind.Processor.ID() != "flowdrop_node_processor:chat_output" || e.To.Gated ||
		e.Input != "message" || !slices.Contains([]string{"text", "response"}, e.Output) {
		return false
	}
	return !slices.ContainsFunc(p.Nodes, func(other *plan.Node) bool {
		return other != e.From && slices.ContainsFunc(other.Exits, func(exit *plan.Edge) bool { return exit.To == e.To })
	})
}
