package flowdrop_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const interruptKeys = "id type status message nodeId workflowId pipelineId sessionId schema options context defaultValue responseData " +
	"createdAt expiresAt scheduledAt resolvedAt resolvedBy direction jobId targetPipelineId initiatorUid reason linkedInterruptId"

func TestAnInterruptIsTheSameOnEveryRoute(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-22", "DUR-13", "DUR-8")
	s := serve(t, "id: w\nnodes: {ask: {type: text_input_interrupt, config: {message: Name?, default_value: Ada, max_length: 9}}}")
	s.Get(fd+"/interrupts").Has("data", "[]")
	run := launch(s.Client, "w", "{}")
	path := fd + "/interrupts/" + pending(s.Client, run)
	open := s.Get(path).At("data")
	like(t, open, `{"id":<text>,"type":"text","status":"pending","message":"Name?","nodeId":"ask","workflowId":"w","pipelineId":%[1]q,"sessionId":null,
		"schema":null,"options":null,"context":{"max":9},"defaultValue":"Ada","responseData":null,"createdAt":<time>,"expiresAt":null,"scheduledAt":null,
		"resolvedAt":null,"resolvedBy":null,"direction":"outward","jobId":"%[1]s.0","targetPipelineId":null,"initiatorUid":%[2]q,"reason":null,"linkedInterruptId":null}`, run, s.ID())
	for _, list := range []string{"/interrupts", "/pipelines/" + run + "/interrupts"} {
		s.Get(fd+list).Has("data", value.JSON([]any{open}))
		s.Get(fd+list+"?offset=5").Has("data", "[]")
	}
	s.Holding(service.ViewAnyRun).Get(fd+"/pipelines/"+run+"/interrupts").Has("data", "[]")

	s.Do("POST "+path, `{"answer": "Bo"}`).Refused(http.StatusBadRequest, "VALUE_REQUIRED")
	s.Do("POST "+path, `{"value": "Far too long a name"}`).Refused(http.StatusBadRequest, "INVALID_ANSWER")
	for range 2 {
		answered := s.Do("POST "+path, `{"value": "Bo"}`).Is(http.StatusOK).
			Has("data.status", `"resolved"`).Has("data.responseData", `"Bo"`).Has("data.resolvedBy", strconv.Quote(s.ID()))
		hasKeys(t, answered.At("data"), interruptKeys)
		like(t, answered.At("data.resolvedAt"), "<time>")
	}
	s.Do("POST "+path, `{"value": "Cy"}`).Refused(http.StatusConflict, "QUESTION_ALREADY_ANSWERED")
	s.Do("POST "+path+"/cancel", nil).Refused(http.StatusConflict, "QUESTION_NOT_PENDING")

	run = launch(s.Client, "w", "{}")
	path = fd + "/interrupts/" + pending(s.Client, run)
	hasKeys(t, s.Do("POST "+path+"/cancel", nil).Has("data.status", `"cancelled"`).At("data"), interruptKeys)
	s.Await(run, "cancelled")
	s.Do("POST "+path, `{"value": "Bo"}`).Refused(http.StatusConflict, "QUESTION_CANCELLED")
	s.Get(fd+"/interrupts").Has("data", "[]")
	s.Get(fd+"/interrupts?status=resolved").Has("data.#", "1")
}

func TestEachKindOfWaitHasItsType(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-22", "INT-19", "INT-20")
	site := servertest.NewSite(t)
	s := serve(t)
	for _, c := range []struct{ node, kind, member, want, answer string }{
		{"confirmation", "schema_form", "schema", `{"type":"boolean","presentation":"confirmation"}`, "true"},
		{"choice_input, config: {options: [{value: s, label: Small}]}", "choice", "options", `[{"value":"s","label":"Small"}]`, `"s"`},
		{"form_input, config: {message: Fill, schema: {type: object, properties: {n: {type: integer}}}}", "form", "schema", `{"type":"object","properties":{"n":{"type":"integer"}}}`, `{"n": 1}`},
		{"delay, config: {value: 3, unit: days}", "timer", "scheduledAt", "<time>", ""},
		{"call_and_wait, confirm: false, config: {url: SITE/job}", "external_call", "expiresAt", "<time>", ""},
	} {
		s.Publish(site.In("id: w\nnodes: {wait: {type: " + c.node + "}}"))
		run := s.Launch("w", "{}")
		path := fd + "/interrupts/" + pending(s.Client, run)
		wait := s.Get(path).Has("data.type", strconv.Quote(c.kind))
		hasKeys(t, wait.At("data"), interruptKeys)
		like(t, wait.At("data."+c.member), "%s", c.want)
		if c.kind != "external_call" {
			s.Do("POST "+path+"/callback", `{"value": true}`).Refused(http.StatusConflict, "NOT_A_CALLBACK")
		}
		if c.answer != "" {
			s.Do("POST "+path, `{"value": `+c.answer+`}`).Is(http.StatusOK)
			s.Await(run, "completed")
			continue
		}
		s.Get(fd+"/interrupts").Has("data", "[]")
		s.Do("POST "+path, `{"value": true}`).Refused(http.StatusConflict, "NOT_FOR_A_PERSON")
		if c.kind == "external_call" {
			hasKeys(t, s.Do("POST "+path+"/callback", `{"value": null}`).Is(http.StatusOK).Has("data.responseData", "null").At("data"), interruptKeys)
			s.Do("POST "+path+"/callback", `{"value": null}`).Refused(http.StatusConflict, "QUESTION_ALREADY_ANSWERED")
			s.Await(run, "completed")
		}
	}
}

func TestOnlyAQuestionWithAPositiveExpiryExpires(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-23", "INT-18")
	s := serve(t, "id: never\nnodes: {ask: {type: confirmation}}", "id: zero\nnodes: {ask: {type: confirmation, config: {expires_in: 0}}}",
		"id: soon\nnodes: {ask: {type: confirmation, config: {expires_in: 0.05}}}")
	patient, hurried := []string{launch(s.Client, "never", "{}"), launch(s.Client, "zero", "{}")}, launch(s.Client, "soon", "{}")
	ended := s.Await(hurried, "cancelled").Text
	expired := s.Get(fd+"/pipelines/"+hurried+"/interrupts").Has("data.0.status", `"expired"`)
	s.Do("POST "+fd+"/interrupts/"+expired.String("data.0.id"), `{"value": true}`).Refused(http.StatusConflict, "QUESTION_EXPIRED")
	if now := s.Await(hurried, "cancelled").Text; now != ended {
		t.Errorf("a late answer changed the run from %s to %s", ended, now)
	}
	// An answer that comes before the sweep is refused as well.
	s.Publish("id: unswept\nnodes: {ask: {type: confirmation, config: {expires_in: 1}}}")
	unswept := launch(s.Client, "unswept", "{}")
	question := s.Until(fd+"/pipelines/"+unswept+"/interrupts", "data.#", "1").String("data.0.id")
	sweepAt := func(at time.Time) {
		if _, err := s.Database().ExecContext(t.Context(), `UPDATE questions SET due_at = $1 WHERE id = $2`, at.UnixMicro(), question); err != nil {
			t.Fatal(err)
		}
	}
	sweepAt(time.Now().Add(time.Hour))
	time.Sleep(time.Second)
	s.Do("POST "+fd+"/interrupts/"+question, `{"value": true}`).Refused(http.StatusConflict, "QUESTION_EXPIRED")
	sweepAt(time.Now())
	s.Await(unswept, "cancelled")
	for _, run := range patient {
		s.Do("POST "+fd+"/interrupts/"+pending(s.Client, run), `{"value": true}`).Is(http.StatusOK).Has("data.expiresAt", "null")
		s.Await(run, "completed")
	}
}

const gated = "id: gated\nnodes: {call: {type: http_request, config: {url: SITE/pay}}}"

func TestAGateAsksWhoeverStartedItsRun(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "RT-GATE-13", "RT-GATE-1", "INT-18")
	site := servertest.NewSite(t)
	s := serve(t, site.In(gated)+"\nstrategy: asynchronous", asking)
	starter, other, approver := s.User("starter", "editor"), s.User("other", "editor"), s.User("approver", "approver")
	unattended := func(workflowID string) string {
		nobody := &service.Actor{Permissions: []service.Permission{service.ExecuteWorkflows}}
		outcome, err := s.Service.Launch(service.As(t.Context(), nobody), service.Launch{WorkflowID: workflowID})
		if err != nil {
			t.Fatal(err)
		}
		return pending(s.Client, outcome.RunID)
	}
	run := starter.Launch("gated", "{}")
	owned, unowned := pending(starter, run), unattended("gated")
	unattended("ask")
	for caller, want := range map[*servertest.Client]string{starter: owned, other: "", approver: unowned, s.Client: unowned} {
		lists(t, caller.Get(fd+"/interrupts").At("data"), "id", want)
	}
	s.Get(fd+"/interrupts/"+unowned).Has("data.initiatorUid", "null")
	gate := starter.Get(fd+"/interrupts/"+owned).Has("data.initiatorUid", strconv.Quote(starter.ID())).Has("data.context.confirmation_gate", "true").
		Has("data.type", `"schema_form"`).Has("data.schema", `{"type":"boolean","presentation":"confirmation"}`)
	expires, _ := time.Parse(time.RFC3339, gate.String("data.expiresAt"))
	if !strings.Contains(gate.String("data.message"), site.URL+"/pay") || time.Until(expires).Round(time.Hour) != 72*time.Hour {
		t.Errorf("the gate is %s", gate.Text)
	}
	for _, id := range []string{owned, unowned} {
		other.Do("POST "+fd+"/interrupts/"+id, `{"value": true}`).Refused(http.StatusForbidden, "NOT_AN_APPROVER")
		other.Do("POST "+fd+"/interrupts/"+id+"/cancel", nil).Refused(http.StatusForbidden, "NOT_AN_APPROVER")
	}
	site.Called("/pay", 0)
	approver.Do("POST "+fd+"/interrupts/"+owned, `{"value": true}`).Is(http.StatusOK)
	s.Await(run, "completed")
	site.Called("/pay", 1)
}
