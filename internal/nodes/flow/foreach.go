package flow

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The engine reads loop_back, and hands back what it has gathered in
// __iterator__. Only FlowDrop's stored types need item_result, which is not read.
type forEachIn struct {
	Items      any           `json:"items" lane:"array" doc:"The list or the collection to go through. An object gives its values, and anything else is one item. Unset, it is the nearest collection upstream."`
	LoopBack   any           `json:"loop_back" node:"port" doc:"Ends a round. Its value is the item's result."`
	ItemResult any           `json:"item_result" node:"closed" doc:"The item's result, where it is not the value on loop_back."`
	Iterator   *value.Object `json:"__iterator__" node:"closed"`
}

type forEachOut struct {
	CurrentItem      any           `json:"current_item" doc:"This round's item."`
	CurrentIndex     int           `json:"current_index" node:"hidden" doc:"Its position, counted from 0."`
	IsFirst          bool          `json:"is_first" node:"hidden" doc:"Whether it is the first item."`
	IsLast           bool          `json:"is_last" node:"hidden" doc:"Whether it is the last item."`
	HasMore          bool          `json:"has_more" doc:"Whether another item follows it."`
	TotalCount       int           `json:"total_count" node:"hidden" round:"every" doc:"The number of items."`
	LoopActive       bool          `json:"loop_active" node:"hidden" round:"every" doc:"True for each item, and false once the loop has finished."`
	CollectedResults []any         `json:"collected_results,omitzero" round:"last" doc:"The items' results in order, once the loop has finished."`
	Done             bool          `json:"done,omitzero" node:"hidden" round:"last" lane:"trigger" doc:"Fires once, when the loop has finished."`
	StateUpdate      *value.Object `json:"state_update" node:"hidden" doc:"The loop's position."`
}

func forEach() *node.Processor {
	return node.New("flowdrop_stategraph:foreach", nextItem, node.IteratesCollection, node.ResolvesFlowTags, node.Description{
		Label:    "ForEach Loop",
		Summary:  "Runs the nodes after it once for each item, and collects what comes back on loop_back.",
		Category: "logic",
		Icon:     "mdi:repeat",
	})
}

// nextItem runs once for each item, so its cost must not grow with their number.
func nextItem(ctx context.Context, in forEachIn) (out forEachOut, err error) {
	rows, err := rowsOf(ctx, in.Items)
	if err != nil {
		return out, err
	}
	position, _ := in.Iterator.Get("index").(int64)
	index := min(int(position), rows.Count)
	for ; index < rows.Count; index++ {
		if out.CurrentItem, out.LoopActive, err = rows.At(index); err != nil {
			return out, err
		} else if out.LoopActive {
			break
		}
		node.Warn(ctx, "A row was skipped, since it has been deleted.")
	}
	out.CurrentIndex, out.TotalCount = index, rows.Count
	out.StateUpdate = value.ObjectOf("iterator", value.ObjectOf("index", index, "total", rows.Count))
	if out.Done = !out.LoopActive; out.Done {
		out.CurrentItem = nil
		if in.Iterator.Get("dropped") != true {
			out.CollectedResults = append([]any{}, in.Iterator.List("results")...)
		}
		return out, nil
	}
	out.IsFirst, out.IsLast = index == 0, index == rows.Count-1
	out.HasMore = !out.IsLast
	return out, nil
}

func rowsOf(ctx context.Context, items any) (*node.Rows, error) {
	if rows, err := node.RowsFrom(ctx); rows != nil || err != nil {
		return rows, err
	}
	switch items := items.(type) {
	case nil:
		return nil, node.Invalid(`There is nothing to go through: "items" is missing or null. Give it a list, even an empty one.`)
	case []any:
		return &node.Rows{Count: len(items), At: func(i int) (any, bool, error) { return items[i], true, nil }}, nil
	case *value.Object:
		return &node.Rows{Count: items.Len(), At: func(i int) (any, bool, error) {
			_, item := items.At(i)
			return item, true, nil
		}}, nil
	}
	return &node.Rows{Count: 1, At: func(int) (any, bool, error) { return items, true, nil }}, nil
}
