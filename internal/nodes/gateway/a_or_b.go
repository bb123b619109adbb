package gateway

import (
	"context"
	"math/rand/v2"

	"github.com/weirflow/weir/internal/nodes/branch"
	"github.com/weirflow/weir/node"
)

type aOrBIn struct {
	WeightA  float64       `json:"weight_a" node:"hidden" title:"Weight of A" default:"50.0" min:"0" doc:"The share of runs that take a."`
	WeightB  float64       `json:"weight_b" node:"hidden" title:"Weight of B" default:"50.0" min:"0" doc:"The share of runs that take b."`
	Branches []node.Branch `json:"branches" node:"setting,verbatim" default:"[{\"name\":\"A\",\"value\":\"a\"},{\"name\":\"B\",\"value\":\"b\"}]" doc:"The exits, with the values a and b."`
}

func aOrB() *node.Processor {
	return node.New("flowdrop_node_processor:a_or_b", followChance, node.IsGateway, node.ResolvesFlowTags, node.Capability("uses_chance"),
		describe("A or B", "mdi:ab-testing", "Takes one of two branches at random, in proportion to their weights."))
}

func followChance(_ context.Context, in aOrBIn) (branch.Taken, error) {
	total := in.WeightA + in.WeightB
	switch {
	case total == 0:
		return branch.Taken{}, node.Invalid("Both weights are 0, so neither branch can be taken.")
	case rand.Float64() < in.WeightA/total:
		return branch.Take(in.Branches, "a")
	default:
		return branch.Take(in.Branches, "b")
	}
}
