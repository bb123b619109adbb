package coding_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/testkit/agenttest"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

// shop is the real binary, with the repository "project" and the agent "coder".
type shop struct {
	*servertest.Process
	t        *testing.T
	checkout *agenttest.Checkout
	site     *servertest.Site
	model    *modeltest.Mock
	sessions string
}

func openShop(t *testing.T, db string, flags ...string) *shop {
	s := &shop{t: t, checkout: agenttest.NewCheckout(t), site: servertest.NewSite(t), model: modeltest.Start(t), sessions: t.TempDir()}
	s.model.Respond(func(modeltest.Request) modeltest.Reply {
		return modeltest.Say(`{"comments": "Fine.", "verdict": "pass"}`)
	})
	s.Process = servertest.SpawnWith(t, s.model.Env(llm.OpenAI), db, append(flags, "--allow-commands")...)
	s.register("project", value.ObjectOf("source", s.checkout.Dir))
	s.registerAgent("coder")
	return s
}

func (s *shop) register(name string, settings *value.Object) {
	s.Do("PUT /api/v1/repositories/"+name, settings).Is(http.StatusOK)
}

func (s *shop) registerAgent(name string, env ...any) {
	s.Do("PUT /api/v1/coding-agents/"+name, value.ObjectOf("command", agenttest.Agent(s.t), "env", value.ObjectOf(append(env, "SESSIONS", s.sessions)...))).Is(http.StatusOK)
}

// steps publishes a workflow in which a workspace and these nodes follow each other, a gate's by its first branch.
func (s *shop) steps(id string, nodes ...string) {
	s.t.Helper()
	text, edges, last := "id: "+id+"\nconfirm: false\nnodes:\n  workspace: {type: workspace, config: {repository: project, from: main}}\n", "edges:\n", "workspace.trigger"
	for _, n := range nodes {
		name, _, _ := strings.Cut(n, ":")
		text, edges = text+"  "+s.site.In(n)+"\n", edges+"  - "+last+" -> "+name+".trigger\n"
		if last = name + ".trigger"; strings.Contains(n, "review_gate") {
			last = name + ".Approve"
		} else if strings.Contains(n, "_gate") {
			last = name + ".True"
		}
	}
	s.Publish(text + edges)
}

// ends launches a workflow, and returns its run at its end.
func (s *shop) ends(id string) *servertest.Reply {
	s.t.Helper()
	return s.ended(s.Launch(id, "{}"))
}

func (s *shop) ended(runID string) (run *servertest.Reply) {
	s.t.Helper()
	servertest.Eventually(s.t, "the run ends", func() bool {
		run = s.Get("/api/v1/runs/" + runID)
		return run.At("ended_at") != nil
	})
	return run
}

// job returns a node's last job.
func (s *shop) job(run *servertest.Reply, nodeID string) *servertest.Reply {
	s.t.Helper()
	jobs := s.Get("/api/v1/runs/" + run.String("id") + "/jobs?node=" + nodeID)
	jobs.Body = jobs.At(fmt.Sprint("items.", len(jobs.Body.List("items"))-1)).(*value.Object)
	return jobs
}

func (s *shop) question(runID string) *servertest.Reply {
	s.t.Helper()
	return s.Get("/api/v1/questions/" + s.Until("/api/v1/runs/"+runID, "questions.#", "1").String("questions.0.id"))
}

func (s *shop) answer(question *servertest.Reply, json string) {
	s.t.Helper()
	s.Do("POST /api/v1/questions/"+question.String("id")+"/answer", `{"value": `+json+`}`).Is(http.StatusOK)
}

// transcript has each entry of an ended run on a line.
func (s *shop) transcript(runID string) (text string) {
	events, last := s.Follow("/api/v1/runs/"+runID+"/events"), ""
	for event := events.Next(); event != nil; event = events.Next() {
		for _, item := range event.Body.List("progress") {
			entry := item.(*value.Object)
			if kind := entry.Text("kind"); kind != last || entry.Has("data") {
				text += "\n" + kind + ": "
			}
			text, last = text+entry.Text("text")+entry.Object("data").Text("input"), entry.Text("kind")
		}
	}
	return text
}

// running lists the processes that work in the server's folder, or have a mark in their command line.
func running(dir, mark string) (found []string) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, p := range processes {
		cwd, _ := os.Readlink(p + "/cwd")
		if line, _ := os.ReadFile(p + "/cmdline"); strings.HasPrefix(cwd, dir) || mark != "" && strings.Contains(string(line), mark) {
			found = append(found, strings.ReplaceAll(string(line), "\x00", " "))
		}
	}
	return found
}

// isTidy checks that no process, worktree or branch is left in some data folders, or else in the server's.
func (s *shop) isTidy(folders ...string) {
	s.t.Helper()
	for _, data := range append(folders, s.Data) {
		servertest.Eventually(s.t, "the work folder is empty", func() bool {
			claims, _ := filepath.Glob(data + "/work/*/claims/*")
			return claims == nil
		})
		left := running(data, "")
		for _, pattern := range []string{"trees/*", "mirrors/*/worktrees/*"} {
			found, _ := filepath.Glob(data + "/work/*/" + pattern)
			left = append(left, found...)
		}
		mirrors, _ := filepath.Glob(data + "/work/*/mirrors/*.git")
		for _, mirror := range mirrors {
			branches, _ := exec.Command("git", "--git-dir", mirror, "branch").CombinedOutput()
			left = append(left, strings.Fields(string(branches))...)
		}
		if len(left) > 0 {
			s.t.Errorf("left over: %q", left)
		}
	}
}
