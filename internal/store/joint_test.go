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

func TestACommitThatFailsHalfWayIsUndoneAlone(t *testing.T) {
	testkit.Covers(t, "DUR-5")
	contract(t, func(t *testing.T, s *store.Store) {
		var racers []func()
		for i := range 12 {
			run, err := claim(t, s, queue(t, s, store.Origin{}), time.Hour)
			want(t, err, nil)
			label := engine.Label{Name: "n", Value: []string{"fine", "a\x00b"}[i%2]} // Labels are written last.
			c, err := s.Prepare(run, &engine.Batch{Summary: engine.Summary{Status: engine.StatusRunning, Labels: []engine.Label{label}}, Records: []engine.Record{{Kind: engine.Stepped}}})
			want(t, err, nil)
			racers = append(racers, func() {
				outcome := s.Commit(t.Context(), c, store.Lease{Holder: "test", Length: time.Hour})
				if events, _ := s.Events(t.Context(), run.ID, 0); !errors.Is(outcome, []error{nil, store.ErrBadText}[i%2]) || len(events) != 2-i%2 {
					t.Errorf("run %d has %d records after %v", i, len(events), outcome)
				}
			})
		}
		servertest.Together(racers...)
	})
}

func TestARunsEndDropsItsSnapshotWhoeverMadeIt(t *testing.T) {
	contract(t, func(t *testing.T, s *store.Store) {
		for _, changesHolder := range []bool{false, true} {
			run := &store.Run{Origin: store.Origin{ID: engine.NewID(), WorkflowID: engine.NewID()}}
			save := func(status engine.Status, snapshot []byte) {
				c, err := s.Prepare(run, &engine.Batch{Summary: engine.Summary{Status: status}, Records: []engine.Record{{Kind: engine.Stepped}}})
				if want(t, err, nil); snapshot != nil {
					s.AddSnapshot(c, snapshot)
				}
				want(t, s.Commit(t.Context(), c, store.Lease{Holder: "test", Length: time.Hour}), nil)
				run.Records++
			}
			if save(engine.StatusRunning, []byte("state")); changesHolder {
				save(engine.StatusPending, nil)
				var err error
				run, err = claim(t, s, run.ID, time.Hour)
				want(t, err, nil)
			}
			before, _, _ := s.Snapshot(t.Context(), run.ID)
			save(engine.StatusCompleted, nil)
			after, _, err := s.Snapshot(t.Context(), run.ID)
			same(t, []any{string(before), string(after), err}, "[state  <nil>]")
		}
	})
}
