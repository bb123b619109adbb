package engine

import (
	"slices"
	"time"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// defineNotifier comes before the question is stored, so that a workflow that
// cannot run leaves no question behind (DUR-4).
func (c *call) defineNotifier(q *Question) (err error) {
	notify := q.Notify
	if q.Notify = nil; notify == nil || c.driver.sealed() {
		return nil
	}
	request := node.Children{Inputs: []*value.Object{notify.Inputs}}
	request.WorkflowID, _ = notify.Workflow.(string)
	request.Inline, _ = notify.Workflow.(*value.Object)
	q.Notifier = NewID()
	c.notifier, err = c.define(request)
	return err
}

// startNotifier has the child start in the commit that stores its question. The
// link is the child's secret: whoever may read runs may not thereby answer them.
func (c *call) startNotifier() {
	d, q := c.driver, c.job.Question
	if q == nil {
		return
	}
	url, secrets := d.address(q), slices.Clip(d.Secrets)
	if q.Link && url == "" {
		d.emit(Record{Kind: Warned, Node: c.NodeID, Warnings: []string{"The question has no link, because no server listens."}})
	} else if q.Link {
		secrets = append(secrets, Secret{Name: "link", Value: url})
	}
	if c.notifier == nil {
		return
	}
	inputs := c.notifier.Inputs[0].Clone()
	inputs.Set("question", c.describe(d.mask.Load().Question(q), url))
	d.effects.Spawned = append(d.effects.Spawned, Record{Kind: Launched, At: d.now(), Secrets: secrets, Launch: &Launch{
		RunID: q.Notifier, Inputs: inputs, Definition: c.notifier.Definition, Session: OwnSession(q.Notifier), Test: d.Launch.Test, Causes: d.Launch.Causes,
		Parent: &Parent{RunID: d.ID(), Job: q.Job, Depth: d.depth() + 1, Detached: true, Unlisted: true, Notifies: true},
	}})
}

func (c *call) describe(q *Question, url string) *value.Object {
	var expiresAt, arguments any
	if !q.ExpiresAt.IsZero() {
		expiresAt = q.ExpiresAt.UTC().Format(time.RFC3339)
	}
	if q.Gate != nil {
		arguments = q.Gate.Arguments
	}
	return value.ObjectOf("id", q.ID, "url", url, "kind", string(q.Kind), "message", q.Message,
		"approvers", append([]string{}, q.Approvers...), "expires_at", expiresAt, "arguments", arguments,
		"run_id", c.RunID, "workflow_id", c.WorkflowID, "node_id", c.NodeID)
}

func (r *Run) notifiedBy(runID string) *job {
	for _, j := range r.Open {
		if j.Question != nil && j.Question.Notifier == runID {
			return j
		}
	}
	return nil
}
