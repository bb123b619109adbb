package store

import "context"

// Hook is the token of a node in a workflow's draft or published version.
type Hook struct {
	Token, WorkflowID, NodeID string
	// OwnerID and Published are the workflow's.
	OwnerID   string
	Published int64
	// Generation is that of the node's open test listener, if any.
	Generation string
}

const selectHooks = `SELECT h.token, h.workflow_id, h.node_id, w.owner_id, w.published, coalesce(l.generation, '')
	FROM hooks h JOIN workflows w ON w.id = h.workflow_id
	LEFT JOIN test_listeners l ON l.workflow_id = h.workflow_id AND l.node_id = h.node_id AND l.event IS NULL AND l.expires_at > {now} `

func scanHook(scan scanner) (h Hook, err error) {
	err = scan(&h.Token, &h.WorkflowID, &h.NodeID, &h.OwnerID, &h.Published, &h.Generation)
	return h, err
}

// Hook returns the one with a token.
func (q Queries) Hook(ctx context.Context, token string) (Hook, error) {
	return one(ctx, q, scanHook, selectHooks+`WHERE h.token = $1`, token)
}

// Hooks lists those of a workflow.
func (q Queries) Hooks(ctx context.Context, workflowID string) ([]Hook, error) {
	return all(ctx, q, scanHook, selectHooks+`WHERE h.workflow_id = $1 ORDER BY h.node_id`, workflowID)
}

// PutHook gives a node a token, in place of any that it has.
func (tx *Tx) PutHook(workflowID, nodeID, token string) error {
	_, err := tx.exec(`INSERT INTO hooks VALUES ($1, $2, $3) ON CONFLICT (workflow_id, node_id) DO UPDATE SET token = excluded.token`, token, workflowID, nodeID)
	return err
}

// DeleteHook takes a node's token away.
func (tx *Tx) DeleteHook(workflowID, nodeID string) error {
	_, err := tx.exec(`DELETE FROM hooks WHERE workflow_id = $1 AND node_id = $2`, workflowID, nodeID)
	return err
}

// TestListener is a draft's trigger that waits for one event.
type TestListener struct {
	WorkflowID, NodeID, Generation string
	ExpiresAt                      Time
	Refusal                        string
	// Event is nil until one has come.
	Event []byte
}

func scanTestListener(scan scanner) (l TestListener, err error) {
	err = scan(&l.WorkflowID, &l.NodeID, &l.Generation, &l.ExpiresAt, &l.Refusal, &l.Event)
	return l, err
}

// TestListener returns a node's newest.
func (q Queries) TestListener(ctx context.Context, workflowID, nodeID string) (TestListener, error) {
	return one(ctx, q, scanTestListener, `SELECT * FROM test_listeners WHERE workflow_id = $1 AND node_id = $2`, workflowID, nodeID)
}

// OpenTestListeners lists those that still wait.
func (q Queries) OpenTestListeners(ctx context.Context) ([]TestListener, error) {
	return all(ctx, q, scanTestListener, `SELECT * FROM test_listeners WHERE event IS NULL AND expires_at > {now}`)
}

// OpenTestListener replaces a node's listener, and clears away any that expired before the given time.
func (tx *Tx) OpenTestListener(l TestListener, forgotten Time) error {
	var s steps
	s.exec(tx, `DELETE FROM test_listeners WHERE expires_at < $1`, forgotten)
	s.exec(tx, `INSERT INTO test_listeners VALUES ($1, $2, $3, $4, '', NULL) ON CONFLICT (workflow_id, node_id)
		DO UPDATE SET generation = excluded.generation, expires_at = excluded.expires_at, refusal = '', event = NULL`,
		l.WorkflowID, l.NodeID, l.Generation, l.ExpiresAt)
	return s.err
}

// TellTestListener stores an event or a refusal. It gives [ErrNotFound] unless that generation still waits.
func (tx *Tx) TellTestListener(l TestListener) error {
	return tx.change(ErrNotFound, `UPDATE test_listeners SET refusal = $4, event = $5
		WHERE workflow_id = $1 AND node_id = $2 AND generation = $3 AND event IS NULL`, l.WorkflowID, l.NodeID, l.Generation, l.Refusal, orNull(l.Event))
}

// CloseTestListener leaves any other generation open.
func (tx *Tx) CloseTestListener(workflowID, nodeID, generation string) error {
	_, err := tx.exec(`DELETE FROM test_listeners WHERE workflow_id = $1 AND node_id = $2 AND generation = $3`, workflowID, nodeID, generation)
	return err
}
