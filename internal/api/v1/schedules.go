package v1

import (
	"cmp"
	"context"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/schedule"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// Schedule is a plan, with where it stands.
type Schedule struct {
	NodeID    string           `json:"node_id,omitzero"`
	ConfigID  string           `json:"config_id,omitzero" doc:"The trigger configuration that it comes from, if any."`
	Plan      SchedulePlan     `json:"plan"`
	Next      []time.Time      `json:"next" doc:"Up to five firings, with the offset of the plan's zone. Jitter is included once it has been drawn."`
	Problem   *ScheduleProblem `json:"problem,omitzero"`
	LastRun   time.Time        `json:"last_run,omitzero"`
	RunCount  int64            `json:"run_count"`
	SkipCount int64            `json:"skip_count"`
	History   []Tick           `json:"history" doc:"The last ten, newest first."`
}

// SchedulePlan has one of cron, every_seconds and at, unless it is blank or cannot be read.
type SchedulePlan struct {
	Cron     string    `json:"cron,omitzero"`
	Every    int64     `json:"every_seconds,omitzero"`
	At       time.Time `json:"at,omitzero"`
	Timezone string    `json:"timezone"`
	From     string    `json:"from,omitzero" doc:"A time of day."`
	Until    string    `json:"until,omitzero"`
	Days     []int     `json:"days,omitzero" doc:"Sunday is 0."`
	MaxRuns  int64     `json:"max_runs,omitzero"`
	Jitter   int64     `json:"jitter,omitzero" doc:"The most, in seconds."`
}

// ScheduleProblem is why a trigger does not fire as it is written.
type ScheduleProblem struct {
	Code    string `json:"code" enum:"no_expression,invalid_expression,invalid_timezone,finished,disabled,not_published,no_trigger_node,unsupported_event,no_form"`
	Message string `json:"message"`
}

// Tick is a moment at which a schedule was due, with its run or else the reason for none.
type Tick struct {
	ScheduledAt time.Time `json:"scheduled_at"`
	RunID       string    `json:"run_id,omitzero"`
	Reason      string    `json:"reason,omitzero" enum:"missed,jitter,overlap,buffered,buffer_full,replaced,cannot_start"`
	Detail      string    `json:"detail,omitzero" doc:"The run that was in the way, or why none could start."`
}

// ScheduleList has a workflow's.
type ScheduleList struct {
	Items []Schedule `json:"items"`
}

// TriggerConfig is one of FlowDrop's trigger configurations.
type TriggerConfig struct {
	ID         string           `json:"id"`
	Label      string           `json:"label"`
	WorkflowID string           `json:"workflow_id"`
	NodeID     string           `json:"node_id"`
	EventType  string           `json:"event_type"`
	Problem    *ScheduleProblem `json:"problem,omitzero"`
	File       File             `json:"file" doc:"As Drupal exports it. Importing it again changes the trigger."`
}

// TriggerConfigList is by id.
type TriggerConfigList struct {
	Items []TriggerConfig `json:"items"`
}

func (d *doors) schedules() {
	view := service.Need{service.ViewWorkflows}
	add(d, door{route: "GET /workflows/{id}/schedules", id: "listSchedules", summary: "List a workflow's published schedules, with their history", need: view},
		func(ctx context.Context, in *ByID) (*ScheduleList, error) {
			all, err := d.Schedules(ctx, in.ID)
			return &ScheduleList{api.Project(all, scheduleOf)}, err
		})
	add(d, door{route: "POST /schedules/preview", id: "previewSchedule", summary: "Work out when a scheduled trigger with these settings would fire", need: view}, d.previewSchedule)
	add(d, door{route: "GET /trigger-configs", id: "listTriggerConfigs", summary: "List FlowDrop's trigger configurations, each with its file", need: service.ViewTriggersNeed}, d.triggerConfigs)
	addWhole(d, door{route: "DELETE /trigger-configs/{id}", id: "deleteTriggerConfig", summary: "Delete a trigger configuration", need: service.Need{service.AdministerTriggers}},
		func(ctx context.Context, in *ByID) (*nothing, error) { return nil, d.DeleteTriggerConfig(ctx, in.ID) })
}

func (d *doors) previewSchedule(ctx context.Context, in *struct {
	Body struct {
		Type   string        `json:"type" doc:"The node's type."`
		Config *value.Object `json:"config"`
	}
},
) (*Schedule, error) {
	previewed, err := d.PreviewSchedule(ctx, in.Body.Type, in.Body.Config)
	if err != nil {
		return nil, err
	}
	return new(scheduleOf(previewed)), nil
}

func (d *doors) triggerConfigs(ctx context.Context, in *struct {
	WorkflowID string `query:"workflow_id"`
},
) (*TriggerConfigList, error) {
	all, err := d.TriggerConfigs(ctx, in.WorkflowID)
	if err != nil {
		return nil, err
	}
	list := &TriggerConfigList{api.Project(all, func(t *service.ConfiguredTrigger) TriggerConfig {
		file, failure := t.File()
		text := t.Document.Text
		err = cmp.Or(err, failure)
		return TriggerConfig{t.ID(), text("label"), text("workflow_id"), text("node_id"), text("event_type"), scheduleProblemOf(t.Problem), File{file.Name, string(file.Data)}}
	})}
	return list, err
}

func scheduleProblemOf(p *schedule.Problem) *ScheduleProblem {
	if p == nil {
		return nil
	}
	return &ScheduleProblem{p.Code, p.Message}
}

func scheduleOf(s *service.Schedule) Schedule {
	inZone := func(t time.Time) time.Time { return t.In(s.Zone) }
	described := Schedule{
		NodeID: s.NodeID, ConfigID: s.ConfigID, Next: api.Project(s.Firings, inZone), Problem: scheduleProblemOf(s.Problem),
		RunCount: s.State.Runs, SkipCount: s.State.Skips,
		Plan: SchedulePlan{Timezone: s.Zone.String(), From: s.From, Until: s.Until, MaxRuns: s.MaxRuns, Jitter: max(0, s.Jitter)},
		History: api.Project(s.State.History, func(e schedule.Entry) Tick {
			return Tick{inZone(time.Unix(e.Tick, 0)), e.RunID, e.Reason, e.Detail}
		}),
	}
	if s.State.LastRun != 0 {
		described.LastRun = inZone(time.Unix(s.State.LastRun, 0))
	}
	for _, day := range s.Days {
		described.Plan.Days = append(described.Plan.Days, int(day))
	}
	switch first := s.Next(time.Unix(0, 0)); {
	case first.IsZero():
	case s.Interval > 0:
		described.Plan.Every = int64(s.Interval.Seconds())
	case s.Moment:
		described.Plan.At = inZone(first)
	default:
		described.Plan.Cron = s.Cron
	}
	return described
}
