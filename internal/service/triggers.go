package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/value"
)

// SourceTrigger is that of a run whose event names no other.
const SourceTrigger = "trigger"

const longestTopic = 512

// Event is something that has happened, for the triggers that listen to its topic.
type Event struct {
	Topic string
	Data  *value.Object
	// Key, unless empty, starts one run for each trigger, however often it is fired.
	Key    string
	Source string
}

// activate has a workflow's triggers listen, as part of publishing it.
func (s *Service) activate(tx *store.Tx, g *graph.Graph) error {
	var triggers []store.Trigger
	for _, n := range g.Nodes {
		if n.Kind == nil {
			continue
		}
		for _, topic := range slices.Concat(n.Kind.Processor.Topics(n.Effective), scheduleTopics(n), managedTopics(g, n)) {
			if len(topic) > longestTopic {
				return Refuse(Invalid, "INVALID_TOPIC", "Node %q listens to a topic of more than %d bytes.", n.ID, longestTopic)
			}
			triggers = append(triggers, store.Trigger{Topic: topic, NodeID: n.ID})
		}
	}
	if err := tx.SetTriggers(g.Workflow.ID, triggers); err != nil {
		return err
	} else if err := storeKeep(tx, g.Workflow); err != nil {
		return err
	}
	return s.activateSchedules(tx, g)
}

// deactivate follows a workflow's unpublishing or deletion.
func (s *Service) deactivate(tx *store.Tx, id string) error {
	if err := tx.SetTriggers(id, nil); err != nil {
		return err
	} else if err := s.deactivateSchedules(tx, id); err != nil {
		return err
	}
	return withdrawInterface(tx, id)
}

// firing returns the launch with which a trigger takes an event. The run belongs to the workflow's owner.
func (s *Service) firing(ctx context.Context, t store.Trigger, event Event) (*worker.Launch, error) {
	d, err := s.published(ctx, t.WorkflowID)
	if err != nil {
		return nil, err
	}
	return s.firingOf(ctx, s.store.Queries, d, t, event)
}

// firingOf is firing for a caller that has the definition, and may be inside a transaction.
func (s *Service) firingOf(ctx context.Context, q store.Queries, d *definition, t store.Trigger, event Event) (*worker.Launch, error) {
	launch := &worker.Launch{
		Definition: &d.Definition,
		Origin:     store.Origin{OwnerID: t.OwnerID, Source: cmp.Or(event.Source, SourceTrigger)},
		Launch:     engine.Launch{Event: orEmpty(event.Data), Trigger: t.NodeID},
	}
	if event.Key != "" {
		launch.Origin.IdempotencyKey = "event " + digest([]any{t.NodeID, t.ConfigID, event.Key})
	}
	if t.ConfigID == "" {
		return launch, nil
	}
	c, err := triggerConfig(ctx, q, t.ConfigID)
	if err != nil {
		return nil, err
	}
	return launch, c.configure(ctx, launch)
}

// fire starts a trigger's run, or answers for the one that the launch's key has started before.
func (s *Service) fire(ctx context.Context, launch *worker.Launch) (*Outcome, error) {
	outcome, err := s.worker.Launch(ctx, launch)
	if errors.Is(err, store.ErrConflict) && launch.Origin.IdempotencyKey != "" {
		outcome, err = s.launchedBefore(ctx, Launch{WorkflowID: launch.Definition.WorkflowID, Wait: launch.Wait > 0 && !launch.UntilResponse}, launch.Origin)
		if err == nil && launch.UntilResponse {
			return s.worker.AwaitResponse(ctx, outcome.RunID, time.Now().Add(launch.Wait))
		}
	}
	return outcome, err
}

// Fire starts a run for each trigger that listens to the event. One that cannot start does not stop the others.
func (s *Service) Fire(ctx context.Context, event Event) (outcomes []*Outcome, err error) {
	if _, err := Allow(ctx, ExecuteWorkflows); err != nil {
		return nil, err
	} else if err := s.offerEvent(ctx, event); err != nil {
		s.log.Warn("a test listener has missed an event", "error", err)
	}
	listeners, err := s.store.Listeners(ctx, event.Topic)
	for _, t := range listeners {
		var outcome *Outcome
		launch, failure := s.firing(ctx, t, event)
		if failure == nil {
			outcome, failure = s.fire(ctx, launch)
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("the workflow %q: %w", t.WorkflowID, failure))
		} else {
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes, err
}

// firings returns an event's launches, for a transaction that also stores its cause.
// A workflow that can no longer start is logged, and does not undo that cause.
func (s *Service) firings(ctx context.Context, event Event) (launches []*worker.Launch, err error) {
	listeners, err := s.store.Listeners(ctx, event.Topic)
	for _, t := range listeners {
		switch launch, err := s.firing(ctx, t, event); {
		case errors.Is(err, store.ErrUnavailable) || ctx.Err() != nil:
			return nil, cmp.Or(err, ctx.Err())
		case err != nil:
			s.log.Error("a triggered workflow cannot start", "workflow_id", t.WorkflowID, "node_id", t.NodeID, "error", err)
		default:
			launches = append(launches, launch)
		}
	}
	return launches, err
}
