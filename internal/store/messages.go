package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The roles that a transcript has besides a model's user, assistant and tool.
const (
	RoleQuestion = "question"
	// RoleNotice tells of a turn that failed, was stopped or gave no reply.
	RoleNotice = "notice"
)

// Message is one entry of a session's transcript. It is masked.
type Message struct {
	// ID is, for a question, that question's.
	ID, SessionID string
	// Number orders the transcript. Revision, from the same count, goes up at each change.
	Number, Revision int64
	// TurnID is the run that the user's message started.
	TurnID, Role string
	// Status is, for the user's message, that of the whole turn.
	Status    TurnStatus
	CreatedAt Time
	MessageBody
}

// MessageBody is what a message says. Its JSON form is a stored format.
type MessageBody struct {
	Content string        `json:"content,omitzero"`
	Inputs  *value.Object `json:"inputs,omitzero"`
	// RunID is the turn's, or that of a run under it, whose parent is ParentID.
	RunID    string `json:"run_id,omitzero"`
	ParentID string `json:"parent_id,omitzero"`
	// Job counts only where there is a NodeID.
	Job        int    `json:"job,omitzero"`
	NodeID     string `json:"node_id,omitzero"`
	NodeTypeID string `json:"node_type_id,omitzero"`
	NodeLabel  string `json:"node_label,omitzero"`

	Tool  *ToolUse        `json:"tool,omitzero"`
	Error *engine.Failure `json:"error,omitzero"`
	// Artifacts are a tool's own, or on a turn's last reply all of that turn's (RT-TOOL-4).
	Artifacts []node.Artifact `json:"artifacts,omitzero"`
}

// ToolUse is a call and its result.
type ToolUse struct {
	Name      string        `json:"name"`
	CallID    string        `json:"call_id,omitzero"`
	Arguments *value.Object `json:"arguments,omitzero"`
	Outputs   *value.Object `json:"outputs,omitzero"`
	// Truncated says that one of the two was too large to keep here as well as with its job.
	Truncated bool `json:"truncated,omitzero"`
}

const messageColumns = `id, session_id, number, revision, turn_id, role, status, created_at, body`

func scanMessage(scan scanner) (*Message, error) {
	m := &Message{}
	var body []byte
	err := scan(&m.ID, &m.SessionID, &m.Number, &m.Revision, &m.TurnID, &m.Role, &m.Status, &m.CreatedAt, &body)
	if err == nil {
		err = value.Unmarshal(body, &m.MessageBody)
	}
	return m, err
}

// Message returns one of a session's.
func (q Queries) Message(ctx context.Context, sessionID, id string) (*Message, error) {
	return one(ctx, q, scanMessage, `SELECT `+messageColumns+` FROM messages WHERE id = $1 AND session_id = $2`, id, sessionID)
}

// MessageFilter picks a page of a session's messages.
type MessageFilter struct {
	// Role, unless empty, picks those with it.
	Role string
	// After, unless nil, starts the page after that number. Otherwise the page is the newest.
	After *int64
	// Before, unless 0, leaves out that number and all later ones.
	Before int64
	Limit  int
}

// Messages returns a page, oldest first.
func (q Queries) Messages(ctx context.Context, sessionID string, f MessageFilter) ([]*Message, error) {
	var c conditions
	c.add("session_id = ?", sessionID)
	c.addText("role = ?", f.Role)
	order := "DESC"
	if f.After != nil {
		c.add("number > ?", *f.After)
		order = "ASC"
	}
	if f.Before > 0 {
		c.add("number < ?", f.Before)
	}
	query := `SELECT ` + messageColumns + ` FROM messages` + c.where() + ` ORDER BY number ` + order + ` LIMIT ` + c.bind(f.Limit)
	page, err := all(ctx, q, scanMessage, query, c.args...)
	return inOrder(page), err
}

// inOrder sorts here, since a query that asked for it might pass over its best index.
func inOrder(messages []*Message) []*Message {
	slices.SortFunc(messages, func(a, b *Message) int { return cmp.Compare(a.Number, b.Number) })
	return messages
}

// TurnMessages returns all of one turn's, the user's first.
func (q Queries) TurnMessages(ctx context.Context, turnID string) ([]*Message, error) {
	messages, err := all(ctx, q, scanMessage, `SELECT `+messageColumns+` FROM messages WHERE turn_id = $1`, turnID)
	return inOrder(messages), err
}

// ChangedMessages returns, in the order of their revisions, some of those with a later one than this.
func (q Queries) ChangedMessages(ctx context.Context, sessionID string, revision int64, limit int) ([]*Message, error) {
	return all(ctx, q, scanMessage, `SELECT `+messageColumns+` FROM messages WHERE session_id = $1 AND revision > $2 ORDER BY revision LIMIT $3`, sessionID, revision, limit)
}

// History is [engine.Memory.History].
func (q Queries) History(ctx context.Context, sessionID, beforeMessageID string, limit int) ([]node.Message, error) {
	said, err := all(ctx, q, scanMessage, `SELECT `+messageColumns+` FROM messages WHERE session_id = $1 AND role IN ('user', 'assistant')
		AND number < (SELECT number FROM messages WHERE id = $2 AND session_id = $1) ORDER BY number DESC LIMIT $3`, sessionID, beforeMessageID, limit)
	var history []node.Message
	for _, m := range slices.Backward(said) {
		if m.Content != "" { // A turn may bring only inputs.
			history = append(history, node.Message{Role: m.Role, Content: m.Content})
		}
	}
	return history, err
}
