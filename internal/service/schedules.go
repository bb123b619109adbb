package service

import (
	"context"
	"errors"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/schedule"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const (
	// scheduleTopic is that of every scheduled trigger.
	scheduleTopic = "weir:schedule"
	shownFirings  = 5
)

// Schedule is a plan with where it stands.
type Schedule struct {
	store.ScheduleKey
	*schedule.Plan
	State   schedule.State
	Firings []time.Time
	// Problem is nil for a plan that fires as it is written.
	Problem *schedule.Problem
}

func reportOf(key store.ScheduleKey, plan *schedule.Plan, state schedule.State) *Schedule {
	firings, problem := plan.Upcoming(state, shownFirings)
	return &Schedule{key, plan, state, firings, problem}
}

// readSchedule takes a plan that cannot be read as a blank one.
func readSchedule(row store.Schedule) (*schedule.Plan, schedule.State) {
	var spec schedule.Spec
	if value.Unmarshal(row.Plan, &spec) != nil {
		spec = schedule.Spec{}
	}
	return schedule.Read(spec), schedule.ReadState(row.State)
}

// putSchedule stores a state once it has been put on the plan.
func putSchedule(tx *store.Tx, key store.ScheduleKey, plan *schedule.Plan, state schedule.State, now time.Time) (err error) {
	plan.Adopt(&state, now)
	row := store.Schedule{ScheduleKey: key, DueAt: engine.InstantOf(time.Unix(state.Due(now), 0))}
	if row.Plan, err = value.Marshal(&plan.Spec); err != nil {
		return err
	} else if row.State, err = value.Marshal(&state); err != nil {
		return err
	}
	return tx.PutSchedule(row)
}

// setPlan keeps the schedule's history, and whatever was about to fire.
func (s *Service) setPlan(tx *store.Tx, key store.ScheduleKey, spec schedule.Spec) error {
	row, err := tx.Schedule(tx, key)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return putSchedule(tx, key, schedule.Read(spec), schedule.ReadState(row.State), s.config.Clock())
}

func nodeSpec(n *graph.Node) (spec schedule.Spec, scheduled bool) {
	if n.Kind != nil {
		spec.Schedule, scheduled = n.Kind.Processor.Schedule(n.Effective)
	}
	return spec, scheduled
}

func scheduleTopics(n *graph.Node) []string {
	if _, scheduled := nodeSpec(n); scheduled {
		return []string{scheduleTopic}
	}
	return nil
}

// activateSchedules brings a workflow's schedules and trigger configurations in line with its new version.
func (s *Service) activateSchedules(tx *store.Tx, g *graph.Graph) error {
	id, planned := g.Workflow.ID, map[string]bool{}
	for _, n := range g.Nodes {
		if spec, scheduled := nodeSpec(n); scheduled {
			planned[n.ID] = true
			if err := s.setPlan(tx, store.ScheduleKey{WorkflowID: id, NodeID: n.ID}, spec); err != nil {
				return err
			}
		}
	}
	rows, err := tx.SchedulesOf(tx, id)
	for _, row := range rows {
		if err == nil && row.ConfigID == "" && !planned[row.NodeID] {
			err = tx.DeleteSchedule(row.ScheduleKey)
		}
	}
	if err != nil {
		return err
	}
	return eachConfig(tx, id, func(c TriggerConfig) error { return s.placeConfig(tx, c, g) })
}

// deactivateSchedules keeps what an unpublished workflow had, and drops what a deleted one had.
func (s *Service) deactivateSchedules(tx *store.Tx, id string) error {
	_, err := tx.Workflow(tx, id)
	deleted := errors.Is(err, store.ErrNotFound)
	if deleted {
		err = eachConfig(tx, id, func(c TriggerConfig) error { return tx.DeleteTriggerConfig(c.ID()) })
	}
	if err != nil {
		return err
	}
	rows, err := tx.SchedulesOf(tx, id)
	for _, row := range rows {
		if plan, state := readSchedule(row); err != nil {
			break
		} else if plan.Off = notPublished(id); deleted {
			err = tx.DeleteSchedule(row.ScheduleKey)
		} else {
			err = putSchedule(tx, row.ScheduleKey, plan, state, s.config.Clock())
		}
	}
	return err
}

// Schedules lists a workflow's, as they were last published.
func (s *Service) Schedules(ctx context.Context, workflowID string) (reports []*Schedule, err error) {
	if _, err := Allow(ctx, ViewWorkflows); err != nil {
		return nil, err
	} else if _, err := s.workflowRow(ctx, workflowID); err != nil {
		return nil, err
	}
	rows, err := s.store.SchedulesOf(ctx, workflowID)
	for _, row := range rows {
		plan, state := readSchedule(row)
		reports = append(reports, reportOf(row.ScheduleKey, plan, state))
	}
	return reports, err
}

// PreviewSchedule says what a node of this type, with these settings, would do if it were published now.
func (s *Service) PreviewSchedule(ctx context.Context, nodeType string, settings *value.Object) (*Schedule, error) {
	if _, err := Allow(ctx, ViewWorkflows); err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	alone := &workflow.Workflow{Nodes: []workflow.Node{{ID: "trigger", Type: nodeType, Config: orEmpty(settings)}}}
	spec, scheduled := nodeSpec(graph.Bind(alone, current.catalog).Nodes[0])
	if !scheduled {
		return nil, Refuse(Invalid, "NOT_SCHEDULED", "The node type %.80q is not a scheduled trigger.", nodeType)
	}
	plan, state := schedule.Read(spec), schedule.State{}
	plan.Adopt(&state, s.config.Clock())
	return reportOf(store.ScheduleKey{}, plan, state), nil
}
