package service

import (
	"context"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
)

// Step lets one more job of a test begin. [Service.Resume] lets all the rest.
func (s *Service) Step(ctx context.Context, id, reason string) (*Run, error) {
	return s.signal(ctx, "run.step", id, PauseAnyRun, PauseOwnRun, engine.Mail{Kind: engine.Next, Reason: reason}, func(run *store.Run) error {
		summary, err := run.Summary()
		switch {
		case err != nil:
			return err
		case run.Status.Final():
			return terminal(run, "step")
		case run.Status != engine.StatusPaused || summary.Reason != engine.ReasonStep:
			return Refuse(Conflict, "NOT_BETWEEN_STEPS", "The run is not a test that has paused between two steps.")
		}
		return nil
	})
}
