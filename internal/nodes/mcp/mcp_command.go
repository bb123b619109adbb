package mcp

import (
	"github.com/weirflow/weir/internal/clients/mcp"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type commandIn struct {
	Command string        `json:"command" node:"setting,required,verbatim" min:"1" doc:"The program, without its arguments. No shell reads it."`
	Args    []string      `json:"args" node:"setting" doc:"The program's arguments."`
	Env     *value.Object `json:"env" node:"setting" default:"{}" doc:"Environment variables by name. Of Weir's own, it gets only a few such as PATH and HOME."`
	choice
}

func mcpCommand() *node.Processor {
	return newToolset("weir:mcp_command", func(in commandIn) toolset {
		return toolset{link: link{mcp.Server{Command: in.Command, Args: in.Args, Env: in.Env}, in.Timeout}, choice: in.choice}
	}, node.NeedsPermission{Permission: node.RunCommands, Open: []string{"timeout"}}, node.Description{
		Label:        "MCP Command",
		Summary:      "Starts an MCP server as a program, and gives an agent its tools or calls one of them as a step.",
		Category:     "tools",
		Icon:         "mdi:console",
		Tool:         true,
		Confirmation: "ask",
	})
}
