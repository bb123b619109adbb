package list

import (
	"cmp"
	"context"
	"fmt"

	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type sortKey struct {
	Key   any    `json:"key" doc:"What to sort by, such as {{ item.price }}."`
	Order string `json:"order" default:"ascending" enum:"ascending,descending" doc:"Which way."`
}

type sortIn struct {
	Items []any     `json:"items" doc:"The list."`
	By    []sortKey `json:"by" node:"setting" tags:"item" default:"[]" doc:"The keys, the most important first. With none, the items themselves ascend."`
}

type sortOut struct {
	Items []any `json:"items" doc:"The sorted list. Items that tie keep their order."`
}

var descends = map[string]bool{"ascending": false, "descending": true}

func sort() *node.Processor {
	return node.New("weir:sort", sortItems, node.ResolvesFlowTags, node.ValidatesSettings(checkSort),
		describe("Sort", "mdi:sort", "Puts a list in order, by one key or several."))
}

func sortItems(ctx context.Context, in sortIn) (sortOut, error) {
	if len(in.By) == 0 {
		return sortOut{rows.Sort(in.Items, rows.SortKey{Values: in.Items})}, nil
	}
	by, err := forItems(ctx, "by", in.Items)
	if err != nil {
		return sortOut{}, err
	}
	keys := make([]rows.SortKey, len(in.By))
	for i, key := range in.By {
		if keys[i].Descending, err = choose("order", cmp.Or(key.Order, "ascending"), descends); err != nil {
			return sortOut{}, err
		}
		keys[i].Values = members(by, i, "key")
		warnIfAbsent(ctx, fmt.Sprintf("key %d", i+1), keys[i].Values)
	}
	return sortOut{rows.Sort(in.Items, keys...)}, nil
}

func checkSort(settings *value.Object, _ node.Expressions) []node.Finding {
	c := checker{settings: settings}
	for place, entry := range c.entries("by", "key", "order") {
		c.readsItem("the key in "+place, entry.Get("key"))
		c.oneOf(place, "order", entry, names(descends))
	}
	return c.findings
}
