package agent

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// A toolbox is flattened when its workflow is compiled, and never runs (DATA-10).
func toolbox() *node.Processor {
	nothing := func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil }
	return node.New("flowdrop_node_processor:toolbox", nothing, node.PassesTools,
		node.Description{
			Label:    "Toolbox",
			Summary:  "Gathers tools, so that one edge offers them all.",
			Category: "tools",
			Icon:     "mdi:toolbox-outline",
			Visuals:  []string{"tool"},
		},
		node.Variant{ID: "flowdrop_node_processor_toolbox", Changes: value.ObjectOf(
			"label", "Toolbox (FlowDrop's defaults)", "category", "processing", "visual_type", "default", "supported_visual_types", []any{"default"},
		)})
}
