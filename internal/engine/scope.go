package engine

import (
	"fmt"
	"time"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Supplied gives the parameters that only the engine may fill (SG-2).
func (c *call) Supplied(p *plan.Param) (any, bool) {
	run := c.driver.Run
	if !p.Internal {
		if message := run.Launch.Message; message != nil && p.Name == "message" && c.job.Call == nil && c.job.Node.Has(node.TakesChatMessage) && !c.job.Inputs.Has(p.Name) {
			return *message, true
		}
		return nil, false
	}
	switch p.Name {
	case catalog.ParamState:
		return run.Shared.whole(), true
	case catalog.ParamData:
		return orEmpty(run.Shared.Data), true
	case catalog.ParamMessages:
		return run.Shared.messages(), true
	case catalog.ParamIterator:
		return orEmpty(c.job.Iterator), true
	case catalog.ParamEvent:
		return orEmpty(run.Launch.Event), true
	case catalog.ParamToolCall:
		if call := c.job.Call; call != nil {
			return value.ObjectOf("tool_call_id", call.ID, "name", call.Name, "args", call.Arguments), true
		}
		return nil, true
	}
	return nil, false
}

// Lookup resolves one reference in a setting.
func (c *call) Lookup(ref *tags.Ref) (v any, found bool, err error) {
	run := c.driver.Run
	switch ref.Root {
	case tags.Secrets:
		secret, err := c.secret(ref.Path[0])
		return secret, true, err
	case tags.Vars:
		text, err := run.engine.Vault.Var(c.driver.ctx, ref.Path[0])
		return text, true, err
	case tags.Item: // It is bound later, for each row.
		return nil, true, nil
	case tags.Inputs:
		v = orEmpty(run.Launch.Inputs)
	case tags.Run:
		v = value.ObjectOf("id", c.RunID, "workflow_id", c.WorkflowID, "workflow_name", run.plan.Graph.Workflow.Name,
			"started_at", run.StartedAt.Time().Format(time.RFC3339), "node_id", c.NodeID, "job_id", c.ID)
	case tags.Node:
		source := c.job.Node.Tagged[ref]
		if source == nil || run.Produced[source.Rank] == nil {
			c.Warn(fmt.Sprintf("The tag %s found nothing, because that node did not run.", ref.Text))
			return nil, false, nil
		}
		v = run.Produced[source.Rank]
	}
	if v, found = tags.Walk(v, ref.Path); !found {
		c.Warn(fmt.Sprintf("The tag %s found nothing.", ref.Text))
	}
	return v, found, nil
}

// ForItem resolves a setting for one row. What arrived on a wire holds no tags.
func (c *call) ForItem(parameter string, item any) (any, error) {
	p := c.job.Node.Param(parameter)
	if p == nil || p.Template == nil || p.Open && c.inputs.Has(parameter) {
		return c.params.Get(parameter), nil
	}
	c.driver.mu.Lock()
	defer c.driver.mu.Unlock()
	v, _, err := p.Template.Resolve(func(ref *tags.Ref) (any, bool, error) {
		if ref.Root != tags.Item {
			return c.Lookup(ref)
		}
		v, found := tags.Walk(item, ref.Path)
		return v, found, nil
	})
	return v, err
}
