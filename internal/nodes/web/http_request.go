package web

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type requestIn struct {
	Request
	paging
}

type requestOut struct {
	Response
	Items []any `json:"items,omitzero" doc:"With paging, the items of all pages. The other outputs are then the last page's."`
	Pages int   `json:"pages,omitzero" node:"hidden" doc:"With paging, how many pages were fetched."`
}

func httpRequest() *node.Processor {
	return node.New("flowdrop_node_processor:http_request", call,
		node.Waits, node.HasSideEffects, node.ResolvesFlowTags, node.ValidatesSettings(checkPaths), node.StandIn(pretendCall).OnRequest(),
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

func call(ctx context.Context, in requestIn) (out requestOut, err error) {
	if in.Paginate != "" {
		return in.fetchAll(ctx, in.Request)
	}
	out.Response, err = Send(ctx, in.Request)
	return out, err
}

func pretendCall(ctx context.Context, in requestIn) (out requestOut, err error) {
	if out.Response, err = Pretend(ctx, in.Request); err == nil && in.Paginate != "" {
		out.Items, out.Pages, err = []any{}, 1, in.check(in.Request)
	}
	return out, err
}
