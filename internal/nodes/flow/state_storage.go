package flow

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type stateIn struct {
	Operation string        `json:"operation" node:"required,hidden" default:"get" enum:"get,set,increment,decrement,append,delete" doc:"What to do with the key."`
	Key       string        `json:"key" doc:"The name under which the value is kept."`
	Value     any           `json:"value" doc:"What to set, or to append as one item."`
	Default   any           `json:"default" node:"hidden" doc:"Stands in for a key that holds nothing."`
	Amount    float64       `json:"amount" node:"hidden" default:"1" doc:"The step of increment and decrement."`
	Data      *value.Object `json:"__data__" node:"closed"`
}

type stateOut struct {
	Value       any           `json:"value" doc:"The key's value after the operation."`
	Exists      bool          `json:"exists" doc:"Whether the key held a value before the operation. Null counts as none."`
	Key         string        `json:"key" doc:"The key."`
	Operation   string        `json:"operation" doc:"The operation."`
	StateUpdate *value.Object `json:"state_update,omitzero" node:"hidden" doc:"The change to the run's shared state."`
}

func stateStorage() *node.Processor {
	return node.New("flowdrop_stategraph:state_storage", useState, node.UsesState, node.ResolvesFlowTags, node.Description{
		Label:    "State Storage",
		Summary:  "Reads or changes a value that all the nodes of a run share.",
		Category: "logic",
		Icon:     "mdi:database-outline",
	})
}

func useState(_ context.Context, in stateIn) (out stateOut, err error) {
	if in.Key == "" {
		return out, node.Invalid(`The "key" is empty. Name the value to read or change.`)
	}
	held := in.Data.Get(in.Key)
	out = stateOut{Exists: held != nil, Key: in.Key, Operation: in.Operation}
	if held == nil {
		held = in.Default
	}
	switch in.Operation {
	case "set":
		out.Value = in.Value
	case "increment":
		out.Value, err = in.added(held, in.Amount)
	case "decrement":
		out.Value, err = in.added(held, -in.Amount)
	case "append":
		out.Value, err = in.appended(held)
	case "delete":
		// Updates are merged into the state (SG-1), so a key is emptied with null.
	default:
		out.Value = held
		return out, nil
	}
	change := value.NewObject(1)
	change.Set(in.Key, out.Value)
	out.StateUpdate = value.NewObject(1)
	out.StateUpdate.Set("data", change)
	return out, err
}

// added keeps a counter an exact integer for as long as its steps are whole.
func (in stateIn) added(held any, amount float64) (any, error) {
	if held == nil {
		held = int64(0)
	}
	if count, ok := held.(int64); ok && amount == math.Trunc(amount) && math.Abs(amount) < math.MaxInt64 {
		sum := count + int64(amount)
		if (sum < count) != (amount < 0) {
			return nil, &node.Error{Code: "invalid_state", Message: fmt.Sprintf("The counter %q no longer fits a 64-bit integer.", in.Key)}
		}
		return sum, nil
	}
	number, ok := value.Number(held)
	if !ok {
		return nil, in.wrongType(held, "a number")
	}
	return number + amount, nil
}

func (in stateIn) appended(held any) (any, error) {
	list, ok := held.([]any)
	if !ok && held != nil {
		return nil, in.wrongType(held, "a list")
	}
	return append(slices.Clip(list), in.Value), nil // Earlier jobs still hold the old list.
}

func (in stateIn) wrongType(held any, wanted string) error {
	return &node.Error{
		Code:    "invalid_state",
		Message: fmt.Sprintf("The operation %s needs %s, but %q holds %.200s.", in.Operation, wanted, in.Key, value.JSON(held)),
	}
}
