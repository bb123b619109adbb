// Package entries holds the nodes that work on forms' entries.
package entries

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{
		entryTrigger(), entryQuery(), entryLoad(), entryCondition(), entryCreate(), entryUpdate(), entryDelete(),
		collectionTotals(), formNotification(), entityQuery(), entitySave(), entityContext(),
	}
}

// describe lets a node run unasked, since a write to Weir's own store happens once without an intent.
func describe(label, icon, summary string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "forms", Icon: icon, Confirmation: "skip"}
}

func asTool(d node.Description) node.Description {
	d.Tool = true
	return d
}

type entryOut struct {
	Entry  node.Entry    `json:"entry" doc:"The entry: its id, form_id, values, revision, created_at and changed_at."`
	Values *value.Object `json:"values" doc:"Its values, by field."`
}

func outOf(entry node.Entry, err error) (entryOut, error) { return entryOut{entry, entry.Values}, err }

// writer is a node's function, given the entries that it writes to.
type writer[In, Out any] func(ctx context.Context, entries node.Entries, in In) (Out, error)

// declare makes a node whose stand-in rehearses the same write.
func (write writer[In, Out]) declare(id string, contracts ...node.Contract) *node.Processor {
	rehearse := node.StandIn(func(ctx context.Context, in In) (Out, error) {
		node.TestNote(ctx, "No entry was changed. Only this run's later steps see the change, and no query does.")
		return write(ctx, node.EntriesFrom(ctx).Rehearsal(), in)
	})
	return node.New(id, func(ctx context.Context, in In) (Out, error) { return write(ctx, node.EntriesFrom(ctx), in) },
		append(contracts, node.UsesState, node.ResolvesFlowTags, rehearse)...)
}
