package weir_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/node"
)

var sleep = node.New("sleep", func(_ context.Context, in number) (number, error) {
	time.Sleep(time.Duration(in.N) * time.Millisecond)
	return in, nil
}, node.Waits)

func compiled(b *testing.B, source string) *weir.Plan {
	b.Helper()
	p, err := openApp(b, weir.Config{Nodes: []*node.Processor{addOne, sleep}}).Compile(parsed(b, source))
	noError(b, err)
	return p
}

func timed(b *testing.B, p *weir.Plan, input weir.Input) time.Duration {
	b.Helper()
	began := time.Now()
	_, err := p.Run(b.Context(), input)
	noError(b, err)
	return time.Since(began)
}

// BenchmarkJob counts all of a run's time as the engine's, its launch included.
func BenchmarkJob(b *testing.B) {
	for _, length := range []int{10, 400} {
		b.Run(fmt.Sprint("chain", length), func(b *testing.B) {
			nodes, edges := []string{"n0: {type: add_one}"}, []string{}
			for i := 1; i < length; i++ {
				nodes, edges = append(nodes, fmt.Sprintf("n%d: {type: add_one}", i)), append(edges, fmt.Sprintf("n%d.n -> n%d.n", i-1, i))
			}
			p := compiled(b, fmt.Sprintf("nodes: {%s}\nedges: [%s]", strings.Join(nodes, ", "), strings.Join(edges, ", ")))
			for b.Loop() {
				timed(b, p, weir.Input{})
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*length), "µs/job")
		})
	}
}

// BenchmarkForEach compares two sizes side by side. A ratio of 10 is linear.
func BenchmarkForEach(b *testing.B) {
	p := compiled(b, `
inputs: {items: each.items}
nodes: {each: {type: foreach}, add: {type: add_one}}
edges: [each.current_item -> add.n, add.n -> each.loop_back]`)
	items := make([]any, 100_000)
	for i := range items {
		items[i] = int64(i)
	}
	var small, large time.Duration
	for b.Loop() {
		for range 10 {
			small += timed(b, p, weir.Input{Values: map[string]any{"items": items[:10_000]}}) / 10
		}
		large += timed(b, p, weir.Input{Values: map[string]any{"items": items}})
	}
	b.ReportMetric(float64(large.Microseconds())/float64(b.N*2*len(items)), "µs/job")
	b.ReportMetric(float64(large)/float64(small), "100k/10k")
}

func BenchmarkOverlap(b *testing.B) {
	for name, source := range map[string]string{
		"eight branches of 100 ms": "nodes: {a: &n {type: sleep, config: {n: 100}}, b: *n, c: *n, d: *n, e: *n, f: *n, g: *n, h: *n}",
		"crossed chains of 1010 ms": `
nodes: {a1: &slow {type: sleep, config: {n: 1000}}, a2: &fast {type: sleep, config: {n: 10}}, b1: *fast, b2: *slow}
edges: [a1.trigger -> a2.trigger, b1.trigger -> b2.trigger]`,
	} {
		b.Run(name, func(b *testing.B) {
			p := compiled(b, source)
			for b.Loop() {
				timed(b, p, weir.Input{})
			}
			b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N), "ms/run")
		})
	}
}
