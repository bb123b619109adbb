package list

import (
	"context"

	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// wholeItem is the key's default. Tags in a default are never resolved, so it arrives as text.
const wholeItem = "{{ item }}"

type duplicatesIn struct {
	Items []any `json:"items" doc:"The list."`
	Key   any   `json:"key" node:"setting" tags:"item" default:"\"{{ item }}\"" doc:"What makes two items the same, such as {{ item.email }}, or a list of such tags. Items whose key is empty are all kept."`
}

type duplicatesOut struct {
	Items      []any `json:"items" doc:"The first item with each key, in their order."`
	Duplicates []any `json:"duplicates" node:"hidden" doc:"The items that were removed."`
}

func removeDuplicates() *node.Processor {
	return node.New("weir:remove_duplicates", keepFirst, node.ResolvesFlowTags, node.ValidatesSettings(checkKey),
		describe("Remove Duplicates", "mdi:playlist-remove", "Keeps the first of the items that are the same."))
}

func keepFirst(ctx context.Context, in duplicatesIn) (out duplicatesOut, err error) {
	keys := in.Items
	if in.Key != wholeItem {
		if keys, err = forItems(ctx, "key", in.Items); err != nil {
			return out, err
		}
		warnIfAbsent(ctx, "the key", keys)
	}
	out.Items, out.Duplicates = rows.Unique(in.Items, keys)
	return out, nil
}

func checkKey(settings *value.Object, _ node.Expressions) []node.Finding {
	c := checker{settings: settings, setting: "key"}
	c.readsItem(`"key"`, settings.Get("key"))
	return c.findings
}
