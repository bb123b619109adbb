package service

import (
	"context"
	"errors"
	"strings"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/schedule"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const triggerFilePrefix = "flowdrop_trigger.trigger_config."

// File writes it as Drupal would.
func (c TriggerConfig) File() (*File, error) {
	exported := value.ObjectOf("langcode", "en")
	for key, v := range c.Document.All() {
		exported.Set(key, v)
	}
	data, err := document.YAML(exported)
	return &File{Name: triggerFilePrefix + c.ID() + ".yml", Data: data}, err
}

func isTriggerFile(name string, o *value.Object) bool {
	return strings.HasPrefix(name, triggerFilePrefix) || o.Has("event_type") && o.Has("workflow_id")
}

// stagedProblem is the one that a configuration has once the import's workflows are published.
func (s *Service) stagedProblem(ctx context.Context, c TriggerConfig) (_ *schedule.Problem, err error) {
	st := stageOf(ctx)
	var g *graph.Graph
	if w := st.workflows[c.key().WorkflowID]; w != nil {
		g = graph.Bind(w, st.site.catalog)
	} else if g, err = publishedGraph(ctx, s.store.Queries, st.site, c.key().WorkflowID); err != nil {
		return nil, err
	}
	if c.eventType().ID != eventCron {
		return c.idle(g), nil
	}
	row, err := s.store.Schedule(ctx, c.key())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	spec, state := c.spec(), schedule.ReadState(row.State)
	spec.Off = c.idle(g)
	timing := schedule.Read(spec)
	timing.Adopt(&state, s.config.Clock())
	return reportOf(c.key(), timing, state).Problem, nil
}

func (s *Service) importTrigger(ctx context.Context, exported *value.Object, result *Imported) error {
	var before *value.Object
	c, err := s.putTriggerConfig(ctx, "import", result.ID, func(stored *value.Object) (*value.Object, error) {
		before = stored
		return exported, nil
	})
	if err != nil {
		return err
	}
	result.Changed = !value.Equal(orEmpty(before), c.Document)
	result.diffDocuments(ctx, before, c.Document)
	result.warnOfLeftOut(exported, c.Document)
	if c.Problem, err = s.stagedProblem(ctx, c.TriggerConfig); err != nil {
		return err
	}
	if c.Problem != nil && c.Enabled() {
		result.warn("%s", c.Problem.Message)
	}
	settings := c.Document.Object("orchestrator_settings")
	if _, known := plan.StrategyOf(settings.Text("type")); !known {
		result.warn("There is no strategy %.80q, so the workflow runs on its own.", settings.Text("type"))
	}
	if settings.Object("retry").Get("enabled") == true {
		result.warn("Weir does not retry a trigger's whole run. Set maxRetries on its nodes.")
	}
	return nil
}
