package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/nodes/inout"
	"github.com/weirflow/weir/internal/schedule"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// TriggerConfig is FlowDrop's way to tell a trigger node what starts it. It is kept as Drupal exports it.
type TriggerConfig struct{ Document *value.Object }

// EventType is what a configuration may wait for.
type EventType struct {
	ID, Label, Category string
	// change is the kind of change to an entry that stands for it, if any.
	change string
}

const (
	eventCron   = "cron.run"
	eventInvoke = "orchestration.invoke"
)

// EventTypes are those that happen in Weir.
var EventTypes = []EventType{
	{eventCron, "On a schedule", "cron", ""},
	{"entity.insert", "An entry is created", "entity", forms.Created},
	{"entity.update", "An entry is updated", "entity", forms.Updated},
	{"entity.delete", "An entry is deleted", "entity", forms.Deleted},
	{"form.submit", "A form is submitted", "form", forms.Submitted},
	{eventInvoke, "An outside platform invokes it", "orchestration", ""},
}

// ID is the configuration's own.
func (c TriggerConfig) ID() string { return c.Document.Text("id") }

// Enabled is Drupal's "status".
func (c TriggerConfig) Enabled() bool { return c.Document.Get("status") != false }

func (c TriggerConfig) key() store.ScheduleKey {
	return store.ScheduleKey{WorkflowID: c.Document.Text("workflow_id"), NodeID: c.Document.Text("node_id"), ConfigID: c.ID()}
}

// eventType is zero for one that never happens here.
func (c TriggerConfig) eventType() (t EventType) {
	if i := slices.IndexFunc(EventTypes, func(t EventType) bool { return t.ID == c.Document.Text("event_type") }); i >= 0 {
		t = EventTypes[i]
	}
	return t
}

// textsOf reads a PHP array, which is a list or a map as it happens. Drupal gives an unticked box as the number 0, under its name.
func textsOf(v any) (texts []string) {
	list, _ := v.([]any)
	if keyed, isMap := v.(*value.Object); isMap {
		list = slices.DeleteFunc(keyed.Values(), func(item any) bool { return item == int64(0) || item == false })
	} else if text, _ := v.(string); text != "" {
		return []string{text}
	}
	for _, item := range list {
		texts = append(texts, value.Text(item))
	}
	return texts
}

func (c TriggerConfig) topics() (topics []string) {
	t, conditions := c.eventType(), c.Document.Object("conditions")
	named := textsOf(conditions.Get("bundles"))
	switch {
	case t.ID == eventCron:
		return []string{scheduleTopic}
	case t.ID == eventInvoke:
		return []string{inout.InvokeTopic}
	case t.change == "":
		return nil
	case t.change == forms.Submitted:
		named = textsOf(conditions.Get("form_ids"))
	case named == nil:
		named = textsOf(conditions.Get("entity_types"))
	}
	for _, form := range named {
		topics = append(topics, forms.Topic(form, t.change))
	}
	return topics
}

func notPublished(workflowID string) *schedule.Problem {
	return &schedule.Problem{Code: schedule.NotPublished, Message: fmt.Sprintf("The workflow %q is not published.", workflowID)}
}

// idle says why it starts nothing, given its workflow as that is published, if at all.
func (c TriggerConfig) idle(g *graph.Graph) *schedule.Problem {
	problem := func(code, format string, args ...any) *schedule.Problem {
		return &schedule.Problem{Code: code, Message: fmt.Sprintf(format, args...)}
	}
	switch key := c.key(); {
	case !c.Enabled():
		return problem(schedule.Disabled, "The trigger is switched off.")
	case c.eventType().ID == "":
		return problem("unsupported_event", "Nothing in Weir raises the event %.80q.", c.Document.Text("event_type"))
	case c.topics() == nil:
		return problem("no_form", `The trigger names no form. List one under "bundles", "entity_types" or, for a submission, "form_ids".`)
	case g == nil:
		return notPublished(key.WorkflowID)
	case !slices.ContainsFunc(g.Nodes, func(n *graph.Node) bool { return n.ID == key.NodeID && n.Has(node.IsTrigger) }):
		return problem(schedule.NoTriggerNode, "The published workflow has no trigger node %.80q.", key.NodeID)
	}
	return nil
}

// calendarIntervals are cron expressions that lack their minute and hour.
var calendarIntervals = map[string]string{"daily": "* * *", "weekly": "* * 0", "monthly": "1 * *"}

func (c TriggerConfig) spec() (spec schedule.Spec) {
	stored := c.Document.Object("conditions").Object("cron_schedule")
	text := func(name string) string { return value.Text(stored.Get(name)) }
	number := func(name string) int64 {
		parsed, _ := value.ParseJSON([]byte(text(name))) // A form's numbers are often stored as text.
		n, _ := value.Number(parsed)
		return int64(max(-1, min(n, 1e15)))
	}
	spec.Timezone, spec.CatchUp = text("timezone"), text("catch_up")
	spec.Overlap = strings.ToLower(cmp.Or(text("overlap_policy"), c.Document.Object("orchestrator_settings").Text("overlap_policy")))
	if spec.Overlap == schedule.Allow { // FlowDrop has no such policy.
		spec.Overlap = schedule.Skip
	}
	spec.MaxRuns, spec.LeastJitter, spec.Jitter = max(0, number("max_executions")), number("jitter_min"), number("jitter_max")
	if text("mode") == "advanced" || !stored.Has("mode") && !stored.Has("interval") {
		if spec.Cron = text("cron_expression"); !stored.Has("cron_expression") {
			spec.Cron = "0 * * * *" // Only one that has been cleared means "not scheduled" (CRON-1).
		}
		return spec
	}
	if kind := text("schedule_type"); kind != "" && kind != "recurring" {
		spec.MaxRuns = 1
	}
	spec.From, spec.Until, spec.Days = text("time_window_start"), text("time_window_end"), weekdaysOf(stored.Get("days_of_week"))
	interval := cmp.Or(text("interval"), "hourly")
	switch calendar := calendarIntervals[interval]; {
	case calendar != "":
		if interval == "weekly" && len(spec.Days) > 0 {
			calendar = fmt.Sprintf("* * %d", spec.Days[0])
		}
		minute, _ := schedule.MinuteOf(spec.From, 0) // The plan reports a bad one.
		spec.Cron = fmt.Sprintf("%d %d %s", minute%60, minute/60, calendar)
	case interval == "hourly":
		spec.Cron = "0 * * * *"
	case interval == "custom":
		spec.Every = text("custom_interval") + "s"
	default:
		spec.Every = strings.ReplaceAll(strings.TrimPrefix(interval, "every_"), "_", " ")
	}
	return spec
}

// weekdaysOf reads names, and numbers in which Sunday is 0 or 7. Anything else is no day, and so matches none.
func weekdaysOf(v any) (days []time.Weekday) {
	for _, text := range textsOf(v) {
		named := time.Weekday(-1)
		for day := range time.Weekday(8) {
			if text == fmt.Sprint(int(day)) || len(text) >= 3 && strings.EqualFold(text[:3], (day % 7).String()[:3]) {
				named = day % 7
			}
		}
		days = append(days, named)
	}
	return days
}

// mapping evaluates one of "initial_data_mapping" (LANG-18).
func mapping(ctx context.Context, source any, event *value.Object) (any, error) {
	path, isText := source.(string)
	if !isText {
		return source, nil
	} else if text, isLiteral := lang.Literal(path); isLiteral {
		return text, nil
	}
	return lang.Evaluate(ctx, "jsonpath", path, event, lang.Options{Now: time.Now})
}

// configure makes a launch what its trigger's configuration asks for. The event stays flat (OCX-1).
func (c TriggerConfig) configure(ctx context.Context, launch *worker.Launch) error {
	key, settings, event := c.key(), c.Document.Object("orchestrator_settings"), launch.Event.Clone()
	event.Set("event_type", c.Document.Text("event_type"))
	if c.eventType().change != "" {
		c.addEntity(event)
	}
	launch.Event = event.Clone()
	for name, source := range c.Document.Object("initial_data_mapping").All() {
		mapped, err := mapping(ctx, source, event)
		if err != nil {
			return Refuse(Unprocessable, "INVALID_MAPPING", "The mapping %.80q of the trigger %q fails: %v.", name, c.ID(), err)
		}
		launch.Event.Set(name, mapped)
	}
	launch.Event.Set("trigger_config_id", key.ConfigID)
	launch.Event.Set("trigger_node_id", key.NodeID)
	if name := c.pipelineName(); name != "" {
		launch.Thread = name
		launch.Event.Set("pipeline_name", name)
	}
	// A strategy that cannot loop leaves the workflow its own.
	if strategy, known := plan.StrategyOf(settings.Text("type")); known && settings.Text("type") != "" && strategy.Accepts(launch.Definition.Plan) == nil {
		launch.Strategy = strategy.ID
	}
	if timeout, _ := value.Number(settings.Get("timeout")); timeout > 0 {
		launch.TimeoutSeconds = min(timeout, node.LongestWait.Seconds())
	}
	return nil
}

// pipelineName is what the runs of a trigger share, unless each is new (OCX-4).
func (c TriggerConfig) pipelineName() string {
	switch settings := c.Document.Object("orchestrator_settings"); settings.Text("pipeline_mode") {
	case "reuse":
		return settings.Text("pipeline_id")
	case "singleton":
		return cmp.Or(settings.Text("pipeline_id"), "pipeline_"+c.Document.Text("workflow_id"))
	}
	return ""
}

// addEntity says of an entry what FlowDrop says of an entity and a form.
func (c TriggerConfig) addEntity(event *value.Object) {
	form, id, entityType := event.Text("form_id"), event.Object("entry").Get("id"), event.Text("form_id")
	if conditions := c.Document.Object("conditions"); textsOf(conditions.Get("bundles")) != nil {
		entityType = append(textsOf(conditions.Get("entity_types")), "node")[0]
	}
	event.Set("form", value.ObjectOf("id", form))
	event.Set("entity_type", entityType)
	event.Set("bundle", form)
	event.Set("entity_id", id)
	event.Set("entity", value.ObjectOf("id", id, "uuid", id, "entity_type", entityType, "bundle", form, "fields", event.Get("form_values")))
}
