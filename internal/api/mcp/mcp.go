// Package mcp is the door for MCP clients. It keeps no session, so each request
// is judged by its own token, and any of a database's servers can answer it.
package mcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/api/tools"
	"github.com/weirflow/weir/internal/buildinfo"
	"github.com/weirflow/weir/value"
)

// Path is where the door is.
const Path = "/mcp"

const instructions = "Weir is a workflow engine. The tools named weir_… read, write, run and inspect its workflows, as far as your token allows. " +
	"Every other tool runs one published workflow. To write a workflow: read weir_get_guide, look up the node types, validate, save a draft, " +
	"and run the draft. Only a person can publish a draft, or approve a step that waits."

// Mount adds the routes.
func Mount(router *api.Router, set *tools.Set) {
	// Clients ask for a stream with GET, and must be told 405 and not be given the editor's page.
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
		router.Add(api.Route{Method: method, Path: Path, Need: set.Need(), Handle: func(w http.ResponseWriter, req *http.Request) error {
			body, err := api.ReadBody(w, req)
			if err == nil {
				req.Body = io.NopCloser(bytes.NewReader(body))
				newExchange(set).ServeHTTP(w, req)
			}
			return err
		}})
	}
}

// exchange is a server for one request, since each caller has its own tools.
type exchange struct {
	tools  *tools.Set
	server *sdk.Server
}

func newExchange(set *tools.Set) http.Handler {
	e := exchange{set, sdk.NewServer(&sdk.Implementation{Name: "weir", Title: "Weir", Version: buildinfo.Version()}, &sdk.ServerOptions{
		Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { c.CacheScope = "private" },
	})}
	e.server.AddReceivingMiddleware(e.equip)
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return e.server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: api.MaxBody, PropagateRequestCancellation: true,
		// That check guards a server that asks for no credentials, and refuses a reverse proxy on the same machine.
		DisableLocalhostProtection: true,
	})
}

// equip gives the server the tools that a message is about.
func (e exchange) equip(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		internal := func(cause error) error {
			return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: e.tools.FaultOf(ctx, method, cause).Error()}
		}
		defer func() { // This is the SDK's goroutine, where a panic would end the process.
			if cause := recover(); cause != nil {
				result, err = nil, internal(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		var needed []*tools.Tool
		switch request := request.(type) {
		case *sdk.ListToolsRequest:
			needed, err = e.tools.All(ctx)
		case *sdk.CallToolRequest:
			needed, err = e.tools.Named(ctx, request.Params.Name)
		}
		if err != nil {
			return nil, internal(err)
		}
		for _, tool := range needed {
			e.server.AddTool(&sdk.Tool{
				Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.Schema,
				Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, IdempotentHint: tool.ReadOnly, OpenWorldHint: new(!tool.ReadOnly)},
			}, func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				return e.call(ctx, tool, call.Params.Arguments), nil
			})
		}
		return next(ctx, method, request)
	}
}

// call reports a refusal as the tool's own error, which a client shows to its model.
func (e exchange) call(ctx context.Context, tool *tools.Tool, given []byte) *sdk.CallToolResult {
	var arguments *value.Object
	if len(given) > 0 {
		if err := value.Unmarshal(given, &arguments); err != nil {
			return failed("The arguments are not a JSON object: " + err.Error())
		}
	}
	answer, err := e.tools.Call(ctx, tool, arguments)
	if err != nil {
		return failed(err.Error())
	}
	result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: value.Text(answer)}}}
	if object, ok := answer.(*value.Object); ok {
		result.StructuredContent = object
	}
	return result
}

func failed(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}
