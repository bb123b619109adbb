package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/weirflow/weir/value"
)

// exchange is what came back for the last request of a context. The SDK decodes
// results into maps and floats, which lose the order of keys and an id's last digits.
type exchange struct {
	result atomic.Pointer[json.RawMessage]
	status atomic.Int64
}

type exchangeKey struct{}

func withExchange(ctx context.Context) (context.Context, *exchange) {
	e := &exchange{}
	return context.WithValue(ctx, exchangeKey{}, e), e
}

func exchangeOf(ctx context.Context) *exchange {
	e, _ := ctx.Value(exchangeKey{}).(*exchange)
	return e
}

func (e *exchange) decode(target any) error {
	raw := e.result.Swap(nil)
	if raw == nil {
		return errors.New("it gave no result")
	}
	return value.Unmarshal(*raw, target)
}

// tapped is a transport that hands each result to its exchange, and notes the version that "initialize" agrees on.
type tapped struct {
	sdk.Transport
	version *atomic.Pointer[string]
}

func (t tapped) Connect(ctx context.Context) (sdk.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return &tap{Connection: connection, version: t.version}, err
}

type tap struct {
	sdk.Connection
	version *atomic.Pointer[string]
	// awaited holds a func(json.RawMessage) for each request, by its id.
	awaited sync.Map
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.awaited.Store(request.ID, func(result json.RawMessage) {
			var agreed struct{ ProtocolVersion string }
			if request.Method == "initialize" && json.Unmarshal(result, &agreed) == nil {
				t.version.Store(&agreed.ProtocolVersion)
			} else if e := exchangeOf(ctx); e != nil {
				e.result.Store(&result)
			}
		})
	}
	return t.Connection.Write(ctx, message)
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok {
		if deliver, ok := t.awaited.LoadAndDelete(response.ID); ok && response.Error == nil {
			deliver.(func(json.RawMessage))(response.Result)
		}
	}
	return message, err
}
