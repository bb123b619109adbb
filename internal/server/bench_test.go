//go:build unix

package server_test

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkIdleSchedules publishes workflows of one schedule each, and measures the process's CPU while none is due.
func BenchmarkIdleSchedules(b *testing.B) {
	const watch = 20 * time.Second
	for _, database := range []string{"sqlite", "postgres"} {
		for _, count := range []int{0, 1000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", database, count), func(b *testing.B) {
				var config server.Config
				if database == "postgres" {
					config.DB = testkit.Postgres(b)
				}
				s, files := servertest.Start(b, servertest.Options{Config: config}), make([]service.File, count)
				for i := range files {
					files[i].Data = fmt.Appendf(nil, `{id: job%d, nodes: {tick: {type: schedule_trigger, config: {cron: "%d %d * * *"}}}}`, i, i%60, (time.Now().UTC().Hour()+2+i%20)%24)
				}
				began, used := time.Now(), cpuTime(b)
				results, err := s.Load(b.Context(), nil, files...)
				if err != nil || count > 0 && results[count-1].Version != 1 {
					b.Fatal(err, results[max(0, len(results)-1):])
				}
				took, used := time.Since(began), cpuTime(b)-used
				runtime.GC()
				began, before := time.Now(), cpuTime(b)
				for b.Loop() {
					time.Sleep(watch)
				}
				b.ReportMetric(100*float64(cpuTime(b)-before)/float64(time.Since(began)), "%core")
				b.ReportMetric(took.Seconds(), "s-to-publish")
				b.ReportMetric(used.Seconds(), "cpu-s-to-publish")
				s.Publish(job("every: 1d"))
				const more = 10
				began = time.Now()
				for i := range more {
					s.Publish(job(fmt.Sprintf("every: %dw", i+1)))
				}
				b.ReportMetric(time.Since(began).Seconds()*1000/more, "ms-for-one-more")
			})
		}
	}
}
