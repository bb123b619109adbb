package flowdrop

import (
	_ "embed"
	"net/http"
	"slices"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/schedule"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

func (d *doors) triggers() {
	view, change := service.ViewTriggersNeed, service.Need{service.AdministerTriggers}
	d.add("GET /triggers", view, d.listTriggers)
	d.add("GET /triggers/schema", view, triggerSchema)
	d.add("GET /triggers/event-types", view, func(request) (any, error) {
		return api.Project(service.EventTypes, func(t service.EventType) any {
			return value.ObjectOf("id", t.ID, "label", t.Label, "category", t.Category)
		}), nil
	})
	d.add("POST /triggers", change, func(r request) (any, error) {
		body, err := r.body()
		if err != nil {
			return nil, err
		}
		created, err := oneTrigger(d.CreateTriggerConfig(r.Context(), body))
		return success(http.StatusCreated, created), err
	})
	d.add("GET /triggers/{id}", view, func(r request) (any, error) { return oneTrigger(d.TriggerConfig(r.Context(), r.id())) })
	for _, method := range []string{http.MethodPut, http.MethodPatch} {
		d.add(method+" /triggers/{id}", change, func(r request) (any, error) {
			body, err := r.body()
			if err != nil {
				return nil, err
			}
			return oneTrigger(d.ChangeTriggerConfig(r.Context(), r.id(), body))
		})
	}
	d.add("DELETE /triggers/{id}", change, func(r request) (any, error) {
		return value.ObjectOf("id", r.id()), d.DeleteTriggerConfig(r.Context(), r.id())
	})
	d.add("GET /triggers/{id}/history", view, d.triggerHistory)
	d.add("POST /triggers/{id}/reset-state", change, func(r request) (any, error) {
		if err := d.ResetTrigger(r.Context(), r.id()); err != nil {
			return nil, err
		}
		return d.triggerHistory(r)
	})
}

func (d *doors) listTriggers(r request) (any, error) {
	workflowID, err := r.query("workflow_id")
	if err != nil {
		return nil, err
	}
	all, err := d.TriggerConfigs(r.Context(), workflowID)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"node_id", "event_type"} {
		if wanted, err := r.query(name); err != nil {
			return nil, err
		} else if wanted != "" {
			all = slices.DeleteFunc(all, func(t *service.ConfiguredTrigger) bool { return t.Document.Text(name) != wanted })
		}
	}
	return api.Project(all, triggerOf), nil
}

func oneTrigger(t *service.ConfiguredTrigger, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return triggerOf(t), nil
}

func triggerOf(t *service.ConfiguredTrigger) any {
	described := t.Document.Clone()
	described.Set("problem", problemOf(t.Problem))
	return described
}

func problemOf(p *schedule.Problem) any {
	if p == nil {
		return nil
	}
	return value.ObjectOf("code", p.Code, "message", p.Message)
}

// triggerHistory answers 200 for a broken schedule too, with its diagnosis (CRON-2).
func (d *doors) triggerHistory(r request) (any, error) {
	t, err := d.TriggerConfig(r.Context(), r.id())
	if err != nil {
		return nil, err
	}
	var state schedule.State
	var next any
	if t.Schedule != nil {
		if state = t.Schedule.State; len(t.Schedule.Firings) > 0 {
			next = t.Schedule.Firings[0].Unix()
		}
	}
	history := api.Project(state.History, func(e schedule.Entry) any {
		status := "executed"
		if e.RunID == "" {
			status = "skipped"
		}
		return value.ObjectOf("timestamp", e.At, "scheduled_at", e.Tick, "status", status,
			"pipeline_id", orNull(e.RunID), "reason", orNull(e.Reason), "detail", orNull(e.Detail))
	})
	return value.ObjectOf("trigger_id", t.ID(), "last_run", orNull(state.LastRun), "run_count", state.Runs, "skip_count", state.Skips,
		"next_run", next, "next_run_problem", problemOf(t.Problem), "history", history), nil
}

// triggerSchemas has a configuration's JSON Schema, and its conditions for each category of event.
//
//go:embed triggers.schema.json
var triggerSchemas []byte

func triggerSchema(r request) (any, error) {
	eventType, err := r.query("event_type")
	var schemas *value.Object
	if err == nil {
		err = value.Unmarshal(triggerSchemas, &schemas)
	}
	if err != nil {
		return nil, err
	}
	properties := schemas.Object("trigger").Object("properties")
	properties.Object("event_type").Set("enum", api.Project(service.EventTypes, func(t service.EventType) any { return t.ID }))
	for _, t := range service.EventTypes {
		for name, condition := range schemas.Object(t.Category).All() {
			if eventType == "" || eventType == t.ID {
				properties.Object("conditions").Object("properties").Set(name, condition)
			}
		}
	}
	return schemas.Object("trigger"), nil
}
