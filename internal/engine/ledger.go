package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// ledger holds the tool calls that have been made, by key (RT-TOOL-9).
type ledger map[string]*entry

type entry struct {
	Job   int
	Place string
	// Result is nil until the job has finished.
	Result *node.ToolResult
}

// runsOwn starts the keys in the run's ledger. The others are in their caller's, and end with it.
const runsOwn = "id:"

func (r *Run) ledgerOf(caller *job, key string) *ledger {
	if strings.HasPrefix(key, runsOwn) {
		return &r.Ledger
	}
	return &caller.Ledger
}

func (r *Run) entry(caller *job, key string) *entry { return (*r.ledgerOf(caller, key))[key] }

// enter makes a job of each call that was not refused.
func (r *Run) enter(caller *job, calls []ToolCall) {
	for _, call := range calls {
		book, made := r.ledgerOf(caller, call.Key), &entry{Job: call.Job, Place: call.Place}
		if *book == nil {
			*book = ledger{}
		}
		(*book)[call.Key] = made
		if call.Refusal != "" {
			made.Result = &node.ToolResult{Error: call.Refusal}
			continue
		}
		tool := toolOf(caller, call.Node)
		j := &job{Job: r.sched.Call(tool, caller.Job), Rank: tool.Rank, Call: &call}
		if !tool.Has(node.OffersTools) {
			j.Inputs = merged(call.Arguments, j.Inputs)
		}
		r.Open[j.Ordinal], r.queue = j, append(r.queue, j)
	}
}

func toolOf(caller *job, nodeID string) *plan.Tool {
	if i := slices.IndexFunc(caller.Node.Tools, func(t *plan.Tool) bool { return t.ID == nodeID }); i >= 0 {
		return caller.Node.Tools[i]
	}
	return nil
}

// await has a job wait for those of these tool jobs that have not finished.
func (r *Run) await(j *job, tools []int) {
	j.InFlight, j.RetryAt, j.Waiting = false, 0, true
	j.Awaits = slices.DeleteFunc(slices.Clone(tools), func(ordinal int) bool { return r.Open[ordinal] == nil })
	if len(j.Awaits) == 0 {
		r.wake(j)
	}
}

// answer writes a tool job's outcome in its ledger, and wakes whoever has nothing else to wait for.
func (r *Run) answer(j *job, finished *Record) {
	r.ArtifactCount += len(finished.Artifacts)
	for _, artifact := range finished.Artifacts {
		r.ArtifactBytes += len(value.JSON(artifact.Payload))
	}
	if caller := r.Open[j.Call.Caller]; caller != nil || strings.HasPrefix(j.Call.Key, runsOwn) {
		r.entry(caller, j.Call.Key).Result = ResultOf(finished)
	}
	for _, waiter := range r.openJobs() {
		if slices.Contains(waiter.Awaits, j.Ordinal) {
			r.await(waiter, waiter.Awaits)
		}
	}
}

// ResultOf gives what the caller of a finished tool job is told.
func ResultOf(finished *Record) *node.ToolResult {
	switch f := finished.Failure; {
	case f == nil:
		outputs := finished.Outputs.Clone()
		outputs.Delete(catalog.OutputBranches)
		outputs.Delete(catalog.OutputStateUpdate)
		return &node.ToolResult{Outputs: outputs, Artifacts: finished.Artifacts}
	case f.Code == CodeDeclined: // RT-GATE-5
		return &node.ToolResult{Error: fmt.Sprintf("A person declined this call to %q, so it did not run. Do not repeat it unless you are asked to.", finished.Call.Name)}
	default:
		return &node.ToolResult{Error: f.Message}
	}
}
