package flowdrop_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func snapshotOf(s *servertest.Server, runID string) *servertest.Reply {
	s.T.Helper()
	return s.Get(fd + "/pipeline/" + runID + "/snapshot")
}

func TestASnapshotDescribesEachNode(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-6", "INT-13", "BR-7", "STORE-13")
	s := serve(t, asking, dividing)
	id := launch(s.Client, "ask", `{"words": "Hi"}`)
	like(t, snapshotOf(s, id).At("data"), `{"snapshot":{"workflowId":"ask","workflowVersion":<text>,"executionId":%[1]q,"status":"paused","nodeStates":{
		"first":{"nodeId":"first","status":"completed","output":{"text":"Hi"},"error":null,"injected":false,"executionOrder":0,"visual_type":<text>,"metadata":{"job_id":"%[1]s.0"}},
		"ask":{"nodeId":"ask","status":"interrupted","output":null,"error":null,"injected":false,"executionOrder":1,"visual_type":<text>,"metadata":{"job_id":"%[1]s.1"}},
		"last":{"nodeId":"last","status":"idle","output":null,"error":null,"injected":false,"executionOrder":null,"visual_type":<text>,"metadata":{}}},
		"initialInput":{"words":"Hi"},"iterationCount":0,"threadId":null,"metadata":{"orchestrator_type":"flowdrop_stategraph:stategraph","pipeline_id":%[1]q},
		"createdAt":<int>,"updatedAt":<int>}}`, id)
	snapshotOf(s, id).Has("data.snapshot.nodeStates.first.visual_type", value.JSON(s.Get(fd+"/nodes/text_output").At("data.type")))
	s.Do("POST "+signals+id+"/cancel", nil).Is(http.StatusAccepted)
	s.Await(id, "cancelled")
	snapshotOf(s, id).Has("data.snapshot.status", `"cancelled"`).Has("data.snapshot.nodeStates.ask.status", `"skipped"`).Has("data.snapshot.nodeStates.last.status", `"skipped"`)
	s.Publish("id: fork\nnodes: {gate: {type: boolean_gateway}, untaken: {type: text_output}, ask: {type: confirmation}}\n" +
		"edges: [gate.True -> untaken.trigger, untaken.trigger -> ask.trigger, gate.False -> ask.trigger]")
	snapshotOf(s, launch(s.Client, "fork", "{}")).Has("data.snapshot.status", `"paused"`).Has("data.snapshot.nodeStates.untaken.status", `"skipped"`)

	failed := snapshotOf(s, launch(s.Client, "divide", `{"n": 0}`)).Has("data.snapshot.status", `"failed"`)
	like(t, failed.At("data.snapshot.nodeStates.share"),
		`{"nodeId":"share","status":"failed","output":null,"error":<text>,"injected":false,"executionOrder":0,"visual_type":<text>,"metadata":{"job_id":<text>}}`)
}

func TestAWorkflowsVersionFollowsItsStructureAlone(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-7")
	s := serve(t)
	versionOf := func(text string) string {
		s.Publish(text)
		return snapshotOf(s, launch(s.Client, "ask", "{}")).String("data.snapshot.workflowVersion")
	}
	first := versionOf(asking)
	if !regexp.MustCompile(`^[0-9a-f]{16}$`).MatchString(first) {
		t.Errorf("the version is %q", first)
	}
	for _, c := range []struct {
		old, with string
		same      bool
	}{
		{"last: {", "last: {label: The end, position: {x: 5, y: 9}, ", true},
		{"id: ask", "id: ask\nname: Renamed", true},
		{"first.trigger -> ask.trigger, ask.confirmed -> last.text", "ask.confirmed -> last.text, first.trigger -> ask.trigger", true},
		{"text: Hello", "text: Hello, instanceTitle: Greet, instanceDescription: Says it.", true},
		{"first.trigger ->", "first.text ->", false},
		{"-> last.text", "-> last.trigger", false},
		{"text: Hello", "text: Goodbye", false},
		{"ask.confirmed ->", "first.text ->", false},
		{"nodes:", "nodes:\n  more: {type: text_output}", false},
	} {
		if got := versionOf(strings.Replace(asking, c.old, c.with, 1)); got == first != c.same {
			t.Errorf("%q gives %s, and it was %s", c.with, got, first)
		}
	}
	if versionOf("id: ask\nnodes: {a: {type: text_input}}") == versionOf("id: ask\nnodes: {a: {type: text_output}}") {
		t.Error("a node's type does not count")
	}
}

func TestSavedSnapshots(t *testing.T) {
	testkit.Covers(t, "SNAP-1", "INT-9", "API-5", "API-6", "STORE-13")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		saved := s.Do("POST "+snapshots, `{"workflowId": "w", "executionId": "a", "nodeStates": []}`).Is(http.StatusCreated)
		like(t, saved.Body, `{"success":true,"data":{"entity_id":<int>,"execution_id":"a"}}`)
		const published = `{"workflowId":"w","workflowVersion":"abc","executionId":"a","status":"paused","nodeStates":{"n":{"nodeId":"n","status":"completed",
			"output":{"big":9007199254740993},"error":null,"injected":true,"executionOrder":2,"visual_type":"square","metadata":{}}},
			"initialInput":{"x":1},"iterationCount":3,"threadId":"t","metadata":{"m":1},"createdAt":1000,"updatedAt":2000}`
		withBothKeys := strings.Replace(published, `"visual_type"`, `"node_type":"older","visual_type"`, 1)
		for _, body := range []string{published, `{"snapshot": ` + published + `}`, withBothKeys, `{"workflow_id": "w", "workflow_version": "abc", "execution_id": "a", "status": "paused",
			"node_states": {"n": {"status": "completed", "output": {"big": 9007199254740993}, "injected": true, "execution_order": 2, "node_type": "square"}},
			"initial_input": {"x": 1}, "iteration_count": 3, "thread_id": "t", "metadata": {"m": 1}, "created_at": 1000, "updated_at": 2000}`} {
			s.Do("POST /api/flowdrop-runtime/snapshot", body).Has("data", value.JSON(saved.At("data")))
			like(t, s.Get(snapshots+"/a").Body, `{"success":true,"data":{"snapshot":%s}}`, published)
		}
		like(t, s.Get(snapshots).Body, `{"success":true,"data":[{"entity_id":%s,"execution_id":"a","workflow_id":"w","status":"paused","thread_id":"t",
			"created":<int>,"changed":<int>,"node_count":1}],"pagination":{"total":1,"limit":50,"offset":0,"has_more":false}}`, saved.String("data.entity_id"))
		for _, body := range []string{`{"workflowId": "w"}`, `{"workflowId": "w", "executionId": 5}`, `{"workflowId": "w", "executionId": "b", "nodeStates": {"n": 1}}`} {
			s.Do("POST "+snapshots, body).Refused(http.StatusBadRequest, "INVALID_SNAPSHOT")
		}

		for _, row := range [][2]string{{"b", "completed"}, {"c", "failed"}, {"d", "running"}} {
			s.Do("POST "+snapshots, value.ObjectOf("workflowId", "other", "executionId", row[0], "status", row[1])).Is(http.StatusCreated)
		}
		for _, c := range []struct{ query, ids, pagination string }{
			{"workflow_id=other&limit=2", "d c", `{"total":3,"limit":2,"offset":0,"has_more":true}`},
			{"thread_id=t&limit=1000&offset=-1", "a", `{"total":1,"limit":100,"offset":0,"has_more":false}`},
			{"workflow_id=other&limit=2&offset=1", "c b", `{"total":3,"limit":2,"offset":1,"has_more":false}`},
			{"workflow_id=other&status=completed", "b", `{"total":1,"limit":50,"offset":0,"has_more":false}`},
			{"status=failed&limit=0", "", `{"total":1,"limit":0,"offset":0,"has_more":true}`},
		} {
			lists(t, s.Get(snapshots+"?"+c.query).Has("pagination", c.pagination).At("data"), "execution_id", c.ids)
		}
		s.Do("POST "+snapshots, `{"workflowId": "other", "executionId": "d", "nodeStates": {"m": {}, "n": {"status": "failed", "error": "Broke"}}}`).Is(http.StatusCreated)
		s.Get(snapshots+"?status=running").Has("data.0.node_count", "2").Has("data.0.thread_id", "null")
		s.Get(snapshots+"/d").Has("data.snapshot.nodeStates.n.error", `"Broke"`)
		janitor := s.Holding(service.CancelAnyRun) // None of them is the janitor's own.
		clean := func(age time.Duration, statuses string) *servertest.Reply {
			return janitor.Do(fmt.Sprintf("DELETE %s?older_than=%d%s", snapshots, time.Now().Add(-age).Unix(), statuses), nil)
		}
		s.Do("DELETE "+snapshots, nil).Refused(http.StatusBadRequest, "INVALID_REQUEST")
		clean(time.Hour, "").Has("data", `{"deleted":0}`)
		clean(-time.Hour, "&status=completed&status=failed").Has("data", `{"deleted":2}`)
		like(t, s.Do("DELETE "+snapshots+"/a", nil).Body, `{"success":true,"data":{"message":<text>,"execution_id":"a"}}`)
		lists(t, s.Get(snapshots).At("data"), "execution_id", "d")
		clean(-time.Hour, "").Has("data", `{"deleted":1}`)
	})
}

func TestASnapshotIsItsOwners(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "SNAP-2", "MEM-9", "MEM-15")
	s := serve(t)
	rights := []service.Permission{service.ExecuteWorkflows, service.ViewOwnJob, service.CancelOwnRun}
	owner, other, viewer := s.Holding(rights...), s.Holding(rights...), s.User("viewer", "viewer")
	owner.Do("POST "+snapshots, `{"workflowId": "w", "executionId": "a"}`).Is(http.StatusCreated)
	for _, method := range []string{"GET ", "DELETE "} {
		like(t, other.Do(method+snapshots+"/none", nil).Is(http.StatusNotFound).Body, `{"success":false,"error":"Snapshot not found","error_code":"SNAPSHOT_NOT_FOUND"}`)
		like(t, other.Do(method+snapshots+"/a", nil).Is(http.StatusForbidden).Body, `{"success":false,"error":"Access denied","error_code":"FORBIDDEN"}`)
	}
	other.Do("POST "+snapshots, `{"workflowId": "theirs", "executionId": "a"}`).Refused(http.StatusForbidden, "FORBIDDEN")
	other.Get(snapshots).Has("data", "[]").Has("pagination.total", "0")
	other.Get(snapshots+"?workflow_id=w").Has("data", "[]").Has("pagination.total", "0")
	for _, permission := range []service.Permission{service.CancelAnyRun, service.Administer} {
		other.Do("POST "+snapshots, `{"workflowId": "w", "executionId": "b"}`).Is(http.StatusCreated)
		s.Holding(permission).Do("DELETE "+snapshots+"/b", nil).Is(http.StatusOK)
	}
	viewer.Do("DELETE "+snapshots+"/a", nil).Is(http.StatusForbidden)
	for _, caller := range []*servertest.Client{owner, viewer} {
		caller.Get(snapshots).Has("pagination.total", "1")
		caller.Get(snapshots+"/a").Has("data.snapshot.workflowId", `"w"`)
	}
	owner.Do("DELETE "+snapshots+"/a", nil).Is(http.StatusOK)
	owner.Do("GET "+snapshots+"/a", nil).Is(http.StatusNotFound)
}

const paying = `
id: pay
confirm: false
inputs: {n: }
nodes:
  charge: {type: http_request, config: {method: POST, url: SITE/charge, body: {n: '{{ inputs.n }}'}}}
  ask: {type: confirmation}
  ship: {type: http_request, config: {method: POST, url: SITE/ship}}
edges: [charge.trigger -> ask.trigger, ask.True -> ship.trigger, charge.json -> ship.body]
outputs: {shipped: ship.json}`

func TestARunGoesOnFromASnapshotWithoutRepeatingItsWork(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-10", "ORC-12", "INT-6")
	for _, strategy := range []string{"asynchronous", "stategraph"} {
		site := servertest.NewSite(t)
		s := serve(t, site.In(paying)+"\nstrategy: "+strategy)
		source := s.Launch("pay", `{"n": "seven"}`)
		s.Await(source, "paused")
		snapshot := snapshotOf(s, source).At("data.snapshot")
		s.Do("POST "+snapshots, snapshot).Is(http.StatusCreated)
		for i, given := range []any{snapshot, source} {
			id := s.Do(runOf("pay"), value.ObjectOf("initialSnapshot", given)).Is(http.StatusAccepted).
				Has("data.results", `{"injected_jobs":1}`).Has("data.metadata", `{"injected_node_count":1}`).String("data.pipelineId")
			s.Do("POST "+fd+"/interrupts/"+pending(s.Client, id), `{"value": true}`).Is(http.StatusOK)
			s.Await(id, "completed").Has("outputs", `{"shipped":{"n":"seven"}}`).Has("inputs", `{"n":"seven"}`)
			run := s.Get(fd+"/pipeline/"+id).Has("data.jobs.0.status", `"completed"`).Has("data.jobs.2.metadata.injected", "null")
			like(t, run.At("data.jobs.0.metadata"), `{"node_id":"charge","node_type_id":"http_request","injected":true,"injected_from_snapshot":%q,"injected_at":<int>}`, source)
			snapshotOf(s, id).Has("data.snapshot.nodeStates.charge.injected", "true")
			site.Called("/charge", 1)
			site.Called("/ship", i+1)
		}
		// A snapshot could claim that the question has been answered.
		s.User("operator", "operator").Do(runOf("pay"), value.ObjectOf("initialSnapshot", source)).Refused(http.StatusForbidden, "FORBIDDEN")
	}
}

func TestASnapshotIsCheckedAgainstItsWorkflow(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-8", "INT-10")
	s := serve(t, asking)
	from := func(version, states string) *servertest.Reply {
		return s.Do(runOf("ask"), `{"initialSnapshot": {"workflowId": "ask", "executionId": "e", "workflowVersion": "`+version+`", "nodeStates": {`+states+`}}}`)
	}
	const answered = `"ask": {"status": "completed", "injected": true, "output": {"confirmed": true}}`
	for _, c := range []struct{ version, states, codes string }{
		{"0123456789abcdef", "", "ERROR_VERSION_MISMATCH"},
		{"", `"gone": {}, "lost": {}`, "ERROR_UNKNOWN_NODE ERROR_UNKNOWN_NODE"},
		{"", answered, "ERROR_DEPENDENCY_NOT_MET"},
		{"", answered + `, "first": {"status": "failed"}`, "ERROR_DEPENDENCY_NOT_MET"},
		{"", answered + `, "first": {"status": "idle"}`, "ERROR_DEPENDENCY_NOT_MET"},
		{"0123456789abcdef", `"gone": {}, "last": {"status": "completed"}`, "ERROR_VERSION_MISMATCH ERROR_UNKNOWN_NODE ERROR_DEPENDENCY_NOT_MET"},
	} {
		lists(t, from(c.version, c.states).Refused(http.StatusUnprocessableEntity, "SNAPSHOT_INVALID").At("details"), "code", c.codes)
	}
	s.Get("/api/v1/runs").Has("items", "[]")
	run := s.Await(from("", answered+`, "first": {"status": "completed", "output": {"text": "Hi"}}`).Is(http.StatusAccepted).String("data.pipelineId"), "completed").Has("warnings.#", "2")
	for i, code := range []string{"WARNING_INJECTED_WITHOUT_DEPENDENCY", "WARNING_ORPHAN_NODE"} {
		if warning := run.String("warnings." + strconv.Itoa(i) + ".message"); !strings.HasPrefix(warning, code) {
			t.Errorf("got %q, want %s", warning, code)
		}
	}
	from("", answered+`, "first": {"status": "skipped"}`).Is(http.StatusAccepted)
	// Neither a root that is injected, nor a node that is not, nor one that has not completed, is warned of.
	for _, states := range []string{
		`"first": {"status": "completed", "injected": true}, "ask": {"status": "completed", "output": {"confirmed": true}}, "last": {"status": "idle"}`,
		`"first": {"status": "completed"}, "ask": {"status": "completed", "output": {"confirmed": true}}, "last": {"status": "failed", "injected": true}`,
	} {
		ended := s.Await(from("", states).Is(http.StatusAccepted).String("data.pipelineId"), "completed")
		if strings.Contains(ended.Text, "WARNING_") {
			t.Errorf("%s gave %s", states, ended.Text)
		}
		ended.Has("outputs.answer", `"true"`)
	}
	s.Publish(strings.Replace(asking, "nodes:", "nodes:\n  remark: {type: note}", 1))
	if run := s.Await(from("", `"remark": {"status": "completed"}`).String("data.pipelineId"), "paused"); !strings.Contains(run.Text, "that node never runs") {
		t.Errorf("an output is dropped in silence: %s", run.Text)
	}
}

func TestASnapshotThatCannotBeUsedIsRefusedByName(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-14", "INT-15")
	s := serve(t)
	refused := func(members, code string) string {
		t.Helper()
		reply := s.Do(runOf("ask"), `{"initialSnapshot": {"executionId": "run-17", `+members+`}}`).Refused(http.StatusConflict, code)
		if !strings.Contains(reply.String("error"), "run-17") {
			t.Errorf("the snapshot is not named in %s", reply.Text)
		}
		return reply.String("error")
	}
	for _, strategy := range []string{"stategraph", "asynchronous"} {
		s.Publish(asking + "\nstrategy: " + strategy)
		for _, status := range []string{"completed", "failed", "cancelled"} {
			if said := refused(`"workflowId": "ask", "status": "`+status+`"`, "SNAPSHOT_TERMINAL"); !strings.Contains(said, status) {
				t.Errorf("%q does not say that it is %s", said, status)
			}
		}
		refused(`"workflowId": "other"`, "SNAPSHOT_NOT_CONSUMABLE")
	}
	for _, strategy := range []string{"synchronous", "synchronous_pipeline"} {
		s.Publish(asking + "\nstrategy: " + strategy)
		refused(`"workflowId": "ask", "status": "paused"`, "SNAPSHOT_NOT_CONSUMABLE")
	}
	s.Publish("id: ask\nnodes: {each: {type: foreach, config: {items: [1]}}, show: {type: text_output}}\nedges: [each.current_item -> show.text, show.text -> each.loop_back]")
	refused(`"workflowId": "ask", "nodeStates": {"each": {"status": "completed"}}`, "SNAPSHOT_NOT_CONSUMABLE")
	refused(`"workflowId": "ask", "nodeStates": {"each": {"status": "skipped"}, "show": {"status": "completed"}}`, "SNAPSHOT_NOT_CONSUMABLE")
	s.Do(runOf("ask"), `{"initialSnapshot": "none"}`).Refused(http.StatusNotFound, "SNAPSHOT_NOT_FOUND")
	s.Get("/api/v1/runs").Has("items", "[]")
}
