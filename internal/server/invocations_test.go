package server_test

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const invokeEvent = `"event_type": "orchestration.invoke"`

func (c clocked) invoke(config string) *servertest.Reply {
	c.T.Helper()
	return c.Do("POST /orchestration/service/execute", `{"id": "flowdrop::job__start", "config": `+config+`}`).Is(http.StatusOK)
}

// listed lets a reply that is a bare list be read under "items".
func listed(reply *servertest.Reply) *servertest.Reply {
	list, _ := value.ParseJSON([]byte(reply.Is(http.StatusOK).Text))
	reply.Body = value.ObjectOf("items", list)
	return reply
}

func (c clocked) poll(cursor string) *servertest.Reply {
	return listed(c.Do("POST /orchestration/poll", `{"name": "results", `+cursor+`}`))
}

func TestAServiceIsListedWithItsFieldsAndEnforcesNone(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "OCX-1", "OCX-3", "OCX-5", "OCX-6")
	s := startClocked(t, "")
	s.Publish(echoWorkflow)
	const declared = `"payload_schema": {"properties": {"n": {"type": "number", "title": "Amount"}, "size": {"enum": ["S"]},
		"address": {"type": "object", "properties": {"city": {"type": "string"}}}}}, "required_fields": ["size"]`
	s.addTrigger(invokeEvent + `, "label": "Order", "conditions": {"custom": {` + declared + `}}`)
	s.Do("PUT "+triggerPath, `{"conditions": {`+declared+`}}`).Refused(http.StatusBadRequest, "TRIGGER_INVALID")
	listed(s.Get("/orchestration/services")).Has("items.#", "1").Has("items.0.id", `"flowdrop::job__start"`).Has("items.0.label", `"Order"`).Has("items.0.config.#", "4").
		Has("items.0.config.0", `{"key":"n","label":"Amount","description":"","required":false,"type":"float","default_value":null,"options":[]}`).
		Has("items.0.config.1.required", "true").Has("items.0.config.1.options", `[{"key":"S","name":"S"}]`).Has("items.0.config.3.key", `"payload"`).
		Has("items.0.config.2.key", `"address"`).Has("items.0.config.2.type", `"object"`)
	for _, stray := range []string{`"payload_schema": {"type": "object"}`, `"required_fields": ["size"]`} {
		s.Do("PUT "+triggerPath, `{"conditions": {`+stray+`}}`).Refused(http.StatusBadRequest, "TRIGGER_INVALID")
	}
	s.Get(triggerPath).Has("data.conditions.custom.required_fields", `["size"]`)
	s.invoke(`{"size": "XL", "address": {"city": 5}, "extra": null}`).Has("output_data.data.payload", `{"size":"XL","address":{"city":5},"extra":null}`)

	s.invoke(`{"n": "many", "payload": {"id": 9007199254740993}}`).Has("output_data.data", `{"event_type":"orchestration.invoke","timestamp":`+strconv.Itoa(noon-30)+
		`,"source":"orchestration","service_id":"flowdrop::job__start","payload":{"id":9007199254740993,"n":"many"},"trigger_node_id":"start","trigger_config_id":"job__start"}`)

	s.Do("PATCH "+triggerPath, `{"initial_data_mapping": {"amount": "payload.n"}}`).Is(http.StatusOK)
	s.invoke(`{"n": 2}`).Has("output_data.data.amount", "2").Has("output_data.data.payload", `{"n":2}`)
	s.Do("PATCH "+triggerPath, `{"status": false}`).Is(http.StatusOK)
	listed(s.Get("/orchestration/services")).Has("items", "[]")
	s.Do("POST /orchestration/service/execute", `{"id": "flowdrop::job__start"}`).Refused(http.StatusNotFound, "SERVICE_NOT_FOUND")
}

func TestAnInvocationIsCompletedInterruptedOrQueuedAndItsIDIsPolled(t *testing.T) {
	testkit.Covers(t, "OCX-2", "OCX-7", "OCX-8")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		s.Publish(echoWorkflow)
		s.addTrigger(invokeEvent + `, "orchestrator_settings": {"type": "flowdrop_runtime:synchronous"}`) // That one would store no run.
		completed := s.invoke(`{}`).Has("status", `"completed"`).Has("success", "true").String("execution_id")
		s.Get("/api/flowdrop/pipeline/"+completed).Has("data.execution_data.context.orchestrator_type", `"flowdrop_runtime:synchronous_pipeline"`)

		s.Publish(waitingWorkflow)
		reply := s.invoke(`{}`).Has("status", `"interrupted"`)
		s.Get("/api/v1/questions/"+reply.String("metadata.interrupt.interrupt.id")).Has("run_id", value.JSON(reply.At("execution_id")))

		s.Publish(`{id: job, nodes: {start: {type: trigger}, bad: {type: calculator, config: {operation: divide, values: [1, 0]}}}}`)
		s.Do("PATCH "+triggerPath, `{"orchestrator_settings": {"type": "asynchronous"}}`).Is(http.StatusOK)
		failed := s.invoke(`{}`).Has("status", `"queued"`).String("execution_id")
		s.Await(failed, "failed")
		polled := s.poll(`"id": "0"`).Has("items.#", "2").Has("items.0.data.pipeline_id", strconv.Quote(completed)).Has("items.0.data.output_data.data.payload", "{}").
			Has("items.1.data.pipeline_id", strconv.Quote(failed)).Has("items.1.data.status", `"failed"`)

		s.cancel(reply.String("execution_id")) // It began before the cursor's run, and must not fall behind it.
		for _, name := range []string{"id", "timestamp"} {
			s.poll(`"`+name+`": `+value.JSON(polled.At("items.1."+name))).Has("items.#", "1").
				Has("items.0.data.pipeline_id", value.JSON(reply.At("execution_id"))).Has("items.0.data.status", `"cancelled"`).Has("items.0.data.success", "false")
		}

		s.Publish(`{id: job, strategy: synchronous, nodes: {start: {type: trigger}}}`) // The workflow's own strategy is replaced too.
		s.Do("PATCH "+triggerPath, `{"orchestrator_settings": {"type": ""}}`).Is(http.StatusOK)
		s.poll(`"id": ""`).Has("items.#", "3")
		own := s.invoke(`{}`).At("execution_id")
		s.poll(`"id": ""`).Has("items.3.data.pipeline_id", value.JSON(own))
		s.Publish(`{id: job, nodes: {start: {type: trigger}, bad: {type: calculator, config: {operation: divide, values: [1, 0]}}}}`)
		s.invoke(`{}`).Has("status", `"completed"`).Has("success", "false").Has("pipeline_status", `"failed"`)
		s.Publish(strings.Replace(waitingWorkflow, `"Go?"`, `"Go?", expires_in: 0.01`, 1))
		expired := s.Await(s.invoke(`{}`).String("execution_id"), "cancelled").At("id")
		s.poll(`"id": ""`).Has("items.5.data.pipeline_id", value.JSON(expired)).Has("items.5.data.status", `"cancelled"`)
	})
}

func TestAPollPagesThroughInvokedRunsAndNoOthers(t *testing.T) {
	testkit.Covers(t, "OCX-3", "OCX-9")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		s.Publish(echoWorkflow)
		s.addTrigger(invokeEvent)
		s.Do("POST /api/flowdrop/triggers", `{"id": "hourly", "workflow_id": "job", "node_id": "start", "event_type": "cron.run"}`).Is(http.StatusCreated)
		s.pass(time.Minute)
		s.Await(s.runs().String("items.0.id"), "completed")
		for range 55 {
			s.Do("POST /api/v1/workflows/job/runs", `{"wait": true, "event": {"source": "orchestration", "trigger_config_id": "job__start"}}`).Is(http.StatusOK)
		}
		invoked, racers := make([]string, 60), make([]func(), 60)
		for i := range racers {
			racers[i] = func() { invoked[i] = s.invoke(`{}`).String("execution_id") }
		}
		servertest.Together(racers...)
		for name, first := range map[string]string{"id": `"none yet"`, "timestamp": "0"} {
			page := s.poll(`"`+name+`": `+first).Has("items.#", "50")
			rest := s.poll(`"`+name+`": `+value.JSON(page.At("items.49."+name))).Has("items.#", "10")
			s.poll(`"`+name+`": `+value.JSON(rest.At("items.9."+name))).Has("items", "[]")
			for i := range 49 { // A cursor that two runs shared would lose the second.
				this, _ := strconv.ParseFloat(page.String("items."+strconv.Itoa(i)+"."+name), 64)
				if next, _ := strconv.ParseFloat(page.String("items."+strconv.Itoa(i+1)+"."+name), 64); next <= this {
					t.Errorf("the %s %v follows %v", name, next, this)
				}
			}
			if slices.ContainsFunc(invoked, func(id string) bool { return !strings.Contains(page.Text+rest.Text, id) }) {
				t.Errorf("polling by %s lost a run", name)
			}
		}
	})
}

func TestATriggersRunsShareThePipelineNameThatItsModeGives(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "OCX-4")
	s := startClocked(t, "")
	s.Publish(echoWorkflow)
	s.addTrigger(invokeEvent)
	for settings, want := range map[string]string{
		`"pipeline_mode": "new", "pipeline_id": "orders"`: "null", `"pipeline_mode": "reuse", "pipeline_id": "orders"`: `"orders"`, `"pipeline_mode": "singleton"`: `"pipeline_job"`,
		`"pipeline_mode": "reuse"`: "null", `"pipeline_mode": "singleton", "pipeline_id": "only"`: `"only"`,
	} {
		s.Do("PATCH "+triggerPath, `{"orchestrator_settings": {`+settings+`}}`).Is(http.StatusOK)
		s.invoke(`{}`).Has("pipeline_name", want).Has("output_data.data.pipeline_name", want)
	}
}

func TestAPlatformInvokesAShortWorkflowWithAPassword(t *testing.T) {
	t.Parallel()
	s := startClocked(t, "")
	s.Publish(`{id: job, name: Greet, nodes: {start: {type: invoke_trigger, config: {required_fields: [name]}}}, outputs: {got: start.payload}}`)
	s.Do("PUT /api/v1/roles/platform", value.ObjectOf("permissions", []any{string(service.InvokeWorkflows)})).Is(http.StatusOK)
	s.Do("POST /api/v1/users", `{"name": "robot", "password": "a long enough password", "roles": ["platform"]}`).Is(http.StatusCreated)
	robot := s.As("").With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("robot:a long enough password"))).With("Idempotency-Key", "once")

	listed(robot.Get("/orchestration/services")).Has("items.0.id", `"weir::job/start"`).Has("items.0.label", `"Greet"`).Has("items.0.config.0.required", "true")
	for range 2 {
		robot.Do("POST /orchestration/service/execute", `{"id": "weir::job/start", "config": {"name": "Ada"}}`).Has("output_data", `{"got":{"name":"Ada"}}`)
	}
	s.runs().Has("items.#", "1")
}
