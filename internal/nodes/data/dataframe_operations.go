package data

import (
	"context"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type frameIn struct {
	Dataframe *value.Object `json:"dataframe" doc:"A table, in any orient."`
	Operation string        `json:"operation" node:"hidden" default:"head" enum:"head,tail,select,filter,sort,group,aggregate,merge" doc:"sort ascends. group makes an object of lists, with the columns' values joined by | as keys. aggregate gives the count, sum, avg, min and max of each column's numbers. merge changes nothing."`
	Rows      int           `json:"rows" node:"hidden" default:"5" min:"0" doc:"How many rows head and tail keep."`
	Columns   []string      `json:"columns" node:"hidden" default:"[]" doc:"The columns to work on. With none, all of them."`
	Condition string        `json:"condition" node:"hidden,verbatim" engine:"expression_language" over:"dataframe.data[]" doc:"For filter: empty (one of the columns is), not empty (none is), or a test in ExpressionLanguage, which reads the row as item."`
}

type frameOut struct {
	Result     *value.Object `json:"result" doc:"The new dataframe."`
	InputRows  int           `json:"input_rows" node:"hidden" doc:"How many rows came in."`
	OutputRows int           `json:"output_rows" node:"hidden" doc:"How many rows, groups or summaries the result has."`
	Operation  string        `json:"operation" node:"hidden" doc:"As given."`
	Rows       int           `json:"rows" node:"hidden" doc:"As given."`
	Columns    []string      `json:"columns" node:"hidden" doc:"The columns that it worked on."`
}

// wantsEmpty holds the conditions that are no expressions.
var wantsEmpty = map[string]bool{"empty": true, "not empty": false}

func dataframeOperations() *node.Processor {
	return node.New("flowdrop_node_processor:dataframe_operations", operateOnFrame, node.ResolvesFlowTags, node.ValidatesSettings(checkCondition),
		describe("Dataframe Operations", "mdi:table-cog", "Does one thing to a table."))
}

func operateOnFrame(ctx context.Context, in frameIn) (frameOut, error) {
	f, err := readFrame(in.Dataframe)
	if err != nil {
		return frameOut{}, err
	}
	for _, name := range in.Columns {
		if len(f.rows) > 0 && !slices.Contains(f.columns, name) {
			return frameOut{}, node.Invalid("The dataframe has no column %.80q. %s", name, suggest.Hint(name, f.columns))
		}
	}
	if len(in.Columns) == 0 {
		in.Columns = f.columns
	}
	result, err := in.result(ctx, f)
	return frameOut{result, len(f.rows), php.Count(result.Get("data")), in.Operation, in.Rows, in.Columns}, err
}

func (in *frameIn) result(ctx context.Context, f frame) (result *value.Object, err error) {
	places := f.places()
	switch in.Operation {
	case "select":
		f.columns = in.Columns
		return f.holding(narrow(f.rows, in.Columns)), nil
	case "group":
		return frame{columns: f.columns}.holding(grouped(f.items(), in.groupNames(f))), nil
	case "aggregate":
		summaries, err := in.summaries(f)
		return frame{columns: in.Columns}.holding(summaries), err
	case "tail":
		places = places[max(0, len(places)-in.Rows):]
	case "sort":
		keys := make([]rows.SortKey, len(in.Columns))
		for i, name := range in.Columns {
			keys[i].Values = f.column(name)
		}
		places = rows.Sort(places, keys...)
	case "filter":
		places, err = in.matching(ctx, f)
	case "merge":
		node.Warn(ctx, "The operation merge has no second table, so it changes nothing. Use Join Lists.")
	default:
		places = places[:min(in.Rows, len(places))]
	}
	f = f.take(places)
	return f.holding(f.items()), err
}

func (in *frameIn) groupNames(f frame) []any {
	names, parts := make([]any, len(f.rows)), make([]string, len(in.Columns))
	for i, row := range f.rows {
		for j, column := range in.Columns {
			parts[j] = rows.Text(row.Get(column))
		}
		names[i] = strings.Join(parts, "|")
	}
	return names
}

func (in *frameIn) summaries(f frame) (*value.Object, error) {
	summaries := &value.Object{}
	for _, column := range in.Columns {
		var numbers []any
		for _, cell := range f.column(column) {
			if n, ok := rows.Number(cell); ok {
				numbers = append(numbers, n)
			}
		}
		summary := &value.Object{}
		for _, function := range []string{"count", "sum", "average", "min", "max"} {
			v, err := rows.Summaries[function](numbers)
			if err != nil {
				return nil, err
			}
			summary.Set(strings.Replace(function, "average", "avg", 1), v)
		}
		summaries.Set(column, summary)
	}
	return summaries, nil
}

func (in *frameIn) matching(ctx context.Context, f frame) (places []any, err error) {
	if strings.TrimSpace(in.Condition) == "" {
		return nil, node.Invalid("The operation filter needs a condition.")
	}
	for i, row := range f.rows {
		keep, err := in.keeps(ctx, row)
		if err != nil {
			return nil, expr.Failed(err, "the condition, at index %d", i)
		}
		if keep {
			places = append(places, int64(i))
		}
	}
	return places, nil
}

func (in *frameIn) keeps(ctx context.Context, row *value.Object) (bool, error) {
	if wanted, ok := wantsEmpty[in.Condition]; ok {
		return wanted == slices.ContainsFunc(in.Columns, func(name string) bool { return rows.Empty(row.Get(name)) }), nil
	}
	result, err := expr.Escaping{}.Eval(ctx, lang.ExpressionLanguage, in.Condition, value.ObjectOf("item", row))
	return php.Truthy(result), err
}

func checkCondition(settings *value.Object, expressions node.Expressions) []node.Finding {
	c := expr.Checker{Expressions: expressions, Engine: lang.ExpressionLanguage, Setting: "condition", Variables: value.ObjectOf("item", nil)}
	if _, isWord := wantsEmpty[settings.Text("condition")]; !isWord && settings.Text("operation") == "filter" {
		c.Check("", settings.Text("condition"))
	}
	return c.Findings
}
