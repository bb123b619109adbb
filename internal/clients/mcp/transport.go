package mcp

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/http/httpguts"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	processGrace  = 2 * time.Second
	versionHeader = "Mcp-Protocol-Version"
)

// Check refuses what could never be reached.
func (s Server) Check() error {
	if s.Command != "" {
		for name := range s.Env.All() {
			if name == "" || strings.ContainsAny(name, "=\x00") {
				return node.Invalid("%.100q cannot be the name of an environment variable.", name)
			}
		}
		return nil
	}
	if address, err := url.Parse(s.URL); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return node.Invalid("An MCP server's URL is of the form https://HOST/PATH.")
	}
	for name, given := range s.Headers.All() {
		if !httpguts.ValidHeaderFieldName(name) {
			return node.Invalid("%.100q cannot be the name of a header.", name)
		} else if !httpguts.ValidHeaderFieldValue(strings.TrimSpace(value.Text(given))) {
			return node.Invalid("The header %s holds a line break or a control character.", name)
		}
	}
	return nil
}

func (c *Client) connect(ctx context.Context, s *session) (err error) {
	if err := c.server.Check(); err != nil {
		return err
	}
	guarded := &guardedRoute{client: c.http, headers: c.server.Headers}
	var transport sdk.Transport = &sdk.StreamableClientTransport{
		Endpoint: c.server.URL, DisableStandaloneSSE: true,
		HTTPClient: &http.Client{Transport: guarded, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	if c.server.Command != "" {
		command := proc.Command{Path: c.server.Command, Args: c.server.Args, Grace: processGrace}
		for name, given := range c.server.Env.All() {
			command.Env = append(command.Env, name+"="+value.Text(given))
		}
		if s.process, err = proc.Start(command); err != nil {
			return &node.Error{Code: "command_failed", Message: fmt.Sprintf("The MCP server's command did not start: %v.", err)}
		}
		transport = &sdk.IOTransport{Reader: s.process.Stdout, Writer: s.process.Stdin}
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "weir", Version: "1"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	s.ClientSession, err = client.Connect(ctx, tapped{transport, &guarded.version}, nil)
	return err
}

// guardedRoute sends the SDK's requests through the job's own client, which follows redirects.
type guardedRoute struct {
	client  node.HTTPClient
	headers *value.Object
	// version is the one that was agreed on. The SDK tells it only to a connection that is not wrapped.
	version atomic.Pointer[string]
}

func (g *guardedRoute) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	for name, given := range g.headers.All() {
		if req.Header.Get(name) == "" && given != nil {
			req.Header.Set(name, strings.TrimSpace(value.Text(given)))
		}
	}
	if version := g.version.Load(); version != nil {
		req.Header.Set(versionHeader, *version)
	}
	resp, err := g.client.Do(req, node.HTTPOptions{})
	if e := exchangeOf(req.Context()); e != nil && err == nil {
		e.status.Store(int64(resp.StatusCode))
	}
	return resp, err
}
