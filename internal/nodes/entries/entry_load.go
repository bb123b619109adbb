package entries

import (
	"context"

	"github.com/weirflow/weir/node"
)

func entryLoad() *node.Processor {
	return node.New("weir:entry_load", func(ctx context.Context, _ struct{}) (entryOut, error) {
		return outOf(node.EntriesFrom(ctx).Selected())
	}, node.RequiresEntry, node.ProvidesEntry, node.UsesState, node.ResolvesFlowTags,
		asTool(describe("Load Entry", "mdi:table-row", "Gives an entry as it is now.")))
}
