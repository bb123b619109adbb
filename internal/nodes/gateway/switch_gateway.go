package gateway

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/internal/nodes/branch"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type switchIn struct {
	Expression    any           `json:"expression" doc:"The value to look for among the branches. It is compared as it is, type included, and never evaluated."`
	Branches      []node.Branch `json:"branches" node:"setting,verbatim" default:"[{\"name\":\"Default\",\"value\":\"default\"}]" doc:"The exits, and the value that takes each."`
	DefaultBranch string        `json:"default_branch" node:"hidden" default:"default" doc:"The name, or the value, of the branch to take when no other matches. Without one, the node fails."`
}

func switchGateway() *node.Processor {
	return node.New("flowdrop_node_processor:switch_gateway", followValue,
		node.IsGateway, node.ResolvesFlowTags, node.ValidatesSettings(checkDefaultBranch),
		describe("Switch Gateway", "mdi:call-split", "Takes the first branch whose value is the one given."))
}

func followValue(ctx context.Context, in switchIn) (branch.Taken, error) {
	if taken, ok := branch.First(in.Branches, func(b node.Branch) bool { return value.Equal(b.Value, in.Expression) }); ok {
		return taken, nil
	}
	text := value.Text(in.Expression)
	if near, ok := branch.First(in.Branches, func(b node.Branch) bool { return text != "" && value.Text(b.Value) == text }); ok {
		node.Warn(ctx, fmt.Sprintf("The branch %q was not taken, because its value has another type than the %s %.200s.",
			near.ActiveBranches[0], value.TypeOf(in.Expression), value.JSON(in.Expression)))
	}
	if taken, ok := branch.Called(in.Branches, in.DefaultBranch); ok {
		return taken, nil
	}
	return branch.Taken{}, branch.Unmatched(in.Expression)
}

func checkDefaultBranch(settings *value.Object, _ node.Expressions) []node.Finding {
	name := settings.Text("default_branch")
	var branches []node.Branch
	if name == "" || name == branch.Default || value.Decode(settings.Get("branches"), &branches) != nil {
		return nil
	}
	if _, ok := branch.Called(branches, name); ok {
		return nil
	}
	return []node.Finding{{
		Setting: "default_branch",
		Message: fmt.Sprintf("There is no branch %q, so the node fails when no other matches.", name),
		Hint:    suggest.Hint(name, node.ListedPorts(settings).Branches),
		Warning: true,
	}}
}
