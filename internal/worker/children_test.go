package worker_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

const approval = `
id: approval
inputs: {item: ask.message}
nodes: {ask: {type: confirmation}}
outputs: {approved: ask.confirmed}`

func TestChildrenThatAskGiveTheirOutputsInOrder(t *testing.T) {
	testkit.Covers(t, "H14")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startWith(t, server.Config{DB: db, MaxRuns: 1})
		s.Publish(approval)
		s.Publish(`
id: w
nodes: {each: {type: foreach, config: {items: [a, b, c]}}, child: {type: flowdrop_workflow_approval}}
edges: [each.current_item -> child.item, child.approved -> each.loop_back]
outputs: {all: each.collected_results}`)
		run := s.Launch("w", "{}")
		for _, item := range []string{"a", "b", "c"} {
			question := s.Until("/api/v1/runs/"+run, "questions.0.message", `"`+item+`"`).String("questions.0.id")
			s.Restart()
			answer(s.Client, question, fmt.Sprint(item == "b")).Is(http.StatusOK)
		}
		s.Await(run, "completed").Has("outputs.all", "[false,true,false]")
		s.Get("/api/v1/runs?parent="+run).Has("items.#", "3")
	})
}

func TestAFamilyCannotDeadlockOnACap(t *testing.T) {
	testkit.Covers(t, "DUR-12")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startWith(t, server.Config{DB: db, MaxRuns: 1})
		s.Publish(`
id: tree
max_concurrent_runs: 1
inputs: {item: below.depth}
nodes:
  below: {type: data_mapper, inputs: [depth], outputs: {items: 'depth > 0 ? [depth - 1, depth - 1] : []'}}
  each: {type: map, config: {workflow_id: tree}}
edges: [below.items -> each.items]
outputs: {of: each.results}`)
		s.Run("tree", `{"item": 2}`).Is(http.StatusOK).Has("outputs", `{"of":[{"of":[{"of":[]},{"of":[]}]},{"of":[{"of":[]},{"of":[]}]}]}`)
		s.Get("/api/v1/runs").Has("items.#", "1")
		s.Get("/api/v1/runs?unlisted=true").Has("items.#", "7")
	})
}

func TestACancellationReachesCallsChildrenAndQuestions(t *testing.T) {
	testkit.Covers(t, "DUR-6", "H13", "INT-5", "ORC-15")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := start(t, db), servertest.NewSite(t)
		site.Hold("/first")
		s.Publish(approval, calling(site, "POST"))
		s.Publish(site.In(`
id: parent
confirm: false
nodes:
  hang: {type: http_request, config: {url: SITE/first, timeout: 300}}
  calls: {type: flowdrop_workflow_w}
  asks: {type: map, config: {items: [a, b], workflow_id: approval}}`))
		run := s.Launch("parent", "{}")
		site.Await("/first", 2)
		s.Until("/api/v1/runs/"+run, "questions.#", "2")
		if db != "" { // Whichever process is told.
			s = start(t, db)
		}
		tell(s.Client, run, "cancel").Is(http.StatusAccepted)
		s.Await(run, "cancelled")
		s.Get("/api/v1/runs?status=cancelled&parent="+run).Has("items.#", "3")
		s.Get("/api/v1/questions").Has("items", "[]")
		site.Called("/second", 0)
	})
}

func TestAPauseReachesChildren(t *testing.T) {
	testkit.Covers(t, "INT-3", "INT-5")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		s.Publish(approval)
		s.Publish("id: parent\nnodes: {asks: {type: flowdrop_workflow_approval}}")
		run := s.Launch("parent", "{}")
		asked := s.Until("/api/v1/runs/"+run, "questions.#", "1")
		tell(s.Client, run, "pause").Is(http.StatusAccepted)
		answer(s.Client, asked.String("questions.0.id"), "true").Is(http.StatusOK)
		s.Await(asked.String("questions.0.run_id"), "paused").Has("signal", `"pause"`).Has("nodes.0.completed", "0")
		tell(s.Client, run, "resume").Is(http.StatusAccepted)
		s.Await(run, "completed")
	})
}

func TestARunDoesNotEndWithoutItsFollowUp(t *testing.T) {
	testkit.Covers(t, "DUR-5")
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { log.Close() })
	s := servertest.Start(t, servertest.Options{Options: local.Options{Log: slog.New(slog.NewTextHandler(log, nil))}})
	s.Publish("id: mend\nnodes: {note: {type: logger}}", "id: w\nfailure_workflow: mend\nnodes: {bad: {type: calculator, config: {operation: divide, values: [1, 0]}}}")
	exec := func(statement string) {
		if _, err := s.Database().ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	exec(`CREATE TRIGGER refuse BEFORE INSERT ON runs WHEN NEW.source = 'failure' BEGIN SELECT RAISE(ABORT, 'no follow-up'); END`)
	run := s.Launch("w", "{}")
	servertest.Eventually(t, "the run's end is tried", func() bool {
		logged, _ := os.ReadFile(log.Name())
		return strings.Contains(string(logged), "no follow-up") || s.Get("/api/v1/runs/"+run).String("status") == "failed"
	})
	s.Get("/api/v1/runs/"+run).Has("status", `"running"`)
	s.Stop()
	exec(`DROP TRIGGER refuse`)
	s.Start()
	s.Await(run, "failed")
	s.Get("/api/v1/runs?source=failure").Has("items.#", "1")
}

func TestTheFailureWorkflow(t *testing.T) {
	testkit.Covers(t, "DUR-5")
	const fails = "nodes: {bad: {type: calculator, config: {operation: divide, values: [1, 0]}}}\n"
	const handler = "inputs: {run_id: bad.a, node_id: bad.b, error: bad.c}\nnodes: {bad: {type: data_mapper, inputs: [a, b, c], outputs: {x: 1 / 0}}}\n"
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := startWith(t, server.Config{DB: db, FailureWorkflow: "general"}), servertest.NewSite(t)
		site.Hold("/first")
		s.Publish(handler+"id: general", handler+"id: special\nfailure_workflow: general", approval)
		for i, c := range []struct{ workflow, status, handler, node, code string }{
			{"id: w\n" + fails, "failed", "general", "bad", "not_a_number"},
			{"id: w\nfailure_workflow: special\n" + fails, "failed", "special", "bad", "not_a_number"},
			{"id: w\nnodes: {ask: {type: confirmation, config: {expires_in: 0.05}}}", "cancelled", "general", "ask", "question_expired"},
			{calling(site, "GET") + "\ntimeout: 0.05", "failed", "general", "", "run_timeout"},
			{"id: w\nnodes: {each: {type: map, config: {items: [1], item_input: run_id, workflow_id: special}}}", "failed", "general", "each", "child_failed"},
		} {
			s.Publish(c.workflow)
			run := s.Await(s.Launch("w", "{}"), c.status).String("id")
			started := s.Get("/api/v1/runs?source=failure").Has("items.#", fmt.Sprint(i+1)).Has("items.0.workflow_id", `"`+c.handler+`"`)
			s.Await(started.String("items.0.id"), "failed").Has("inputs.run_id", `"`+run+`"`).Has("inputs.node_id", `"`+c.node+`"`).Has("inputs.error.code", `"`+c.code+`"`)
		}
		cancelled := s.Launch("approval", "{}")
		tell(s.Client, cancelled, "cancel").Is(http.StatusAccepted)
		s.Await(cancelled, "cancelled")
		s.Get("/api/v1/runs?source=failure").Has("items.#", "5")
	})
}
