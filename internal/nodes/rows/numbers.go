package rows

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Number returns v as an int64 or a float64, if it is a number or the text of one.
func Number(v any) (n any, ok bool) {
	switch v := v.(type) {
	case int64, float64:
		return v, true
	case string:
		n, ok = php.Numeric(v)
		return n, ok && !math.IsInf(php.Float(n), 0)
	}
	return nil, false
}

// Numbers converts each value, and names the first that is no number.
func Numbers(values []any) ([]any, error) {
	numbers := make([]any, len(values))
	for i, v := range values {
		var ok bool
		if numbers[i], ok = Number(v); !ok {
			return nil, &node.Error{Code: "not_a_number", Message: fmt.Sprintf("The value %.80s is not a number.", value.JSON(v))}
		}
	}
	return numbers, nil
}

// Plain turns a whole float64 into an int64, so that it is written 5 and not 5.0.
func Plain(n any) any {
	if f, ok := n.(float64); ok && f == math.Trunc(f) && math.Abs(f) <= 1<<53 {
		return int64(f)
	}
	return n
}

// CompareNumbers is exact, even between an integer and a float that is near it.
func CompareNumbers(a, b any) int {
	x, aIsWhole := a.(int64)
	y, bIsWhole := b.(int64)
	if aIsWhole && bIsWhole {
		return cmp.Compare(x, y)
	}
	if order := cmp.Compare(php.Float(a), php.Float(b)); order != 0 || aIsWhole == bIsWhole {
		return order
	}
	return exactly(a).Cmp(exactly(b))
}

func exactly(n any) *big.Rat {
	if whole, ok := n.(int64); ok {
		return big.NewRat(whole, 1)
	}
	return new(big.Rat).SetFloat64(php.Float(n))
}

// Sum adds numbers as they are written, so that 0.1 and 0.2 make 0.3.
func Sum(numbers []any) (any, error) { return nearest(total(numbers)) }

// Average is the mean of at least one number.
func Average(numbers []any) (any, error) {
	sum := total(numbers)
	return nearest(sum.Quo(sum, big.NewRat(int64(len(numbers)), 1)))
}

// Median is the middle of at least one number.
func Median(numbers []any) (any, error) {
	sorted := slices.SortedFunc(slices.Values(numbers), CompareNumbers)
	return Average(sorted[(len(sorted)-1)/2 : len(sorted)/2+1])
}

func total(numbers []any) *big.Rat {
	sum, whole, term := new(big.Rat), new(big.Int), new(big.Rat)
	for _, n := range numbers {
		if i, ok := n.(int64); ok {
			whole.Add(whole, big.NewInt(i))
		} else if _, ok := term.SetString(value.JSON(n)); ok {
			sum.Add(sum, term)
		}
	}
	return sum.Add(sum, term.SetInt(whole))
}

func nearest(r *big.Rat) (any, error) {
	if r.IsInt() && r.Num().IsInt64() {
		return r.Num().Int64(), nil
	}
	f, _ := r.Float64()
	return Finite(f)
}

// Finite refuses a result that JSON cannot hold.
func Finite(n any) (any, error) {
	if f := php.Float(n); math.IsInf(f, 0) || math.IsNaN(f) {
		return nil, &node.Error{Code: "not_a_number", Message: "The result is too large, or is not a real number."}
	}
	return n, nil
}
