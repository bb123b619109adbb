package list

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type joinIn struct {
	Left     []any  `json:"left" doc:"A list of objects."`
	Right    []any  `json:"right" doc:"The list of objects to add to them."`
	LeftKey  any    `json:"left_key" node:"setting" tags:"item" doc:"What identifies an item on the left, such as {{ item.customer_id }}, or a list of such tags. An empty key matches nothing."`
	RightKey any    `json:"right_key" node:"setting" tags:"item" doc:"The same for an item on the right."`
	Keep     string `json:"keep" node:"hidden" default:"left" enum:"matches,left,all" doc:"What to give besides the matching pairs: nothing, the left items without a match, or those of both sides."`
}

type joinOut struct {
	Items          []any `json:"items" doc:"One object for each matching pair, in the left list's order. If any pair differs in a field that both have, the right one's is called right_NAME in every item."`
	UnmatchedLeft  []any `json:"unmatched_left" node:"hidden" doc:"The left items without a match."`
	UnmatchedRight []any `json:"unmatched_right" node:"hidden" doc:"The right items without a match."`
}

func joinLists() *node.Processor {
	return node.New("weir:join_lists", joinByKey, node.ResolvesFlowTags, node.ValidatesSettings(checkJoin),
		describe("Join Lists", "mdi:set-center", "Combines the items of two lists that have the same key."))
}

// pair is one item of the result. Either side may be nil.
type pair struct{ left, right *value.Object }

// keyed is an item and the identity of its key, which is "" if it has none.
type keyed struct {
	item *value.Object
	key  string
}

func joinByKey(ctx context.Context, in joinIn) (out joinOut, err error) {
	left, err := withKeys(ctx, "left", in.Left)
	if err != nil {
		return out, err
	}
	right, err := withKeys(ctx, "right", in.Right)
	if err != nil {
		return out, err
	}
	byKey, matched := map[string][]*value.Object{}, map[string]bool{}
	for _, r := range right {
		if r.key != "" {
			byKey[r.key] = append(byKey[r.key], r.item)
		}
	}
	var pairs []pair
	for _, l := range left {
		if matched[l.key] = byKey[l.key] != nil; !matched[l.key] {
			out.UnmatchedLeft = append(out.UnmatchedLeft, l.item)
			if in.Keep != "matches" {
				pairs = append(pairs, pair{left: l.item})
			}
		}
		for _, r := range byKey[l.key] {
			pairs = append(pairs, pair{l.item, r})
		}
		if err := size.CheckItems(len(pairs)); err != nil {
			return out, err
		}
	}
	for _, r := range right {
		if !matched[r.key] {
			out.UnmatchedRight = append(out.UnmatchedRight, r.item)
			if in.Keep == "all" {
				pairs = append(pairs, pair{right: r.item})
			}
		}
	}
	out.Items, err = combine(pairs)
	return out, err
}

func withKeys(ctx context.Context, side string, items []any) ([]keyed, error) {
	keys, err := forItems(ctx, side+"_key", items)
	if err != nil {
		return nil, err
	}
	all := make([]keyed, len(items))
	for i, item := range items {
		var isObject bool
		if all[i].item, isObject = item.(*value.Object); !isObject {
			return nil, node.Invalid("Only objects can be joined, and %q has %.80s at index %d.", side, value.JSON(item), i)
		}
		if rows.IsKey(keys[i]) {
			all[i].key = rows.Identity(keys[i])
		}
	}
	warnIfAbsent(ctx, side+"_key", keys)
	return all, nil
}

func combine(pairs []pair) ([]any, error) {
	var tally size.Tally
	for _, p := range pairs {
		if err := tally.Add([]any{p.left, p.right}); err != nil {
			return nil, err
		}
	}
	renamed := clashes(pairs)
	items := make([]any, len(pairs))
	for i, p := range pairs {
		item := p.left.Clone()
		for name, v := range p.right.All() {
			if other, ok := renamed[name]; ok {
				item.Set(other, v)
			} else if !item.Has(name) {
				item.Set(name, v)
			}
		}
		items[i] = item
	}
	return items, nil
}

// clashes finds a free name for each right field that would overwrite another value.
func clashes(pairs []pair) map[string]string {
	taken, clashing := map[string]bool{}, &value.Object{}
	for _, p := range pairs {
		for name := range p.left.All() {
			taken[name] = true
		}
		for name, v := range p.right.All() {
			taken[name] = true
			if other, ok := p.left.Lookup(name); ok && rows.Identity(v) != rows.Identity(other) {
				clashing.Set(name, nil)
			}
		}
	}
	renamed := map[string]string{}
	for name := range clashing.All() {
		free := name
		for taken[free] {
			free = "right_" + free
		}
		renamed[name], taken[free] = free, true
	}
	return renamed
}

func checkJoin(settings *value.Object, _ node.Expressions) []node.Finding {
	c := checker{settings: settings}
	for _, c.setting = range []string{"left_key", "right_key"} {
		c.readsItem(fmt.Sprintf("%q", c.setting), settings.Get(c.setting))
	}
	return c.findings
}
