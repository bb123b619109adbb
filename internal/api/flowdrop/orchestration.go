package flowdrop

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// orchestration serves the routes of Drupal's Orchestration module, whose replies have no envelope (RT-OCX).
func (d *doors) orchestration() {
	need := service.Need{service.InvokeWorkflows}
	d.add("GET ^/orchestration/services", need, func(r request) (any, error) {
		offers, err := d.Invocables(r.Context())
		return reply{http.StatusOK, api.Project(offers, func(o *service.Invocable) any {
			return value.ObjectOf("id", o.ID, "label", o.Label, "description", o.Description, "config", serviceFields(o))
		})}, err
	})
	d.add("POST ^/orchestration/service/execute", need, d.invoke)
	d.add("POST ^/orchestration/poll", need, d.pollInvocations)
}

// serviceFields goes no deeper than the schema's own properties (OCX-6).
func serviceFields(o *service.Invocable) (fields []any) {
	properties := o.Schema.Object("properties").Clone()
	for _, name := range o.Required {
		if !properties.Has(name) {
			properties.Set(name, nil)
		}
	}
	if !properties.Has("payload") {
		properties.Set("payload", value.ObjectOf("type", "object", "title", "Payload", "description", "Any further data."))
	}
	for _, name := range properties.Keys() {
		property := properties.Object(name)
		kind := cmp.Or(property.Text("type"), "string")
		if kind == "number" {
			kind = "float"
		}
		fields = append(fields, value.ObjectOf("key", name, "label", cmp.Or(property.Text("title"), name), "description", property.Text("description"),
			"required", slices.Contains(o.Required, name), "type", kind, "default_value", property.Get("default"),
			"options", api.Project(property.List("enum"), func(option any) any { return value.ObjectOf("key", option, "name", value.Text(option)) })))
	}
	return fields
}

func (d *doors) invoke(r request) (any, error) {
	body, err := r.body()
	if err != nil {
		return nil, err
	}
	fields, isObject := asObject(body.Get("config"))
	if !isObject || body.Text("id") == "" {
		return nil, invalid(`The body needs a service's "id", and takes an object as its "config".`)
	}
	invocation, err := d.Invoke(r.Context(), body.Text("id"), fields, r.Header.Get("Idempotency-Key"))
	if err != nil {
		return nil, err
	}
	answer := invocationOf(invocation)
	answer.Set("execution_id", invocation.RunID)
	answer.Set("pipeline_status", answer.Get("status"))
	switch q := invocation.Question; { // OCX-7
	case invocation.Status.Final():
		answer.Set("status", "completed")
	case q != nil:
		answer.Set("status", "interrupted")
		answer.Set("metadata", value.ObjectOf("interrupt", value.ObjectOf("interrupt", value.ObjectOf("id", q.ID))))
	default:
		answer.Set("status", "queued")
	}
	return reply{http.StatusOK, answer}, nil
}

func invocationOf(i *service.Invocation) *value.Object {
	described := value.ObjectOf("pipeline_id", i.RunID, "workflow_id", i.WorkflowID, "service_id", i.Event.Get("service_id"),
		"trigger_config_id", i.Event.Get("trigger_config_id"), "pipeline_name", i.Event.Get("pipeline_name"), "status", string(i.Status))
	if i.Status.Final() {
		described.Set("success", i.Status == engine.StatusCompleted)
		described.Set("output_data", i.Outputs.Clone())
	}
	if i.Failure != nil {
		described.Set("error", i.Failure.Message)
	}
	return described
}

// pollInvocations starts from the beginning for a cursor that is no number (OCX-9).
func (d *doors) pollInvocations(r request) (any, error) {
	body, err := r.body()
	if err != nil {
		return nil, err
	}
	cursor, perUnit := body.Get("id"), 1.0
	if cursor == nil {
		cursor, perUnit = body.Get("timestamp"), 1000
	}
	var after int64
	if n, _ := strconv.ParseFloat(value.Text(cursor), 64); n > 0 {
		after = int64(math.Round(min(n*perUnit, lastSecond*1000)))
	}
	ended, err := d.EndedInvocations(r.Context(), after)
	return reply{http.StatusOK, api.Project(ended, func(i *service.Invocation) any {
		return value.ObjectOf("id", strconv.FormatInt(i.Millisecond, 10), "timestamp", float64(i.Millisecond)/1000, "data", invocationOf(i))
	})}, err
}
