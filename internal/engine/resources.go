package engine

import (
	"io"
	"sync"
)

// resources are those of one call to [Run.Advance], so a run that waits holds none.
type resources struct {
	mu   sync.Mutex
	kept map[any]io.Closer
}

func (r *resources) Share(key any, create func() io.Closer) io.Closer {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.kept == nil {
		r.kept = map[any]io.Closer{}
	}
	if r.kept[key] == nil {
		r.kept[key] = create()
	}
	return r.kept[key]
}

func (r *resources) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	var closing sync.WaitGroup
	for _, resource := range r.kept {
		closing.Go(func() { _ = resource.Close() }) // The run has had all that it needs of it.
	}
	closing.Wait()
}
