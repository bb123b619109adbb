package mcp

import (
	"strings"

	"github.com/weirflow/weir/internal/clients/mcp"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type serverIn struct {
	URL     string        `json:"url" title:"URL" node:"setting,required" tags:"url" doc:"The server's endpoint for streamable HTTP."`
	Headers *value.Object `json:"headers" node:"setting" tags:"header" default:"{}" doc:"Headers by name, such as Authorization."`
	choice
}

func mcpServer() *node.Processor {
	return newToolset("weir:mcp_server", func(in serverIn) toolset {
		return toolset{link: link{mcp.Server{URL: strings.TrimSpace(in.URL), Headers: in.Headers}, in.Timeout}, choice: in.choice}
	}, node.Description{
		Label:        "MCP Server",
		Summary:      "Gives an agent the tools of an MCP server at a URL, or calls one of them as a step.",
		Category:     "tools",
		Icon:         "mdi:connection",
		Tool:         true,
		Confirmation: "ask",
	})
}
