package list

import (
	"context"
	"slices"

	"github.com/weirflow/weir/node"
)

type batchIn struct {
	Items []any `json:"items" doc:"The list."`
	Size  int   `json:"size" node:"hidden" default:"10" min:"1" doc:"How many items go in each batch."`
}

type batchOut struct {
	Batches []any `json:"batches" doc:"A list of lists, of which the last may be shorter. Feed it to ForEach."`
	Count   int   `json:"count" node:"hidden" doc:"How many batches there are."`
}

func batch() *node.Processor {
	return node.New("weir:batch", cutIntoBatches, node.ResolvesFlowTags,
		describe("Batch", "mdi:view-agenda-outline", "Cuts a list into shorter lists."))
}

func cutIntoBatches(_ context.Context, in batchIn) (out batchOut, _ error) {
	for items := range slices.Chunk(in.Items, in.Size) {
		out.Batches = append(out.Batches, items)
	}
	out.Count = len(out.Batches)
	return out, nil
}
