package flow

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func TestWhatAJoinWaitsFor(t *testing.T) {
	p := join()
	for given, want := range map[any]int{nil: node.JoinAll, "all": node.JoinAll, "any": 1, "settled": node.JoinSettled, 3: 3, "2": 2} {
		settings := value.ObjectOf("wait_for", given)
		if got, findings := p.Quorum(settings), p.CheckSettings(settings, nil); got != want || findings != nil {
			t.Errorf("%v gave %d and %v, want %d", given, got, findings, want)
		}
	}
	for _, given := range []any{"some", 0, -1, 1.5, true} {
		if findings := p.CheckSettings(value.ObjectOf("wait_for", given), nil); len(findings) != 1 || findings[0].Warning {
			t.Errorf("%v gave %v, want a refusal", given, findings)
		}
	}
}

func TestAppendsToOneListDoNotOverwriteEachOther(t *testing.T) {
	data := value.ObjectOf("k", make([]any, 0, 4))
	first, _ := useState(t.Context(), stateIn{Operation: "append", Key: "k", Value: "a", Data: data})
	second, _ := useState(t.Context(), stateIn{Operation: "append", Key: "k", Value: "b", Data: data})
	if got := value.JSON([]any{first.Value, second.Value}); got != `[["a"],["b"]]` {
		t.Errorf("got %s", got)
	}
}

// BenchmarkForEachRound shows that a round costs the same at any size.
func BenchmarkForEachRound(b *testing.B) {
	p := forEach()
	for _, size := range []int{10, 100_000} {
		object := value.NewObject(size)
		for i := range size {
			object.Set(strconv.Itoa(i), "item")
		}
		for _, items := range []any{object.Values(), object} {
			params := value.ObjectOf("items", items, "__iterator__", value.ObjectOf("index", size-1, "results", make([]any, size-1)))
			b.Run(fmt.Sprintf("%s/%d", value.TypeOf(items), size), func(b *testing.B) {
				for b.Loop() {
					if _, err := p.Run(b.Context(), params); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
