package mcp

import (
	"cmp"
	"context"
	"strings"

	"github.com/weirflow/weir/internal/clients/mcp"
	"github.com/weirflow/weir/internal/nodes/foreign"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Registered is a server that a site has set up, with the tools that it had then.
// Its JSON form is a stored format.
type Registered struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	mcp.Server
	Timeout int `json:"timeout,omitzero"`
	// TrustHints takes the server's word for which tools only read, or are safe to repeat.
	TrustHints bool       `json:"trust_hints,omitzero"`
	Tools      []mcp.Tool `json:"tools"`
}

const (
	processorPrefix = "mcp:"
	// Category holds the node types of registered servers.
	Category = "mcp"
)

// RegisteredID returns the id of the server that a processor was made for, if any.
func RegisteredID(processorID string) (id string, ok bool) {
	rest, ok := strings.CutPrefix(processorID, processorPrefix)
	id, _, _ = strings.Cut(rest, ":")
	return id, ok
}

// TypeID is that of the node type that stands for all of the server's tools.
func (r *Registered) TypeID() string { return "mcp_" + r.ID }

// ToolTypeIDs are those of the node types of its tools, in their order.
func (r *Registered) ToolTypeIDs() []string {
	ids := portableNames("", r.Tools)
	for i, name := range ids {
		ids[i] = r.TypeID() + "__" + name
	}
	return ids
}

// Processors makes a node type of the server, and one of each tool.
func (r *Registered) Processors() []*node.Processor {
	all := []*node.Processor{r.toolbox()}
	for i, id := range r.ToolTypeIDs() {
		all = append(all, r.typed(id, r.Tools[i]))
	}
	return all
}

// references holds the settings that name secrets or variables. They are the
// defaults of closed parameters, so that the engine fills them in, masks them and
// keeps them to their hosts. The others stay out of the catalogue.
type references struct {
	URL     string        `json:"mcp_url"`
	Headers *value.Object `json:"mcp_headers"`
	Env     *value.Object `json:"mcp_env"`
}

func hasReference(v any) bool { return strings.Contains(value.Text(v), "${{") }

// withReferences adds those parameters to a processor's own.
func (r *Registered) withReferences(properties *value.Object) *value.Object {
	closed := func(name, kind, place string, preset any) {
		schema := value.ObjectOf("type", kind, "format", "hidden", "default", preset)
		if place != "" {
			schema.Set("x-flow-tags", place)
		}
		properties.Set(name, schema)
	}
	referring := func(all *value.Object) *value.Object {
		kept := &value.Object{}
		for name, v := range all.All() {
			if hasReference(v) {
				kept.Set(name, v)
			}
		}
		return kept
	}
	switch {
	case r.Command != "":
		closed("mcp_env", "object", "", referring(r.Env))
		return foreign.ObjectSchema(properties)
	case hasReference(r.URL):
		closed("mcp_url", "string", "url", r.URL)
	default:
		closed("mcp_url", "string", "url", "") // Only a node with a URL may use a secret that has hosts.
	}
	closed("mcp_headers", "object", "header", referring(r.Headers))
	return foreign.ObjectSchema(properties)
}

func (r *Registered) link(filled references) link {
	fill := func(stored, given *value.Object) *value.Object {
		all := stored.Clone()
		for name, v := range stored.All() {
			if hasReference(v) {
				all.Set(name, given.Get(name))
			}
		}
		return all
	}
	l := link{r.Server, r.Timeout}
	if l.Headers, l.Env = fill(r.Headers, filled.Headers), fill(r.Env, filled.Env); hasReference(r.URL) {
		l.URL = filled.URL
	}
	return l
}

func (r *Registered) linkOf(params *value.Object) link {
	return r.link(references{params.Text("mcp_url"), params.Object("mcp_headers"), params.Object("mcp_env")})
}

type registeredIn struct {
	choice
	references
}

// toolbox offers the tools as they were registered, so a server cannot change what a model reads unseen.
func (r *Registered) toolbox() *node.Processor {
	typed := newToolset("", func(in registeredIn) toolset {
		l := r.link(in.references)
		l.timeout = in.Timeout
		return toolset{l, in.choice, append([]mcp.Tool{}, r.Tools...)}
	})
	properties := typed.Parameters().Object("properties").Clone()
	for _, name := range []string{"mcp_url", "mcp_headers", "mcp_env"} {
		properties.Delete(name)
	}
	amend := func(name, keyword string, v any) {
		schema := properties.Object(name).Clone()
		schema.Set(keyword, v)
		properties.Set(name, schema)
	}
	names := make([]any, len(r.Tools))
	for i, tool := range r.Tools {
		names[i] = tool.Name
	}
	amend("timeout", "default", int64(cmp.Or(r.Timeout, DefaultTimeout)))
	amend("only", "items", value.ObjectOf("type", "string", "enum", names))
	return node.NewUntyped(processorPrefix+r.ID, r.withReferences(properties), typed.Outputs(), typed.Run,
		node.StandInUntyped(typed.RunStandIn).OnRequest(),
		node.ListsTools(typed.ListTools), node.Waits, node.HasSideEffects, node.ResolvesFlowTags, node.Description{
			TypeID:   r.TypeID(),
			Label:    r.Label + ": all tools",
			Summary:  "Gives an agent the tools of the MCP server " + r.Label + ".",
			Category: Category,
			Icon:     "mdi:connection",
			Tool:     true,
		})
}

// Lister returns a processor that asks the server for its tools, and gives them to found.
func (r *Registered) Lister(found func([]mcp.Tool)) *node.Processor {
	return node.NewUntyped(processorPrefix+r.ID, r.withReferences(&value.Object{}), foreign.ObjectSchema(&value.Object{}),
		func(ctx context.Context, params *value.Object) (*value.Object, error) {
			tools, err := r.linkOf(params).tools(ctx)
			found(tools)
			return nil, err
		}, node.Waits, node.ResolvesFlowTags, node.Description{TypeID: r.TypeID()})
}
