package calc

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
)

// The bounds keep to the integers that a float64 holds exactly.
type rangeIn struct {
	Start float64 `json:"start" default:"1" min:"-1e15" max:"1e15" doc:"The first number."`
	End   float64 `json:"end" node:"required" min:"-1e15" max:"1e15" doc:"The last number, if a step lands on it."`
	Step  float64 `json:"step" default:"1" min:"-1e15" max:"1e15" doc:"What to add each time. A negative step counts down, and one that leads away from the end gives an empty list."`
}

type rangeOut struct {
	Items []any `json:"items" doc:"The numbers."`
	Count int   `json:"count" node:"hidden" doc:"How many there are."`
	Start any   `json:"start" node:"hidden" lane:"number" doc:"As given."`
	End   any   `json:"end" node:"hidden" lane:"number" doc:"As given."`
	Step  any   `json:"step" node:"hidden" lane:"number" doc:"As given."`
}

func numberRange() *node.Processor {
	return node.New("flowdrop_node_processor:range", count, node.ResolvesFlowTags,
		describe("Range", "mdi:numeric", "Lists the numbers from a start to an end."))
}

func count(ctx context.Context, in rangeIn) (rangeOut, error) {
	if in.Step == 0 {
		return rangeOut{}, node.Invalid("The step must not be 0.")
	}
	places := max(decimals(in.Start), decimals(in.Step))
	at := func(i float64) float64 {
		if places == 0 {
			return in.Start + i*in.Step
		}
		return php.Round(in.Start+i*in.Step, places) // Three steps of 0.1 make 0.3.
	}
	last := math.Round((in.End - in.Start) / in.Step)
	if overshoot := at(last) - in.End; overshoot != 0 && (overshoot > 0) == (in.Step > 0) {
		last--
	}
	length := int(max(0, min(last+1, size.Items+1)))
	if err := size.CheckItems(length); err != nil {
		return rangeOut{}, err
	}
	out := rangeOut{make([]any, length), length, rows.Plain(in.Start), rows.Plain(in.End), rows.Plain(in.Step)}
	if last < -1 { // From 1 to 0 is the usual way to ask for nothing.
		node.Warn(ctx, fmt.Sprintf("The list is empty, because steps of %v from %v lead away from %v.", out.Step, out.Start, out.End))
	}
	for i := range out.Items {
		out.Items[i] = rows.Plain(at(float64(i)))
	}
	return out, nil
}

func decimals(f float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(f, 'f', -1, 64), ".")
	return len(fraction)
}
