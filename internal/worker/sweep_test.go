package worker_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
)

func TestTheSweepPassesOverARowThatItCannotRead(t *testing.T) {
	testkit.Covers(t, "DUR-10")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		s.Publish("id: w\nnodes: {wait: {type: delay, config: {value: 1, unit: days}}}")
		doomed := s.Await(s.Launch("w", "{}"), "paused").String("id") // Its timer can no longer be settled.
		bad, good := s.Await(s.Launch("w", "{}"), "paused").String("id"), s.Await(s.Launch("w", "{}"), "paused").String("id")
		s.Stop()
		raw := s.Database()
		for _, statement := range []string{
			`UPDATE questions SET due_at = 2`,
			`UPDATE questions SET due_at = 1, body = '{' WHERE run_id = '` + bad + `'`,
			`UPDATE runs SET signal = 'cancel' WHERE id = '` + doomed + `'`,
		} {
			if _, err := raw.ExecContext(t.Context(), statement); err != nil {
				t.Fatal(err)
			}
		}
		s.Start()
		s.Await(good, "completed")
		s.Get("/api/v1/runs?status=paused").Has("items.0.id", `"`+bad+`"`)
		s.Until("/api/flowdrop/pipelines/"+doomed+"/interrupts", "data.0.status", `"cancelled"`)
		servertest.Eventually(t, "the bad row is put off", func() bool {
			var dueAt int64
			return raw.QueryRowContext(t.Context(), `SELECT due_at FROM questions WHERE run_id = $1`, bad).Scan(&dueAt) == nil && dueAt > 1
		})
	})
}

func TestARunWaitsForABuildThatHasItsNodes(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-10")
	own := node.New("own", func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil })
	full := servertest.Start(t, servertest.Options{Options: local.Options{Processors: []*node.Processor{own}}})
	full.Publish("id: w\nnodes: {ask: {type: confirmation}, own: {type: own}}\nedges: [ask.True -> own.trigger]")
	kept, dropped := full.Await(full.Launch("w", "{}"), "paused"), full.Await(full.Launch("w", "{}"), "paused").String("id")
	full.Stop()

	plain := servertest.Start(t, servertest.Options{Config: full.Options().Config})
	answer(plain.Client, kept.String("questions.0.id"), "true").Is(http.StatusOK)
	tell(plain.Client, dropped, "cancel").Is(http.StatusAccepted)
	plain.Await(dropped, "cancelled")
	plain.Await(kept.String("id"), "pending")
	plain.Stop()
	full.Start()
	full.Await(kept.String("id"), "completed")
}
