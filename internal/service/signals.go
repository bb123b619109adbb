package service

import (
	"context"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// The wording of these refusals is FlowDrop's contract (INT-16).
func signalPending() *Refusal {
	return Refuse(Conflict, "INWARD_SIGNAL_ALREADY_PENDING", "An inward signal is already pending for this pipeline")
}

func terminal(run *store.Run, verb string) *Refusal {
	return Refuse(Conflict, "PIPELINE_TERMINAL", "Pipeline is in a terminal state (%s); cannot %s.", run.Status, verb)
}

// Cancel ends a run, with its calls in flight, its questions and its children.
func (s *Service) Cancel(ctx context.Context, id, reason string) (*Run, error) {
	return s.signal(ctx, "run.cancel", id, CancelAnyRun, CancelOwnRun, engine.Mail{Kind: engine.Halting, Reason: reason}, func(run *store.Run) error {
		if run.Status.Final() {
			return terminal(run, "signal")
		} else if run.Signal == store.Cancel {
			return signalPending()
		}
		return nil
	})
}

// Pause has a run and its children start nothing more until it is resumed.
func (s *Service) Pause(ctx context.Context, id, reason string) (*Run, error) {
	return s.signal(ctx, "run.pause", id, PauseAnyRun, PauseOwnRun, engine.Mail{Kind: engine.Held, Reason: reason}, func(run *store.Run) error {
		if run.Status.Final() {
			return terminal(run, "signal")
		} else if run.Signal != store.NoSignal {
			return signalPending()
		}
		return nil
	})
}

// Resume releases a run that was paused, or that has used up a budget.
func (s *Service) Resume(ctx context.Context, id, reason string) (*Run, error) {
	return s.signal(ctx, "run.resume", id, PauseAnyRun, PauseOwnRun, engine.Mail{Kind: engine.Released, Reason: reason}, func(run *store.Run) error {
		summary, err := run.Summary()
		switch {
		case err != nil:
			return err
		case run.Status.Final():
			return terminal(run, "resume")
		case run.Signal == store.Pause || run.Status == engine.StatusPaused && summary.Reason != "":
			return nil
		}
		return Refuse(Conflict, "NO_ACTIVE_PAUSE", "No active pause signal for this pipeline")
	})
}

func (s *Service) signal(ctx context.Context, action, id string, anyRun, ownRun Permission, mail engine.Mail, check func(*store.Run) error) (*Run, error) {
	if _, err := s.runFor(ctx, id, anyRun, ownRun); err != nil {
		if RefusalOf(err).Reason == NotFound && !ActorOf(ctx).May(anyRun) {
			return nil, forbidden(anyRun) // INT-16
		}
		return nil, err
	}
	mail.User = ActorOf(ctx).ID
	var run *store.Run
	if err := s.audited(ctx, action, id, value.ObjectOf("reason", mail.Reason), func(tx *store.Tx) (err error) {
		if run, err = tx.LockRun(id); err != nil {
			return err
		} else if err := check(run); err != nil {
			return err
		}
		return sendToFamily(tx, run, mail)
	}); err != nil {
		return nil, err
	}
	return withSummary(run)
}

// sendToFamily leaves out detached children, which are their own roots. A
// cancellation is passed on by the run itself, which waits for its children to stop.
func sendToFamily(tx *store.Tx, run *store.Run, mail engine.Mail) error {
	if err := tx.Send(run, mail); err != nil || mail.Kind == engine.Halting {
		return err
	}
	children, err := tx.LiveChildren(tx, run.ID)
	if err != nil {
		return err
	}
	for _, id := range children {
		child, err := tx.LockRun(id)
		if err == nil && child.RootID == run.RootID && !child.Status.Final() {
			err = sendToFamily(tx, child, mail)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
