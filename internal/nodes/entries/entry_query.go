package entries

import (
	"context"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type queryIn struct {
	conditions
	Search string `json:"search" node:"hidden" default:"" doc:"Text that one of an entry's values must hold, in any case."`
	Sort   string `json:"sort" node:"hidden" default:"created_at" doc:"The field to sort by."`
	Order  string `json:"order" node:"hidden" default:"ascending" enum:"ascending,descending" doc:"The direction of the sort."`
	Limit  int    `json:"limit"`
}

type queryOut struct {
	Collection node.Collection `json:"collection" doc:"The entries that matched, for a ForEach or another node that reads a collection."`
	FormID     string          `json:"form_id" title:"Form ID" doc:"The form's id, which the nodes after it go by."`
}

func entryQuery() *node.Processor {
	return node.New("weir:entry_query", query, node.RequiresForm, node.ProvidesForm, node.ProvidesCollection(entryAt),
		node.UsesState, node.ResolvesFlowTags, node.ValidatesSettings(checkConditions),
		asTool(describe("Find Entries", "mdi:table-search", "Finds a form's entries that pass some tests.")))
}

// query fixes which entries match, so that a loop that changes them neither misses nor repeats one.
func query(ctx context.Context, in queryIn) (out queryOut, err error) {
	form, err := node.EntriesFrom(ctx).SelectedForm()
	if err != nil {
		return out, err
	}
	matches, err := in.test(form, ownFields)
	if err != nil {
		return out, err
	}
	term := strings.ToLower(strings.TrimSpace(in.Search))
	numbers, err := find(ctx, form, ownFields, in.Sort, in.Order == "descending", func(e node.Entry) bool {
		return matches(e) && (term == "" || strings.Contains(forms.SearchText(e), term))
	})
	if in.Limit > 0 {
		numbers = numbers[:min(in.Limit, len(numbers))]
	}
	return queryOut{node.Collection{Count: len(numbers), Handle: pack(numbers)}, form.ID}, err
}

// find returns the numbers of the entries that match, in order.
func find(ctx context.Context, form node.EntryForm, own map[string]reader, sort string, descending bool, matches func(node.Entry) bool) ([]int64, error) {
	var key reader
	if sort != "" && (sort != "created_at" || form.Schema.Object("properties").Has(sort)) { // A scan is in that order already.
		var err error
		if key, err = readerOf(form, sort, own); err != nil {
			return nil, err
		}
	}
	var numbers []int64
	var keys, keyed []any
	err := node.EntriesFrom(ctx).Scan(form.ID, func(number int64, e node.Entry) {
		if !matches(e) {
			return
		} else if numbers = append(numbers, number); key != nil {
			keys, keyed = append(keys, key(e)), append(keyed, number)
		}
	})
	if key == nil && descending {
		slices.Reverse(numbers)
	}
	for i, number := range rows.Sort(keyed, rows.SortKey{Values: keys, Descending: descending}) {
		numbers[i] = number.(int64)
	}
	return numbers, err
}

func entryAt(ctx context.Context, handle any, index int) (any, bool, error) {
	return node.EntriesFrom(ctx).At(unpack(value.Text(handle), index))
}
