package engine

import (
	"context"
	"errors"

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
	return replaced, c.explain(ctx, err)
}

func (c *documents) EmbeddedBy(ctx context.Context, collection string) ([]string, error) {
	names, err := c.driver.engine.Documents.EmbeddedBy(ctx, collection)
	return names, c.explain(ctx, err)
}

func (c *documents) Search(ctx context.Context, query node.DocumentQuery) ([]node.Match, error) {
	matches, err := c.driver.engine.Documents.Search(ctx, query)
	return matches, c.explain(ctx, err)
}

func (c *documents) Redact(v any) any { return c.driver.mask.Load().Value(v) }

// explain leaves the database's own words to the log (API-7).
func (c *documents) explain(ctx context.Context, err error) error {
	if _, coded := errors.AsType[*node.Error](err); err == nil || coded || ctx.Err() != nil {
		return err
	}
	c.Log.Error("cannot reach the documents", "node_id", c.NodeID, "error", err)
	return &node.Error{Code: "storage_unavailable", Message: "The documents cannot be reached at the moment.", Retryable: true}
}
