package subflow

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// polling is a setting of FlowDrop's, which its exports hold.
type polling struct {
	PollIntervalMS int `json:"poll_interval_ms" node:"hidden" group:"advanced" title:"Poll interval" default:"2000" min:"100" max:"30000" doc:"Has no effect: a child's end wakes its parent at once."`
}

type executorIn struct {
	WorkflowID string        `json:"workflow_id" node:"required,hidden" title:"Workflow" format:"workflow" doc:"The id of the workflow to run."`
	InputData  *value.Object `json:"input_data" default:"{}" doc:"Its inputs, by name."`
	Mode       string        `json:"execution_mode" node:"hidden" default:"job_fire_forget" initial:"job" enum:"job,job_async,job_fire_forget" doc:"job waits for the child, and fails if that does. job_async goes on, and gives a session_id to collect the outcome by. job_fire_forget goes on, and keeps no outcome."`
	Timeout    int           `json:"timeout" node:"hidden" default:"300" min:"1" max:"3600" doc:"How many seconds the child may work in the mode job. Its waits for people and timers do not count."`
	polling
}

type outcome struct {
	Outputs      *value.Object `json:"outputs" doc:"The child's outputs, by name. Empty until it has ended."`
	ErrorMessage string        `json:"error_message" doc:"Why the child did not complete, or else empty."`
}

func outcomeOf(child node.Child) outcome {
	return outcome{child.Outputs.Clone(), child.Error.Text("message")}
}

type executorOut struct {
	outcome
	Success   bool    `json:"success" doc:"True once the child has completed or, if the node does not wait, has started."`
	Status    string  `json:"status" doc:"completed, or running if the node does not wait."`
	SessionID string  `json:"session_id" node:"hidden" title:"Session ID" doc:"The id of the child's run."`
	JobID     string  `json:"job_id" node:"hidden" title:"Job ID" doc:"The id of this job."`
	TookMS    float64 `json:"execution_time_ms" node:"hidden" doc:"Milliseconds from the child's start to its end."`
}

func executor() *node.Processor {
	return node.New("flowdrop_workflow_executor:workflow_executor", execute, node.RunsWorkflows, node.ResolvesFlowTags,
		node.Description{
			Label: "Workflow Executor", Summary: "Starts another workflow, and waits for it or not.",
			Category: "processing", Icon: "mdi:sitemap", Tool: true, UnifiedPorts: true,
		})
}

func execute(ctx context.Context, in executorIn) (executorOut, error) {
	request := node.Children{WorkflowID: in.WorkflowID, Inputs: []*value.Object{in.InputData.Clone()}}
	if in.Mode == modeAsync || in.Mode == modeForget {
		request.Detached, request.Forgotten = true, in.Mode == modeForget
	} else {
		request.TimeoutSeconds = float64(in.Timeout)
	}
	child, err := runOne(ctx, request)
	return executorOut{outcomeOf(child), true, child.Status, child.RunID, node.JobFrom(ctx).ID, child.TookMS}, err
}
