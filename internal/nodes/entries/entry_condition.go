package entries

import (
	"context"

	"github.com/weirflow/weir/internal/nodes/branch"
	"github.com/weirflow/weir/node"
)

type decideIn struct {
	conditions
	branch.TrueOrFalse
}

type decideOut struct {
	entryOut
	branch.Taken
}

func entryCondition() *node.Processor {
	return node.New("weir:entry_condition", decide, node.IsGateway, node.RequiresEntry, node.ProvidesEntry, node.UsesState, node.ResolvesFlowTags,
		node.ValidatesSettings(checkConditions), describe("Entry Condition", "mdi:table-question", "Takes a branch by an entry's fields, as they are now."))
}

func decide(ctx context.Context, in decideIn) (out decideOut, err error) {
	entries := node.EntriesFrom(ctx)
	if out.entryOut, err = outOf(entries.Selected()); err != nil {
		return out, err
	}
	form, err := entries.Form(out.Entry.FormID)
	if err != nil {
		return out, err
	}
	holds, err := in.test(form, ownFields)
	if err == nil {
		out.Taken, err = branch.Take(in.Branches, holds(out.Entry))
	}
	return out, err
}
