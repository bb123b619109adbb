package flow

import (
	"context"

	"github.com/weirflow/weir/node"
)

type stopIn struct {
	Result any    `json:"result" doc:"What to record as this node's result."`
	Reason string `json:"reason" node:"hidden" default:"" doc:"Why the run ends here."`
}

type stopOut struct {
	Result any    `json:"result" doc:"The result that it was given."`
	Reason string `json:"reason" doc:"Why the run ended here."`
}

func stop() *node.Processor {
	return node.New("flowdrop_node_processor:stop", endRun, node.IsTerminal, node.ResolvesFlowTags, node.Description{
		Label:    "Stop",
		Summary:  "Ends the whole run as completed. Nothing more starts.",
		Category: "logic",
		Icon:     "mdi:stop-circle-outline",
		Visuals:  []string{"default", "simple", "square"},
	})
}

func endRun(_ context.Context, in stopIn) (stopOut, error) { return stopOut(in), node.ErrStop }
