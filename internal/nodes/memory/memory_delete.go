package memory

import (
	"context"

	"github.com/weirflow/weir/node"
)

type deleteIn struct {
	Key   string `json:"key" node:"required" doc:"The name under which the value is kept."`
	Scope string `json:"scope" node:"hidden" default:"global" initial:"workflow" enum:"global,workflow,pipeline,execution,session,user" doc:"Who shares the value: all workflows, this one, this run (pipeline or execution), this chat, or its user."`
}

type deleteRawIn struct {
	Key     string `json:"key" node:"required" doc:"The name under which the value is kept."`
	Scope   string `json:"scope" node:"required" doc:"The scope: one that the other memory nodes use, or any name of your own."`
	ScopeID string `json:"scope_id" default:"" title:"Scope ID" doc:"Whose value it is within the scope, such as the id of a customer."`
}

func memoryDelete() *node.Processor {
	return node.New("flowdrop_memory:memory_delete", func(ctx context.Context, in deleteIn) (changeOut, error) {
		return forget(ctx, resolve(ctx, in.Scope, in.Key))
	}, node.StandIn(func(ctx context.Context, in deleteIn) (changeOut, error) {
		return unchanged(ctx, resolve(ctx, in.Scope, in.Key)), nil
	}).OnRequest(), node.UsesState, node.ResolvesFlowTags, asTool(ungated(describe("Memory Delete", "Forgets the value under a key.", "mdi:database-remove-outline"))))
}

func memoryDeleteRaw() *node.Processor {
	return node.New("flowdrop_memory:memory_delete_raw", func(ctx context.Context, in deleteRawIn) (changeRawOut, error) {
		out, err := forget(ctx, node.MemoryKey{Scope: in.Scope, ScopeID: in.ScopeID, Key: in.Key})
		return changeRawOut{out.changed, out.place}, err
	}, node.StandIn(func(ctx context.Context, in deleteRawIn) (changeRawOut, error) {
		out := unchanged(ctx, node.MemoryKey{Scope: in.Scope, ScopeID: in.ScopeID, Key: in.Key})
		return changeRawOut{out.changed, out.place}, nil
	}).OnRequest(), node.UsesState, node.ResolvesFlowTags, ungated(describe("Memory Delete (Raw)", "Forgets a value in a scope whose id the workflow gives.", "mdi:database-remove-outline")))
}

func forget(ctx context.Context, key node.MemoryKey) (changeOut, error) {
	if refused(ctx, key) {
		return changeOut{changed{false}, placeOf(key)}, nil
	}
	return changeOut{changed{true}, placeOf(key)}, node.JobFrom(ctx).Memory.Delete("delete", key)
}
