package memory

import (
	"context"

	"github.com/weirflow/weir/node"
)

type readIn struct {
	Key     string `json:"key" node:"required" doc:"The name under which the value is kept."`
	Scope   string `json:"scope" node:"hidden" default:"global" initial:"workflow" enum:"global,workflow,pipeline,execution,session,user" doc:"Who shares the value: all workflows, this one, this run (pipeline or execution), this chat, or its user."`
	Default any    `json:"default_value" doc:"Stands in for a key that holds nothing."`
}

type readRawIn struct {
	Key     string `json:"key" node:"required" doc:"The name under which the value is kept."`
	Scope   string `json:"scope" node:"required" doc:"The scope: one that the other memory nodes use, or any name of your own."`
	ScopeID string `json:"scope_id" default:"" title:"Scope ID" doc:"Whose value it is within the scope, such as the id of a customer."`
	Default any    `json:"default_value" doc:"Stands in for a key that holds nothing."`
}

type recalled struct {
	Value any  `json:"value" doc:"What the key holds, or else the default."`
	Found bool `json:"found" doc:"Whether the key holds anything."`
}

type readOut struct {
	recalled
	resolvedPlace
}

type readRawOut struct {
	recalled
	place
}

func memoryRead() *node.Processor {
	return node.New("flowdrop_memory:memory_read", func(ctx context.Context, in readIn) (readOut, error) {
		return read(ctx, resolve(ctx, in.Scope, in.Key), in.Default)
	}, node.UsesState, node.ResolvesFlowTags, asTool(describe("Memory Read", "Looks up a value that was remembered under a key.", "mdi:database-search-outline")))
}

func memoryReadRaw() *node.Processor {
	return node.New("flowdrop_memory:memory_read_raw", func(ctx context.Context, in readRawIn) (readRawOut, error) {
		out, err := read(ctx, node.MemoryKey{Scope: in.Scope, ScopeID: in.ScopeID, Key: in.Key}, in.Default)
		return readRawOut{out.recalled, out.place}, err
	}, node.UsesState, node.ResolvesFlowTags, describe("Memory Read (Raw)", "Looks up a value in a scope whose id the workflow gives.", "mdi:database-search-outline"))
}

func read(ctx context.Context, key node.MemoryKey, otherwise any) (out readOut, err error) {
	out.resolvedPlace = placeOf(key)
	if !refused(ctx, key) {
		out.Value, out.Found, err = node.JobFrom(ctx).Memory.Read("read", key)
	}
	if !out.Found {
		out.Value = otherwise
	}
	return out, err
}
