package manual_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const shopProgram = "shop-mcp"

// TestMain is also the program that the example of mcp_command starts.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != shopProgram {
		os.Exit(m.Run())
	}
	_ = shopServer(nil).Run(context.Background(), &sdk.StdioTransport{})
}

func installShopProgram(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	dir := t.TempDir()
	must(t, os.Symlink(self, filepath.Join(dir, shopProgram)))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func shopServer(*http.Request) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "shop"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "stock"}, func(context.Context, *sdk.CallToolRequest, struct {
		SKU string `json:"sku"`
	},
	) (*sdk.CallToolResult, map[string]int, error) {
		return nil, map[string]int{"count": 3}, nil
	})
	return server
}

func answerMCP(req *http.Request) *http.Response {
	response := httptest.NewRecorder()
	sdk.NewStreamableHTTPHandler(shopServer, &sdk.StreamableHTTPOptions{Stateless: true}).ServeHTTP(response, req)
	return response.Result()
}
