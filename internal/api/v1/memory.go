package v1

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
)

// MemorySummary is a remembered value's place, and its start.
type MemorySummary struct {
	Scope     string    `json:"scope"`
	ScopeID   string    `json:"scope_id"`
	Key       string    `json:"key"`
	Version   string    `json:"version" doc:"Is new at each write."`
	Size      int64     `json:"size" doc:"That of the value's JSON, in bytes."`
	Preview   string    `json:"preview" doc:"The first 200 of those bytes."`
	ChangedAt time.Time `json:"changed_at"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// MemoryEntry is a remembered value.
type MemoryEntry struct {
	MemorySummary
	Value any `json:"value"`
}

// MemoryPage is a part of a list, by scope, scope id and key.
type MemoryPage struct {
	Items []MemorySummary `json:"items"`
	Total int64           `json:"total"`
}

// MemoryChange is a value to remember.
type MemoryChange struct {
	Value     any       `json:"value"`
	ExpiresAt time.Time `json:"expires_at,omitzero" doc:"Without it, the value is kept for good."`
	Replaces  *string   `json:"replaces,omitzero" nullable:"false" doc:"The version that the key must still have, or an empty text if it must hold nothing."`
}

// ByMemoryKey is in the query, since a key may be any text and a scope's id may be empty.
type ByMemoryKey struct {
	Scope   string `query:"scope" required:"true"`
	ScopeID string `query:"scope_id"`
	Key     string `query:"key" required:"true"`
}

func memorySummaryOf(e *store.MemoryEntry) MemorySummary {
	return MemorySummary{e.Scope, e.ScopeID, e.Key, e.Version, e.Size, e.Preview, e.ChangedAt.Time(), timeOf(e.ExpiresAt)}
}

func memoryEntryOf(e *store.MemoryEntry, err error) (*MemoryEntry, error) {
	if err != nil {
		return nil, err
	}
	return &MemoryEntry{memorySummaryOf(e), e.Value}, nil
}

func (d *doors) memory() {
	view, edit := service.Need{service.ViewMemory, service.EditMemory}, service.Need{service.EditMemory}
	add(d, door{route: "GET /memory", id: "listMemory", summary: "List what workflows remember", need: view},
		func(ctx context.Context, in *struct {
			Paged
			Offset  int    `query:"offset" minimum:"0"`
			Scope   string `query:"scope"`
			ScopeID string `query:"scope_id"`
			Search  string `query:"search" doc:"A part of the key or of the scope's id."`
		},
		) (*MemoryPage, error) {
			entries, total, err := d.MemoryEntries(ctx, store.MemoryFilter{Scope: in.Scope, ScopeID: in.ScopeID, Search: in.Search, Limit: in.Limit, Offset: in.Offset})
			return &MemoryPage{api.Project(entries, memorySummaryOf), total}, err
		})
	add(d, door{route: "GET /memory/entry", id: "getMemory", summary: "Get a remembered value", need: view},
		func(ctx context.Context, in *ByMemoryKey) (*MemoryEntry, error) {
			return memoryEntryOf(d.MemoryEntry(ctx, node.MemoryKey(*in)))
		})
	add(d, door{route: "PUT /memory/entry", id: "putMemory", summary: "Remember a value", need: edit},
		func(ctx context.Context, in *struct {
			ByMemoryKey
			Body MemoryChange
		},
		) (*MemoryEntry, error) {
			return memoryEntryOf(d.Remember(ctx, node.MemoryKey(in.ByMemoryKey), service.Remembrance(in.Body)))
		})
	addWhole(d, door{route: "DELETE /memory/entry", id: "deleteMemory", summary: "Forget a value", need: edit},
		func(ctx context.Context, in *struct {
			ByMemoryKey
			Version string `query:"version" doc:"The version that it must still have."`
		},
		) (*nothing, error) {
			return nil, d.Forget(ctx, node.MemoryKey(in.ByMemoryKey), in.Version)
		})
}
