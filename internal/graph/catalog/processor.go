package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph/constraint"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// DefaultType returns the node type that a processor suggests for itself, in
// the form of a Drupal export.
func DefaultType(p *node.Processor) *value.Object {
	d := p.Description()
	id := cmp.Or(d.TypeID, p.ID()[strings.LastIndex(p.ID(), ":")+1:])
	visuals := d.Visuals
	if len(visuals) == 0 {
		visuals = []string{"default"}
	}
	parameters, outputs := &value.Object{}, &value.Object{}
	for name, schema := range properties(p.Parameters()) {
		if !IsInternal(name) {
			parameters.Set(name, suggestedParameter(schema))
		}
	}
	for name, schema := range properties(p.Outputs()) {
		outputs.Set(name, suggestedOutput(schema))
	}
	return value.ObjectOf(
		"id", id, "label", cmp.Or(d.Label, id), "description", d.Summary,
		"category", cmp.Or(d.Category, "custom"), "icon", d.Icon, "enabled", true,
		"parameters", parameters, "outputs", outputs, "executor_plugin", p.ID(),
		"visual_type", visuals[0], "supported_visual_types", visuals,
		"unified_input_exposed", d.UnifiedPorts, "unified_output_exposed", d.UnifiedPorts, "tool_exposed", d.Tool,
		"confirmation", defaultGovernance(d.Confirmation),
	)
}

func suggestedParameter(schema *value.Object) *value.Object {
	row := &value.Object{}
	for _, flag := range []string{"configurable", "connectable", "required"} {
		row.Set(flag, schema.Get(flag) == true)
	}
	if schema.Get("x-exposed-by-default") == false {
		row.Set("exposed_by_default", false)
	}
	return row
}

func suggestedOutput(schema *value.Object) *value.Object {
	return value.ObjectOf(
		"exposed", schema.Get("exposed") != false,
		"exposed_by_default", schema.Get("x-exposed-by-default") != false,
	)
}

func properties(schema *value.Object) func(func(string, *value.Object) bool) {
	return func(yield func(string, *value.Object) bool) {
		for name, property := range schema.Object("properties").All() {
			if fragment, _ := property.(*value.Object); !yield(name, fragment) {
				return
			}
		}
	}
}

var schemaTypes = []string{"string", "integer", "number", "boolean", "array", "object", "null"}

// contradiction finds what would make a processor misbehave in a run.
func contradiction(p *node.Processor) error {
	if p.Err() != nil {
		return p.Err()
	}
	if p.ID() == "" || strings.HasSuffix(p.ID(), ":") {
		return errors.New("it has no id")
	}
	if policy := p.Description().Confirmation; policy != "" && policy != policyAsk && policy != policySkip {
		return fmt.Errorf(`its confirmation policy is %q, and must be "ask" or "skip"`, policy)
	}
	for _, side := range []*value.Object{p.Parameters(), p.Outputs()} {
		for name, schema := range properties(side) {
			if err := faultyProperty(p, name, schema); err != nil {
				return fmt.Errorf("%q %w", name, err)
			}
		}
	}
	if p.Has(node.IteratesCollection) && !p.Parameters().Object("properties").Has(ParamIterator) {
		return fmt.Errorf("it declares IteratesCollection, and has no parameter %q", ParamIterator)
	}
	for _, promise := range promisedOutputs {
		if p.Has(promise.capability) && !p.Outputs().Object("properties").Has(promise.output) {
			return fmt.Errorf("it declares %s, and has no output %q", promise.capability, promise.output)
		}
	}
	if _, hasPlan := p.Schedule(&value.Object{}); p.Has(node.IsScheduledTrigger) && !hasPlan {
		return errors.New("it declares IsScheduledTrigger, and has no FiresOn to give its plan")
	}
	if p.Has(node.FindsRows) && !p.Has(node.ResolvesFlowTags) {
		return errors.New("it provides a collection, whose limit takes flow tags, so it must declare ResolvesFlowTags")
	}
	return nil
}

var promisedOutputs = []struct {
	capability node.Capability
	output     string
}{{node.ProvidesForm, node.OutputFormID}, {node.ProvidesEntry, node.OutputEntry}, {node.FindsRows, node.OutputCollection}}

func faultyProperty(p *node.Processor, name string, schema *value.Object) error {
	declared, isUnion := schema.Get("type").([]any)
	if !isUnion && schema.Has("type") {
		declared = []any{schema.Get("type")}
	}
	for _, word := range declared {
		if !slices.Contains(schemaTypes, value.Text(word)) { // A lane belongs in x-data-type (SCH-34).
			return fmt.Errorf("has the type %s, which JSON Schema does not know", value.JSON(word))
		}
	}
	sharesState := name == ParamState || name == ParamData || name == ParamMessages ||
		name == OutputStateUpdate && !p.Has(node.IteratesCollection)
	if sharesState && !p.Has(node.UsesState) {
		return errors.New("is shared state, so the node must declare UsesState")
	}
	if schema.Text("x-flow-tags") != "" && !p.Has(node.ResolvesFlowTags) {
		return errors.New("takes flow tags, so the node must declare ResolvesFlowTags")
	}
	if violation := constraint.Input(schema, schema.Get("default")); violation != nil && schema.Get("default") != nil {
		return fmt.Errorf("has a default that %s", violation.Message)
	}
	return nil
}
