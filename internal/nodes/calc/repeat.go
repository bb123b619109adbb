package calc

import (
	"context"
	"slices"

	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
)

type repeatIn struct {
	Value any `json:"value" doc:"What to repeat."`
	Count int `json:"count" node:"required" min:"0" doc:"How many times."`
}

type repeatOut struct {
	Items []any `json:"items" doc:"The copies."`
	Count int   `json:"count" node:"hidden" doc:"As given."`
	Value any   `json:"value" node:"hidden" doc:"As given."`
}

func repeat() *node.Processor {
	return node.New("flowdrop_node_processor:repeat", repeatValue, node.ResolvesFlowTags,
		describe("Repeat", "mdi:content-copy", "Makes a list of copies of one value. To run nodes again, use ForEach."))
}

func repeatValue(_ context.Context, in repeatIn) (repeatOut, error) {
	if err := size.CheckItems(in.Count); err != nil {
		return repeatOut{}, err
	}
	items := slices.Repeat([]any{in.Value}, in.Count)
	return repeatOut{items, in.Count, in.Value}, size.Check(items)
}
