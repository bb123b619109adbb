// Package llm calls model providers, in OpenAI's API or in Anthropic's.
package llm

import (
	"context"
	"fmt"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/node"
)

const (
	// largestReply leaves room for a stream, which wraps each token in some 300 bytes.
	largestReply = 256 << 20
	knownModels  = 1024
)

// Source gives the settings in effect.
type Source func(context.Context) (Settings, error)

// Client implements [node.Models]. It is safe for concurrent use. A call that
// fails still returns a receipt for what it used.
type Client struct {
	http   *outbound.Client
	source Source
	quirks *lru.Cache[Model, quirks]
}

// New returns a client for fixed settings. The transport is nil, except to stand in for the network.
func New(settings Settings, transport http.RoundTripper) (*Client, error) {
	client, err := outbound.New(outbound.Config{MaxBody: largestReply, Transport: transport})
	if err != nil {
		return nil, err
	}
	known, err := lru.New[Model, quirks](knownModels)
	return &Client{client, func(context.Context) (Settings, error) { return settings, nil }, known}, err
}

// With returns a client that shares c's connections, and whose settings come from source.
func (c *Client) With(source Source) *Client { return &Client{c.http, source, c.quirks} }

// Settings returns those in effect.
func (c *Client) Settings(ctx context.Context) (Settings, error) { return c.source(ctx) }

// Close ends idle connections.
func (c *Client) Close() { c.http.Close() }

// Check says, without calling the provider, why a model cannot be used.
func (c *Client) Check(ctx context.Context, use node.ModelUse) error {
	_, err := c.resolve(ctx, use.Name, use.Purpose)
	return err
}

func (c *Client) resolve(ctx context.Context, name string, purpose node.ModelPurpose) (Model, error) {
	settings, err := c.source(ctx)
	if err != nil {
		return Model{}, err
	}
	return settings.Resolve(node.ModelUse{Name: name, Purpose: purpose})
}

// ListModels asks a provider for the names of its models, which also tries its address and its key.
func (c *Client) ListModels(ctx context.Context, p Provider) (names []string, err error) {
	if err := p.Ready(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 15*time.Second, errSilent)
	defer cancel()
	var list struct {
		Data []struct {
			ID string `json:"id"`
		} `json:"data"`
	}
	path := map[string]string{OpenAI: "/models", Anthropic: "/models?limit=1000"}[p.Kind]
	err = c.send(ctx, p, path, nil, func(resp *http.Response) error { return readJSON(resp.Body, &list) })
	for _, model := range list.Data {
		names = append(names, model.ID)
	}
	return names, explain(p, err)
}

func (m Model) receipt() node.Receipt { return node.Receipt{Provider: m.Provider.Name, Model: m.Name} }

func warn(ctx context.Context, format string, args ...any) {
	if job := node.JobFrom(ctx); job.Recorder != nil {
		job.Recorder.Warn(fmt.Sprintf(format, args...))
	}
}
