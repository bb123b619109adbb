package store

import "context"

// Trigger is a node of a published workflow, listening to one topic.
type Trigger struct {
	Topic, WorkflowID, NodeID string
	// ConfigID names the trigger configuration that it comes from, if any.
	ConfigID string
	// OwnerID is the workflow's.
	OwnerID string
}

const selectTriggers = `SELECT t.topic, t.workflow_id, t.node_id, t.config_id, w.owner_id FROM triggers t JOIN workflows w ON w.id = t.workflow_id `

func scanTrigger(scan scanner) (t Trigger, err error) {
	err = scan(&t.Topic, &t.WorkflowID, &t.NodeID, &t.ConfigID, &t.OwnerID)
	return t, err
}

// Listeners lists the triggers of a topic.
func (q Queries) Listeners(ctx context.Context, topic string) ([]Trigger, error) {
	return all(ctx, q, scanTrigger, selectTriggers+`WHERE t.topic = $1 ORDER BY t.workflow_id, t.node_id, t.config_id`, topic)
}

// TriggersOf lists those of a workflow.
func (q Queries) TriggersOf(ctx context.Context, workflowID string) ([]Trigger, error) {
	return all(ctx, q, scanTrigger, selectTriggers+`WHERE t.workflow_id = $1 ORDER BY t.node_id, t.config_id, t.topic`, workflowID)
}

// SetTriggers replaces all those of a workflow.
func (tx *Tx) SetTriggers(workflowID string, triggers []Trigger) error {
	s := steps{tx.LockTriggers(workflowID)}
	s.exec(tx, `DELETE FROM triggers WHERE workflow_id = $1`, workflowID)
	for _, t := range triggers {
		s.exec(tx, `INSERT INTO triggers VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, t.Topic, workflowID, t.NodeID, t.ConfigID)
	}
	return s.err
}
