// Package mcp holds the nodes that call the tools of an MCP server.
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/weirflow/weir/internal/clients/mcp"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// DefaultTimeout is how many seconds a call may take.
const DefaultTimeout = 60

// Nodes returns the family's processors.
func Nodes() []*node.Processor { return []*node.Processor{mcpServer(), mcpCommand()} }

// link is one job's way to a server.
type link struct {
	mcp.Server
	timeout int
}

type clientKey string

// use gives a function the run's one client for the server, so its calls share a session.
func use[T any](ctx context.Context, l link, do func(context.Context, *mcp.Client) (T, error)) (none T, err error) {
	job := node.JobFrom(ctx)
	if l.Command != "" && !job.MayRunCommands {
		return none, &node.Error{Code: "commands_not_allowed", Message: fmt.Sprintf("Starting the MCP server %s needs Weir to be run with --allow-commands.", l.Name())}
	}
	seconds := cmp.Or(l.timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second,
		&node.Error{Code: "timeout", Message: fmt.Sprintf("The MCP server %s did not answer within %d s.", l.Name(), seconds)})
	defer cancel()
	key := clientKey(value.JSON([]any{l.URL, l.Headers.Clone(), l.Command, value.ObjectOf("args", l.Args), l.Env.Clone()}))
	return do(ctx, job.Resources.Share(key, func() io.Closer { return mcp.New(l.Server, job.HTTP) }).(*mcp.Client))
}

func (l link) tools(ctx context.Context) ([]mcp.Tool, error) {
	return use(ctx, l, func(ctx context.Context, c *mcp.Client) ([]mcp.Tool, error) { return c.Tools(ctx) })
}

func (l link) call(ctx context.Context, name string, arguments *value.Object) (*reply, error) {
	result, err := use(ctx, l, func(ctx context.Context, c *mcp.Client) (*mcp.Result, error) { return c.Call(ctx, name, arguments) })
	if err != nil {
		return nil, err
	}
	return replyOf(name, result)
}

func noSuchTool(name string, tools []mcp.Tool) error {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	hint := cmp.Or(suggest.Hint(name, names), fmt.Sprintf("It has %.1000s.", value.JSON(names)))
	if name == "" {
		return node.Invalid(`Name one of the MCP server's tools in "tool_name", or wire the node to an agent. %s`, hint)
	}
	return &node.Error{Code: "mcp_unknown_tool", Message: fmt.Sprintf("The MCP server has no tool %.200q. %s", name, hint)}
}
