package data

import (
	"context"

	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type toJSONIn struct {
	Data any `json:"data" doc:"Any value."`
}

type toJSONOut struct {
	JSON    string `json:"json" title:"JSON" doc:"The value as compact JSON, with every digit and the keys in their order."`
	Success bool   `json:"success" doc:"Always true, since every value can be written."`
}

func dataToJSON() *node.Processor {
	return node.New("flowdrop_node_processor:data_to_json", writeJSON, node.ResolvesFlowTags,
		describe("Data to JSON", "mdi:code-json", "Writes a value as JSON text."))
}

func writeJSON(_ context.Context, in toJSONIn) (toJSONOut, error) {
	if err := size.Check(in.Data); err != nil {
		return toJSONOut{}, err
	}
	return toJSONOut{value.JSON(in.Data), true}, nil
}
