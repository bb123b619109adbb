package local

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestNoWindowHoldsMoreThanTheLimitAndNobodyWaitsNeedlessly(t *testing.T) {
	const limit, window = 3, 10 * time.Second
	synctest.Test(t, func(t *testing.T) {
		l, random := &limiter{}, rand.New(rand.NewPCG(1, 2))
		var turns []time.Time
		for job := range 300 {
			time.Sleep(time.Duration(random.IntN(8)) * time.Second)
			want := time.Now()
			if job >= limit {
				want = later(want, turns[job-limit].Add(window))
			}
			for range 2 {
				if at, _ := l.Reserve(t.Context(), "shop", strconv.Itoa(job), limit, window); !at.Equal(want) {
					t.Fatalf("job %d goes at %v, want %v", job, at, want)
				}
			}
			turns = append(turns, want)
			if at, _ := l.Reserve(t.Context(), "other "+strconv.Itoa(job), "1", 1, window); !at.Equal(time.Now()) {
				t.Fatalf("another identifier waits until %v", at)
			}
		}
		if len(l.queues) > 30 {
			t.Errorf("%d identifiers are kept", len(l.queues))
		}
	})
}
