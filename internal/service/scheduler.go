package service

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/schedule"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/value"
)

// SourceSchedule is that of a run that a tick has started.
const SourceSchedule = store.SourceSchedule

// FireDue deals with every schedule that is due. Any number of processes may call it at once.
func (s *Service) FireDue(ctx context.Context) error {
	const batch, together, retryAfter = 200, 8, time.Minute // Those that go together share a sync.
	for {
		due, err := s.store.DueSchedules(ctx, engine.InstantOf(s.config.Clock()), batch)
		if err != nil || len(due) == 0 {
			return err
		}
		var group errgroup.Group
		group.SetLimit(together)
		for _, row := range due {
			group.Go(func() error {
				err := s.fireSchedule(ctx, row.ScheduleKey)
				if err == nil || errors.Is(err, store.ErrUnavailable) || ctx.Err() != nil {
					return err
				}
				s.log.Error("a schedule is left for now", "workflow_id", row.WorkflowID, "node_id", row.NodeID, "error", err)
				return s.store.Write(ctx, func(tx *store.Tx) error {
					return tx.PostponeSchedule(row.ScheduleKey, engine.InstantOf(s.config.Clock().Add(retryAfter)))
				})
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
}

// fireSchedule decides under the workflow's lock, and stores the run together
// with the state that says so. A rival finds that nothing is due any more.
func (s *Service) fireSchedule(ctx context.Context, key store.ScheduleKey) error {
	d, unusable := s.published(ctx, key.WorkflowID)
	if errors.Is(unusable, store.ErrUnavailable) || ctx.Err() != nil {
		return errors.Join(unusable, ctx.Err())
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.LockTriggers(key.WorkflowID); err != nil {
			return err
		}
		now := s.config.Clock()
		row, err := tx.Schedule(tx, key)
		if errors.Is(err, store.ErrNotFound) || err == nil && (row.DueAt == 0 || row.DueAt > engine.InstantOf(now)) {
			return nil
		} else if err != nil {
			return err
		}
		if w, err := tx.Workflow(tx, key.WorkflowID); err != nil {
			return err
		} else if unusable == nil && w.Published != d.Version {
			return nil // It has just been published again, and is still due.
		}
		plan, state := readSchedule(row)
		if tick := plan.Take(&state, now, rand.Int64N); unusable == nil {
			err = s.fireTick(tx, d, key, plan, &state, now, tick)
		} else if state.Buffered = nil; tick != 0 {
			state.Skipped(tick, now.Unix(), schedule.CannotStart, whyUnusable(unusable))
		}
		if err != nil {
			return err
		}
		return putSchedule(tx, key, plan, state, now)
	})
}

func whyUnusable(err error) string {
	if refusal := RefusalOf(err); len(refusal.Problems) == 0 {
		return refusal.Message
	}
	return fmt.Sprintf("%.500s", RefusalOf(err).Problems.Error())
}

func (s *Service) fireTick(tx *store.Tx, d *definition, key store.ScheduleKey, plan *schedule.Plan, state *schedule.State, now time.Time, tick int64) error {
	unfinished, err := tx.UnfinishedRuns(tx, key.WorkflowID, SourceTest) // An author's paused test must not stop the real thing.
	if err != nil {
		return err
	}
	tick, stop := plan.Admit(state, now, tick, unfinished)
	if tick == 0 {
		return nil
	}
	launch, err := s.tickLaunch(tx, d, key, tickEvent(key, plan, state, now, tick))
	if errors.Is(err, store.ErrUnavailable) {
		return err
	} else if err != nil {
		state.Skipped(tick, now.Unix(), schedule.CannotStart, whyUnusable(err))
		return nil
	}
	for _, id := range stop {
		run, err := tx.LockRun(id)
		if gentle := plan.Overlap == schedule.Cancel; err == nil && !run.Status.Final() && (run.Signal != store.Cancel || !gentle) {
			err = tx.Send(run, engine.Mail{Kind: engine.Halting, Gentle: gentle, Reason: "The schedule's next run takes its place."})
		}
		if err != nil {
			return err
		}
	}
	queue, err := s.worker.Queued(launch)
	if err != nil {
		return err
	}
	state.Ran(tick, now.Unix(), launch.RunID)
	if err := queue(tx); err != nil {
		return err
	}
	return tx.NoteTick(key, launch.RunID)
}

func (s *Service) tickLaunch(tx *store.Tx, d *definition, key store.ScheduleKey, event *value.Object) (*worker.Launch, error) {
	t, err := tx.Listener(tx, scheduleTopic, key)
	if err != nil {
		return nil, err
	}
	launch, err := s.firingOf(tx, tx.Queries, d, t, Event{Topic: scheduleTopic, Data: event, Source: SourceSchedule})
	if err != nil {
		return nil, err
	}
	return launch, d.Plan.CheckInputs(nil) // No tick can give an input that is required.
}

func tickEvent(key store.ScheduleKey, plan *schedule.Plan, state *schedule.State, now time.Time, tick int64) *value.Object {
	cron := value.ObjectOf("scheduled_at", tick, "previous_at", nil, "run_number", state.Runs+1, "timezone", plan.Zone.String())
	if state.LastTick != 0 {
		cron.Set("previous_at", state.LastTick)
	}
	return value.ObjectOf("event_type", eventCron, "timestamp", now.Unix(), "cron", cron, "trigger_node_id", key.NodeID)
}
