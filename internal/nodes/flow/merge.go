package flow

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type mergeIn struct {
	namedInputs
	OutputMode string `json:"output_mode" node:"hidden" default:"array" enum:"array,object" doc:"A list in the order of the inputs, or an object by their names."`
}

type mergeOut struct {
	Merged any `json:"merged" doc:"Every input's value, with null for one that has none."`
}

func merge() *node.Processor {
	return node.New("flowdrop_node_processor:merge", mergeInputs, node.ResolvesFlowTags, node.Description{
		Label:    "Merge",
		Summary:  "Puts several inputs into one list or one object.",
		Category: "processing",
		Icon:     "mdi:call-merge",
		Tool:     true,
	})
}

func mergeInputs(_ context.Context, in mergeIn) (mergeOut, error) {
	merged := value.NewObject(len(in.Ports))
	for _, port := range in.Ports {
		if port.Name != "" {
			merged.Set(port.Name, in.Values.Get(port.Name))
		}
	}
	if in.OutputMode == "object" {
		return mergeOut{merged}, nil
	}
	return mergeOut{merged.Values()}, nil
}
