package store_test

import (
	"cmp"
	"database/sql"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func queue(t *testing.T, s *store.Store, origin store.Origin) string {
	t.Helper()
	origin.ID = engine.NewID()
	commit, err := s.PrepareLaunch(origin, engine.Record{Kind: engine.Launched, At: store.Now(), Launch: &engine.Launch{RunID: origin.ID}})
	want(t, err, nil)
	want(t, s.Write(t.Context(), func(tx *store.Tx) error { return tx.Commit(commit, store.Lease{}) }), nil)
	return origin.ID
}

// claim takes the first run of the lane that this one was queued in.
func claim(t *testing.T, s *store.Store, id string, length time.Duration) (*store.Run, error) {
	queued, err := s.Run(t.Context(), id)
	var runs []*store.Run
	err = errors.Join(err, s.Write(t.Context(), func(tx *store.Tx) (err error) {
		runs, err = tx.Claim(store.Lane{WorkflowID: queued.WorkflowID, MaxConcurrent: queued.MaxConcurrent}, 1, store.Lease{Holder: "test", Length: length})
		return err
	}))
	if len(runs) == 0 {
		return nil, cmp.Or(err, store.ErrConflict)
	}
	return runs[0], err
}

func commit(t *testing.T, s *store.Store, run *store.Run, status engine.Status, records ...engine.Record) error {
	t.Helper()
	c, err := s.Prepare(run, &engine.Batch{Summary: engine.Summary{Status: status}, Records: records})
	want(t, err, nil)
	if err := s.Write(t.Context(), func(tx *store.Tx) error { return tx.Commit(c, store.Lease{Holder: "test", Length: time.Hour}) }); err != nil {
		return err
	}
	run.Records = c.Records()
	return nil
}

// Each label and each workflow has enough runs to be sampled, and is the rarest in some search.
func TestASearchFindsTheSameWhicheverPartLeads(t *testing.T) {
	contract(t, func(t *testing.T, s *store.Store) {
		ids := make([]string, 1300)
		want(t, s.Write(t.Context(), func(tx *store.Tx) (err error) {
			for n := range ids {
				ids[n] = engine.NewID()
				labels := []engine.Label{{Name: "half", Value: fmt.Sprint(n % 2)}, {Name: "fifth", Value: fmt.Sprint(n % 5)}, {Name: "n", Value: fmt.Sprint(n)}}
				launched := engine.Record{Kind: engine.Launched, At: store.Now(), Launch: &engine.Launch{RunID: ids[n]}}
				commit, err := s.PrepareLaunch(store.Origin{ID: ids[n], WorkflowID: fmt.Sprint(n % 3)}, launched, labels...)
				if err != nil {
					return err
				} else if err := tx.Commit(commit, store.Lease{}); err != nil {
					return err
				}
			}
			return nil
		}), nil)
		finds := func(f store.RunFilter, wanted string) {
			t.Helper()
			f.Limit = 3
			runs, err := s.Runs(t.Context(), f)
			want(t, err, nil)
			var found []int
			for _, run := range runs {
				found = append(found, slices.Index(ids, run.ID))
			}
			same(t, found, wanted)
		}
		finds(store.RunFilter{Labels: []string{"half 1"}}, "[1299 1297 1295]")
		finds(store.RunFilter{Labels: []string{"half 1"}, WorkflowID: "1"}, "[1297 1291 1285]")
		finds(store.RunFilter{Labels: []string{"half 1", "fifth 2"}, WorkflowID: "1"}, "[1297 1267 1237]")
		finds(store.RunFilter{Labels: []string{"fifth 2", "half 1"}, WorkflowID: "1", Before: ids[1237]}, "[1207 1177 1147]")
		finds(store.RunFilter{Labels: []string{"half 1", "n 7"}}, "[7]")
		finds(store.RunFilter{Labels: []string{"half 1", "n 8"}}, "[]")
		finds(store.RunFilter{Labels: []string{"half 1"}, Status: engine.StatusFailed}, "[]")
	})
}

func TestOfManyClaimsOnlyAsManyWinAsMay(t *testing.T) {
	testkit.Covers(t, "ORC-14", "DUR-1", "DUR-2", "DUR-12")
	contract(t, func(t *testing.T, s *store.Store) {
		race := func(id func() string) (winners int64) {
			var racers []func()
			for range 8 {
				id := id()
				racers = append(racers, func() {
					if _, err := claim(t, s, id, time.Hour); err == nil {
						atomic.AddInt64(&winners, 1)
					} else if !errors.Is(err, store.ErrConflict) {
						t.Error(err)
					}
				})
			}
			servertest.Together(racers...)
			return winners
		}
		only := queue(t, s, store.Origin{})
		same(t, race(func() string { return only }), "1")
		same(t, race(func() string { return queue(t, s, store.Origin{WorkflowID: "capped", MaxConcurrent: 3}) }), "3")
	})
}

// One process's writes take turns anyway, so the racers are two.
func TestARivalWaitsForARunsLockAndThenSeesTheChange(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-2")
	db, first, rival := twoProcesses(t)
	id, seen := queue(t, first, store.Origin{}), make(chan store.Signal, 1)
	var racing sync.WaitGroup
	defer racing.Wait()
	want(t, first.Write(t.Context(), func(tx *store.Tx) error {
		run, err := tx.LockRun(id)
		if err != nil {
			return err
		}
		racing.Go(func() {
			var signal store.Signal
			if err := rival.Write(t.Context(), func(tx *store.Tx) error {
				run, err := tx.LockRun(id)
				if err == nil {
					signal = run.Signal
				}
				return err
			}); err != nil {
				t.Error(err)
			}
			seen <- signal
		})
		return errors.Join(awaitRival(t, db, seen), tx.Send(run, engine.Mail{Kind: engine.Held}))
	}), nil)
	same(t, <-seen, "pause")
}

// awaitRival returns once another transaction waits for a lock, or has reported its end.
func awaitRival[T any](t *testing.T, db string, ended chan T) error {
	watcher, err := sql.Open("pgx", db)
	if err != nil {
		return err
	}
	defer watcher.Close()
	for waiting := 0; err == nil && waiting == 0 && len(ended) == 0; time.Sleep(time.Millisecond) {
		const query = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`
		err = watcher.QueryRowContext(t.Context(), query).Scan(&waiting)
	}
	return err
}

func TestAMessageThatCommitsLateIsPastEveryCursor(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-18")
	db, first, rival := twoProcesses(t)
	want(t, first.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.AddSession(store.Session{ID: "chat"})
		return errors.Join(err, tx.BeginTurn("chat", "turn", store.Message{ID: "said"}))
	}), nil)
	// Two runs of one turn each add a message.
	speak := func(s *store.Store, text string) func(*store.Tx) error {
		run, err := claim(t, s, queue(t, s, store.Origin{RootID: "turn"}), time.Hour)
		want(t, err, nil)
		c, err := s.Prepare(run, &engine.Batch{
			Summary: engine.Summary{Status: engine.StatusRunning}, Records: []engine.Record{{Kind: engine.Stepped, Replies: []string{text}}},
			Session: &engine.Session{Session: node.Session{ID: "chat"}, Transcribed: true}, Plan: &plan.Plan{},
		})
		want(t, err, nil)
		return func(tx *store.Tx) error { return tx.Commit(c, store.Lease{Holder: "test", Length: time.Hour}) }
	}
	early, late, ended := speak(first, "early"), speak(rival, "late"), make(chan error, 1)
	want(t, first.Write(t.Context(), func(tx *store.Tx) error {
		err := early(tx)
		go func() { ended <- rival.Write(t.Context(), late) }()
		return errors.Join(err, awaitRival(t, db, ended))
	}), nil)
	want(t, <-ended, nil)
	cursor := int64(1)
	for _, text := range []string{"early", "late"} {
		next, err := first.ChangedMessages(t.Context(), "chat", cursor, 1)
		if err != nil || len(next) != 1 || next[0].Content != text {
			t.Fatalf("after %d come %v, %v; want %q", cursor, next, err, text)
		}
		cursor = next[0].Revision
	}
}

func TestAHolderThatLostItsLeaseChangesNothing(t *testing.T) {
	testkit.Covers(t, "DUR-3", "DUR-5", "ORC-14", "DUR-1")
	contract(t, func(t *testing.T, s *store.Store) {
		id := queue(t, s, store.Origin{})
		revive := func(tx *store.Tx) error { return tx.Revive(id) }
		old, err := claim(t, s, id, -time.Second)
		want(t, errors.Join(err, s.Write(t.Context(), revive)), nil)
		fresh, err := claim(t, s, id, time.Hour)
		want(t, errors.Join(err, s.Write(t.Context(), revive)), nil) // This lease has not run out.

		ended := engine.Record{Kind: engine.Ended, Status: engine.StatusCompleted}
		want(t, commit(t, s, old, engine.StatusFailed, ended), store.ErrStale)
		want(t, s.Write(t.Context(), func(tx *store.Tx) error { return tx.Renew(id, old.Fence, store.Lease{}) }), store.ErrStale)
		want(t, commit(t, s, fresh, engine.StatusCompleted, ended), nil)
		want(t, commit(t, s, fresh, engine.StatusRunning, engine.Record{Kind: engine.Resumed}), store.ErrStale)
		stored, err := s.Run(t.Context(), id)
		same(t, []any{stored.Status, stored.Records, fresh.Crashed, err}, "[completed 2 true <nil>]")
	})
}

func TestOnlyARunsEndDropsTheSignalsThatItNeverSaw(t *testing.T) {
	testkit.Covers(t, "INT-17")
	contract(t, func(t *testing.T, s *store.Store) {
		for status, left := range map[engine.Status]string{engine.StatusCompleted: "0", engine.StatusFailed: "0", engine.StatusPaused: "1"} {
			run, err := claim(t, s, queue(t, s, store.Origin{WorkflowID: string(status)}), time.Hour)
			want(t, err, nil)
			want(t, s.Write(t.Context(), func(tx *store.Tx) error { return tx.Send(run, engine.Mail{Kind: engine.Held}) }), nil)
			want(t, commit(t, s, run, status, engine.Record{Kind: engine.Stepped}), nil)
			mail, err := s.Mail(t.Context(), run.ID, 0)
			want(t, err, nil)
			same(t, len(mail), left)
		}
	})
}

func TestTheOldestDueRunsComeFirstAndARenewedOneIsNotDue(t *testing.T) {
	testkit.Covers(t, "DUR-3", "DUR-6", "DUR-10")
	contract(t, func(t *testing.T, s *store.Store) {
		var runs []*store.Run
		for _, length := range []time.Duration{time.Hour, -time.Minute, -3 * time.Minute, -2 * time.Minute} {
			run, err := claim(t, s, queue(t, s, store.Origin{}), length)
			want(t, err, nil)
			runs = append(runs, run)
		}
		due := func(limit int, ids string) {
			t.Helper()
			got, err := s.DueRuns(t.Context(), limit)
			want(t, err, nil)
			same(t, got, "["+ids+"]")
		}
		due(2, runs[2].ID+" "+runs[3].ID)
		want(t, s.Write(t.Context(), func(tx *store.Tx) error {
			return errors.Join(tx.Renew(runs[2].ID, runs[2].Fence, store.Lease{Length: time.Hour}), tx.Postpone(runs[3].ID, time.Hour))
		}), nil)
		due(9, runs[1].ID)
	})
}

func TestAJournalIsReadFromAnyPlace(t *testing.T) {
	contract(t, func(t *testing.T, s *store.Store) {
		run, err := claim(t, s, queue(t, s, store.Origin{}), time.Hour)
		want(t, err, nil)
		texts, records := map[int]string{}, []engine.Record{}
		for job := range 40 {
			if texts[job] = base64.StdEncoding.EncodeToString(noise(6000 + job)); job == 17 {
				texts[job] = base64.StdEncoding.EncodeToString(noise(600 << 10)) // It goes to a blob.
			}
			records = append(records, engine.Record{Kind: engine.Finished, Job: job, Outputs: value.ObjectOf("text", texts[job])})
		}
		want(t, errors.Join(commit(t, s, run, engine.StatusRunning, records[:25]...), commit(t, s, run, engine.StatusRunning, records[25:]...)), nil)
		for job := range 40 {
			events, err := s.Events(t.Context(), run.ID, int64(job+1))
			want(t, err, nil)
			jobs, err := s.FinishedJobs(t.Context(), run.ID, job, job)
			want(t, err, nil)
			if events[0].Number != int64(job+2) || events[0].Outputs.Text("text") != texts[job] || len(jobs) != 1 || jobs[job].Outputs.Text("text") != texts[job] {
				t.Errorf("job %d is misread", job)
			}
		}
		events, err := s.Events(t.Context(), run.ID, 41)
		same(t, []any{len(events), err}, "[0 <nil>]")
	})
}

func TestAPauseOnItsWayHoldsOnlyTheRunsThatAResumeWouldReach(t *testing.T) {
	contract(t, func(t *testing.T, s *store.Store) {
		for _, paused := range []bool{true, false} {
			root := engine.NewID()
			parent, err := claim(t, s, queue(t, s, store.Origin{RootID: root}), time.Hour)
			want(t, err, nil)
			if paused {
				want(t, s.Write(t.Context(), func(tx *store.Tx) error { return tx.Send(parent, engine.Mail{Kind: engine.Held}) }), nil)
			}
			c, err := s.Prepare(parent, &engine.Batch{Summary: engine.Summary{Status: engine.StatusRunning}, Records: []engine.Record{{Kind: engine.Stepped}}})
			want(t, err, nil)
			started := map[string]store.Origin{
				"sub-workflow":             {ID: engine.NewID(), ParentID: parent.ID, RootID: root},
				"detached sub-workflow":    {ID: "detached" + root, ParentID: parent.ID, RootID: "detached" + root},
				"notice, or triggered run": {ID: "own" + root, RootID: "own" + root},
			}
			for _, origin := range started {
				child, err := s.PrepareLaunch(origin, engine.Record{Kind: engine.Launched, At: store.Now(), Launch: &engine.Launch{RunID: origin.ID}})
				want(t, err, nil)
				c.AddChild(child)
			}
			want(t, s.Write(t.Context(), func(tx *store.Tx) error { return tx.Commit(c, store.Lease{Holder: "test", Length: time.Hour}) }), nil)
			for name, origin := range started {
				run, runErr := s.Run(t.Context(), origin.ID)
				mail, mailErr := s.Mail(t.Context(), origin.ID, 0)
				want(t, errors.Join(runErr, mailErr), nil)
				if held := paused && name == "sub-workflow"; (run.Signal == store.Pause) != held || (len(mail) == 1) != held {
					t.Errorf("with a pause %v, the %s has the signal %q and the mail %v", paused, name, run.Signal, mail)
				}
			}
		}
	})
}
