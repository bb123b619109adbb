package service

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	mcpclient "github.com/weirflow/weir/internal/clients/mcp"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/nodes/mcp"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const kindMCPServer store.Kind = "mcp_server"

// MCPServer is one that the site has set up. Its tools are node types.
type MCPServer struct {
	mcp.Registered
	// ListedAt is when its tools were last read.
	ListedAt store.Time
}

var mcpServerID = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)

const longestMCPServerID = 32

func noMCPServer(id string) *Refusal {
	return Refuse(NotFound, "MCP_SERVER_NOT_FOUND", "There is no MCP server %q.", id)
}

func mcpServerOf(d store.Document) (*MCPServer, error) {
	server := &MCPServer{ListedAt: d.ChangedAt}
	return server, value.Decode(d.Body, &server.Registered)
}

// AllowsCommands reports whether the operator lets nodes start programs.
func (s *Service) AllowsCommands() bool { return s.engine.AllowCommands }

// MCPServers lists them by id.
func (s *Service) MCPServers(ctx context.Context) ([]*MCPServer, error) {
	if _, err := Allow(ctx, AdministerNodeTypes); err != nil {
		return nil, err
	}
	documents, err := s.store.Documents(ctx, kindMCPServer)
	servers := make([]*MCPServer, len(documents))
	for i, d := range documents {
		if servers[i], err = mcpServerOf(d); err != nil {
			return nil, err
		}
	}
	return servers, err
}

// mcpServer returns one to a caller who may change it.
func (s *Service) mcpServer(ctx context.Context, id string) (*MCPServer, error) {
	if _, err := Allow(ctx, AdministerNodeTypes); err != nil {
		return nil, err
	}
	d, err := s.store.Document(ctx, kindMCPServer, id)
	if err != nil {
		return nil, instead(err, store.ErrNotFound, noMCPServer(id))
	}
	server, err := mcpServerOf(d)
	if err == nil && server.Command != "" {
		_, err = Allow(ctx, node.RunCommands)
	}
	return server, err
}

// PutMCPServer asks a server for its tools, and then adds it or replaces the one of its id.
func (s *Service) PutMCPServer(ctx context.Context, server mcp.Registered) (*MCPServer, error) {
	_, err := s.mcpServer(ctx, server.ID)
	if err != nil && RefusalOf(err).Reason != NotFound {
		return nil, err
	}
	server.Label, server.URL, server.Command = cmp.Or(strings.TrimSpace(server.Label), server.ID), strings.TrimSpace(server.URL), strings.TrimSpace(server.Command)
	if err := s.admitMCPServer(ctx, &server); err != nil {
		return nil, err
	} else if server.Tools, err = s.listMCPTools(ctx, &server); err != nil {
		return nil, err
	} else if _, err := s.config.Catalog.WithProcessors(server.Processors()...); err != nil {
		return nil, Refuse(Unprocessable, "MCP_SERVER_FAILED", "The server's tools cannot be node types: %v", err)
	}
	body, err := documentOf(server)
	if err != nil {
		return nil, err
	}
	detail := value.ObjectOf("server", server.Name(), "tools", len(server.Tools), "trust_hints", server.TrustHints)
	return &MCPServer{server, store.Now()}, s.audited(ctx, "mcp_server.save", server.ID, detail, func(tx *store.Tx) error {
		return tx.PutDocument(kindMCPServer, server.ID, body)
	})
}

func (s *Service) admitMCPServer(ctx context.Context, server *mcp.Registered) error {
	switch actor := ActorOf(ctx); {
	case !mcpServerID.MatchString(server.ID) || len(server.ID) > longestMCPServerID:
		return Refuse(Invalid, "INVALID_ID", "An MCP server's id has up to %d lower-case letters, digits and single underscores, and starts with a letter.", longestMCPServerID)
	case s.config.Catalog.Type(server.TypeID()) != nil:
		return Refuse(Invalid, "INVALID_ID", "The id %q would give the node type %s, which is built in.", server.ID, server.TypeID())
	case (server.URL == "") == (server.Command == ""):
		return Refuse(Invalid, "MCP_SERVER_INVALID", "An MCP server has either a URL or a command.")
	case server.URL == "" && server.Headers.Len() > 0, server.Command == "" && len(server.Args)+server.Env.Len() > 0:
		return Refuse(Invalid, "MCP_SERVER_INVALID", "Headers go with a URL, and arguments and an environment with a command.")
	case strings.Contains(server.Command+strings.Join(server.Args, " "), "${{"):
		return Refuse(Invalid, "MCP_SERVER_INVALID", "A command and its arguments take no secret or variable. Pass it in the environment.")
	case server.Command != "" && !actor.May(node.RunCommands):
		return forbidden(node.RunCommands)
	case server.TrustHints && !actor.May(AdministerConfirmation): // It decides which tools ask.
		return forbidden(AdministerConfirmation)
	}
	return nil
}

// listMCPTools runs a workflow of one node, in memory, so that secrets are
// filled in, confined and masked exactly as they will be for a call.
func (s *Service) listMCPTools(ctx context.Context, server *mcp.Registered) (tools []mcpclient.Tool, err error) {
	c, err := catalog.New(server.Lister(func(found []mcpclient.Tool) { tools = found }))
	if err != nil {
		return nil, err
	}
	w := &workflow.Workflow{ID: server.TypeID(), Name: server.Label, Nodes: []workflow.Node{{ID: "list", Type: server.TypeID()}}}
	p, problems := plan.Compile(w, c, s.engine.Expressions)
	if p == nil {
		return nil, Refuse(Invalid, "MCP_SERVER_INVALID", "%s", problems[0].Message)
	}
	run, err := s.engine.Start(p, engine.Launch{}, engine.Hooks{})
	if err == nil {
		err = run.Advance(ctx)
	}
	if err != nil {
		return nil, err
	} else if failure := run.Report().Failure; failure != nil {
		return nil, Refuse(Unprocessable, "MCP_SERVER_FAILED", "%s", failure.Message)
	}
	return tools, nil
}

// RefreshMCPServer reads a server's tools again.
func (s *Service) RefreshMCPServer(ctx context.Context, id string) (*MCPServer, error) {
	server, err := s.mcpServer(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.PutMCPServer(ctx, server.Registered)
}

// DeleteMCPServer removes one, with its node types. Runs that have begun keep them.
func (s *Service) DeleteMCPServer(ctx context.Context, id string) error {
	if _, err := s.mcpServer(ctx, id); err != nil {
		return err
	}
	return s.audited(ctx, "mcp_server.delete", id, nil, func(tx *store.Tx) error {
		return instead(tx.DeleteDocument(kindMCPServer, id), store.ErrNotFound, noMCPServer(id))
	})
}
