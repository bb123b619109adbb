package gateway

import (
	"context"

	"github.com/weirflow/weir/internal/nodes/branch"
	"github.com/weirflow/weir/node"
)

type booleanIn struct {
	Value bool `json:"value" default:"false" doc:"The outcome to follow."`
	branch.TrueOrFalse
}

func booleanGateway() *node.Processor {
	return node.New("flowdrop_node_processor:boolean_gateway", followBoolean, node.IsGateway, node.ResolvesFlowTags,
		describe("Boolean Gateway", "mdi:source-branch", "Goes one way for true and another for false."))
}

func followBoolean(_ context.Context, in booleanIn) (branch.Taken, error) {
	return branch.Take(in.Branches, in.Value)
}
