package memory

import (
	"context"
	"time"

	"github.com/weirflow/weir/node"
)

type writeIn struct {
	Key   string `json:"key" node:"required" doc:"The name under which the value is kept."`
	Scope string `json:"scope" node:"hidden" default:"global" initial:"workflow" enum:"global,workflow,pipeline,execution,session,user" doc:"Who shares the value: all workflows, this one, this run (pipeline or execution), this chat, or its user."`
	kept
}

type writeRawIn struct {
	Key     string `json:"key" node:"required" doc:"The name under which the value is kept."`
	Scope   string `json:"scope" node:"required" doc:"The scope: one that the other memory nodes use, or any name of your own."`
	ScopeID string `json:"scope_id" default:"" title:"Scope ID" doc:"Whose value it is within the scope, such as the id of a customer."`
	kept
}

type kept struct {
	Value any   `json:"value" node:"required" doc:"What to remember."`
	TTL   int64 `json:"ttl" node:"hidden" default:"0" min:"0" max:"3153600000" title:"Time to live" doc:"Seconds until the value is forgotten, or 0 for never."`
}

type changed struct {
	Success bool `json:"success" doc:"False if the scope is a session or a user that the run lacks."`
}

type changeOut struct {
	changed
	resolvedPlace
}

type changeRawOut struct {
	changed
	place
}

func memoryWrite() *node.Processor {
	return node.New("flowdrop_memory:memory_write", func(ctx context.Context, in writeIn) (changeOut, error) {
		return write(ctx, resolve(ctx, in.Scope, in.Key), in.kept)
	}, node.StandIn(func(ctx context.Context, in writeIn) (changeOut, error) {
		return unchanged(ctx, resolve(ctx, in.Scope, in.Key)), nil
	}).OnRequest(), node.UsesState, node.ResolvesFlowTags, asTool(ungated(describe("Memory Write", "Remembers a value under a key.", "mdi:database-edit-outline"))))
}

func memoryWriteRaw() *node.Processor {
	return node.New("flowdrop_memory:memory_write_raw", func(ctx context.Context, in writeRawIn) (changeRawOut, error) {
		out, err := write(ctx, node.MemoryKey{Scope: in.Scope, ScopeID: in.ScopeID, Key: in.Key}, in.kept)
		return changeRawOut{out.changed, out.place}, err
	}, node.StandIn(func(ctx context.Context, in writeRawIn) (changeRawOut, error) {
		out := unchanged(ctx, node.MemoryKey{Scope: in.Scope, ScopeID: in.ScopeID, Key: in.Key})
		return changeRawOut{out.changed, out.place}, nil
	}).OnRequest(), node.UsesState, node.ResolvesFlowTags, ungated(describe("Memory Write (Raw)", "Remembers a value in a scope whose id the workflow gives.", "mdi:database-edit-outline")))
}

func write(ctx context.Context, key node.MemoryKey, in kept) (changeOut, error) {
	if refused(ctx, key) {
		return changeOut{changed{false}, placeOf(key)}, nil
	}
	return changeOut{changed{true}, placeOf(key)}, node.JobFrom(ctx).Memory.Write("write", key, in.Value, time.Duration(in.TTL)*time.Second)
}

// unchanged is the stand-in for any change.
func unchanged(ctx context.Context, key node.MemoryKey) changeOut {
	node.TestNote(ctx, `What is remembered under "%s" was not changed.`, key.Key)
	return changeOut{changed{!refused(ctx, key)}, placeOf(key)}
}
