package engine

import (
	"errors"
	"fmt"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// CodeNoStandIn is the failure of a sealed test's job that has no outcome to take, and may not run.
const CodeNoStandIn = "no_stand_in"

func (r *Run) sealed() bool { return r.Launch.Test != nil && r.Launch.Test.Sealed }

// reachesOutside leaves out models and stored state, which the host of a sealed test replaces.
func reachesOutside(n *plan.Node) bool {
	return n.HasEffects || n.Waits && !n.UsesState && !n.Has(node.CallsModels)
}

// prepareSealed takes the launch's outcomes in place of the node's function, and
// not of the whole job, so that its parameters, gate and retries are tested too.
func (d *driver) prepareSealed(c *call) *call {
	n := c.job.Node
	outcomes := d.Launch.Reuse[n.ID]
	var err error
	if c.params, err = n.Resolve(c.inputs, c); outcomes != nil && lacksVault(err) {
		c.params, err = &value.Object{}, nil
	}
	if err == nil {
		if err := c.passGate(); err != nil {
			d.conclude(c, nil, err)
			return nil
		}
	}
	if d.taken == nil {
		d.taken = map[string]int{}
	}
	nth := d.taken[n.ID]
	d.taken[n.ID]++
	switch {
	case err != nil:
		d.conclude(c, nil, err)
	case nth < len(outcomes):
		d.take(c, outcomes[nth])
	case outcomes != nil && outcomes[len(outcomes)-1].Repeats:
		d.take(c, outcomes[len(outcomes)-1])
	case outcomes != nil:
		d.conclude(c, nil, &node.Error{Code: CodeNoStandIn, Message: fmt.Sprintf("needs stand-in number %d, and its list has %d", nth+1, len(outcomes))})
	case reachesOutside(n) && !c.standsIn():
		d.conclude(c, nil, &node.Error{Code: CodeNoStandIn, Message: `would reach outside the run. Give it outputs under "stand_ins"`})
	default:
		return c
	}
	return nil
}

func lacksVault(err error) bool {
	coded, ok := errors.AsType[*node.Error](err)
	return ok && (coded.Code == "secret_missing" || coded.Code == "var_missing")
}

func (d *driver) take(c *call, outcome Outcome) {
	switch f := outcome.Failure; {
	case outcome.Hangs:
		c.question = &Question{ID: NewID(), NodeID: c.NodeID, Job: c.job.Ordinal, Question: node.Question{Kind: node.Timer}} // It has no end.
		d.conclude(c, nil, node.ErrPaused)
	case outcome.TimedOut:
		d.finishAs(c, outcome, true)
	case f != nil:
		d.conclude(c, nil, &node.Error{Code: f.Code, Message: f.Message, Retryable: f.Retryable, Details: f.Details})
	case c.job.Node.Has(node.IsTerminal):
		d.conclude(c, outcome.Outputs.Clone(), node.ErrStop)
	default:
		d.conclude(c, outcome.Outputs.Clone(), nil)
	}
}
