package subflow

import (
	"context"
	"fmt"
	"slices"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const slowestRate = 1e-6

type mapIn struct {
	Items       []any         `json:"items" node:"required" doc:"The list to work through."`
	WorkflowID  string        `json:"workflow_id" node:"hidden" title:"Workflow" format:"workflow" doc:"The id of the workflow to run for each item."`
	Workflow    *value.Object `json:"workflow" node:"setting" title:"Inline workflow" format:"workflow" doc:"The workflow itself, in place of workflow_id."`
	ItemInput   string        `json:"item_input" node:"setting" default:"item" doc:"The workflow's input that takes the item. If this is empty, each item is an object of inputs."`
	IndexInput  string        `json:"index_input" node:"setting" doc:"The workflow's input that takes the item's index, from 0, if it wants that."`
	InputData   *value.Object `json:"input_data" node:"hidden" doc:"Further inputs, the same for every item."`
	Concurrency int           `json:"concurrency" node:"hidden" default:"10" min:"1" max:"1000" doc:"How many items may have started and not ended."`
	PerSecond   float64       `json:"per_second" node:"hidden" default:"0" min:"0" doc:"How many items may start in a second: 0.5 is one in two seconds. 0 is no limit."`
	OnFailure   string        `json:"on_failure" node:"hidden" default:"stop" enum:"stop,collect" doc:"stop cancels the other items and fails the node. collect runs them all, and lists the failures."`
	Indexes     []int         `json:"indexes" node:"hidden" group:"advanced" doc:"Run only the items at these indexes, such as an earlier map's failed_indexes."`
	Results     []any         `json:"results" node:"hidden" group:"advanced" doc:"With indexes: the earlier results, which are kept for the other items."`
	Listed      bool          `json:"list_runs" node:"setting" group:"advanced" default:"false" doc:"Show each item's run in the list of runs."`
}

type mapOut struct {
	Results       []any         `json:"results" doc:"Each item's outputs, as an object, in the order of the items. It is null for an item that failed."`
	Failures      []itemFailure `json:"failures" doc:"For each item that failed: its index, the item, its run_id and its error."`
	FailedItems   []any         `json:"failed_items" node:"hidden" doc:"The items that failed."`
	FailedIndexes []int         `json:"failed_indexes" node:"hidden" doc:"Their indexes."`
	Success       bool          `json:"success" node:"hidden" doc:"Whether no item failed."`
}

type itemFailure struct {
	Index int           `json:"index"`
	Item  any           `json:"item"`
	RunID string        `json:"run_id"`
	Error *value.Object `json:"error"`
}

func mapItems() *node.Processor {
	return node.New("weir:map", runForEach, node.RunsWorkflows, node.ResolvesFlowTags, node.ValidatesSettings(checkMap),
		node.Description{
			Label: "Map", Summary: "Runs a workflow for each item of a list, several at once, and gives the results in order.",
			Category: "processing", Icon: "mdi:call-split",
		})
}

func checkMap(settings *value.Object, _ node.Expressions) []node.Finding {
	switch named, inline := settings.Text("workflow_id") != "", settings.Object("workflow") != nil; {
	case named && inline:
		return []node.Finding{{Setting: "workflow_id", Message: "It has both a workflow_id and an inline workflow.", Hint: "Remove one of the two."}}
	case !named && !inline && settings.Has("workflow_id"): // Otherwise an edge or a tag gives it.
		return []node.Finding{{Setting: "workflow_id", Message: "It has no workflow to run.", Hint: `Name one in "workflow_id", or write one under "workflow".`}}
	}
	return nil
}

func runForEach(ctx context.Context, in mapIn) (mapOut, error) {
	if err := in.check(); err != nil {
		return mapOut{}, err
	}
	indexes := in.chosen()
	request := node.Children{
		WorkflowID: in.WorkflowID, Inline: in.Workflow, Inputs: make([]*value.Object, len(indexes)),
		Concurrency: in.Concurrency, PerSecond: in.PerSecond, KeepGoing: in.OnFailure == "collect", Unlisted: !in.Listed,
	}
	var err error
	for i, index := range indexes {
		if request.Inputs[i], err = in.inputsFor(index); err != nil {
			return mapOut{}, err
		}
	}
	children, err := node.RunChildren(ctx, request)
	if err != nil {
		return mapOut{}, err
	}
	out := in.gather(ctx, indexes, children)
	switch {
	case out.Success:
	case request.KeepGoing:
		node.Warn(ctx, fmt.Sprintf("%d of %d items failed.", len(out.Failures), len(indexes)))
	default:
		return out, stoppedBy(out, indexes, children)
	}
	return out, nil
}

func (in mapIn) check() error {
	switch {
	case in.WorkflowID != "" && in.Workflow != nil:
		return node.Invalid("The node has both a workflow_id and an inline workflow.")
	case in.PerSecond > 0 && in.PerSecond < slowestRate:
		return node.Invalid("The parameter \"per_second\" must be 0, or at least %f.", slowestRate)
	case in.Results != nil && len(in.Results) != len(in.Items):
		return node.Invalid("There are %d earlier results for %d items.", len(in.Results), len(in.Items))
	}
	for _, index := range in.Indexes {
		if index < 0 || index >= len(in.Items) {
			return node.Invalid("There are %d items, so none has the index %d.", len(in.Items), index)
		}
	}
	return nil
}

// chosen tells no list of indexes, which is all items, from an empty one.
func (in mapIn) chosen() []int {
	if in.Indexes != nil {
		return slices.Compact(slices.Sorted(slices.Values(in.Indexes)))
	}
	all := make([]int, len(in.Items))
	for i := range all {
		all[i] = i
	}
	return all
}

func (in mapIn) inputsFor(index int) (*value.Object, error) {
	inputs, item := in.InputData.Clone(), in.Items[index]
	fields, isObject := item.(*value.Object)
	switch {
	case in.ItemInput != "":
		inputs.Set(in.ItemInput, item)
	case !isObject:
		return nil, node.Invalid("With no item_input, each item must be an object of inputs, and the one at index %d is of type %s.", index, value.TypeOf(item))
	default:
		for name, v := range fields.All() {
			inputs.Set(name, v)
		}
	}
	if in.IndexInput != "" {
		inputs.Set(in.IndexInput, int64(index))
	}
	return inputs, nil
}

func (in mapIn) gather(ctx context.Context, indexes []int, children []node.Child) mapOut {
	out := mapOut{Results: make([]any, len(in.Items)), FailedItems: []any{}}
	copy(out.Results, in.Results)
	for i, child := range children {
		index := indexes[i]
		passOnWarnings(ctx, child)
		if child.Status == completed {
			out.Results[index] = child.Outputs.Clone()
			continue
		}
		out.Results[index] = nil
		out.Failures = append(out.Failures, itemFailure{index, in.Items[index], child.RunID, child.Error})
		out.FailedItems, out.FailedIndexes = append(out.FailedItems, in.Items[index]), append(out.FailedIndexes, index)
	}
	out.Success = len(out.Failures) == 0
	return out
}

// stoppedBy blames the item that failed, and not those that were cancelled for it.
func stoppedBy(out mapOut, indexes []int, children []node.Child) error {
	culprit := slices.IndexFunc(children, func(c node.Child) bool { return c.Error != nil && c.Error.Text("code") != "cancelled" })
	if culprit < 0 {
		culprit = slices.IndexFunc(children, func(c node.Child) bool { return c.Status != completed })
	}
	err := failure(fmt.Sprintf("The item at index %d", indexes[culprit]), children[culprit])
	for key, v := range value.ObjectOf("index", indexes[culprit], "failed_indexes", out.FailedIndexes, "failed_items", out.FailedItems, "results", out.Results).All() {
		err.Details.Set(key, v)
	}
	return err
}
