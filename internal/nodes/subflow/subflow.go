// Package subflow holds the nodes that run other workflows.
package subflow

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	modeWait   = "job"
	modeAsync  = "job_async"
	modeForget = "job_fire_forget"

	completed = "completed"
	running   = "running"
)

// Nodes returns the family's processors. [Processor] makes one more of any workflow.
func Nodes() []*node.Processor {
	return []*node.Processor{executor(), resultsRetriever(), mapItems()}
}

// runOne fails unless the child completes or is detached.
func runOne(ctx context.Context, request node.Children) (node.Child, error) {
	children, err := node.RunChildren(ctx, request)
	if err != nil {
		return node.Child{}, err
	}
	child := children[0]
	passOnWarnings(ctx, child)
	if child.Status == completed || request.Detached {
		return child, nil
	}
	return child, failure(fmt.Sprintf("Workflow %q", request.WorkflowID), child)
}

func passOnWarnings(ctx context.Context, child node.Child) {
	for _, warning := range child.Warnings {
		node.Warn(ctx, "In the sub-workflow: "+warning)
	}
}

// failure names the node inside the child that is at fault.
func failure(subject string, child node.Child) *node.Error {
	place := ""
	if id := child.Error.Text("node_id"); id != "" {
		place = fmt.Sprintf(" at node %q", id)
	}
	return &node.Error{
		Code:      "child_failed",
		Message:   fmt.Sprintf("%s failed%s: %s", subject, place, child.Error.Text("message")),
		Retryable: child.Error.Get("retryable") == true,
		Details:   value.ObjectOf("run_id", child.RunID, "status", child.Status, "error", child.Error),
	}
}
