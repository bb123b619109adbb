package engine

import "github.com/weirflow/weir/value"

// ToolCall is a model's call, bound to the node that answers it.
type ToolCall struct {
	// ID is the model's, and may be empty. Key is its place in the run's ledger.
	ID   string `json:"id,omitzero"`
	Key  string `json:"key"`
	Name string `json:"name"`
	// Caller is the job that makes the call, and Job the one that answers it.
	Caller    int           `json:"caller"`
	Job       int           `json:"job"`
	Node      string        `json:"node"`
	Arguments *value.Object `json:"arguments"`
}
