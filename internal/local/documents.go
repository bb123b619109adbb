package local

import (
	"context"
	"sync"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
)

// documents last as long as their runner. Their database is made when one is first used.
type documents struct {
	mu      sync.Mutex
	library *store.Library
	close   func() error
}

func (d *documents) open() (_ *store.Library, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.library == nil {
		d.library, d.close, err = store.LibraryInMemory()
	}
	return d.library, err
}

func (d *documents) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.library != nil {
		_ = d.close() // Nothing is written.
	}
}

func (d *documents) Put(ctx context.Context, collection string, put []node.Document) (int, error) {
	library, err := d.open()
	if err != nil {
		return 0, err
	}
	return library.Put(ctx, collection, put)
}

func (d *documents) EmbeddedBy(ctx context.Context, collection string) ([]string, error) {
	library, err := d.open()
	if err != nil {
		return nil, err
	}
	return library.EmbeddedBy(ctx, collection)
}

func (d *documents) Search(ctx context.Context, query node.DocumentQuery) ([]node.Match, error) {
	library, err := d.open()
	if err != nil {
		return nil, err
	}
	return library.Search(ctx, query)
}
