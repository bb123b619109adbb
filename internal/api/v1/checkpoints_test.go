package v1_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

// tally adds to a shared total, and calls out, for each of two items.
const tally = `
id: tally
confirm: false
nodes:
  each: {type: foreach, config: {items: [1, 10]}}
  add: {type: state_storage, config: {operation: increment, key: total}}
  call: {type: http_request, config: {method: POST, url: SITE/call}}
  read: {type: state_storage, config: {key: total}}
edges: [each.current_item -> add.amount, add.value -> call.body, call.body -> each.loop_back, each.done -> read.trigger]
outputs: {total: read.value}`

const waitingToEnd = "id: ask\nnodes: {add: {type: state_storage, config: {operation: increment, key: total}}, ask: {type: confirmation}}\n" +
	"edges: [add.trigger -> ask.trigger]\noutputs: {total: add.value}"

// goOn launches through FlowDrop's route, which is the one that takes a seed.
func goOn(c *servertest.Client, workflowID string, members ...any) *servertest.Reply {
	c.T.Helper()
	return c.Do("POST /api/flowdrop/workflow/"+workflowID+"/run?wait=1", value.ObjectOf(members...))
}

func checkpointsOf(c *servertest.Client, launched *servertest.Reply) *servertest.Reply {
	c.T.Helper()
	return c.Get("/api/v1/runs/" + launched.String("data.pipelineId") + "/checkpoints")
}

func TestCheckpointsFormAChain(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "SG-11", "ORC-5")
	s, site := serverOn(t, ""), servertest.NewSite(t)
	s.Publish(site.In(tally))
	run := goOn(s.Client, "tally").String("data.pipelineId")
	s.Restart()
	var trail []string
	for parent, next := "", "first"; next != ""; {
		page := s.Get("/api/v1/runs/" + run + "/checkpoints?limit=4&after=" + parent)
		for i := range page.At("items.#").(int64) {
			item := fmt.Sprintf("items.%d.", i)
			whole := s.Get("/api/v1/checkpoints/" + page.String(item+"id"))
			if page.String(item+"parent_id") != parent || whole.String("parent_id") != parent {
				t.Errorf("%s does not follow %q", whole.Text, parent)
			}
			parent, trail = whole.String("id"), append(trail, whole.String("node_id")+"="+whole.String("state.data.total")+whole.String("status"))
		}
		next = page.String("next")
	}
	if got := strings.Join(trail, " "); got != "each= add=1 call=1 each=1 add=11 call=11 each=11 read=11 workflow_end=11completed" {
		t.Errorf("got %s", got)
	}
	for _, id := range []string{"none", run, run + ":1", run + ":999"} {
		s.Do("GET /api/v1/checkpoints/"+id, nil).Refused(http.StatusNotFound, "CHECKPOINT_NOT_FOUND")
	}
	s.Holding(service.ViewAnyRun, service.ViewOwnJob).Do("GET /api/v1/runs/"+run+"/checkpoints", nil).Is(http.StatusForbidden)

	s.Publish(site.In(tally) + "\nextra: {metadata: {orchestrator_settings: {stategraph: {checkpointer_type: memory}}}}")
	checkpointsOf(s.Client, goOn(s.Client, "tally")).Has("items.#", "9")
	s.Publish(site.In(tally) + "\nstrategy: synchronous_pipeline")
	s.Do("GET /api/v1/runs/"+s.Run("tally", "{}").String("id")+"/checkpoints", nil).Refused(http.StatusConflict, "NO_CHECKPOINTS")
	goOn(s.Client, "tally", "threadId", "t").Refused(http.StatusConflict, "NO_CHECKPOINTS")
	s.Do("PUT /api/flowdrop/workflows/tally", `{"name": "T", "metadata": {"orchestrator_settings": {"stategraph": {"checkpointer_type": "tape"}}}}`).Is(http.StatusOK)
	goOn(s.Client, "tally").Refused(http.StatusUnprocessableEntity, "VALIDATION_FAILED").Has("details.0.code", `"SETTING_INVALID"`)
}

func TestARunGoesOnFromACheckpointInsideALoop(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "SG-12", "INT-14")
	s, site := serverOn(t, ""), servertest.NewSite(t)
	s.Publish(site.In(tally))
	chain := checkpointsOf(s.Client, goOn(s.Client, "tally", "threadId", "t"))
	midway, end := chain.Has("items.2.node_id", `"call"`).String("items.2.id"), chain.String("items.8.id")

	goOn(s.Client, "tally", "resumeFromCheckpoint", midway, "threadId", "t").Has("data.outputs", `{"total":11}`) // The thread would give 22.
	site.Called("/call", 3)
	if reply := goOn(s.Client, "tally", "resumeFromCheckpoint", end).Refused(http.StatusConflict, "CHECKPOINT_TERMINAL"); !strings.Contains(reply.Text, end) {
		t.Errorf("the checkpoint is not named in %s", reply.Text)
	}
	snapshot := value.ObjectOf("workflowId", "tally", "executionId", "e")
	goOn(s.Client, "tally", "initialSnapshot", snapshot, "resumeFromCheckpoint", end, "threadId", "t").Has("data.outputs", `{"total":11}`)
	fresh := goOn(s.Client, "tally", "resumeFromCheckpoint", "gone:4", "threadId", "t").Has("data.outputs", `{"total":11}`)
	if run := s.Get("/api/v1/runs/" + fresh.String("data.pipelineId")); !strings.Contains(run.String("warnings.0.message"), "gone:4") {
		t.Errorf("no warning in %s", run.Text)
	}
	site.Called("/call", 7)

	goOn(s.Client, "tally", "resumeFromCheckpoint", midway, "inputs", value.ObjectOf("n", 1)).Refused(http.StatusBadRequest, "INVALID_INPUTS")
	goOn(s.Holding(service.ExecuteWorkflows, service.ViewOwnRun, service.ViewOwnJob), "tally", "resumeFromCheckpoint", midway).Is(http.StatusForbidden)
	s.Publish(strings.Replace(site.In(tally), "[1, 10]", "[1, 20]", 1))
	goOn(s.Client, "tally", "resumeFromCheckpoint", midway).Refused(http.StatusConflict, "CHECKPOINT_STALE")
}

func TestAThreadKeepsItsDataAndStartsItsLoopsAfresh(t *testing.T) {
	testkit.Covers(t, "SG-12", "DUR-4", "INT-14", "DUR-1")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := serverOn(t, db)
		s.Publish(servertest.NewSite(t).In(tally))
		for _, total := range []string{"11", "22", "33"} {
			goOn(s.Client, "tally", "threadId", "t").Has("data.outputs.total", total)
		}
		stored := s.Stored()
		goOn(s.Client, "tally", "threadId", "t", "inputs", value.ObjectOf("stray", 1)).Refused(http.StatusBadRequest, "INVALID_INPUTS")
		if s.Stored() != stored {
			t.Error("a refused launch left a trace")
		}
		third := s.Get("/api/v1/runs?workflow=tally").String("items.0.id")
		s.Do("POST /api/v1/runs/"+third+"/rerun", `{"wait": true}`).Has("outputs.total", "33")
		goOn(s.Client, "tally", "threadId", "another").Has("data.outputs.total", "11")
		goOn(s.Client, "tally").Has("data.outputs.total", "11")
		goOn(s.User("other", "operator"), "tally", "threadId", "t").Has("data.outputs.total", "11")

		var completed atomic.Int64
		turn := func() {
			if reply := goOn(s.Client, "tally", "threadId", "raced"); reply.Status == http.StatusOK {
				completed.Add(1)
			} else {
				reply.Has("error_code", `"THREAD_BUSY"`)
			}
		}
		servertest.Together(turn, turn, turn, turn, turn, turn)
		goOn(s.Client, "tally", "threadId", "raced").Has("data.outputs.total", strconv.FormatInt(11*(completed.Load()+1), 10))
	})
}

func TestTheLastCheckpointSaysHowARunEnded(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-13", "INT-14", "SG-11", "SG-12")
	s := serverOn(t, "")
	s.Publish(waitingToEnd, "id: divide"+dividing)
	for n, status := range []string{`"failed"`, `"completed"`} {
		chain := checkpointsOf(s.Client, goOn(s.Client, "divide", "inputs", value.ObjectOf("n", n), "threadId", "t")).Has("items.0.status", "null").Has("items.1.status", status)
		goOn(s.Client, "divide", "resumeFromCheckpoint", chain.String("items.1.id")).Refused(http.StatusConflict, "CHECKPOINT_TERMINAL")
	}
	paused := goOn(s.Client, "ask", "threadId", "t")
	checkpointsOf(s.Client, paused).Has("items.#", "1")
	goOn(s.Client, "ask", "threadId", "t").Refused(http.StatusConflict, "THREAD_BUSY")
	s.Do("POST /api/v1/runs/"+paused.String("data.pipelineId")+"/cancel", nil).Is(http.StatusAccepted)
	s.Await(paused.String("data.pipelineId"), "cancelled")
	s.Restart()
	end := checkpointsOf(s.Client, paused).Has("items.1.node_id", `"workflow_end"`).Has("items.1.status", `"cancelled"`).String("items.1.id")
	goOn(s.Client, "ask", "resumeFromCheckpoint", end).Refused(http.StatusConflict, "CHECKPOINT_TERMINAL")
	goOn(s.Client, "ask", "threadId", "t").Has("data.status", `"interrupted"`).Has("data.results.add.value", "2")
}
