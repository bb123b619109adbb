package mcp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/clients/mcp"
	"github.com/weirflow/weir/internal/nodes/foreign"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// choice is what a node that stands for a whole server does with it.
type choice struct {
	ToolName  string         `json:"tool_name" doc:"The tool to call when the node runs as a step. An agent picks its own."`
	Arguments *value.Object  `json:"arguments" default:"{}" doc:"That tool's arguments."`
	Only      []string       `json:"only" node:"setting" doc:"The tools that may be called. Empty means all."`
	Prefix    string         `json:"prefix" node:"setting" group:"advanced" pattern:"^[A-Za-z0-9_-]{0,24}$" doc:"Goes before each name that an agent sees, to tell two servers' tools apart."`
	Timeout   int            `json:"timeout" node:"setting" default:"60" min:"1" max:"3600" doc:"How many seconds a call may take."`
	Call      *node.ToolCall `json:"__tool_call__"`
}

// toolset is what such a node's parameters come to.
type toolset struct {
	link
	choice
	// known, unless nil, stands in for asking the server which tools it has.
	known []mcp.Tool
}

// newToolset declares a node that offers a server's tools to an agent, or calls one as a step.
func newToolset[In any](id string, of func(In) toolset, contracts ...node.Contract) *node.Processor {
	list := func(ctx context.Context, params *value.Object) ([]node.Tool, error) {
		var in In
		if err := value.Decode(params, &in); err != nil {
			return nil, node.Invalid("The settings are not valid: %v.", err)
		}
		set := of(in)
		tools, err := set.allowed(ctx)
		return offers(set.Prefix, tools), err
	}
	run := func(ctx context.Context, in In) (reply, error) { return of(in).run(ctx) }
	standIn := node.StandIn(func(ctx context.Context, in In) (reply, error) { return of(in).pretend(ctx), nil }).OnRequest()
	return node.New(id, run, append(contracts, standIn, node.ListsTools(list), node.Waits, node.HasSideEffects, node.ResolvesFlowTags)...)
}

func (c toolset) allowed(ctx context.Context) (all []mcp.Tool, err error) {
	if all = c.known; all == nil {
		if all, err = c.tools(ctx); err != nil {
			return nil, err
		}
	}
	for _, name := range c.Only {
		if !slices.ContainsFunc(all, func(t mcp.Tool) bool { return t.Name == name }) {
			return nil, noSuchTool(name, all)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(t mcp.Tool) bool { return len(c.Only) > 0 && !slices.Contains(c.Only, t.Name) }), nil
}

func (c toolset) run(ctx context.Context) (reply, error) {
	tools, err := c.allowed(ctx)
	if err != nil {
		return reply{}, err
	}
	name, arguments := c.ToolName, c.Arguments
	at := slices.IndexFunc(tools, func(t mcp.Tool) bool { return t.Name == name })
	if c.Call != nil {
		name = c.Call.Name
		arguments, _ = c.Call.Arguments.(*value.Object)
		at = slices.Index(portableNames(c.Prefix, tools), name)
	}
	if at < 0 {
		return reply{}, noSuchTool(name, tools)
	}
	r, err := c.call(ctx, tools[at].Name, arguments)
	switch {
	case err != nil:
		return reply{}, err
	case c.Call != nil:
		return r.forModel(), nil
	}
	return *r, nil
}

// pretend does not even ask the server for its tools.
func (c toolset) pretend(ctx context.Context) reply {
	if c.Call != nil {
		return *uncalled(ctx, c.Call.Name)
	}
	return *uncalled(ctx, c.ToolName)
}

func offers(prefix string, tools []mcp.Tool) []node.Tool {
	offered := make([]node.Tool, len(tools))
	for i, name := range portableNames(prefix, tools) {
		schema := tools[i].InputSchema.Clone()
		schema.Set("type", "object")
		if schema.Delete("$schema"); !schema.Has("properties") { // OpenAI refuses an object without them.
			schema.Set("properties", &value.Object{})
		}
		offered[i] = node.Tool{Name: name, Description: cmp.Or(tools[i].Description, titleOf(tools[i])), Schema: schema}
	}
	return offered
}

func titleOf(t mcp.Tool) string { return cmp.Or(t.Title, t.Annotations.Title, t.Name) }

// portableNames gives each tool a name of its own that every model provider accepts, which MCP's need not be.
func portableNames(prefix string, tools []mcp.Tool) []string {
	const longest, kept = 64, 55
	names, uses := make([]string, len(tools)), map[string]int{}
	for i, tool := range tools {
		names[i] = prefix + foreign.Portable(tool.Name)
		uses[strings.ToLower(names[i])]++
	}
	for i, name := range names {
		if name == "" || len(name) > longest || uses[strings.ToLower(name)] > 1 {
			sum := sha256.Sum256([]byte(tools[i].Name))
			names[i] = fmt.Sprintf("%.*s_%x", kept, name, sum[:4])
		}
	}
	return names
}
