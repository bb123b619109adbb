package subflow

import (
	"context"
	"fmt"
	"time"

	"github.com/weirflow/weir/node"
)

type retrieverIn struct {
	SessionID string `json:"session_id" node:"required" title:"Session ID" doc:"What a workflow_executor of this run gave in the mode job_async."`
	Wait      bool   `json:"wait_for_completion" node:"hidden" default:"true" doc:"Wait for the child to end."`
	Timeout   int    `json:"timeout" node:"hidden" default:"300" min:"1" max:"3600" doc:"How many seconds to wait. The child goes on after that."`
	polling
}

type retrieverOut struct {
	outcome
	Success  bool    `json:"success" doc:"Whether the child completed."`
	Status   string  `json:"status" doc:"completed, failed or cancelled; timeout if the wait ran out; running if the node does not wait."`
	WaitedMS float64 `json:"wait_time_ms" node:"hidden" doc:"How many milliseconds the node waited."`
}

func resultsRetriever() *node.Processor {
	return node.New("flowdrop_workflow_executor:workflow_results_retriever", retrieve, node.RunsWorkflows, node.ResolvesFlowTags,
		node.Description{
			Label: "Workflow Results", Summary: "Reports how a workflow that was started earlier went. A child's failure does not fail it.",
			Category: "processing", Icon: "mdi:tray-arrow-down", Tool: true, UnifiedPorts: true,
		})
}

func retrieve(ctx context.Context, in retrieverIn) (retrieverOut, error) {
	now := node.JobFrom(ctx).Now
	began, err := node.Step(ctx, "began", func() (time.Time, error) { return now(), nil })
	if err != nil {
		return retrieverOut{}, err
	}
	until := began
	if in.Wait {
		until = began.Add(time.Duration(in.Timeout) * time.Second)
	}
	child, err := node.AwaitChild(ctx, in.SessionID, until)
	passOnWarnings(ctx, child)
	out := retrieverOut{outcomeOf(child), child.Status == completed, child.Status, float64(now().Sub(began).Milliseconds())}
	if child.Status == running && in.Wait {
		out.Status, out.ErrorMessage = "timeout", fmt.Sprintf("The workflow had not ended after %d s.", in.Timeout)
	}
	return out, err
}
