package store

import (
	"context"

	"github.com/weirflow/weir/value"
)

// AuditEntry says who did what.
type AuditEntry struct {
	ID             int64
	At             Time
	ActorID, Actor string
	Action, Target string
	Detail         *value.Object
}

// Audit adds an entry, in the transaction of the change that it describes (DUR-5).
func (tx *Tx) Audit(e AuditEntry) error {
	_, err := tx.exec(`INSERT INTO audit (at, actor_id, actor, action, target, detail) VALUES ({now}, $1, $2, $3, $4, $5)`,
		e.ActorID, e.Actor, e.Action, e.Target, value.AppendJSON(nil, e.Detail))
	return err
}

// AuditFilter picks entries. Its zero fields pick all.
type AuditFilter struct {
	ActorID, Action, Target string
	BeforeID                int64
	Limit                   int
}

// AuditLog lists entries, newest first.
func (q Queries) AuditLog(ctx context.Context, f AuditFilter) ([]AuditEntry, error) {
	var c conditions
	c.addText("actor_id = ?", f.ActorID)
	c.addText("action = ?", f.Action)
	c.addText("target = ?", f.Target)
	if f.BeforeID > 0 {
		c.add("id < ?", f.BeforeID)
	}
	query := `SELECT id, at, actor_id, actor, action, target, detail FROM audit` + c.where() + ` ORDER BY id DESC LIMIT ` + c.bind(f.Limit)
	return all(ctx, q, func(scan scanner) (e AuditEntry, err error) {
		var detail []byte
		if err := scan(&e.ID, &e.At, &e.ActorID, &e.Actor, &e.Action, &e.Target, &detail); err != nil {
			return e, err
		}
		err = value.Unmarshal(detail, &e.Detail)
		return e, err
	}, query, c.args...)
}
