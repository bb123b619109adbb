package coding_test

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/agenttest"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

// template publishes the example, with a check that passes once the file NAME.ok is there.
func (s *shop) template() {
	text, err := os.ReadFile(filepath.Join(testkit.Root(), "examples", "coding_task.yaml"))
	if err != nil {
		s.t.Fatal(err)
	}
	check := fmt.Sprintf(`{shell: 'echo junk >junk; %s get SITE/check; for f in *.txt; do test -f $f.ok || { echo "@write $f.ok yes"; echo @recall; exit 1; }; done'}`, agenttest.Agent(s.t))
	s.Publish("id: task\n" + s.site.In(strings.Replace(string(text), "{argv: [make, test]}", check, 1)))
}

func (s *shop) task(lines ...string) string {
	return s.Launch("task", value.JSON(value.ObjectOf("task", s.site.In(strings.Join(lines, "\n")))))
}

// serveOverHTTP has the repository want a token, and tell the site of each fetch and push.
func (s *shop) serveOverHTTP() {
	git, _ := exec.LookPath("git")
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(s.checkout.Dir), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=weir"}}
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		tell := func(path string) bool {
			s.site.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(req.Context(), http.MethodGet, path, nil))
			return req.Context().Err() == nil
		}
		switch _, token, _ := req.BasicAuth(); {
		case token != "the-git-token":
			w.WriteHeader(http.StatusUnauthorized)
		case req.Method == http.MethodGet && tell("/"+req.URL.Query().Get("service")):
			backend.ServeHTTP(w, req)
		case req.Method == http.MethodPost:
			if backend.ServeHTTP(w, req); strings.HasSuffix(req.URL.Path, "receive-pack") {
				tell("/pushed")
			}
		}
	}))
	s.t.Cleanup(host.Close)
	s.Do("PUT /api/v1/secrets/GIT_TOKEN", `{"value": "the-git-token"}`).Is(http.StatusOK)
	s.register("project", value.ObjectOf("source", host.URL+"/shop/.git", "secret", "GIT_TOKEN", "author", "Shop Bot <bot@example.com>"))
}

func TestATaskGoesThroughAFailingCheckReworkReviewAndMerge(t *testing.T) {
	testkit.Covers(t, "DUR-22", "DUR-23", "DUR-24")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := openShop(t, db)
		s.template()
		base := s.checkout.Sh("git rev-parse main")
		id := s.task("Add a file.", "@plan Write it", "@write a.txt one", "@ask execute allowed", "@say All dône.")
		permission := s.question(id).Has("message", `"The agent asks for permission:\n\n    execute: Touch allowed\n    {\n      \"path\": \"allowed\"\n    }"`)
		if running(s.Data, "") == nil {
			t.Error("the agent is not kept running for the answer")
		}
		s.answer(permission, "true")

		first := s.question(id).Has("diff.base", `"`+base+`"`).Has("diff.files.#", "3").Has("diff.evidence.0.status", `"passed"`).Has("diff.evidence.1.comments", `"Fine."`)
		if patch := first.String("diff.patch"); !strings.Contains(patch, "+one") || strings.Contains(patch, "junk") {
			t.Errorf("the patch is %s", patch)
		}
		s.Get("/api/v1/questions").Has("items.0.diff.patch", "null")
		s.Do("POST /api/v1/questions/"+first.String("id")+"/answer", `{"value": {"decision": "rework"}}`).Refused(http.StatusBadRequest, "INVALID_ANSWER")
		s.answer(first, `{"decision": "rework", "comments": "@write a.txt two\n@recall"}`)
		s.checkout.Sh("git branch -f main $(git commit-tree -m Meanwhile -p main main^{tree})")
		second := s.question(id)
		s.answer(second, `{"decision": "approve"}`)

		run := s.ended(id).Has("outputs", `{"reply":"prompt 3","decision":"approve","merged":"`+second.String("diff.commit")+`"}`)
		s.job(run, "work").Has("usage", `{"input_tokens":100,"output_tokens":10,"calls":1}`)
		s.checkout.Prints("git ls-tree --name-only main; git show main:a.txt main:allowed; git log --format=%s main^2; git log -1 --format=%s main^1",
			"README\na.txt\na.txt.ok\nallowed\ntwo\nyes\nRework: Add a file.\nRework: Add a file.\nAdd a file.\nFirst\nMeanwhile")
		transcript := s.transcript(id)
		for _, part := range []string{"thought: First, a plan.\nplan: \ntool: Write a.txt", "permission: Touch allowed", "message: All dône.\nstdout: @write a.txt.ok yes", "message: prompt 2\n"} {
			if !strings.Contains(transcript, part) || strings.Contains(transcript, "replayed") {
				t.Errorf("the transcript lacks %q, or has a replay: %.3000s", part, transcript)
			}
		}
		s.checkout.Untouched()
		s.isTidy()
	})
}

func TestTheSameWithTheServerKilledInEachState(t *testing.T) {
	testkit.Covers(t, "DUR-6", "DUR-9", "DUR-17", "DUR-22", "DUR-24")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := openShop(t, db, "--lease=1s")
		s.serveOverHTTP()
		s.template()
		releases := map[string]func(){}
		for _, path := range []string{"/git-upload-pack", "/working", "/check", "/judging", "/reworking", "/git-receive-pack", "/pushed"} {
			releases[path] = s.site.Hold(path)
		}
		s.model.Respond(func(modeltest.Request) modeltest.Reply {
			s.site.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/judging", nil))
			return modeltest.Say(`{"comments": "Fine.", "verdict": "pass"}`)
		})
		killAt := func(path string) {
			t.Helper()
			s.site.Await(path, 1)
			s.site.Before(path, nil)
			s.Revive()
			releases[path]()
		}
		id := s.task("Add a file.", "@write a.txt one", "@get SITE/working", "@ask execute allowed")
		killAt("/git-upload-pack")
		killAt("/working")
		permission := s.question(id)
		s.Revive()
		s.Await(id, "paused").Has("questions.0.id", `"`+permission.String("id")+`"`)
		s.answer(permission, "true")
		killAt("/check")
		killAt("/judging")
		first := s.question(id).Has("kind", `"form"`)
		s.Revive()
		s.answer(first, s.site.In(`{"decision": "rework", "comments": "@write a.txt two\n@get SITE/reworking\n@recall"}`))
		killAt("/reworking")
		second := s.question(id)
		s.answer(second, `{"decision": "approve"}`)
		killAt("/git-receive-pack")
		killAt("/pushed")

		s.ended(id).Has("outputs", `{"reply":"prompt 6","decision":"approve","merged":"`+second.String("diff.commit")+`"}`)
		s.checkout.Prints("git ls-tree --name-only main; git show main:a.txt main:allowed; git log --format=%an main",
			"README\na.txt\na.txt.ok\nallowed\ntwo\nyes\nShop Bot\nShop Bot\nShop Bot\nOwner")
		if sessions, _ := os.ReadDir(s.sessions); len(sessions) != 1 {
			t.Errorf("the agent has had %d conversations", len(sessions))
		}
		s.site.Called("/pushed", 1)
		s.checkout.Untouched()
		s.isTidy()
	})
}

func TestTwentyRunsOnOneRepositoryAndTwoMachines(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-2", "DUR-23")
	db := testkit.Postgres(t)
	s := openShop(t, db, "--max-runs=5")
	other := s.Clone()
	s.template()
	ids := make([]string, 20)
	for i := range ids {
		if lines := []string{fmt.Sprintf("@write %d.txt one", i), fmt.Sprintf("@write %d.txt.ok yes", i)}; i < 2 {
			ids[i] = s.task(append(lines, fmt.Sprint("@write README ", i))...)
		} else {
			ids[i] = s.task(lines...)
		}
	}
	questions, homes := make([]*servertest.Reply, len(ids)), map[string]bool{}
	for i, id := range ids {
		questions[i] = s.question(id)
		homes[s.Get("/api/v1/runs/"+id).String("home")] = true
	}
	var answers sync.WaitGroup
	for _, q := range questions {
		answers.Go(func() { s.answer(q, `{"decision": "approve"}`) })
	}
	answers.Wait()
	var conflicts []string
	for i, id := range ids {
		if run := s.ended(id).Has("status", `"completed"`); run.At("outputs.merged") != nil {
			s.checkout.Sh("git merge-base --is-ancestor " + questions[i].String("diff.commit") + " main")
		} else {
			run.Has("outputs.not_merged.code", `"merge_conflict"`).Has("outputs.not_merged.details.files", `["README"]`)
			conflicts = append(conflicts, run.String("outputs.branch"))
			s.checkout.Prints("git rev-parse "+conflicts[0]+"; git branch -qD "+conflicts[0], questions[i].String("diff.commit"))
		}
	}
	if len(conflicts) != 1 || len(homes) != 2 {
		t.Errorf("the conflicts are %q, and the homes %v", conflicts, homes)
	}
	s.checkout.Prints("git ls-tree --name-only main | grep -c 'txt$'; git fsck --no-dangling", "19")
	s.checkout.Untouched()
	s.isTidy(other.Data)
}

func TestARunStaysWithItsWorkspaceUntilThatIsAdopted(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-6")
	s := openShop(t, testkit.Postgres(t), "--lease=500ms")
	s.steps("w", "review: {type: review_gate}", "list: {type: command, config: {argv: [ls], in_workspace: true}}")
	s.steps("busy", "work: {type: coding_agent, config: {agent: coder, task: '@get SITE/working'}}")
	s.site.Hold("/working")
	kept, adopted, dropped, busy := s.Launch("w", "{}"), s.Launch("w", "{}"), s.Launch("w", "{}"), s.Launch("busy", "{}")
	first, second, home := s.question(kept), s.question(adopted), s.Await(dropped, "paused").String("home")
	s.site.Await("/working", 1)
	s.Crash()

	away := *s
	away.Process = s.Clone()
	away.answer(first, `{"decision": "approve"}`)
	away.Await(busy, "pending")
	for _, id := range []string{busy, dropped} {
		away.Do("POST /api/v1/runs/"+id+"/cancel", "{}").Is(http.StatusAccepted)
	}
	away.Await(dropped, "cancelled") // Nothing of it was running.
	away.Get("/api/v1/runs?status=pending").Has("items.#", "2")
	s.Start()
	s.job(s.ended(kept), "list").Has("outputs.stdout", `"README\n"`)
	s.Await(busy, "cancelled")
	s.Crash()

	away.answer(second, `{"decision": "approve"}`)
	s.Clone("--adopt", home)
	away.ended(adopted).Has("error.code", `"workspace_lost"`)
	s.Start()
	s.isTidy(away.Data)
}
