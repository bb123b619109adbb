package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// TestMain is also the shop as a command.
func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_SHOP") == "" {
		os.Exit(m.Run())
	}
	_ = newShop().server.Run(context.Background(), &sdk.StdioTransport{})
}

const shopToken = "the-shop-token"

// shop is a server made with the SDK.
type shop struct {
	server *sdk.Server
	URL    string
	orders atomic.Int64
	// forget has it answer the next call as if its session had expired.
	forget atomic.Bool

	mu       sync.Mutex
	requests []*http.Request
}

type stockIn struct {
	SKU   string `json:"sku" jsonschema:"The product's code."`
	Error bool   `json:"error,omitempty"`
}

type stockOut struct {
	Count int    `json:"count"`
	Text  string `json:"text"`
}

func text(format string, args ...any) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: fmt.Sprintf(format, args...)}}}
}

func newShop() *shop {
	s := &shop{server: sdk.NewServer(&sdk.Implementation{Name: "shop"}, &sdk.ServerOptions{PageSize: 2})}
	sdk.AddTool(s.server, &sdk.Tool{Name: "stock", Description: "Counts a product.", Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}},
		func(_ context.Context, _ *sdk.CallToolRequest, in stockIn) (*sdk.CallToolResult, stockOut, error) {
			if in.Error {
				return nil, stockOut{}, errors.New("the warehouse is closed")
			}
			return nil, stockOut{len(in.SKU), in.SKU}, nil
		})
	add := func(name, schema string, run func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult) {
		s.server.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(schema)},
			func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				return run(ctx, call), nil
			})
	}
	const anything = `{"type": "object"}`
	add("orders.place", anything, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		return text("order %d, ${{ secrets.SHOP }}", s.orders.Add(1))
	})
	add("echo", `{"type": "object", "$defs": {"Size": {"type": "string", "enum": ["S", "L"]}}, "properties": {
		"note": {"anyOf": [{"type": "string"}, {"type": "null"}], "default": "${{ secrets.SHOP }}"}, "size": {"$ref": "#/$defs/Size"}}}`,
		func(_ context.Context, call *sdk.CallToolRequest) *sdk.CallToolResult {
			return &sdk.CallToolResult{StructuredContent: call.Params.Arguments}
		})
	add("photo", anything, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.ImageContent{MIMEType: "image/png", Data: []byte("pixels")}}}
	})
	add("hang", anything, func(ctx context.Context, _ *sdk.CallToolRequest) *sdk.CallToolResult {
		<-ctx.Done()
		return text("late")
	})
	add("whoami", anything, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		return &sdk.CallToolResult{StructuredContent: map[string]any{"pid": os.Getpid(), "token": os.Getenv("TOKEN"), "leak": os.Getenv("WEIR_SECRET_OTHER")}}
	})
	add("crash", anything, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		fmt.Fprintln(os.Stderr, "out of coffee")
		os.Exit(7)
		return nil
	})
	return s
}

// startShop serves it behind its token.
func startShop(t *testing.T, options sdk.StreamableHTTPOptions) *shop {
	s := newShop()
	options.PropagateRequestCancellation = true
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.server }, &options)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, req)
		s.mu.Unlock()
		switch {
		case req.URL.Path == "/moved":
			http.Redirect(w, req, "/mcp", http.StatusTemporaryRedirect)
		case req.URL.Path != "/mcp":
			http.NotFound(w, req)
		case req.Header.Get("Authorization") != "Bearer "+shopToken:
			w.WriteHeader(http.StatusUnauthorized)
		case req.Header.Get("Mcp-Session-Id") != "" && req.Header.Get("Mcp-Protocol-Version") == "":
			t.Errorf("a %s in a session names no version", req.Method)
		case isCall(req) && s.forget.Swap(false):
			http.NotFound(w, req)
		default:
			handler.ServeHTTP(w, req)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

func isCall(req *http.Request) bool {
	body, _ := io.ReadAll(req.Body)
	req.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(body, []byte(`"tools/call"`))
}

func (s *shop) count(method string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, req := range s.requests {
		if req.Method == method {
			n++
		}
	}
	return n
}
