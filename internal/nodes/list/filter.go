package list

import (
	"cmp"
	"context"
	"fmt"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type condition struct {
	Left     any    `json:"left" doc:"What to test, such as {{ item.status }}."`
	Operator string `json:"operator" default:"equals" enum:"equals,not_equals,contains,not_contains,starts_with,ends_with,in,not_in,greater_than,less_than,greater_than_or_equal,less_than_or_equal,is_empty,is_not_empty" doc:"How to test it."`
	Right    any    `json:"right" doc:"What to compare it with."`
}

type filterIn struct {
	Items      []any       `json:"items" doc:"The list."`
	Conditions []condition `json:"conditions" node:"setting" tags:"item" default:"[]" doc:"The tests for each item."`
	Match      string      `json:"match" node:"hidden" default:"all" enum:"all,any" doc:"How many of the conditions must hold."`
	Expression string      `json:"expression" node:"setting,verbatim" engine:"expression_language" over:"items[]" doc:"A test in ExpressionLanguage that must hold as well. It reads item, index (from 0) and the node's own inputs."`
	expr.Inputs
}

type filterOut struct {
	Items    []any `json:"items" doc:"The items that passed, in their order."`
	Rejected []any `json:"rejected" node:"hidden" doc:"The others."`
	Count    int   `json:"count" node:"hidden" doc:"How many passed."`
}

func filter() *node.Processor {
	return node.New("weir:filter", keepMatching, node.ResolvesFlowTags, node.ValidatesSettings(checkFilter),
		describe("Filter", "mdi:filter-outline", "Keeps the items of a list that pass a test."))
}

func keepMatching(ctx context.Context, in filterIn) (out filterOut, err error) {
	tests := make([]test, len(in.Conditions))
	for i, c := range in.Conditions {
		if tests[i].holds, err = choose("operator", cmp.Or(c.Operator, "equals"), rows.Operators); err != nil {
			return out, err
		}
	}
	variables := in.Variables(nil).Clone()
	for i, item := range in.Items {
		passes, err := in.meetsConditions(ctx, tests, item)
		if err == nil && passes && in.Expression != "" {
			passes, err = in.meetsExpression(ctx, variables, i)
		}
		switch {
		case err != nil:
			return out, err
		case passes:
			out.Items = append(out.Items, item)
		default:
			out.Rejected = append(out.Rejected, item)
		}
	}
	for i, t := range tests {
		if len(in.Items) > 0 && !t.sawValue && in.Conditions[i].Right != nil {
			warnAbsent(ctx, fmt.Sprintf("condition %d", i+1))
		}
	}
	out.Count = len(out.Items)
	return out, nil
}

type test struct {
	holds    func(left, right any) bool
	sawValue bool
}

func (in *filterIn) meetsConditions(ctx context.Context, tests []test, item any) (bool, error) {
	conditions, err := forItem(ctx, "conditions", item)
	held := 0
	for i := range tests {
		left := entry(conditions, i).Get("left")
		tests[i].sawValue = tests[i].sawValue || left != nil
		if tests[i].holds(left, entry(conditions, i).Get("right")) {
			held++
		}
	}
	return held == len(tests) || in.Match == "any" && held > 0, err
}

func (in *filterIn) meetsExpression(ctx context.Context, variables *value.Object, index int) (bool, error) {
	variables.Set("item", in.Items[index])
	variables.Set("index", int64(index))
	result, err := expr.Escaping{}.Eval(ctx, lang.ExpressionLanguage, in.Expression, variables)
	if err != nil {
		return false, expr.Failed(err, "the filter, at index %d", index)
	}
	return php.Truthy(result), nil
}

func checkFilter(settings *value.Object, expressions node.Expressions) []node.Finding {
	c := checker{settings: settings}
	for place, entry := range c.entries("conditions", "left", "operator", "right") {
		c.oneOf(place, "operator", entry, names(rows.Operators))
		if refs(entry) == nil {
			c.readsItem(place, entry.Get("left"))
		}
	}
	variables := expr.InputNames(settings)
	variables.Set("item", nil)
	variables.Set("index", nil)
	e := expr.Checker{Expressions: expressions, Engine: lang.ExpressionLanguage, Setting: "expression", Variables: variables, Findings: c.findings}
	e.Check("", settings.Text("expression"))
	return e.Findings
}
