package entries

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type totalsIn struct {
	Collection any    `json:"collection" node:"port" doc:"The collection. Unless it is wired, the nearest one upstream is read."`
	Field      string `json:"field" node:"required" doc:"The field that holds a number: an entry's, or a path such as order.total."`
}

type totalsOut struct {
	Count   int `json:"count" doc:"How many rows have a number there."`
	Sum     any `json:"sum" lane:"number" doc:"Their sum."`
	Average any `json:"average" lane:"number" doc:"Their mean, or null if there are none."`
	Min     any `json:"min" node:"hidden" lane:"number" doc:"The least, or null."`
	Max     any `json:"max" node:"hidden" lane:"number" doc:"The greatest, or null."`
}

func collectionTotals() *node.Processor {
	return node.New("weir:collection_totals", total, node.ConsumesCollection, node.UsesState, node.ResolvesFlowTags,
		describe("Collection Totals", "mdi:sigma", "Adds up a field over a collection, one row at a time."))
}

func total(ctx context.Context, in totalsIn) (out totalsOut, err error) {
	collection, err := node.RowsFrom(ctx)
	if err != nil {
		return out, err
	}
	var numbers []any
	for i := range collection.Count {
		row, _, err := collection.At(i)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return out, err
		}
		v := fieldOf(row, in.Field)
		n, isNumber := rows.Number(v)
		if !isNumber && !rows.Empty(v) {
			return out, node.Invalid("Row %d has %.80s in %q, which is not a number.", i+1, value.JSON(v), in.Field)
		} else if isNumber {
			numbers = append(numbers, n)
			out.include(n)
		}
	}
	if out.Count < collection.Count {
		node.Warn(ctx, fmt.Sprintf("%d of the %d rows have nothing in %q.", collection.Count-out.Count, collection.Count, in.Field))
	}
	if out.Sum, err = rows.Sum(numbers); err == nil && out.Count > 0 {
		out.Average, err = rows.Average(numbers)
	}
	return out, err
}

func (out *totalsOut) include(n any) {
	if out.Count++; out.Count == 1 || rows.CompareNumbers(n, out.Min) < 0 {
		out.Min = n
	}
	if out.Count == 1 || rows.CompareNumbers(n, out.Max) > 0 {
		out.Max = n
	}
}

func fieldOf(row any, field string) any {
	if entry, _ := row.(*value.Object); entry.Object("values").Has(field) {
		return entry.Object("values").Get(field)
	}
	v, _ := tags.Walk(row, strings.Split(field, "."))
	return v
}
