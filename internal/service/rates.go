package service

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

const mostRates = 1 << 15

// rates are limits that each process counts for itself, so that counting costs no write.
type rates struct {
	mu    sync.Mutex
	byKey *simplelru.LRU[string, *rate.Limiter]
}

// take counts one more, unless the minute's share is used up.
func (r *rates) take(key string, perMinute int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byKey == nil {
		r.byKey, _ = simplelru.NewLRU[string, *rate.Limiter](mostRates, nil) // Only a size below 1 fails.
	}
	limiter, known := r.byKey.Get(key)
	if !known || limiter.Burst() != perMinute {
		limiter = rate.NewLimiter(rate.Limit(perMinute)/60, perMinute)
		r.byKey.Add(key, limiter)
	}
	return limiter.Allow()
}

// spent reports whether the next [rates.take] would fail.
func (r *rates) spent(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byKey == nil {
		return false
	}
	limiter, known := r.byKey.Get(key)
	return known && limiter.Tokens() < 1
}
