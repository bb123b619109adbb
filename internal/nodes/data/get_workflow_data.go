package data

import (
	"context"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type workflowDataIn struct {
	Path    string `json:"path" node:"verbatim" doc:"A property path into the run's inputs, such as order.lines[0]. An empty one gives them all."`
	Default any    `json:"default_value" node:"hidden" doc:"What to give when the path finds nothing, or null."`
}

type workflowDataOut struct {
	Data        any           `json:"data" doc:"What was found, or else the default."`
	Exists      bool          `json:"exists" node:"hidden" doc:"False if the default was given."`
	InitialData *value.Object `json:"initial_data" node:"hidden" doc:"All the run's inputs, by their declared names."`
	WorkflowID  string        `json:"workflow_id" node:"hidden" title:"Workflow ID" doc:"The workflow's id."`
	ExecutionID string        `json:"execution_id" node:"hidden" title:"Execution ID" doc:"The run's id."`
	PipelineID  string        `json:"pipeline_id" node:"hidden" title:"Pipeline ID" doc:"The run's id again."`
	Path        string        `json:"path" node:"hidden" doc:"As given."`
}

func getWorkflowData() *node.Processor {
	return node.New("flowdrop_node_processor:get_workflow_data", readLaunch, node.ResolvesFlowTags,
		node.ValidatesSettings(func(settings *value.Object, expressions node.Expressions) []node.Finding {
			return expr.Check(settings, expressions, lang.PropertyPath, "path")
		}),
		describe("Get Workflow Data", "mdi:database-arrow-right-outline", "Reads what the run was launched with."))
}

func readLaunch(ctx context.Context, in workflowDataIn) (workflowDataOut, error) {
	job := node.JobFrom(ctx)
	out := workflowDataOut{InitialData: job.Inputs.Clone(), WorkflowID: job.WorkflowID, ExecutionID: job.RunID, PipelineID: job.RunID, Path: in.Path}
	found, err := follow(ctx, in.Path, []any{out.InitialData})
	if err != nil {
		return out, err
	}
	if out.Data, out.Exists = found[0], found[0] != nil; !out.Exists {
		out.Data = in.Default
	}
	return out, nil
}
