package flowdrop_test

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const dividing = `
id: divide
name: Divide
description: Shares six out.
inputs: {n: share.n}
nodes:
  share: {type: data_mapper, label: Share, inputs: [n], outputs: {part: 6 / n}}
  show.1: {type: text_output}
  remark: {type: note}
edges: [share.part -> show.1.text]
outputs: {part: share.part}`

const asking = `
id: ask
inputs: {words: first.text}
nodes:
  first: {type: text_output, config: {text: Hello}}
  ask: {type: confirmation, config: {message: Go on?}}
  last: {type: text_output}
edges: [first.trigger -> ask.trigger, ask.confirmed -> last.text]
outputs: {greeting: first.text, answer: last.text}`

func TestARunToTheKey(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "PIPE-1", "PIPE-7", "PIPE-8", "SG-15", "STORE-13", "PIPE-4", "PIPE-5")
	s := serve(t, dividing)
	id := launch(s.Client, "divide", `{"n": 3}`)
	s.Restart()
	const job = `{"id":"%[1]s.0","label":"Share","status":"completed","priority":0,"node_id":"share","pipeline_id":"%[1]s",
		"created_at":<time>,"started":<time>,"completed":<time>,"execution_time_us":<int>,"retry_count":0,"max_retries":0,"error_message":null,
		"input_data":{"n":3},"output_data":{"part":2},"metadata":{"node_id":"share","node_type_id":"data_mapper"},"timestamp":<time>}`
	full := s.Get(fd+"/pipeline/"+id).Has("success", "true").Has("data.id", strconv.Quote(id)).Has("data.status", `"completed"`).
		Has("data.name", `"Divide"`).Has("data.description", `"Shares six out."`).Has("data.executionCount", "2")
	hasKeys(t, full.Body, "success data")
	hasKeys(t, full.At("data"), "id name description status createdAt lastExecuted executionCount node_statuses jobs job_status_summary execution_data timestamp")
	hasKeys(t, full.At("data.node_statuses"), "share show.1")
	like(t, full.At("data.node_statuses.share"), `{"status":"completed","last_executed":<time>,"execution_time":<int>,
		"execution_time_us":%s,"error":null,"executions":1,"status_counts":{"completed":1}}`, full.String("data.jobs.0.execution_time_us"))
	took := full.At("data.jobs.0.execution_time_us").(int64)
	full.Has("data.node_statuses.share.execution_time", value.JSON(took/1000))
	like(t, full.At("data.execution_data"), `{"input_data":{"n":3},"output_data":{"part":2},"context":{"orchestrator_type":"flowdrop_stategraph:stategraph",
		"workflow_id":"divide","rerun_of":null,"stategraph_config":{"threadId":%q,"checkpointerType":"entity","maxIterations":null}}}`, id)
	like(t, s.Get(fd+"/pipeline/"+id+"/status").Body,
		`{"success":true,"data":{"id":%q,"status":"completed","createdAt":<time>,"lastExecuted":<time>,"pendingInterrupt":null,"pausedReason":null}}`, id)

	jobs := s.Get(fd + "/pipeline/" + id + "/jobs")
	hasKeys(t, jobs.Body, "pipeline_id pipeline_label jobs count timestamp")
	jobs.Has("pipeline_id", strconv.Quote(id)).Has("pipeline_label", `"Divide"`).Has("jobs.1.label", `"show.1"`)
	for _, entry := range []any{full.At("data.jobs.0"), jobs.At("jobs.0"), s.Get(fd + "/job/" + id + ".0").Body} {
		like(t, entry, job, id)
	}
	like(t, s.Get(fd+"/workflow/divide/pipelines").Body, `{"success":true,"data":{"pipelines":[
		{"id":%q,"name":"Divide","description":"Shares six out.","status":"completed","createdAt":<time>,"lastExecuted":<time>}]}}`, id)

	stranger := s.Holding(service.ViewOwnRun)
	for _, route := range []string{"", "/status", "/logs"} {
		like(t, s.Do("GET "+fd+"/pipeline/none"+route, nil).Is(http.StatusNotFound).Body, `{"success":false,"error":"Pipeline not found","error_code":"RUN_NOT_FOUND"}`)
		like(t, stranger.Do("GET "+fd+"/pipeline/"+id+route, nil).Is(http.StatusForbidden).Body, `{"success":false,"error":<text>,"error_code":"FORBIDDEN"}`)
	}
}

func TestEveryRouteCountsJobsAlike(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "PIPE-2", "PIPE-3", "PIPE-5", "PIPE-9", "STORE-11", "PIPE-1", "PIPE-4", "PIPE-7", "API-7")
	site := servertest.NewSite(t)
	s := serve(t, dividing, asking, site.In("id: call\nconfirm: false\nnodes: {call: {type: http_request, config: {url: SITE/slow}}}"))
	check := func(id, status, jobs string) {
		t.Helper()
		summary := value.ObjectOf("total", 0, "idle", 0, "pending", 0, "running", 0, "completed", 0, "failed", 0, "cancelled", 0, "skipped", 0, "interrupted", 0)
		s.Await(id, status)
		path := fd + "/pipeline/" + id
		full := s.Get(path).Has("data.status", strconv.Quote(status))
		lists(t, full.At("data.jobs"), "status", jobs)
		for _, job := range full.At("data.jobs").([]any) {
			status := job.(*value.Object).Text("status")
			s.Get(fd+"/job/"+job.(*value.Object).Text("id")).Has("status", strconv.Quote(status))
			for _, key := range []string{"total", status} {
				summary.Set(key, summary.Get(key).(int64)+1)
			}
		}
		full.Has("data.job_status_summary", value.JSON(summary))
		like(t, s.Get(path+"/job-status").Body, `{"pipeline_id":%q,"pipeline_label":<text>,"status_summary":%s,"timestamp":<time>}`, id, value.JSON(summary))
		lists(t, s.Get(path+"/jobs").Has("count", value.JSON(summary.Get("total"))).At("jobs"), "status", jobs)
		ended := "<time>"
		if status == "running" || status == "paused" {
			ended = "null"
		}
		for _, reply := range []*servertest.Reply{full, s.Get(path + "/status")} {
			reply.Has("data.status", strconv.Quote(status))
			like(t, []any{reply.At("data.createdAt"), reply.At("data.lastExecuted")}, "[<time>,%s]", ended)
		}
	}
	failed := launch(s.Client, "divide", `{"n": 0}`)
	check(failed, "failed", "failed skipped")
	like(t, s.Get(fd+"/pipeline/"+failed+"/logs?level=error").At("data"), `[{"timestamp":<time>,"level":"error","message":<text>,"node_id":"share","context":{"job_id":"%s.0"}}]`, failed)
	s.Get(fd+"/pipeline/"+failed+"/logs?level=info").Has("data", "[]")
	lists(t, s.Get(fd+"/pipeline/"+failed+"/jobs?offset=1").At("jobs"), "node_id", "show.1")

	if _, err := s.Database().ExecContext(t.Context(), `UPDATE runs SET started_at = 1000000000000000, ended_at = 1000000060000000`); err != nil {
		t.Fatal(err)
	}
	for _, route := range []string{"", "/status"} {
		s.Get(fd+"/pipeline/"+failed+route).Has("data.createdAt", `"2001-09-09T01:46:40+00:00"`).Has("data.lastExecuted", `"2001-09-09T01:47:40+00:00"`)
	}

	paused := launch(s.Client, "ask", "{}")
	check(paused, "paused", "completed interrupted")
	like(t, s.Get(fd+"/pipeline/"+paused).At("data.node_statuses.ask"),
		`{"status":"interrupted","last_executed":<time>,"execution_time":null,"execution_time_us":null,"error":null,"executions":1,"status_counts":{"interrupted":1}}`)
	s.Do("POST "+fd+"/interrupts/"+pending(s.Client, paused), `{"value": true}`).Is(http.StatusOK)
	check(paused, "completed", "completed completed completed")

	defer site.Hold("/slow")()
	running := s.Launch("call", "{}")
	s.Until(fd+"/pipeline/"+running, "data.jobs.0.status", `"running"`).Has("data.jobs.0.completed", "null").Has("data.jobs.0.execution_time_us", "null")
	check(running, "running", "running")
	s.Do("POST "+signals+running+"/cancel", nil).Is(http.StatusAccepted)
	check(running, "cancelled", "cancelled")
}

func TestAllRoundsOfANodeShareOneStatus(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "PIPE-4", "PIPE-8", "ERR-7", "ERR-8", "ERR-9", "PIPE-2", "PIPE-3", "PIPE-7")
	s := serve(t, `
id: loop
strategy: synchronous_pipeline
nodes:
  each: {type: foreach, config: {items: [3, 2, 0]}}
  share: {type: data_mapper, inputs: [n], outputs: {part: 6 / n}, config: {maxRetries: 2}}
  show: {type: text_output}
  remark: {type: note}
edges: [each.current_item -> share.n, share.part -> each.loop_back, each.collected_results -> show.text]`)
	run := s.Get(fd + "/pipeline/" + launch(s.Client, "loop", "{}"))
	hasKeys(t, run.At("data.node_statuses"), "each share show")
	lists(t, run.At("data.jobs"), "node_id", "each share each share each share show")
	like(t, run.At("data.node_statuses.share"), `{"status":"failed","last_executed":%q,"execution_time":<int>,"execution_time_us":%s,"error":%s,
		"executions":3,"status_counts":{"completed":2,"failed":1}}`,
		run.String("data.jobs.5.started"), run.String("data.jobs.5.execution_time_us"), value.JSON(run.At("data.jobs.5.error_message")))
	like(t, run.At("data.jobs.5.error_message"), "<text>")
	run.Has("data.jobs.5.max_retries", "2").Has("data.jobs.5.retry_count", "0").Has("data.jobs.6.started", "null").Has("data.jobs.6.execution_time_us", "null").
		Has("data.job_status_summary", `{"total":7,"idle":0,"pending":0,"running":0,"completed":5,"failed":1,"cancelled":0,"skipped":1,"interrupted":0}`)
	like(t, run.At("data.node_statuses.show"),
		`{"status":"skipped","last_executed":null,"execution_time":null,"execution_time_us":null,"error":null,"executions":0,"status_counts":{"skipped":1}}`)
	run.Has("data.execution_data.context", `{"orchestrator_type":"flowdrop_runtime:synchronous_pipeline","workflow_id":"loop","rerun_of":null}`)
	run.Has("data.status", `"failed"`).Has("data.jobs.5.metadata.error_routed", "null").Has("data.jobs.5.output_data", "{}")

	s.Publish("id: handled\nnodes: {share: {type: data_mapper, outputs: {part: 6 / 0}}, show: {type: text_output}}\nedges: [share.error -> show.trigger]")
	handled := s.Get(fd+"/pipeline/"+launch(s.Client, "handled", "{}")).Has("data.status", `"completed"`).
		Has("data.jobs.0.status", `"failed"`).Has("data.jobs.0.metadata.error_routed", "true")
	like(t, handled.At("data.jobs.0.output_data"), `{"error":{"message":<text>,"code":<text>,"node_id":"share","retryable":false}}`)

	s.Publish(`
id: recover
nodes:
  each: {type: foreach, config: {items: [0, 2]}}
  share: {type: data_mapper, inputs: [n], outputs: {part: 6 / n}}
edges: [each.current_item -> share.n, share.part -> each.loop_back, share.error -> each.loop_back]`)
	s.Get(fd+"/pipeline/"+launch(s.Client, "recover", "{}")).Has("data.node_statuses.share.status", `"completed"`).
		Has("data.node_statuses.share.error", "null").Has("data.node_statuses.share.status_counts", `{"completed":1,"failed":1}`)
}

func TestAJobCountsItsRetriesAndIsStillOneJob(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "PIPE-4", "PIPE-7")
	var calls atomic.Int64
	flaky := node.New("flaky", func(_ context.Context, in struct{}) (struct{}, error) {
		if calls.Add(1) == 1 {
			return in, &node.Error{Code: "busy", Message: "Try again.", Retryable: true}
		}
		return in, nil
	})
	s := servertest.Start(t, servertest.Options{Options: local.Options{Processors: []*node.Processor{flaky}}})
	s.Publish("id: w\nnodes: {it: {type: flaky, config: {maxRetries: 3}}}")
	s.Get(fd+"/pipeline/"+launch(s.Client, "w", "{}")).Has("data.jobs.#", "1").Has("data.jobs.0.retry_count", "1").Has("data.jobs.0.max_retries", "3").
		Has("data.jobs.0.error_message", "null").Has("data.node_statuses.it.executions", "1").Has("data.node_statuses.it.status_counts", `{"completed":1}`)
}

func TestSeeingARunAndSeeingItsJobsAreSeparateRights(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "PIPE-5", "PIPE-6", "PIPE-2")
	s := serve(t, dividing)
	owner := s.Holding(service.ExecuteWorkflows, service.ViewOwnRun, service.ViewOwnJob)
	own, foreign := launch(owner, "divide", `{"n": 1}`), launch(s.Client, "divide", `{"n": 2}`)
	runsOnly, jobsOnly := s.Holding(service.ViewAnyRun), s.Holding(service.ViewAnyJob, service.ViewOwnRun)
	const denied = `{"error":"Access denied","message":<text>,"error_code":"FORBIDDEN"}`

	runsOnly.Get(fd+"/pipeline/"+own).Has("data.jobs", "[]").Has("data.node_statuses", "{}").
		Has("data.execution_data.input_data", "null").Has("data.execution_data.output_data", "null").
		Has("data.job_status_summary", `{"total":0,"idle":0,"pending":0,"running":0,"completed":0,"failed":0,"cancelled":0,"skipped":0,"interrupted":0}`)
	runsOnly.Get(fd+"/pipeline/"+own+"/jobs").Has("jobs", "[]").Has("count", "0")
	runsOnly.Get(fd+"/pipeline/"+own+"/logs").Has("data", "[]")
	runsOnly.Get(fd+"/pipeline/"+own+"/job-status").Has("status_summary.total", "0").Has("status_summary.completed", "0")
	s.Holding(service.Administer).Get(fd + "/job/" + foreign + ".0")
	like(t, runsOnly.Do("GET "+fd+"/job/none", nil).Is(http.StatusForbidden).Body, denied) // The route's permission comes first.
	s.Holding(service.ViewAnyRun, service.ViewOwnJob).Get(fd+"/pipeline/"+foreign+"/jobs").Has("jobs", "[]")
	for _, route := range []string{"/jobs", "/job-status"} {
		owner.Get(fd + "/pipeline/" + own + route)
		for _, caller := range []*servertest.Client{owner, jobsOnly, s.Holding()} {
			like(t, caller.Do("GET "+fd+"/pipeline/"+foreign+route, nil).Is(http.StatusForbidden).Body, denied)
		}
		like(t, owner.Do("GET "+fd+"/pipeline/none"+route, nil).Is(http.StatusNotFound).Body, `{"error":"Pipeline not found","message":<text>,"error_code":"RUN_NOT_FOUND"}`)
	}
	owner.Get(fd+"/job/"+own+".0").Has("pipeline_id", strconv.Quote(own))
	jobsOnly.Get(fd+"/job/"+own+".0").Has("output_data", `{"part":6}`).Has("pipeline_id", strconv.Quote(own))
	for _, caller := range []*servertest.Client{owner, runsOnly, s.Holding(service.ViewAnyRun, service.ViewOwnJob)} {
		like(t, caller.Do("GET "+fd+"/job/"+foreign+".0", nil).Is(http.StatusForbidden).Body, denied)
	}
	for _, id := range []string{"none", own, own + ".2", own + ".-1"} {
		like(t, owner.Do("GET "+fd+"/job/"+id, nil).Is(http.StatusNotFound).Body, `{"error":"Job not found","message":<text>,"error_code":"JOB_NOT_FOUND"}`)
	}
	lists(t, owner.Get(fd+"/workflow/divide/pipelines").At("data.pipelines"), "id", own)
	lists(t, runsOnly.Get(fd+"/workflow/divide/pipelines").At("data.pipelines"), "id", foreign+" "+own)
}
