package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/manifest"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// All lists the workflows that are offered to the caller, and then the server's own tools.
func (s *Set) All(ctx context.Context) (all []*Tool, err error) {
	if service.ActorOf(ctx).May(service.ExecuteWorkflows) {
		plans, err := s.Offered(ctx)
		if err != nil {
			return nil, err
		}
		for _, p := range plans {
			all = append(all, s.offer(p))
		}
	}
	return append(all, s.Own(ctx)...), nil
}

// offer makes a tool of a workflow. Its arguments are its inputs, which the launch checks.
func (s *Set) offer(p *plan.Plan) *Tool {
	w := p.Graph.Workflow
	tool := described(w.ID, w.Name, cmp.Or(w.Description, w.Name), launchRoute)
	tool.Schema = inputSchema(p)
	tool.run = func(ctx context.Context, arguments *value.Object) (any, error) {
		launched, err := s.launch(ctx, service.Launch{WorkflowID: w.ID, Inputs: withoutNulls(arguments)})
		if err != nil || !launched.Status.Final() || launched.Status == engine.StatusCompleted {
			return launched, err
		}
		cause := string(launched.Status)
		if launched.Error != nil {
			cause = launched.Error.Message
		}
		return nil, service.Refuse(service.Unprocessable, "RUN_FAILED", "The run %s did not complete: %s", launched.ID, cause)
	}
	return &tool
}

// schemaKeys leaves out a port's default, which its node's setting beats, and the editor's formats.
var schemaKeys = []string{"title", "description", "examples", "enum", "minimum", "maximum", "minLength", "maxLength"}

func inputSchema(p *plan.Plan) *value.Object {
	stored, properties := manifest.Annotated(p.Graph).Inputs, &value.Object{}
	var required []any
	for _, input := range p.Graph.Workflow.Inputs {
		fragment, property := stored.Object("properties").Object(input.Name), &value.Object{}
		if kind := p.InputType(input.Name); kind != "" {
			property.Set("type", kind)
		}
		for key, v := range fragment.All() {
			if slices.Contains(schemaKeys, key) {
				property.Set(key, v)
			}
		}
		if property.Text("type") == "array" { // OpenAI refuses a list that does not describe its items.
			property.Set("items", cmp.Or(fragment.Object("items"), &value.Object{}))
		} else if members := fragment.Object("properties"); members != nil {
			property.Set("properties", members)
		}
		properties.Set(input.Name, property)
		if input.Required || slices.Contains(stored.List("required"), any(input.Name)) {
			required = append(required, input.Name)
		}
	}
	schema := value.ObjectOf("type", "object", "properties", properties, "additionalProperties", false)
	if required != nil {
		schema.Set("required", required)
	}
	return schema
}
