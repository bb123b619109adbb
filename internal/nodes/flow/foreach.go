package flow

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The engine reads loop_back and item_result, and hands back what it has
// gathered in __iterator__.
type forEachIn struct {
	Items      any           `json:"items" lane:"array" doc:"The list to go through. An object gives its values, and anything else is one item."`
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
func nextItem(_ context.Context, in forEachIn) (forEachOut, error) {
	if in.Items == nil {
		return forEachOut{}, &node.Error{
			Code:    "invalid_parameter",
			Message: `There is nothing to go through: "items" is missing or null. Give it a list, even an empty one.`,
		}
	}
	position, _ := in.Iterator.Get("index").(int64)
	total, itemAt := itemsOf(in.Items)
	index := min(int(position), total)
	out := forEachOut{
		CurrentIndex: index,
		TotalCount:   total,
		StateUpdate:  value.ObjectOf("iterator", value.ObjectOf("index", index, "total", total)),
	}
	if index == total {
		out.Done = true
		out.CollectedResults = append([]any{}, in.Iterator.List("results")...)
		return out, nil
	}
	out.CurrentItem = itemAt(index)
	out.LoopActive = true
	out.IsFirst = index == 0
	out.IsLast = index == total-1
	out.HasMore = !out.IsLast
	return out, nil
}

func itemsOf(items any) (total int, itemAt func(int) any) {
	switch items := items.(type) {
	case []any:
		return len(items), func(i int) any { return items[i] }
	case *value.Object:
		return items.Len(), func(i int) any {
			_, item := items.At(i)
			return item
		}
	}
	return 1, func(int) any { return items }
}
