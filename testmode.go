package weir

import (
	"context"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// StandIns says which nodes of a test call their stand-ins. Its zero value leaves that to each node.
type StandIns string

// The choices that overrule the nodes.
const (
	AllStandIns = StandIns(engine.AllStandIns)
	NoStandIns  = StandIns(engine.NoStandIns)
)

// Output is what one job's node has returned.
type Output struct {
	RunID, WorkflowID, NodeID, NodeType string
	// Values are by port, with those that are hidden, and with secrets unmasked.
	Values *value.Object
	// Test is whether the run is a test, and StoodIn whether the node's stand-in answered.
	Test, StoodIn bool
}

// OutputHook sees each node's output before it is stored or passed on. It returns
// the values to use instead, or nil to keep them. An error fails the job as the
// node's own would. It is called from many goroutines, and again for a job that
// runs again after a crash.
type OutputHook func(ctx context.Context, output Output) (*value.Object, error)

func (hook OutputHook) forEngine() engine.OutputHook {
	if hook == nil {
		return nil
	}
	return func(ctx context.Context, nodeType string, stoodIn bool, outputs *value.Object) (*value.Object, error) {
		job := node.JobFrom(ctx)
		return hook(ctx, Output{
			RunID: job.RunID, WorkflowID: job.WorkflowID, NodeID: job.NodeID, NodeType: nodeType, Values: outputs, Test: job.Test, StoodIn: stoodIn,
		})
	}
}
