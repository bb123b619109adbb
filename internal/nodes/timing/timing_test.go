package timing_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/nodes/timing"
	"github.com/weirflow/weir/node/nodetest"
	"github.com/weirflow/weir/workflow"
)

type given = map[string]any

// The clock starts on Saturday 2000-01-01, at midnight in UTC.
func TestHowLongATimerWaits(t *testing.T) {
	delay, schedule := 0, 1
	for _, c := range []struct {
		node   int
		inputs given
		want   string
	}{
		{delay, given{"value": 1.5}, "1.5s"},
		{delay, given{"value": 0}, "0s"},
		{delay, given{"value": 2, "unit": "days"}, "48h0m0s"},
		{delay, given{"value": -1}, "must be at least 0"},
		{delay, given{"value": 1e300, "unit": "hours"}, "more than 100 years"},
		{schedule, given{"when": "2000-01-01T03:00:00+01:00"}, "2h0m0s"},
		{schedule, given{"when": "2000-01-01 09:00", "timezone": "Europe/Berlin"}, "8h0m0s"},
		{schedule, given{"when": "next monday"}, "48h0m0s"},
		{schedule, given{"when": 946684860}, "1m0s"},
		{schedule, given{"when": " 946684860 "}, "1m0s"},
		{schedule, given{"when": "20000102"}, "24h0m0s"},
		{schedule, given{"when": "1999-12-31"}, "had passed already"},
		{schedule, given{"when": 946684860000}, "milliseconds"},
		{schedule, given{"when": "2500-01-01"}, "more than 100 years"},
		{schedule, given{"when": "soonish"}, "cannot be read"},
		{schedule, given{"when": " "}, "blank"},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			result := nodetest.Run(t, timing.Nodes()[c.node], nodetest.Call{Inputs: c.inputs})
			said := strings.Join(result.Warnings, " ")
			if result.Err != nil {
				said = result.Err.Message
			}
			if waited := time.Since(began).String(); said == "" && waited != c.want || said != "" && !strings.Contains(said, c.want) {
				t.Errorf("%v waited %s and said %q, want %s", c.inputs, waited, said, c.want)
			}
		})
	}
}

func TestRunsShareARateLimitByItsIdentifier(t *testing.T) {
	for identifier, want := range map[string][]time.Duration{"shop": {0, 0, 60, 60, 120, 120}, "": {0, 0, 0, 0, 60, 60}} {
		synctest.Test(t, func(t *testing.T) {
			app, err := weir.Open(weir.Config{})
			if err != nil {
				t.Fatal(err)
			}
			defer app.Close()
			began, waits := time.Now(), make([]time.Duration, len(want))
			var runs sync.WaitGroup
			for i := range waits {
				runs.Go(func() {
					w, _ := workflow.Parse([]string{"a", "b"}[i%2], []byte("nodes: {turn: {type: rate_limit, config: {limit: 2, window: 60, identifier: '"+identifier+"'}}}"))
					run, err := app.Run(t.Context(), w, weir.Input{})
					if waits[i] = time.Since(began) / time.Second; err != nil || run.Results.Object("turn").Get("throttled") != (waits[i] > 0) {
						t.Errorf("after %d s: %v, %v", waits[i], run, err)
					}
				})
			}
			runs.Wait()
			if slices.Sort(waits); !slices.Equal(waits, want) {
				t.Errorf("with %q, the runs waited %d s, want %d", identifier, waits, want)
			}
		})
	}
}
