package server_test

import (
	"encoding/base64"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

var keptRuns = flag.Int("runs", 240, "how many runs of 50 KB the test of H32 launches")

const day = 24 * time.Hour

func pruneIn(s *servertest.Server, later time.Duration) {
	s.T.Helper()
	if err := s.Service.Prune(s.T.Context(), engine.InstantOf(time.Now().Add(later))); err != nil {
		s.T.Fatal(err)
	}
}

func numberOf(s *servertest.Server, query string) (n int64) {
	s.T.Helper()
	if err := s.Database().QueryRowContext(s.T.Context(), query).Scan(&n); err != nil {
		s.T.Fatal(err)
	}
	return n
}

func TestRetentionGoesByEachWorkflowsBoundsAndLeavesNoTrace(t *testing.T) {
	testkit.Covers(t, "DUR-10", "DUR-19")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db, KeepDays: 30}})
		s.Publish(`{id: child, nodes: {ask: {type: confirmation, config: {approvers: [admin]}}}}`,
			`{id: parent, keep_runs: 1, nodes: {call: {type: flowdrop_workflow_child}}}`,
			`{id: counted, keep_runs: 2, inputs: {text: n.text}, nodes: {n: {type: data_mapper, inputs: [text]}}}`,
			`{id: chat, nodes: {in: {type: chat_input}, out: {type: chat_output}}, edges: [in.message -> out.message]}`,
			`{id: archive, keep_days: 3650, nodes: {n: {type: text_input}}}`)
		family := func() (ids []string) {
			ids = append(ids, s.Launch("parent", "{}"))
			question := s.Until("/api/v1/questions", "items.#", "1")
			agree(s.Client)
			s.Await(ids[0], "completed")
			return append(ids, question.String("items.0.run_id"), question.String("items.0.id"))
		}
		older, newer := family(), family()
		waiting := s.Await(s.Launch("parent", "{}"), "paused").String("id")
		large := s.Run("counted", `{"text": "`+noiseText(400<<10)+`"}`).String("id")
		keyed := s.With("Idempotency-Key", "k").Run("counted", "{}").String("id")
		inThread := func() string {
			outcome, err := s.Service.Launch(service.As(t.Context(), service.System), service.Launch{WorkflowID: "counted", Wait: true, From: service.Seed{Thread: "t"}})
			if err != nil {
				t.Fatal(err)
			}
			return outcome.RunID
		}
		threadFirst, threadLast := inThread(), inThread()
		last := []string{s.Run("counted", "{}").String("id"), s.Run("counted", "{}").String("id")}
		s.Publish(`{id: lifted, keep_runs: 1, nodes: {n: {type: text_input}}}`)
		s.Publish(`{id: lifted, nodes: {n: {type: text_input}}}`)
		last = append(last, s.Run("lifted", "{}").String("id"), s.Run("lifted", "{}").String("id"))
		session := s.Chat("chat")
		s.Say(session, "Hello")
		s.Until("/api/v1/runs?workflow=chat", "items.0.status", `"completed"`)
		archived := s.Run("archive", "{}").String("id")
		s.Do("DELETE /api/v1/workflows/archive", nil).Is(http.StatusNoContent)

		after := func(later time.Duration, kept []string, gone ...string) {
			t.Helper()
			pruneIn(s, later)
			for _, id := range kept {
				s.Get("/api/v1/runs/" + id)
			}
			stored := s.Stored()
			for _, id := range gone {
				if strings.Contains(stored, id) {
					t.Errorf("after %v, %s is still in the database", later, id)
				}
			}
		}
		after(0, []string{older[0], large})
		after(time.Minute, append(last, newer[0], newer[1], keyed, threadLast), large, threadFirst)
		s.Do("GET /api/v1/runs/"+older[0], nil).Is(http.StatusNotFound)
		s.Do("GET /api/v1/runs/"+older[1], nil).Is(http.StatusNotFound)
		after(2*day, []string{threadLast}, keyed)
		s.Get(session)
		after(31*day, []string{waiting, archived}, append(last, threadLast, path.Base(session))...)
		for table, want := range map[string]int64{"runs": 3, "questions": 1, "approvers": 1, "blobs": 0, "thread_runs": 0, "messages": 0} {
			if got := numberOf(s, `SELECT count(*) FROM `+table); got != want {
				t.Errorf("%s has %d rows, want %d", table, got, want)
			}
		}
		agree(s.Client)
		s.Await(waiting, "completed")
	})
}

func noiseText(size int64) string {
	data, _ := io.ReadAll(noise(size * 3 / 4))
	return base64.StdEncoding.EncodeToString(data)
}

func TestH32TheDiskLevelsOffAndAWaitingRunStays(t *testing.T) {
	testkit.Covers(t, "H32", "DUR-10")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		const rounds = 4
		s, kept := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}}), min(100, *keptRuns/24)
		s.Publish(fmt.Sprintf(`
id: w
keep_runs: %d
inputs: {text: n.text, ask: which.value}
nodes: {n: {type: data_mapper, inputs: [text]}, which: {type: boolean_gateway}, ask: {type: confirmation}}
edges: [which.True -> ask.trigger]`, kept))
		waiting := s.Run("w", `{"ask": true}`).Is(http.StatusAccepted).String("id")
		viewer, inputs := s.Follow("/api/v1/runs/"+waiting+"/events"), `{"ask": false, "text": "`+noiseText(50_000)+`"}`
		size := func() int64 {
			if db == "" {
				file, err := os.Stat(filepath.Join(s.Options().Data, "weir.db"))
				if err != nil {
					t.Fatal(err)
				}
				return max(file.Size(), numberOf(s, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`))
			} else if _, err := s.Database().ExecContext(t.Context(), `VACUUM journal`); err != nil { // As its daemon would.
				t.Fatal(err)
			}
			return numberOf(s, `SELECT pg_total_relation_size('journal')`)
		}
		var full, pruned []int64
		for range rounds {
			for range *keptRuns / rounds {
				s.Run("w", inputs).Is(http.StatusOK)
			}
			full = append(full, size())
			pruneIn(s, time.Minute)
			pruned = append(pruned, size())
			s.Get("/api/v1/runs?limit=500").Has("items.#", fmt.Sprint(kept+1))
		}
		t.Logf("bytes before each sweep %v, and after it %v", full, pruned)
		if full[rounds-1] > full[0]*3/2 || db == "" && pruned[rounds-1] > full[0]/2 {
			t.Error("the database does not level off")
		}
		agree(s.Client)
		viewer.Until("status", "completed")
	})
}

func TestTheSweepPrunesByItself(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	s.Publish(`{id: w, keep_runs: 1, nodes: {n: {type: text_input}}}`)
	s.Run("w", "{}")
	newest := s.Run("w", "{}").String("id")
	s.Stop()
	if _, err := s.Database().ExecContext(t.Context(), `UPDATE runs SET ended_at = ended_at - 60000000; UPDATE counters SET value = 0 WHERE name = 'pruned_at'`); err != nil {
		t.Fatal(err)
	}
	s.Start()
	s.Until("/api/v1/runs", "items.#", "1").Has("items.0.id", `"`+newest+`"`)
}
