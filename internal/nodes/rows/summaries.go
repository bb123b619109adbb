package rows

import "slices"

// Summaries holds the ways to make one value of many, by name. Each but "list"
// passes over the empty values.
var Summaries = map[string]func(values []any) (any, error){
	"count": func(values []any) (any, error) { return int64(len(Filled(values))), nil },
	"count_distinct": func(values []any) (any, error) {
		values = Filled(values)
		distinct, _ := Unique(values, values)
		return int64(len(distinct)), nil
	},
	"sum":     func(values []any) (any, error) { return ofNumbers(Sum)(Filled(values)) },
	"average": ofAny(ofNumbers(Average)),
	"median":  ofAny(ofNumbers(Median)),
	"min":     ofAny(func(values []any) (any, error) { return Sort(values, SortKey{values, false})[0], nil }),
	"max":     ofAny(func(values []any) (any, error) { return Sort(values, SortKey{values, true})[0], nil }),
	"first":   ofAny(func(values []any) (any, error) { return values[0], nil }),
	"last":    ofAny(func(values []any) (any, error) { return values[len(values)-1], nil }),
	"list":    func(values []any) (any, error) { return append([]any{}, values...), nil },
}

// Filled returns the values that are not [Empty].
func Filled(values []any) []any { return slices.DeleteFunc(slices.Clone(values), Empty) }

// ofAny gives null where there is nothing to summarise.
func ofAny(summary func([]any) (any, error)) func([]any) (any, error) {
	return func(values []any) (any, error) {
		if values = Filled(values); len(values) == 0 {
			return nil, nil
		}
		return summary(values)
	}
}

func ofNumbers(summary func([]any) (any, error)) func([]any) (any, error) {
	return func(values []any) (any, error) {
		numbers, err := Numbers(values)
		if err != nil {
			return nil, err
		}
		return summary(numbers)
	}
}
