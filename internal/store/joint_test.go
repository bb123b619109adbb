package store_test

import (
	"errors"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func TestRunsThatCommitTogetherFailAndWaitAlone(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-3")
	s := open(t, config(t, testkit.Postgres(t)))
	runs, outcomes := make([]*store.Run, 24), make([]error, 24)
	for i := range runs {
		var err error
		runs[i], err = claim(t, s, queue(t, s, store.Origin{}), time.Hour)
		want(t, err, nil)
		runs[i].Fence -= int64(i % 2) // Every other holder has lost its run.
	}
	locked, others := make(chan struct{}), make(chan struct{}, len(runs))
	racers := []func(){func() {
		outcome := s.Write(t.Context(), func(tx *store.Tx) error {
			_, err := tx.LockRun(runs[0].ID)
			close(locked)
			for range len(runs) - 1 {
				<-others
			}
			return err
		})
		if outcome != nil {
			t.Errorf("the others waited for the locked run: %v", outcome)
		}
	}}
	for i, run := range runs {
		c, err := s.Prepare(run, &engine.Batch{Summary: engine.Summary{Status: engine.StatusRunning}, Records: []engine.Record{{Kind: engine.Stepped}}})
		want(t, err, nil)
		c.LeaseIsFresh = i%4 < 2
		racers = append(racers, func() {
			<-locked
			outcomes[i] = s.Commit(t.Context(), c, store.Lease{Holder: "test", Length: time.Hour})
			others <- struct{}{}
		})
	}
	servertest.Together(racers...)
	for i, run := range runs {
		events, err := s.Events(t.Context(), run.ID, 0)
		if want(t, err, nil); !errors.Is(outcomes[i], []error{nil, store.ErrStale}[i%2]) || len(events) != 2-i%2 {
			t.Errorf("run %d has %d records after %v", i, len(events), outcomes[i])
		}
	}
}
