package data

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type operationsIn struct {
	Data      []any  `json:"data" doc:"The rows."`
	Operation string `json:"operation" node:"hidden" default:"filter" enum:"filter,sort,group,map,reduce,unique,slice,merge" doc:"filter keeps the rows whose field meets the condition. sort descends if value is desc. group makes an object of lists. map sets the field to value. reduce adds the field up, from value. unique keeps the first row for each value of the field. slice takes value rows from the offset in key. merge joins the inner lists, or objects."`
	Key       string `json:"key" node:"hidden" doc:"The field, or a property path to it. Without one, the row itself."`
	Condition string `json:"condition" node:"hidden" default:"equals" enum:"equals,not_equals,contains,greater_than,less_than,greater_than_or_equal,less_than_or_equal,is_empty,is_not_empty" doc:"How filter compares the field with value."`
	Value     any    `json:"value" node:"hidden" doc:"The operand."`
}

type operationsOut struct {
	Result      any    `json:"result" doc:"A list; an object from group or from merging objects; a number from reduce."`
	InputCount  int    `json:"input_count" node:"hidden" doc:"How many rows came in."`
	OutputCount int    `json:"output_count" node:"hidden" doc:"How many items or keys the result has, or 1."`
	Operation   string `json:"operation" node:"hidden" doc:"As given."`
}

func dataOperations() *node.Processor {
	return node.New("flowdrop_node_processor:data_operations", operateOnRows, node.ResolvesFlowTags,
		describe("Data Operations", "mdi:format-list-checks", "Does one thing to a list of rows. The list nodes do more."))
}

func operateOnRows(ctx context.Context, in operationsIn) (operationsOut, error) {
	result, err := in.result(ctx)
	out := operationsOut{result, len(in.Data), 1, in.Operation}
	if php.IsArray(result) {
		out.OutputCount = php.Count(result)
	}
	return out, err
}

func (in *operationsIn) result(ctx context.Context) (any, error) {
	switch in.Operation {
	case "map":
		return in.setField()
	case "slice":
		return in.slice()
	case "merge":
		return mergeRows(in.Data)
	}
	fields, err := follow(ctx, in.Key, in.Data)
	if err != nil {
		return nil, err
	}
	if len(fields) > 0 && !slices.ContainsFunc(fields, func(v any) bool { return v != nil }) && !strings.HasSuffix(in.Condition, "_empty") {
		node.Warn(ctx, fmt.Sprintf("No row has a value for the key %.80q.", in.Key))
	}
	switch in.Operation {
	case "sort":
		descending := strings.HasPrefix(strings.ToLower(value.Text(in.Value)), "desc")
		return rows.Sort(in.Data, rows.SortKey{Values: fields, Descending: descending}), nil
	case "group":
		return grouped(in.Data, fields), nil
	case "reduce":
		return rows.Summaries["sum"](append(fields, in.Value))
	case "unique":
		first, _ := rows.Unique(in.Data, fields)
		return append([]any{}, first...), nil
	default:
		return in.filter(fields)
	}
}

func (in *operationsIn) filter(fields []any) (any, error) {
	holds, kept := rows.Operators[in.Condition], []any{}
	if holds == nil {
		return nil, node.Invalid("The operation filter needs a condition.")
	}
	for i, row := range in.Data {
		if holds(fields[i], in.Value) {
			kept = append(kept, row)
		}
	}
	return kept, nil
}

func (in *operationsIn) setField() (any, error) {
	if in.Key == "" {
		return nil, node.Invalid("The operation map needs a key to set.")
	}
	all, err := objects(in.Data)
	if err != nil {
		return nil, err
	}
	changed := make([]any, len(all))
	for i, row := range all {
		row = row.Clone()
		row.Set(in.Key, in.Value)
		changed[i] = row
	}
	return changed, size.Check(changed)
}

func (in *operationsIn) slice() (any, error) {
	bounds := []int64{0, math.MaxInt32}
	for i, given := range []any{in.Key, in.Value} {
		n, _ := rows.Number(given)
		if whole, ok := rows.Plain(n).(int64); ok {
			bounds[i] = whole
		} else if !rows.Empty(given) {
			return nil, node.Invalid("For slice, key is the offset and value the length, and %.80s is no whole number.", value.JSON(given))
		}
	}
	from, to := php.Bounds(len(in.Data), bounds[0], bounds[1])
	return append([]any{}, in.Data[from:to]...), nil
}

func mergeRows(items []any) (any, error) {
	if all, err := objects(items); err == nil && len(all) > 0 {
		merged := &value.Object{}
		for _, object := range all {
			for key, v := range object.All() {
				merged.Set(key, v)
			}
		}
		return merged, nil
	}
	merged := []any{}
	for _, item := range items {
		inner, isList := item.([]any)
		if !isList {
			inner = []any{item}
		}
		if err := size.CheckItems(len(merged) + len(inner)); err != nil {
			return nil, err
		}
		merged = append(merged, inner...)
	}
	return merged, nil
}
