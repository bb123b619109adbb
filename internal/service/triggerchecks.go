package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/weirflow/weir/value"
)

// triggerMembers are a configuration's, each with what it is when absent.
var triggerMembers = value.ObjectOf("status", true, "id", "", "label", "", "description", "", "workflow_id", "", "node_id", "", "event_type", "",
	"conditions", &value.Object{}, "orchestrator_settings", &value.Object{}, "initial_data_mapping", &value.Object{}, "weight", int64(0))

// conditionNames is a closed list, since to pass over a condition would fire too often (OCX-5).
var conditionNames = []string{"entity_types", "bundles", "form_ids", "cron_schedule", "custom"}

// admitTrigger takes a schedule that cannot fire, which is then reported as such (CRON-2).
func admitTrigger(ctx context.Context, id string, given *value.Object) (c TriggerConfig, err error) {
	refuse := func(format string, args ...any) (TriggerConfig, error) {
		return c, Refuse(Invalid, "TRIGGER_INVALID", format, args...)
	}
	c.Document = triggerMembers.Clone()
	for name, absent := range triggerMembers.All() {
		if v := given.Get(name); !isHollow(v) && value.TypeOf(v) != value.TypeOf(absent) {
			return refuse("A trigger's %q must be of the type %s.", name, value.TypeOf(absent))
		} else if !isHollow(v) {
			c.Document.Set(name, v)
		}
	}
	for _, name := range []string{"workflow_id", "node_id", "event_type"} {
		if text := c.Document.Text(name); text == "" || len(text) > longestName {
			return refuse("A trigger needs its %q, of at most %d bytes.", name, longestName)
		}
	}
	if !itemID.MatchString(id) {
		return c, Refuse(Invalid, "INVALID_ID", "A trigger needs an id of at most 200 letters, digits and the signs _ : . -")
	}
	c.Document.Set("id", id)
	c.Document.Set("label", cmp.Or(c.Document.Text("label"), id))
	for name, v := range c.Document.Object("conditions").All() {
		switch {
		case isHollow(v) || v == "":
		case !slices.Contains(conditionNames, name):
			return refuse(`A trigger has no condition %.80q. It has %s; what is particular to an event goes under "custom".`, name, strings.Join(conditionNames, ", "))
		case (name == "cron_schedule" || name == "custom") && value.TypeOf(v) != "object":
			return refuse("The condition %q must be an object.", name)
		}
	}
	if slices.ContainsFunc(c.topics(), func(topic string) bool { return len(topic) > longestTopic }) {
		return refuse("The trigger names a form with too long an id.")
	}
	for name, source := range c.Document.Object("initial_data_mapping").All() {
		if _, err := mapping(ctx, source, &value.Object{}); err != nil {
			return refuse("The mapping %.80q cannot be read: %v.", name, err)
		}
	}
	return c, nil
}
