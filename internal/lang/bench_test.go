package lang_test

import (
	"fmt"
	"testing"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/value"
)

const listing = "{% for item in items %}{{ loop.index }}. {{ item.title|upper }}: {{ item.price * 2 }}\n{% endfor %}"

func items(count int) any {
	list := make([]any, count)
	for i := range list {
		list[i] = value.ObjectOf("title", fmt.Sprint("Nuts & bolts ", i), "price", i)
	}
	return value.ObjectOf("items", list, "n", 1000)
}

func benchmark(b *testing.B, engine, source string, data any) {
	e, ctx := compile(b, engine, source), b.Context()
	b.ReportAllocs()
	for b.Loop() {
		if _, err := e.Eval(ctx, data, lang.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkIncrement(b *testing.B) { benchmark(b, el, "n + 1", items(0)) }

func BenchmarkPropertyPath(b *testing.B) { benchmark(b, property, "items[0].title", items(1)) }

func BenchmarkJSONPathFilter(b *testing.B) {
	benchmark(b, jsonPath, "$.items[?@.price > 50].title", items(100))
}

func BenchmarkTemplateLoop(b *testing.B) {
	for _, count := range []int{100, 1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			benchmark(b, twig, listing, items(count))
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/item")
		})
	}
}

func BenchmarkCompileTemplate(b *testing.B) {
	for b.Loop() {
		compile(b, twig, listing)
	}
}
