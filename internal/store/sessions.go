package store

import (
	"cmp"
	"context"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// TurnStatus is where a session's last turn stands, or one of its messages.
type TurnStatus string

// The statuses. Idle is only for a session that has never had a turn (STORE-12).
const (
	TurnIdle      TurnStatus = "idle"
	TurnRunning   TurnStatus = "running"
	TurnAwaiting  TurnStatus = "awaiting_input"
	TurnCompleted TurnStatus = "completed"
	TurnFailed    TurnStatus = "failed"
	TurnCancelled TurnStatus = "cancelled"
)

// Busy reports whether the turn has yet to end.
func (s TurnStatus) Busy() bool { return s == TurnRunning || s == TurnAwaiting }

// Session is a conversation's row.
type Session struct {
	// Serial is for FlowDrop's filter alone (PLAY-1).
	Serial         int64
	ID, WorkflowID string
	// OwnerID is empty for a visitor's.
	OwnerID, Name string
	// Draft has its turns test the workflow's draft.
	Draft  bool
	Status TurnStatus
	// RunID is that of its last turn.
	RunID string
	// Changes is the revision of the message that changed last.
	Changes              int64
	CreatedAt, ChangedAt Time
	Metadata             *value.Object
}

// Awaiting is never stored, so that it ends in the very transaction of an answer.
const sessionColumns = `serial, id, workflow_id, owner_id, name, draft,
	CASE WHEN status = 'running' AND EXISTS (SELECT 1 FROM questions WHERE root_id = sessions.run_id AND questions.status || '' = 'pending' AND ` + forPeople + `)
		THEN 'awaiting_input' ELSE status END,
	run_id, changes, created_at, changed_at, metadata`

func scanSession(scan scanner) (*Session, error) {
	s := &Session{}
	var metadata []byte
	err := scan(&s.Serial, &s.ID, &s.WorkflowID, &s.OwnerID, &s.Name, &s.Draft, &s.Status, &s.RunID, &s.Changes, &s.CreatedAt, &s.ChangedAt, &metadata)
	if err == nil {
		err = value.Unmarshal(metadata, &s.Metadata)
	}
	return s, err
}

// Session returns one.
func (q Queries) Session(ctx context.Context, id string) (*Session, error) {
	return one(ctx, q, scanSession, `SELECT `+sessionColumns+` FROM sessions WHERE id = $1`, id)
}

// LockSession returns a session that nobody else can change until the transaction ends.
func (tx *Tx) LockSession(id string) (*Session, error) {
	return one(tx, tx.Queries, scanSession, `SELECT `+sessionColumns+` FROM sessions WHERE id = $1 {for update}`, id)
}

// SessionFilter picks sessions. Its zero fields pick all.
type SessionFilter struct {
	WorkflowID, OwnerID string
	// Draft and Visitors, unless nil, pick by whether a session is of that kind.
	Draft, Visitors *bool
	// Serials, unless nil, picks only these, and none if it is empty (PLAY-5).
	Serials       []int64
	Limit, Offset int
}

// Sessions returns a page, the last active first, and how many match in all.
func (q Queries) Sessions(ctx context.Context, f SessionFilter) (page []*Session, total int64, err error) {
	var c conditions
	c.addText("workflow_id = ?", f.WorkflowID)
	c.addText("owner_id = ?", f.OwnerID)
	if f.Draft != nil {
		c.add("draft = ?", *f.Draft)
	}
	if f.Visitors != nil {
		c.add("(owner_id = '') = ?", *f.Visitors)
	}
	if f.Serials != nil {
		serials := []string{"0"}
		for _, serial := range f.Serials {
			serials = append(serials, c.bind(serial))
		}
		c.add("serial IN (" + strings.Join(serials, ", ") + ")")
	}
	if total, err = one(ctx, q, scanInt, `SELECT count(*) FROM sessions`+c.where(), c.args...); err != nil {
		return nil, 0, err
	}
	query := `SELECT ` + sessionColumns + ` FROM sessions` + c.where() + ` ORDER BY changed_at DESC, serial DESC LIMIT ` + c.bind(f.Limit) + ` OFFSET ` + c.bind(f.Offset)
	page, err = all(ctx, q, scanSession, query, c.args...)
	return page, total, err
}

// AddSession stores a new one, and returns it as it is stored.
func (tx *Tx) AddSession(s Session) (*Session, error) {
	if _, err := tx.exec(`INSERT INTO sessions (id, workflow_id, owner_id, name, draft, status, run_id, changes, created_at, changed_at, metadata)
		VALUES ($1, $2, $3, $4, $5, 'idle', '', 0, $6, $6, $7)`,
		s.ID, s.WorkflowID, s.OwnerID, s.Name, s.Draft, Now(), value.AppendJSON(nil, cmp.Or(s.Metadata, &value.Object{}))); err != nil {
		return nil, err
	}
	return tx.Session(tx, s.ID)
}

// RenameSession gives [ErrNotFound] if there is none.
func (tx *Tx) RenameSession(id, name string) error {
	tx.announce(News{SessionID: id})
	return tx.change(ErrNotFound, `UPDATE sessions SET name = $2 WHERE id = $1`, id, name)
}

// DeleteSession removes one, with its messages and its memory. Its runs stay.
func (tx *Tx) DeleteSession(id string) error {
	tx.announce(News{SessionID: id, Ended: true})
	s := steps{tx.change(ErrNotFound, `DELETE FROM sessions WHERE id = $1`, id)}
	s.exec(tx, `DELETE FROM messages WHERE session_id = $1`, id)
	s.do(func() error { return tx.forget(node.ScopeSession, id) })
	return s.err
}

// SessionOfTurn returns the id of the session in which a run is a turn.
func (q Queries) SessionOfTurn(ctx context.Context, runID string) (string, error) {
	return one(ctx, q, scanText, `SELECT session_id FROM messages WHERE turn_id = $1 LIMIT 1`, runID)
}
