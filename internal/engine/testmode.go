package engine

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Test marks a run as a test. Its children are tests too.
type Test struct {
	// StandIns, unless empty, overrules each node's own choice.
	StandIns StandIns `json:"stand_ins,omitzero"`
	// Sealed marks a test case, which reaches nothing outside and is never stored.
	Sealed bool `json:"-"`
}

// StandIns says which nodes of a test call their stand-ins.
type StandIns string

// The choices that a launch has.
const (
	AllStandIns StandIns = "all"
	NoStandIns  StandIns = "none"
)

// Check refuses an unknown choice.
func (s StandIns) Check() error {
	if s != "" && s != AllStandIns && s != NoStandIns {
		return fmt.Errorf("the stand-ins are %q, and must be %q or %q", s, AllStandIns, NoStandIns)
	}
	return nil
}

// TestOf returns a launch's [Test], which a choice of stand-ins implies.
func TestOf(test bool, standIns StandIns) (*Test, error) {
	if !test && standIns == "" {
		return nil, nil
	}
	return &Test{StandIns: standIns}, standIns.Check()
}

// OutputHook sees what a node's function has returned, and gives the outputs to use in its place, or nil.
type OutputHook func(ctx context.Context, nodeType string, stoodIn bool, outputs *value.Object) (*value.Object, error)

func (c *call) standsIn() bool {
	test, n := c.driver.Launch.Test, c.job.Node
	if test == nil || test.StandIns == NoStandIns {
		return false
	}
	return n.StandsIn || test.StandIns == AllStandIns && n.Has(node.HasTestOverride)
}

// perform calls the node's function or its stand-in, and then the host's hook.
func (c *call) perform(ctx context.Context) (outputs *value.Object, err error) {
	n := c.job.Node
	if c.stoodIn = c.standsIn(); c.stoodIn {
		outputs, err = n.Kind.Processor.RunStandIn(ctx, c.params)
	} else {
		outputs, err = n.Kind.Processor.Run(ctx, c.params)
	}
	hook := c.driver.engine.OutputHook
	if hook == nil || outputs == nil {
		return outputs, err
	}
	replaced, refusal := hook(ctx, n.Type, c.stoodIn, outputs.Clone())
	if refusal != nil {
		return nil, refusal
	} else if replaced == nil {
		return outputs, err
	}
	checked, invalid := value.From(replaced.Clone())
	if invalid != nil {
		return nil, &node.Error{Code: "invalid_output", Message: fmt.Sprintf("The output hook gave node %q an output that is not JSON, %v", n.ID, invalid)}
	}
	return checked.(*value.Object), err
}
