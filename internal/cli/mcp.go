package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/api/mcp"
)

func mcpCommand() *cobra.Command {
	return talking(&cobra.Command{
		Use:   "mcp",
		Short: "Serve a Weir server's MCP tools on standard input and output",
		Long:  "An MCP client starts this command itself. One that speaks HTTP can use the server's " + mcp.Path + " instead.",
	}, cobra.NoArgs, func(r *remote, _ []string) error {
		if err := r.get("/permissions", nil, new(any)); err != nil { // A wrong address or token is named at once.
			return err
		}
		client, err := (&sdk.StdioTransport{}).Connect(r.ctx)
		if err != nil {
			return failed(err)
		}
		defer client.Close()
		return r.relay(client)
	})
}

// relay passes each request on as it is, so the command needs to know no tool.
// The server keeps no session, and so has no use for notifications.
func (r *remote) relay(client sdk.Connection) error {
	var open sync.WaitGroup
	defer open.Wait()
	for {
		message, err := client.Read(r.ctx)
		if errors.Is(err, io.EOF) || r.ctx.Err() != nil {
			return nil
		} else if err != nil {
			return failed(fmt.Errorf("reading from the MCP client: %w", err))
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			open.Go(func() {
				response, err := r.forward(request)
				if err != nil {
					response = &jsonrpc.Response{ID: request.ID, Error: r.asRPCError(err)}
				}
				_ = client.Write(r.ctx, response) // The client has gone, and there is nobody to tell.
			})
		}
	}
}

// forward has a connection of its own, so the command outlives a restart of the server.
func (r *remote) forward(request *jsonrpc.Request) (jsonrpc.Message, error) {
	ctx, cancel := context.WithTimeout(r.ctx, remotePatience)
	defer cancel()
	transport := sdk.StreamableClientTransport{Endpoint: r.url + mcp.Path, HTTPClient: &http.Client{Transport: bearer(r.token), CheckRedirect: noRedirects}}
	server, err := transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer server.Close()
	if err := server.Write(ctx, request); err != nil {
		return nil, err
	}
	return server.Read(ctx)
}

// asRPCError keeps the server's own error, by which a client agrees on a version.
func (r *remote) asRPCError(err error) error {
	const notDelivered = -32005 // The SDK's code for what never became an answer.
	if own, ok := errors.AsType[*jsonrpc.Error](err); ok && own.Code != notDelivered {
		return own
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("The Weir server at %s: %v", r.url, err)}
}

type bearer string

func (token bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(req)
}
