package worker_test

import (
	"net/http"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func heapMiB() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapInuse+stats.StackInuse) / (1 << 20)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// BenchmarkWaiting compares an empty server with one that has 100,000 runs
// waiting, half for a person and half for the clock. Use -benchtime 2000x.
func BenchmarkWaiting(b *testing.B) {
	const waiting, callers = 100_000, 50
	empty, full := servertest.Start(b, servertest.Options{}), servertest.Start(b, servertest.Options{})
	for _, s := range []*servertest.Server{empty, full} {
		s.Publish(addOne+"id: add", "id: person\nnodes: {ask: {type: confirmation}}", "id: clock\nnodes: {wait: {type: delay, config: {value: 7, unit: days}}}",
			"id: soon\nnodes: {wait: {type: delay, config: {value: 1.2}}}\noutputs: {late: wait.drift_seconds}")
	}
	before := heapMiB()
	var launches sync.WaitGroup
	for i := range callers {
		launches.Go(func() {
			for range waiting / callers {
				if _, err := full.Service.Launch(service.As(b.Context(), service.System), service.Launch{WorkflowID: []string{"person", "clock"}[i%2], Wait: true}); err != nil {
					b.Error(err)
				}
			}
		})
	}
	launches.Wait()
	added := heapMiB() - before

	times := map[*servertest.Server][]time.Duration{}
	for b.Loop() {
		for _, s := range []*servertest.Server{empty, full} {
			began := time.Now()
			s.Run("add", `{"n": 1}`).Is(http.StatusOK)
			times[s] = append(times[s], time.Since(began))
		}
	}
	var latest float64
	for range 20 {
		time.Sleep(37 * time.Millisecond) // Out of step with the sweep.
		late, _ := value.Number(full.Run("soon", "{}").Is(http.StatusOK).At("outputs.late"))
		latest = max(latest, late)
	}
	b.ReportMetric(added, "MiB-added")
	b.ReportMetric(float64(median(times[full]))/float64(median(times[empty])), "launch-full/empty")
	b.ReportMetric(latest*1e3, "ms-latest-timer")
}
