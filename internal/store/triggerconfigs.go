package store

import (
	"context"

	"github.com/weirflow/weir/value"
)

func scanBody(scan scanner) (body *value.Object, err error) {
	data, err := scanBytes(scan)
	if err == nil {
		err = value.Unmarshal(data, &body)
	}
	return body, err
}

// TriggerConfig returns one of FlowDrop's trigger configurations.
func (q Queries) TriggerConfig(ctx context.Context, id string) (*value.Object, error) {
	return one(ctx, q, scanBody, `SELECT body FROM trigger_configs WHERE id = $1`, id)
}

// TriggerConfigs lists, by id, those of a workflow, or all for "".
func (q Queries) TriggerConfigs(ctx context.Context, workflowID string) ([]*value.Object, error) {
	var c conditions
	c.addText("workflow_id = ?", workflowID)
	return all(ctx, q, scanBody, `SELECT body FROM trigger_configs`+c.where()+` ORDER BY id`, c.args...)
}

// PutTriggerConfig adds or replaces one.
func (tx *Tx) PutTriggerConfig(id, workflowID string, body *value.Object) error {
	_, err := tx.exec(`INSERT INTO trigger_configs VALUES ($1, $2, $3) ON CONFLICT (id)
		DO UPDATE SET workflow_id = excluded.workflow_id, body = excluded.body`, id, workflowID, value.AppendJSON(nil, body))
	return err
}

// DeleteTriggerConfig removes one.
func (tx *Tx) DeleteTriggerConfig(id string) error {
	return tx.change(ErrNotFound, `DELETE FROM trigger_configs WHERE id = $1`, id)
}

// SetConfigTopics replaces those to which a configuration has its node listen.
func (tx *Tx) SetConfigTopics(key ScheduleKey, topics []string) error {
	var s steps
	s.exec(tx, `DELETE FROM triggers WHERE workflow_id = $1 AND config_id = $2`, key.WorkflowID, key.ConfigID)
	for _, topic := range topics {
		s.exec(tx, `INSERT INTO triggers VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, topic, key.WorkflowID, key.NodeID, key.ConfigID)
	}
	return s.err
}

// Listener returns one trigger of a topic.
func (q Queries) Listener(ctx context.Context, topic string, key ScheduleKey) (Trigger, error) {
	return one(ctx, q, scanTrigger, selectTriggers+`WHERE t.topic = $1 AND t.workflow_id = $2 AND t.node_id = $3 AND t.config_id = $4`,
		topic, key.WorkflowID, key.NodeID, key.ConfigID)
}
