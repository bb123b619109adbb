package nodetest_test

import (
	"context"
	"strings"
	"testing"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/node/nodetest"
)

func TestANullAmongNumbersIsWarnedOf(t *testing.T) {
	type lists struct {
		Sizes []float64 `json:"sizes"`
		Items []any     `json:"items"`
	}
	echo := node.New("echo", func(_ context.Context, in lists) (lists, error) { return in, nil })
	got := nodetest.Run(t, echo, nodetest.Call{Inputs: map[string]any{"sizes": []any{1, nil}, "items": []any{nil}}})
	if got.Err != nil || len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], `"sizes" holds a null`) {
		t.Errorf("got %+v", got)
	}
}
