package calc

import (
	"context"
	"math"
	"slices"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/node"
)

type calculatorIn struct {
	Values    []any  `json:"values" doc:"The numbers. Text that is a number counts as one."`
	Operation string `json:"operation" default:"add" enum:"add,subtract,multiply,divide,power,sqrt,average,min,max,median,mode" doc:"What to work out. subtract and divide go from left to right, power takes two values and sqrt one. Of several modes, the first is given."`
	Precision int    `json:"precision" node:"hidden" default:"2" min:"0" max:"15" doc:"The decimals to round to. Halves go away from zero."`
}

type calculatorOut struct {
	Result    any    `json:"result" lane:"number" doc:"The answer. A whole one is an integer."`
	Values    []any  `json:"values" node:"hidden" doc:"The values, as numbers."`
	Operation string `json:"operation" node:"hidden" doc:"As given."`
	Precision int    `json:"precision" node:"hidden" doc:"As given."`
}

func calculator() *node.Processor {
	return node.New("flowdrop_node_processor:calculator", calculate, node.ResolvesFlowTags,
		describe("Calculator", "mdi:calculator", "Does arithmetic or statistics on a list of numbers."))
}

func calculate(_ context.Context, in calculatorIn) (calculatorOut, error) {
	numbers, err := rows.Numbers(in.Values)
	if err != nil {
		return calculatorOut{}, err
	}
	result, err := operate(in.Operation, numbers)
	if err != nil {
		return calculatorOut{}, err
	}
	if f, ok := result.(float64); ok {
		result = rows.Plain(php.Round(f, in.Precision))
	}
	result, err = rows.Finite(result)
	return calculatorOut{result, numbers, in.Operation, in.Precision}, err
}

func operate(operation string, numbers []any) (any, error) {
	if wanted := map[string]int{"power": 2, "sqrt": 1}[operation]; wanted > 0 && len(numbers) != wanted {
		return nil, node.Invalid("The number of values for %s must be %d, and is %d.", operation, wanted, len(numbers))
	}
	if len(numbers) == 0 && operation != "add" {
		return nil, node.Invalid("The operation %s needs at least one value.", operation)
	}
	switch operation {
	case "subtract":
		return fold(numbers, php.Subtract)
	case "multiply":
		return fold(numbers, php.Multiply)
	case "divide":
		return fold(numbers, php.Divide)
	case "power":
		return fold(numbers, php.Power)
	case "sqrt":
		return rows.Finite(math.Sqrt(php.Float(numbers[0])))
	case "average":
		return rows.Average(numbers)
	case "min":
		return slices.MinFunc(numbers, rows.CompareNumbers), nil
	case "max":
		return slices.MaxFunc(numbers, rows.CompareNumbers), nil
	case "median":
		return rows.Median(numbers)
	case "mode":
		return slices.MaxFunc(rows.GroupBy(numbers, numbers), func(a, b rows.Group) int { return len(a.Items) - len(b.Items) }).Key, nil
	default:
		return rows.Sum(numbers)
	}
}

func fold(numbers []any, combine func(a, b any) (any, error)) (result any, err error) {
	result = numbers[0]
	for _, n := range numbers[1:] {
		if result, err = combine(result, n); err != nil {
			return nil, &node.Error{Code: "not_a_number", Message: "There is no result: " + err.Error() + "."}
		}
	}
	return rows.Finite(result)
}
