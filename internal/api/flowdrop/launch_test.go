package flowdrop_test

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func runOf(workflowID string) string { return "POST " + fd + "/workflow/" + workflowID + "/run" }

func TestWhatALaunchAnswers(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "SG-15")
	s := serve(t, dividing)
	done := s.Do(runOf("divide"), `{"inputs": {"n": 2}, "wait": true}`).Is(http.StatusOK)
	like(t, done.Body, `{"success":true,"data":{"pipelineId":%[1]q,"pipeline_id":%[1]q,"status":"completed","queued":false,"outputs":{"part":3}}}`, done.String("data.pipelineId"))
	s.Do(runOf("divide")+"?wait=1", `{"inputs": {"n": 0}}`).Is(http.StatusOK).Has("data.status", `"failed"`).Has("data.error.node_id", `"share"`)
	once := s.With("Idempotency-Key", "once")
	id := once.Do(runOf("divide"), `{"inputs": {"n": 1}}`).Is(http.StatusAccepted).String("data.pipelineId")
	s.Until(fd+"/pipeline/"+id, "data.execution_data.output_data", `{"part":6}`)
	once.Do(runOf("divide"), `{"inputs": {"n": 1}}`).Has("data.pipelineId", strconv.Quote(id))
	for body, code := range map[string]string{
		`{"inputs": {"m": 1}}`: "INVALID_INPUTS", `{"n": 1}`: "INVALID_REQUEST", `{"inputs": [1]}`: "INVALID_REQUEST", `{"wait": "yes"}`: "INVALID_REQUEST",
	} {
		s.Do(runOf("divide"), body).Refused(http.StatusBadRequest, code)
	}
	s.Get(fd+"/workflow/divide/pipelines").Has("data.pipelines.#", "3")
	s.Get(fd+"/workflow/divide/pipelines?status=failed").Has("data.pipelines.#", "1")
}

func TestALaunchCannotWaitForAnAsynchronousWorkflow(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MAN-19", "ORC-12")
	s := serve(t, dividing+"\nstrategy: asynchronous")
	s.Do(runOf("divide"), `{"inputs": {"n": 2}, "wait": true}`).Refused(http.StatusBadRequest, "CANNOT_WAIT")
	s.Run("divide", `{"n": 2}`).Refused(http.StatusBadRequest, "CANNOT_WAIT")
	s.Do(runOf("divide")+"?wait=1", `{"inputs": {"n": 2}}`).Refused(http.StatusBadRequest, "CANNOT_WAIT")
	s.Get("/api/v1/runs").Has("items", "[]")
	queued := s.Do(runOf("divide"), `{"inputs": {"n": 2}}`).Is(http.StatusAccepted)
	like(t, queued.At("data"), `{"pipelineId":<text>,"pipeline_id":<text>,"status":"queued","queued":true}`)
	s.Await(queued.String("data.pipelineId"), "completed").Has("outputs", `{"part":3}`)
}

func TestALaunchValidatesAgain(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "VAL-LAUNCH", "SCH-29", "CMP-2")
	s := serve(t, dividing)
	launch(s.Client, "divide", `{"n": 1}`)
	const path = "/api/v1/catalog/node-types/text_output"
	definition := s.Get(path).At("definition").(*value.Object)
	definition.Object("parameters").Set("text", value.ObjectOf("configurable", true, "connectable", false, "required", true))
	s.Do("PUT "+path, definition).Is(http.StatusOK)
	like(t, s.Do(runOf("divide"), `{"inputs": {"n": 1}}`).Is(http.StatusUnprocessableEntity).Body,
		`{"success":false,"error":"Workflow validation failed","error_code":"VALIDATION_FAILED","details":[{"code":<text>,"message":<text>,"locator":<text>}]}`)
	s.Do(runOf("divide"), `{"inputs": {"n": 1}, "wait": true}`).Is(http.StatusUnprocessableEntity).Has("details.0.code", `"R6_CONFIG_REQUIRED"`)
	s.Run("divide", `{"n": 1}`).Refused(http.StatusUnprocessableEntity, "VALIDATION_FAILED")
	s.Get("/api/v1/runs").Has("items.#", "1")
	s.Do("POST "+path+"/reset", nil).Is(http.StatusOK)
	launch(s.Client, "divide", `{"n": 1}`)
}

func TestALaunchThatMeetsAQuestionReportsItWithTheResultsSoFar(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-1", "SG-15", "ORC-11")
	s := serve(t)
	for _, strategy := range []string{"stategraph", "synchronous_pipeline", "synchronous"} {
		s.Publish(asking + "\nstrategy: " + strategy)
		reply := s.Do(runOf("ask"), `{"wait": true}`).Is(http.StatusAccepted).Has("data.status", `"interrupted"`).Has("data.results.first.text", `"Hello"`)
		hasKeys(t, reply.At("data.results"), "first")
		run, question := reply.String("data.pipelineId"), reply.String("data.metadata.interrupt.interrupt.id")
		asked := s.Get(fd+"/interrupts/"+question).Has("data.nodeId", `"ask"`).Has("data.status", `"pending"`)
		like(t, reply.At("data.metadata"), `{"pipeline_id":%q,"interrupt":{"interrupt":%s}}`, run, value.JSON(asked.At("data")))
		s.Get(fd+"/pipeline/"+run).Has("data.status", `"paused"`).Has("data.jobs.1.status", `"interrupted"`).
			Has("data.jobs.1.metadata.interrupt_id", strconv.Quote(question)).Has("data.jobs.1.id", value.JSON(asked.At("data.jobId")))
	}
}

func TestARunKeepsTheSettingsThatItStartedWith(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "SG-13", "DUR-7", "ORC-10", "ORC-13", "SG-17", "PIPE-1", "PIPE-8")
	const flow = `
id: loop
max_iterations: 7
nodes:
  each: {type: foreach, config: {items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}}
  show: {type: text_output}
edges: [each.current_item -> show.text, show.text -> each.loop_back]`
	s := serve(t, flow)
	id := s.Do(runOf("loop"), `{"wait": true, "threadId": "t"}`).Has("data.status", `"paused"`).String("data.pipelineId")
	s.Get(fd+"/pipeline/"+id+"/status").Has("data.pausedReason", `"max_iterations"`)
	s.Get(fd+"/pipeline/"+id).Has("data.executionCount", "7")
	s.Publish(strings.Replace(flow, "max_iterations: 7", "strategy: asynchronous", 1))
	s.Restart()
	s.Do("POST "+signals+id+"/resume", nil).Is(http.StatusOK)
	s.Until(fd+"/pipeline/"+id, "data.executionCount", "14")
	s.Until(fd+"/pipeline/"+id, "data.status", `"paused"`).Has("data.executionCount", "14").
		Has("data.execution_data.context.orchestrator_type", `"flowdrop_stategraph:stategraph"`).
		Has("data.execution_data.context.stategraph_config", `{"threadId":"t","checkpointerType":"entity","maxIterations":7}`)
}

func TestAStateThatCountsTooFarEndsTheRun(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "SG-14", "SG-12", "SG-15", "STORE-11", "SG-2", "INT-13")
	type update struct {
		State *value.Object `json:"state_update"`
	}
	type shared struct {
		State *value.Object `json:"__state__" node:"closed"`
	}
	leap := node.New("leap", func(_ context.Context, in shared) (update, error) {
		count, _ := in.State.Get("iterationCount").(int64)
		return update{value.ObjectOf("iterationCount", count+6, "messages", []any{"leapt"}, "metadata", value.ObjectOf(strconv.Itoa(len(in.State.List("messages"))), true))}, nil
	}, node.UsesState)
	s := servertest.Start(t, servertest.Options{Options: local.Options{Processors: []*node.Processor{leap}}})
	s.Publish("id: w\nmax_iterations: 5\nnodes: {leap: {type: leap}}")
	id := s.Do(runOf("w"), `{"wait": true}`).Is(http.StatusOK).Has("data.status", `"max_iterations_exceeded"`).Has("data.results", "{}").
		Has("data.metadata", `{"max_iterations":5,"current_iterations":6,"node_id":"leap"}`).String("data.pipelineId")
	s.Get(fd+"/pipeline/"+id+"/status").Has("data.status", `"failed"`)
	lists(t, s.Get(fd+"/workflow/w/pipelines?status=failed").At("data.pipelines"), "id", id)
	s.Do("POST "+signals+id+"/resume", nil).Refused(http.StatusConflict, "PIPELINE_TERMINAL")

	s.Publish("id: roomy\nmax_iterations: 6\nnodes: {leap: {type: leap}}")
	for range 2 { // Each run of a thread counts from nothing, and keeps what the thread has gathered.
		id = s.Do(runOf("roomy"), `{"wait": true, "threadId": "t"}`).Has("data.status", `"completed"`).String("data.pipelineId")
		s.Get(fd+"/pipeline/"+id).Has("data.node_statuses.leap.status", `"completed"`).Has("data.jobs.0.input_data.__state__", "null")
	}
	s.Get("/api/v1/checkpoints/"+s.Get("/api/v1/runs/"+id+"/checkpoints").String("items.1.id")).
		Has("state.messages", `["leapt","leapt"]`).Has("state.metadata", `{"0":true,"1":true}`)
}
