// Package mcp holds the nodes that call the tools of an MCP server.
package mcp

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor { return nil }
