package lang

import "sync"

// A generation of the cache ends at this many expressions or bytes of source.
const (
	generationEntries = 4096
	generationBytes   = 4 << 20
)

// Cache remembers compiled expressions. It holds two generations, and forgets
// what a whole generation did not use. The zero value is ready, and it is safe
// for concurrent use.
type Cache struct {
	mu           sync.RWMutex
	young, older map[cacheKey]*Expression
	youngBytes   int
}

type cacheKey struct{ engine, source string }

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{} }

// Compile is [Compile], done once for each engine and source.
func (c *Cache) Compile(engine, source string) (*Expression, error) {
	key := cacheKey{engine, source}
	c.mu.RLock()
	e, isYoung := c.young[key]
	if !isYoung {
		e = c.older[key]
	}
	c.mu.RUnlock()
	if isYoung {
		return e, nil
	}
	if e == nil {
		var err error
		if e, err = Compile(engine, source); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.young == nil || len(c.young) >= generationEntries || c.youngBytes >= generationBytes {
		c.older, c.young, c.youngBytes = c.young, map[cacheKey]*Expression{}, 0
	}
	c.young[key] = e
	c.youngBytes += len(source)
	return e, nil
}
