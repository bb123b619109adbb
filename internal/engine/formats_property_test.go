package engine_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"testing"
	"testing/synctest"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/workflow"
)

// TestAConversionNeverChangesAResult takes random graphs from the short format to FlowDrop's and back.
func TestAConversionNeverChangesAResult(t *testing.T) {
	runner, completed := newRunner(t, mixNodes(nil)), 0
	count := *graphs / 4
	for seed := range uint64(count) {
		synctest.Test(t, func(t *testing.T) {
			convert := func(text []byte, format workflow.Format) []byte {
				w, err := workflow.Parse("random.yaml", text)
				if err == nil {
					text, err = runner.Convert(w, format)
				}
				if err != nil {
					t.Fatalf("seed %d, to %s: %v", seed, format, err)
				}
				return text
			}
			outcome := func(text []byte) (engine.Status, map[string]string) {
				run, j := start(t, runner, compile(t, runner, string(text)), engine.Launch{})
				return drive(t, run, j, nil).Status, j.byNode(t)
			}
			source := []byte(randomWorkflow(rand.New(rand.NewPCG(seed, 2))))
			status, want := outcome(source)
			if status == engine.StatusCompleted {
				completed++
			}
			format := []workflow.Format{workflow.FlowDrop, workflow.Drupal}[seed%2]
			there := convert(source, format)
			back := convert(there, workflow.Short)
			for _, text := range [][]byte{there, back} {
				if got, results := outcome(text); got != status || !maps.Equal(results, want) {
					t.Fatalf("seed %d: %s with %v, want %s with %v\n%s\n%s", seed, got, results, status, want, source, text)
				}
			}
			if again := convert(convert(back, format), workflow.Short); !bytes.Equal(again, back) {
				t.Fatalf("seed %d: a second trip turns\n%s\ninto\n%s", seed, back, again)
			}
		})
	}
	if completed < count/2 {
		t.Error("too few graphs complete for the test to mean much")
	}
}
