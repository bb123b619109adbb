package subflow

import (
	"cmp"
	"context"
	"slices"

	"github.com/weirflow/weir/internal/nodes/foreign"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// What comes before a workflow's id, in that of its processor and of its node type.
const (
	ProcessorPrefix = "flowdrop_workflow_executor:flowdrop_workflow:"
	TypePrefix      = "flowdrop_workflow_"
)

const executionMode = "executionMode"

// Processor makes a workflow a node type, whose ports are its interface (MAN-9).
// The schemas are those of its snapshot. A port that they lack takes any value.
func Processor(w *workflow.Workflow, inputs, outputs *value.Object) *node.Processor {
	id := w.ID
	parameters, inputNames := portsOf(w.Inputs, inputs)
	for port, name := range inputNames.All() {
		isRequired := slices.Contains(inputs.List("required"), name) ||
			slices.ContainsFunc(w.Inputs, func(p workflow.Port) bool { return p.Name == name && p.Required })
		for flag, on := range value.ObjectOf("configurable", true, "connectable", true, "required", isRequired).All() {
			parameters.Object(port).Set(flag, on)
		}
	}
	parameters.Set(executionMode, value.ObjectOf(
		"type", "string", "title", "Execution mode", "enum", []any{modeWait, modeAsync}, "default", modeWait,
		"description", "Either way the node waits for the workflow, and holds no worker meanwhile.", "x-group", "advanced",
		"configurable", true, "connectable", true, "x-exposed-by-default", false))
	results, outputNames := portsOf(w.Outputs, outputs)

	run := func(ctx context.Context, params *value.Object) (*value.Object, error) {
		given := &value.Object{}
		for port, name := range inputNames.All() {
			if v := params.Get(port); v != nil {
				given.Set(value.Text(name), v)
			}
		}
		child, err := runOne(ctx, node.Children{WorkflowID: id, Inputs: []*value.Object{given}})
		produced := &value.Object{}
		for port, name := range outputNames.All() {
			if v, ok := child.Outputs.Lookup(value.Text(name)); ok {
				produced.Set(port, v)
			}
		}
		return produced, err
	}
	return node.NewUntyped(ProcessorPrefix+id, foreign.ObjectSchema(parameters), foreign.ObjectSchema(results), run,
		node.WrapsWorkflow(id), node.ResolvesFlowTags, node.Description{
			TypeID:   TypePrefix + id,
			Label:    cmp.Or(w.Name, id),
			Summary:  cmp.Or(w.Description, "Runs the workflow "+id+"."),
			Category: "workflows",
			Icon:     "mdi:sitemap",
			Visuals:  []string{"default", "tool"},
			Tool:     true,
		})
}

// portsOf returns one side's schemas, and the interface's name for each, by port.
func portsOf(declared []workflow.Port, schema *value.Object) (ports, names *value.Object) {
	fragments := schema.Object("properties").Clone()
	for _, p := range declared {
		if !fragments.Has(p.Name) {
			fragments.Set(p.Name, nil)
		}
	}
	ports, names = &value.Object{}, &value.Object{}
	for name := range fragments.All() {
		fragment := fragments.Object(name).Clone()
		// Sent as an input, a default would beat the setting of the node inside.
		fragment.Delete("default")
		if !foreign.IsValueType(fragment.Get("type")) {
			fragment.Delete("type")
		}
		port := name
		for foreign.IsReserved(port) || port != name && fragments.Has(port) {
			port = "workflow_" + port
		}
		ports.Set(port, fragment)
		names.Set(port, name)
	}
	return ports, names
}
