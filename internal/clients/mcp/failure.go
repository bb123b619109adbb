package mcp

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/weirflow/weir/node"
)

// Name tells the server in a message. It leaves out the query and the arguments, where secrets travel.
func (s Server) Name() string {
	if address, err := url.Parse(s.URL); err == nil && s.Command == "" {
		return address.Host
	}
	return s.Command
}

// isServers tells a server's own error from those that the SDK makes up, which have the same type.
func isServers(e *jsonrpc.Error) bool { return e.Code < -32005 || e.Code > -32003 }

// failure explains what went wrong. Once a call has been sent, the tool may have
// run, so only a clear refusal is worth another try.
func (c *Client) failure(ctx context.Context, s *session, e *exchange, err error, sent bool) error {
	if refusal, ok := errors.AsType[*node.Error](err); ok {
		return refusal
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	fail := func(code string, retryable bool, format string, args ...any) error {
		return &node.Error{Code: code, Retryable: retryable, Message: "The MCP server " + c.server.Name() + " " + fmt.Sprintf(format, args...)}
	}
	status := int(e.status.Load())
	answered := fmt.Sprintf("answered %d %s.", status, http.StatusText(status))
	own, isRPC := errors.AsType[*jsonrpc.Error](err)
	request, isRequest := errors.AsType[*url.Error](err)
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fail("mcp_unauthorized", false, "%s Check the token in its headers.", answered)
	case isRPC && isServers(own):
		return fail("mcp_error", false, "refused: %s", own.Message)
	case s.process != nil:
		state, stderr := s.process.LastWords(ctx)
		if stderr != "" {
			stderr = " It wrote: " + stderr
		}
		return fail("command_failed", false, "stopped answering (%v), and ended with %s.%s", err, state, stderr)
	case isRequest:
		for inner, ok := request, true; ok; inner, ok = errors.AsType[*url.Error](inner.Err) {
			err = inner.Err // Each wrapper repeats the URL.
		}
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		network, isNetwork := errors.AsType[*net.OpError](err)
		return fail("connection_failed", !untrusted && (!sent || isNetwork && network.Op == "dial"), "could not be reached: %v.", err)
	case status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable:
		return fail("mcp_error", true, "%s", answered)
	case status >= http.StatusInternalServerError:
		return fail("mcp_error", !sent, "%s", answered)
	case status >= http.StatusMultipleChoices && !sent:
		return fail("mcp_error", false, "%s Check that the URL is its endpoint for streamable HTTP, which often ends in /mcp.", answered)
	}
	return fail("mcp_error", false, "did not answer as MCP asks: %v.", err)
}
