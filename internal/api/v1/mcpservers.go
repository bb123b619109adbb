package v1

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/api"
	mcpclient "github.com/weirflow/weir/internal/clients/mcp"
	"github.com/weirflow/weir/internal/nodes/mcp"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// MCPServerSettings say how to reach an MCP server: by a URL, or else by a command.
type MCPServerSettings struct {
	Label      string            `json:"label,omitzero" maxLength:"100"`
	URL        string            `json:"url,omitzero" doc:"Its endpoint for streamable HTTP."`
	Headers    map[string]string `json:"headers,omitzero" doc:"They are stored as they are given, so name a secret for a token: Bearer ${{ secrets.NAME }}."`
	Command    string            `json:"command,omitzero" doc:"A program that speaks MCP on its standard streams."`
	Args       []string          `json:"args,omitzero"`
	Env        map[string]string `json:"env,omitzero" doc:"The command's variables, which may name secrets."`
	Timeout    int               `json:"timeout,omitzero" minimum:"1" maximum:"3600" doc:"Seconds for each call. The default is 60."`
	TrustHints bool              `json:"trust_hints,omitzero" doc:"Let a tool that the server calls read-only run without confirmation."`
}

// MCPServer is one that is set up.
type MCPServer struct {
	ID string `json:"id"`
	MCPServerSettings
	NodeType string    `json:"node_type" doc:"The type that offers all of its tools to an agent."`
	Tools    []MCPTool `json:"tools"`
	ListedAt time.Time `json:"listed_at" doc:"When its tools were last read."`
}

// MCPTool is one of a server's tools.
type MCPTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	NodeType    string `json:"node_type"`
	Asks        bool   `json:"asks" doc:"Whether its node waits for confirmation by default."`
}

// MCPServerList is by id.
type MCPServerList struct {
	Items          []*MCPServer `json:"items"`
	AllowsCommands bool         `json:"allows_commands" doc:"Whether the server was started with --allow-commands."`
}

func textsOf(o *value.Object) map[string]string {
	if o.Len() == 0 {
		return nil
	}
	texts := map[string]string{}
	for name, v := range o.All() {
		texts[name] = value.Text(v)
	}
	return texts
}

func objectOfTexts(texts map[string]string) (o *value.Object) {
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		o = cmp.Or(o, &value.Object{})
		o.Set(name, texts[name])
	}
	return o
}

func mcpServerOf(s *service.MCPServer) *MCPServer {
	server := &MCPServer{ID: s.ID, NodeType: s.TypeID(), ListedAt: s.ListedAt.Time(), MCPServerSettings: MCPServerSettings{
		s.Label, s.URL, textsOf(s.Headers), s.Command, s.Args, textsOf(s.Env), s.Timeout, s.TrustHints,
	}}
	for i, id := range s.ToolTypeIDs() {
		server.Tools = append(server.Tools, MCPTool{s.Tools[i].Name, s.Tools[i].Description, id, s.Asks(s.Tools[i])})
	}
	return server
}

func (d *doors) mcpServers() {
	need := service.Need{service.AdministerNodeTypes}
	saved := func(s *service.MCPServer, err error) (*MCPServer, error) {
		if err != nil {
			return nil, err
		}
		return mcpServerOf(s), nil
	}
	add(d, door{route: "GET /mcp-servers", id: "listMCPServers", summary: "List the MCP servers whose tools are node types", need: need},
		func(ctx context.Context, _ *nothing) (*MCPServerList, error) {
			servers, err := d.MCPServers(ctx)
			return &MCPServerList{api.Project(servers, mcpServerOf), d.AllowsCommands()}, err
		})
	add(d, door{route: "PUT /mcp-servers/{id}", id: "putMCPServer", summary: "Read an MCP server's tools, and add or replace it", need: need},
		func(ctx context.Context, in *struct {
			ByID
			Body MCPServerSettings
		},
		) (*MCPServer, error) {
			b := in.Body
			return saved(d.PutMCPServer(ctx, mcp.Registered{ID: in.ID, Label: b.Label, Timeout: b.Timeout, TrustHints: b.TrustHints, Server: mcpclient.Server{
				URL: b.URL, Headers: objectOfTexts(b.Headers), Command: b.Command, Args: b.Args, Env: objectOfTexts(b.Env),
			}}))
		})
	add(d, door{route: "POST /mcp-servers/{id}/refresh", id: "refreshMCPServer", summary: "Read an MCP server's tools again", need: need},
		func(ctx context.Context, in *ByID) (*MCPServer, error) { return saved(d.RefreshMCPServer(ctx, in.ID)) })
	addWhole(d, door{route: "DELETE /mcp-servers/{id}", id: "deleteMCPServer", summary: "Remove an MCP server, and its node types", need: need},
		func(ctx context.Context, in *ByID) (*nothing, error) { return nil, d.DeleteMCPServer(ctx, in.ID) })
}
