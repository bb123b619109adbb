// Package mcp calls the tools of an MCP server, over streamable HTTP or a child's standard streams.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// MostTools bounds a server's list, which might otherwise never end.
const MostTools = 500

// Server says how to reach one: by its URL, or else by a command.
type Server struct {
	URL     string        `json:"url,omitzero"`
	Headers *value.Object `json:"headers,omitzero"`
	Command string        `json:"command,omitzero"`
	Args    []string      `json:"args,omitzero"`
	Env     *value.Object `json:"env,omitzero"`
}

// Tool is as its server describes it. Its JSON form is a stored format.
type Tool struct {
	Name         string        `json:"name"`
	Title        string        `json:"title,omitzero"`
	Description  string        `json:"description,omitzero"`
	InputSchema  *value.Object `json:"inputSchema"`
	OutputSchema *value.Object `json:"outputSchema,omitzero"`
	Annotations  Hints         `json:"annotations,omitzero"`
}

// Hints are a server's own claims about a tool.
type Hints struct {
	Title      string `json:"title,omitzero"`
	ReadOnly   bool   `json:"readOnlyHint,omitzero"`
	Idempotent bool   `json:"idempotentHint,omitzero"`
}

// Result is what a tool gave.
type Result struct {
	// Content holds blocks of text, images and so on, as they were sent.
	Content    []*value.Object `json:"content"`
	Structured any             `json:"structuredContent"`
	IsError    bool            `json:"isError"`
}

// Client keeps one session with a server, which it opens when it is needed, and
// again if it breaks. It is safe for concurrent use, and fails with a [*node.Error].
type Client struct {
	server Server
	http   node.HTTPClient

	mu      sync.Mutex
	session *session
}

type session struct {
	*sdk.ClientSession
	tools []Tool
	// process is nil over HTTP.
	process *proc.Process
	ended   chan struct{}
}

// New returns a client that has not connected yet.
func New(server Server, http node.HTTPClient) *Client { return &Client{server: server, http: http} }

// Tools lists those that the server had when the session began.
func (c *Client) Tools(ctx context.Context) ([]Tool, error) {
	s, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	return s.tools, nil
}

// Call runs a tool. One that reports an error of its own gives a result.
func (c *Client) Call(ctx context.Context, name string, arguments *value.Object) (*Result, error) {
	for again := false; ; again = true {
		s, err := c.open(ctx)
		if err != nil {
			return nil, err
		}
		ctx, e := withExchange(ctx)
		_, err = s.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: arguments.Clone()})
		if errors.Is(err, sdk.ErrSessionMissing) && !again { // The server has forgotten the session, and so did nothing.
			c.drop(s)
			continue
		}
		var result Result
		if err == nil {
			err = e.decode(&result)
		}
		if err != nil {
			return nil, c.failure(ctx, s, e, err, true)
		}
		return &result, nil
	}
}

// Close ends the session, and its process.
func (c *Client) Close() error {
	c.mu.Lock()
	s := c.session
	c.mu.Unlock()
	if s != nil {
		c.drop(s)
	}
	return nil
}

func (c *Client) drop(s *session) {
	c.mu.Lock()
	if c.session == s {
		c.session = nil
	}
	c.mu.Unlock()
	s.close()
}

func (s *session) close() {
	if s.process != nil { // First, since the SDK waits for a write that a stuck child would never take.
		s.process.Stop()
	}
	if s.ClientSession != nil {
		_ = s.Close() // The server forgets a session by itself too.
	}
}

func (c *Client) open(ctx context.Context) (*session, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.session; s != nil {
		select {
		case <-s.ended:
			s.close()
		default:
			return s, nil
		}
	}
	ctx, e := withExchange(ctx)
	s := &session{ended: make(chan struct{})}
	err := c.connect(ctx, s)
	if err == nil {
		err = s.listTools(ctx, e)
	}
	if c.session = nil; err != nil {
		defer s.close()
		return nil, c.failure(ctx, s, e, err, false)
	}
	go func() {
		_ = s.Wait() // The call that met the failure reports it.
		close(s.ended)
	}()
	c.session = s
	return s, nil
}

func (s *session) listTools(ctx context.Context, e *exchange) error {
	if offered := s.InitializeResult().Capabilities; offered == nil || offered.Tools == nil {
		return nil
	}
	for cursor, pages := "", 1; ; pages++ {
		var page struct {
			Tools []Tool `json:"tools"`
			Next  string `json:"nextCursor"`
		}
		if _, err := s.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor}); err != nil {
			return err
		} else if err := e.decode(&page); err != nil {
			return err
		}
		if s.tools = append(s.tools, page.Tools...); max(len(s.tools), pages) > MostTools {
			return &node.Error{Code: "mcp_too_many_tools", Message: fmt.Sprintf("The MCP server has more than %d tools.", MostTools)}
		} else if cursor = page.Next; cursor == "" {
			return nil
		}
	}
}
