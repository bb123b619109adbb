package web

import (
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func httpRequest() *node.Processor {
	return node.New("flowdrop_node_processor:http_request", Send,
		node.Waits, node.HasSideEffects, node.ResolvesFlowTags, node.StandIn(Pretend).OnRequest(),
		node.IdempotentWhen(func(params *value.Object) bool { return Idempotent(params.Text("method")) }),
		node.Description{
			Label:        "HTTP Request",
			Summary:      "Calls a URL and gives the response. A status of 400 or more fails the node.",
			Category:     "tools",
			Icon:         "mdi:api",
			Confirmation: "ask",
			Tool:         true,
		})
}
