package v1

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// AuditEntry says who did what.
type AuditEntry struct {
	ID      int64         `json:"id"`
	At      time.Time     `json:"at"`
	ActorID string        `json:"actor_id"`
	Actor   string        `json:"actor" doc:"Their name at the time."`
	Action  string        `json:"action" doc:"Such as workflow.publish or secret.set."`
	Target  string        `json:"target" doc:"The id of what it was done to."`
	Detail  *value.Object `json:"detail"`
}

// AuditPage is a part of the log, newest first.
type AuditPage struct {
	Items []AuditEntry `json:"items"`
	Next  int64        `json:"next,omitzero" doc:"The value of before for the next page."`
}

func auditEntryOf(e store.AuditEntry) AuditEntry {
	return AuditEntry{e.ID, e.At.Time(), e.ActorID, e.Actor, e.Action, e.Target, e.Detail}
}

func (d *doors) audit() {
	add(d, door{route: "GET /audit", id: "listAudit", summary: "Search the audit log, newest first", need: service.Need{service.ViewAuditLog}},
		func(ctx context.Context, in *struct {
			Paged
			Actor  string `query:"actor" doc:"A user's id."`
			Action string `query:"action"`
			Target string `query:"target"`
			Before int64  `query:"before" minimum:"0"`
		},
		) (*AuditPage, error) {
			entries, err := d.AuditLog(ctx, store.AuditFilter{ActorID: in.Actor, Action: in.Action, Target: in.Target, BeforeID: in.Before, Limit: in.Limit + 1})
			items, next := cutPage(api.Project(entries, auditEntryOf), in.Limit, func(e AuditEntry) int64 { return e.ID })
			return &AuditPage{items, next}, err
		})
}
