// Package memory holds the nodes that remember things between jobs, runs and turns.
package memory

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/node"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{
		memoryRead(), memoryWrite(), memoryDelete(), memoryReadRaw(), memoryWriteRaw(), memoryDeleteRaw(),
		conversationBuffer(), sessionHistory(),
	}
}

// place says where a node looked.
type place struct {
	Key   string `json:"key" node:"closed" doc:"The key."`
	Scope string `json:"scope" node:"closed" doc:"The scope."`
}

// resolvedPlace is a place whose scope's id came from the run.
type resolvedPlace struct {
	place
	ScopeID string `json:"resolved_scope_id" node:"closed" doc:"The run's id in that scope."`
}

func placeOf(key node.MemoryKey) resolvedPlace {
	return resolvedPlace{place{key.Key, key.Scope}, key.ScopeID}
}

// resolve takes the scope's id from the run.
func resolve(ctx context.Context, scope, key string) node.MemoryKey {
	id, _ := node.JobFrom(ctx).Memory.ScopeID(scope)
	return node.MemoryKey{Scope: scope, ScopeID: id, Key: key}
}

// refused reports, with a warning, a session or a user that has no identity (MEM-7).
func refused(ctx context.Context, key node.MemoryKey) bool {
	if key.ScopeID != "" || key.Scope != node.ScopeSession && key.Scope != node.ScopeUser {
		return false
	}
	job := node.JobFrom(ctx)
	node.Warn(ctx, fmt.Sprintf("There is no %s here, so %q is neither read nor written. Run the workflow as a chat%s, or choose another scope.",
		key.Scope, key.Key, map[string]string{node.ScopeUser: " of somebody who is signed in"}[key.Scope]))
	job.Log.Warn("a memory scope has no identity", "scope", key.Scope, "node_id", job.NodeID)
	return true
}

func describe(label, summary, icon string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "memory", Icon: icon}
}

func asTool(d node.Description) node.Description {
	d.Tool, d.UnifiedPorts = true, true
	return d
}

// ungated is for a write to Weir's own store, which happens once without an intent.
func ungated(d node.Description) node.Description {
	d.Confirmation = "skip"
	return d
}
