package entries

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type valuesIn struct {
	Values *value.Object `json:"values" node:"required" doc:"The values, by field. Null or blank text leaves a field empty."`
}

func entryCreate() *node.Processor {
	return writer[valuesIn, entryOut](func(_ context.Context, entries node.Entries, in valuesIn) (entryOut, error) {
		form, err := entries.SelectedForm()
		if err != nil {
			return entryOut{}, err
		}
		return outOf(entries.Create("create", form.ID, in.Values))
	}).declare("weir:entry_create", node.RequiresForm, node.ProvidesEntry, asTool(describe("Create Entry", "mdi:table-row-plus-after", "Adds an entry to a form.")))
}

func entryUpdate() *node.Processor {
	return writer[valuesIn, entryOut](func(ctx context.Context, entries node.Entries, in valuesIn) (entryOut, error) {
		id, err := selectedID(ctx)
		if err != nil {
			return entryOut{}, err
		}
		return outOf(entries.Update("update", id, in.Values))
	}).declare("weir:entry_update", node.RequiresEntry, node.ProvidesEntry, asTool(describe("Update Entry", "mdi:table-edit", "Sets some of an entry's fields.")))
}

func entryDelete() *node.Processor {
	return writer[struct{}, entryOut](func(ctx context.Context, entries node.Entries, _ struct{}) (entryOut, error) {
		id, err := selectedID(ctx)
		if err != nil {
			return entryOut{}, err
		}
		return outOf(entries.Delete("delete", id))
	}).declare("weir:entry_delete", node.RequiresEntry, asTool(describe("Delete Entry", "mdi:table-row-remove", "Deletes an entry, and gives it as it was.")))
}

// selectedID is a step, since a job that crashed after its write must not need the entry to be there still.
func selectedID(ctx context.Context) (string, error) {
	return node.Step(ctx, "select", func() (string, error) {
		entry, err := node.EntriesFrom(ctx).Selected()
		return entry.ID, err
	})
}
