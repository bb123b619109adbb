// Package headroom paces a server's garbage collector. Go lets a heap double
// between two collections, so a busy one of 10 MiB would be collected all the time.
package headroom

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// least is the garbage that a busy process may make between two collections.
	least        = 32 << 20
	usualPercent = 100
	// A process is busy if two collections come within hurry, and idle again after calm without one.
	hurry, calm = time.Second, 3 * time.Second
)

// Keep gives a small heap more room while the process is busy, and then returns
// the memory to the system, until ctx ends. An operator's GOGC is left alone.
func Keep(ctx context.Context) {
	debug.FreeOSMemory() // Starting leaves more garbage than an idle server would ever collect.
	if os.Getenv("GOGC") != "" {
		return
	}
	var last time.Time
	var idle <-chan time.Time
	for {
		select {
		case <-nextCollection():
			percent := usualPercent * least / liveBytes()
			if idle = nil; time.Since(last) < hurry && percent > usualPercent {
				idle = time.After(calm)
			} else {
				percent = usualPercent
			}
			debug.SetGCPercent(percent)
			last = time.Now()
		case <-idle:
			debug.SetGCPercent(usualPercent)
			debug.FreeOSMemory()
		case <-ctx.Done():
			return
		}
	}
}

func nextCollection() <-chan struct{} {
	collected := make(chan struct{})
	runtime.AddCleanup(new(*byte), func(c chan struct{}) { close(c) }, collected)
	return collected
}

// liveBytes is at least Go's smallest heap, which the percentage multiplies too.
func liveBytes() int {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int(max(sample[0].Value.Uint64(), 4<<20)) //nolint:gosec // No heap is that large.
}
