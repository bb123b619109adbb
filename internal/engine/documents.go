package engine

import (
	"context"

	"github.com/weirflow/weir/node"
)

// Documents are the host's. See [node.Documents].
type Documents interface {
	Put(ctx context.Context, collection string, documents []node.Document) (replaced int, err error)
	EmbeddedBy(ctx context.Context, collection string) ([]string, error)
	Search(ctx context.Context, query node.DocumentQuery) ([]node.Match, error)
}

// documents is a call as its node's way to them.
type documents call

func (c *documents) Put(ctx context.Context, collection string, put []node.Document) (int, error) {
	replaced, err := c.driver.engine.Documents.Put(ctx, collection, put)
	return replaced, (*call)(c).unavailable("documents", err)
}

func (c *documents) EmbeddedBy(ctx context.Context, collection string) ([]string, error) {
	names, err := c.driver.engine.Documents.EmbeddedBy(ctx, collection)
	return names, (*call)(c).unavailable("documents", err)
}

func (c *documents) Search(ctx context.Context, query node.DocumentQuery) ([]node.Match, error) {
	matches, err := c.driver.engine.Documents.Search(ctx, query)
	return matches, (*call)(c).unavailable("documents", err)
}

func (c *documents) Redact(v any) any { return c.driver.mask.Load().Value(v) }
