package service

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/schedule"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const kindTrigger store.Kind = "trigger"

// ViewTriggersNeed lets a caller read trigger configurations.
var ViewTriggersNeed = Need{ViewTriggers, AdministerTriggers}

// ConfiguredTrigger is a configuration with where it stands.
type ConfiguredTrigger struct {
	TriggerConfig
	// Schedule is nil unless its event is cron's.
	Schedule *Schedule
	// Problem is nil for one that fires as it is written.
	Problem *schedule.Problem
}

func noTrigger(id string) *Refusal {
	return Refuse(NotFound, "TRIGGER_NOT_FOUND", "There is no trigger %q.", id)
}

func triggerConfig(ctx context.Context, q store.Queries, id string) (TriggerConfig, error) {
	body, err := q.TriggerConfig(ctx, id)
	return TriggerConfig{body}, instead(err, store.ErrNotFound, noTrigger(id))
}

func eachConfig(tx *store.Tx, workflowID string, do func(TriggerConfig) error) error {
	bodies, err := tx.TriggerConfigs(tx, workflowID)
	for _, body := range bodies {
		if err == nil {
			err = do(TriggerConfig{body})
		}
	}
	return err
}

// publishedGraph is nil for a workflow that is not published.
func publishedGraph(ctx context.Context, q store.Queries, current *site, id string) (*graph.Graph, error) {
	version, err := q.PublishedVersion(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	w, err := decode(version.Document)
	if err != nil {
		return nil, err
	}
	return graph.Bind(w, current.catalog), nil
}

// placeConfig has a configuration listen, and keep its schedule, if its workflow allows.
func (s *Service) placeConfig(tx *store.Tx, c TriggerConfig, g *graph.Graph) error {
	topics, idle := c.topics(), c.idle(g)
	if idle != nil {
		topics = nil
	}
	if err := tx.SetConfigTopics(c.key(), topics); err != nil {
		return err
	} else if c.eventType().ID != eventCron {
		return tx.DeleteSchedule(c.key())
	}
	spec := c.spec()
	spec.Off = idle
	return s.setPlan(tx, c.key(), spec)
}

func (s *Service) standing(ctx context.Context, c TriggerConfig) (*ConfiguredTrigger, error) {
	if row, err := s.store.Schedule(ctx, c.key()); err == nil {
		plan, state := readSchedule(row)
		report := reportOf(c.key(), plan, state)
		return &ConfiguredTrigger{c, report, report.Problem}, nil
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	g, err := publishedGraph(ctx, s.store.Queries, current, c.key().WorkflowID)
	return &ConfiguredTrigger{TriggerConfig: c, Problem: c.idle(g)}, err
}

// TriggerConfigs lists, by id, those of a workflow, or all for "".
func (s *Service) TriggerConfigs(ctx context.Context, workflowID string) ([]*ConfiguredTrigger, error) {
	if _, err := Allow(ctx, ViewTriggersNeed...); err != nil {
		return nil, err
	}
	bodies, err := s.store.TriggerConfigs(ctx, workflowID)
	all := make([]*ConfiguredTrigger, len(bodies))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = s.standing(ctx, TriggerConfig{bodies[i]})
	}
	return all, err
}

// TriggerConfig returns one.
func (s *Service) TriggerConfig(ctx context.Context, id string) (*ConfiguredTrigger, error) {
	if _, err := Allow(ctx, ViewTriggersNeed...); err != nil {
		return nil, err
	}
	c, err := triggerConfig(ctx, s.store.Queries, id)
	if err != nil {
		return nil, err
	}
	return s.standing(ctx, c)
}

// CreateTriggerConfig adds one. Without an id, it gets one from its workflow and node.
func (s *Service) CreateTriggerConfig(ctx context.Context, given *value.Object) (*ConfiguredTrigger, error) {
	id := cmp.Or(given.Text("id"), strings.Trim(notInID.ReplaceAllString(strings.ToLower(given.Text("workflow_id")), "_")+"__"+
		notInID.ReplaceAllString(strings.ToLower(given.Text("node_id")), "_"), "_"))
	return s.putTriggerConfig(ctx, "create", id, func(before *value.Object) (*value.Object, error) {
		if before != nil {
			return nil, Refuse(Conflict, "TRIGGER_EXISTS", "There is already a trigger %q.", id)
		}
		return given, nil
	})
}

// ChangeTriggerConfig replaces the members that are given.
func (s *Service) ChangeTriggerConfig(ctx context.Context, id string, given *value.Object) (*ConfiguredTrigger, error) {
	return s.putTriggerConfig(ctx, "change", id, func(before *value.Object) (*value.Object, error) {
		if before == nil {
			return nil, noTrigger(id)
		} else if given.Has("id") && given.Get("id") != id {
			return nil, Refuse(Invalid, "INVALID_ID", "The id of a trigger cannot be changed.")
		}
		after := before.Clone()
		for key, v := range given.All() {
			after.Set(key, v)
		}
		return after, nil
	})
}

var errUnchanged = errors.New("unchanged")

// putTriggerConfig gives edit nil if there is none yet.
func (s *Service) putTriggerConfig(ctx context.Context, verb, id string, edit func(before *value.Object) (*value.Object, error)) (*ConfiguredTrigger, error) {
	if _, err := Allow(ctx, AdministerTriggers); err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	var c TriggerConfig
	err = s.audited(ctx, "trigger."+verb, id, nil, func(tx *store.Tx) error {
		before, err := lockConfig(tx, id)
		if err != nil {
			return err
		}
		edited, err := edit(before.Document)
		if err != nil {
			return err
		} else if c, err = admitTrigger(ctx, id, edited); err != nil {
			return err
		} else if before.Document != nil && value.Equal(before.Document, c.Document) {
			return errUnchanged
		} else if err := tx.LockTriggers(c.key().WorkflowID); err != nil {
			return err
		}
		if before.Document != nil && before.key() != c.key() {
			if err := removeConfig(tx, before); err != nil {
				return err
			}
		}
		g, err := publishedGraph(tx, tx.Queries, current, c.key().WorkflowID)
		if err != nil {
			return err
		} else if err := tx.PutTriggerConfig(id, c.key().WorkflowID, c.Document); err != nil {
			return err
		}
		return s.placeConfig(tx, c, g)
	})
	if err != nil && !errors.Is(err, errUnchanged) {
		return nil, err
	}
	return s.standing(ctx, c)
}

// lockConfig locks its workflow's triggers too. It gives an empty one if there is none.
func lockConfig(tx *store.Tx, id string) (c TriggerConfig, err error) {
	if err := tx.Lock("trigger config " + id); err != nil {
		return c, err
	}
	if c.Document, err = tx.TriggerConfig(tx, id); errors.Is(err, store.ErrNotFound) {
		return c, nil
	} else if err != nil {
		return c, err
	}
	return c, tx.LockTriggers(c.key().WorkflowID)
}

func removeConfig(tx *store.Tx, c TriggerConfig) error {
	if err := tx.SetConfigTopics(c.key(), nil); err != nil {
		return err
	} else if err := tx.DeleteSchedule(c.key()); err != nil {
		return err
	}
	return instead(tx.DeleteTriggerConfig(c.ID()), store.ErrNotFound, noTrigger(c.ID()))
}

func (s *Service) withTriggerConfig(ctx context.Context, verb, id string, change func(*store.Tx, TriggerConfig) error) error {
	if _, err := Allow(ctx, AdministerTriggers); err != nil {
		return err
	}
	return s.audited(ctx, "trigger."+verb, id, nil, func(tx *store.Tx) error {
		c, err := lockConfig(tx, id)
		if err != nil {
			return err
		} else if c.Document == nil {
			return noTrigger(id)
		}
		return change(tx, c)
	})
}

// DeleteTriggerConfig removes one, with its history.
func (s *Service) DeleteTriggerConfig(ctx context.Context, id string) error {
	return s.withTriggerConfig(ctx, "delete", id, removeConfig)
}

// ResetTrigger forgets its history, its count of runs and whatever was waiting.
func (s *Service) ResetTrigger(ctx context.Context, id string) error {
	return s.withTriggerConfig(ctx, "reset", id, func(tx *store.Tx, c TriggerConfig) error {
		row, err := tx.Schedule(tx, c.key())
		if errors.Is(err, store.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		plan, state := readSchedule(row)
		return putSchedule(tx, c.key(), plan, schedule.State{Seen: state.Seen}, s.config.Clock())
	})
}
