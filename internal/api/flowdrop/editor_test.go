package flowdrop_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/api/flowdrop"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const (
	old = flowdrop.EditorPrefix
	// drawn is a file as the editor saves it, with the canvas's state and without "node_type_id".
	drawn = `{"id": "6f1c1f0e-8a57-4c1b-9d0e-3b1f6f0a2c11", "name": "Drawn", "description": "",
	"nodes": [
	  {"id": "boolean_gateway.1", "type": "universalNode", "position": {"x": 0, "y": 0}, "measured": {"width": 290, "height": 180}, "selected": true,
	   "data": {"label": "If", "nodeId": "boolean_gateway.1", "config": {"value": true}, "metadata": {"id": "boolean_gateway", "inputs": []}}},
	  {"id": "calculator.1", "type": "universalNode", "position": {"x": 400, "y": 0},
	   "data": {"label": "Add", "nodeId": "calculator.1", "metadata": {"id": "calculator"},
	            "config": {"values": [1, 2], "ports": {"inputs": [{"id": "operation", "exposed": true}]}}}}],
	"edges": [{"id": "e1", "source": "boolean_gateway.1", "sourceHandle": "boolean_gateway.1-output-True", "target": "calculator.1",
	  "targetHandle": "calculator.1-input-trigger", "style": "stroke: grey", "markerEnd": {"type": "arrowclosed"}, "data": {"metadata": {"edgeType": "trigger"}}}],
	"metadata": {"version": "1.0.0", "format": "flowdrop", "createdAt": "2030-01-01T00:00:00.000Z", "updatedAt": "2030-01-01T00:00:00.000Z"}}`
	drawnID   = "6f1c1f0e-8a57-4c1b-9d0e-3b1f6f0a2c11"
	interview = `
id: interview
nodes:
  sure: {type: confirmation, config: {message: Sure?}}
  pick: {type: choice_input, config: {message: Which?, options: [a, b], multiple: true}}
  name: {type: text_input_interrupt, config: {message: Who?}}
  fill: {type: form_input, config: {message: Fill, schema: {type: object, properties: {n: {type: integer}}}}}
  check: {type: review_input, config: {changes: [{field: title, original: a, proposed: b}]}}
  nap: {type: delay, config: {value: 0.05, unit: seconds}}
  bye: {type: chat_output, config: {message: Bye}}
edges: [sure.True -> pick.trigger, pick.trigger -> name.trigger, name.trigger -> fill.trigger, fill.trigger -> check.trigger, check.trigger -> nap.trigger, nap.trigger -> bye.trigger]`
	talkative = `
id: talkative
nodes:
  each: {type: foreach, config: {items: [ITEMS]}}
  say: {type: chat_output, config: {message: 'Line {{ "each".current_item }}'}}
edges: [each.trigger -> say.trigger, say.trigger -> each.loop_back]`
)

// reads checks that the object at a path has each member that the editor reads.
func reads(t *testing.T, r *servertest.Reply, path, members string) {
	t.Helper()
	o, _ := r.At(path).(*value.Object)
	for name := range strings.FieldsSeq(members) {
		if !o.Has(name) {
			t.Errorf("%s has no %q: %.600s", path, name, value.JSON(o))
		}
	}
}

func portIDs(ports any) (ids string) {
	for _, port := range ports.([]any) {
		ids += " " + port.(*value.Object).Text("id")
	}
	return ids + " "
}

// TestTheEditorsCalls makes each call of 1.4.0 as its page does: with the cookie alone.
func TestTheEditorsCalls(t *testing.T) {
	t.Parallel()
	s := serve(t, interview, strings.Replace(talkative, "ITEMS", strings.Repeat("1, ", 119)+"1", 1))
	s.Do("POST /api/v1/users", `{"name": "ada", "password": "a long enough password", "roles": ["editor"]}`).Is(http.StatusCreated)
	page := s.SignIn("ada", "a long enough password").With("Sec-Fetch-Site", "same-origin")
	begin := func(workflow string) string {
		created := page.Do("POST "+old+"/workflows/"+workflow+"/playground/sessions", `{"name": "Session 1"}`).Is(http.StatusCreated)
		reads(t, created, "data", "id name status updatedAt")
		session := old + "/playground/sessions/" + created.String("data.id")
		page.Do("POST "+session+"/messages", `{"content": "Run workflow", "inputs": {}}`).Is(http.StatusOK).Has("data.role", `"user"`)
		return session
	}
	last := func(r *servertest.Reply) string { return fmt.Sprint("data.", r.At("data.#").(int64)-1) }

	t.Run("the catalogue", func(t *testing.T) {
		page.T = t
		nodes, exact := page.Get(old+"/nodes").Has("success", "true"), page.Get(fd+"/nodes")
		reads(t, nodes, "data.0", "id name description category type supportedTypes icon tags inputs outputs configSchema uiSchema")
		reads(t, nodes, "data.0.outputs.0", "id name type dataType required")
		if nodes.Has("data.#", exact.String("data.#")); strings.Contains(nodes.Text, "exposedByDefault") || !strings.Contains(exact.Text, "exposedByDefault") {
			t.Error("hidden ports must be left out here, and only here")
		}
		ports := page.Get(old + "/port-config")
		reads(t, ports, "data", "defaultDataType")
		reads(t, ports, "data.dataTypes.0", "id name color enabled")
		if _, isList := ports.At("data.compatibilityRules").([]any); !isList {
			t.Error("compatibilityRules is no list")
		}
		reads(t, page.Get(old+"/categories"), "data.0", "name label icon color")
		// An imported file's trigger node names this address in full, so the base URL does not apply.
		reads(t, page.Get(fd+"/triggers/schema?event_type=cron").Has("data.type", `"object"`), "data.properties", "event_type conditions")
	})

	t.Run("saving, loading and running", func(t *testing.T) {
		page.T = t
		reads(t, page.Do("POST "+old+"/workflows", drawn).Is(http.StatusCreated).Has("data.id", `"`+drawnID+`"`), "data", "metadata")
		reads(t, page.Do("POST "+old+"/workflows", strings.Replace(drawn, `"id": "`+drawnID+`", `, "", 1)).Is(http.StatusCreated), "data", "id metadata")
		page.Do("PUT "+fd+"/workflows/imported", drawn).Is(http.StatusNotFound)
		page.Do("PUT "+old+"/workflows/imported", drawn).Is(http.StatusCreated).Has("data.id", `"imported"`)

		loaded := page.Get(old+"/workflows/"+drawnID).Has("data.nodes.1.data.nodeId", `"calculator.1"`).Has("data.nodes.1.data.metadata.id", `"calculator"`).
			Has("data.edges.0.sourceHandle", `"boolean_gateway.1-output-True"`)
		reads(t, loaded, "data", "id name description nodes edges metadata")
		if ids := portIDs(loaded.At("data.nodes.1.data.metadata.inputs")); !strings.Contains(ids, " operation ") || strings.Contains(ids, " precision ") {
			t.Errorf("the ports that are drawn are%s", ids)
		}
		page.Do("PUT "+old+"/workflows/"+drawnID, loaded.At("data")).Is(http.StatusOK).Has("data.nodes", value.JSON(loaded.At("data.nodes")))
		page.Get(fd+"/workflows/"+drawnID).Has("data.nodes.1.data.nodeId", "null")
		listed := page.Get(old+"/workflows?search=Drawn").Has("data.0.nodes.1.data.nodeId", `"calculator.1"`)
		reads(t, listed, "data.0", "id name description nodes edges changed")

		broken := strings.Replace(drawn, `"target": "calculator.1"`, `"target": "gone"`, 1)
		for prefix, want := range map[string]bool{old: true, fd: false} {
			refused := page.Do("PUT "+prefix+"/workflows/imported", broken).Is(http.StatusUnprocessableEntity)
			if strings.Contains(refused.String("error"), refused.String("details.0.message")) != want {
				t.Errorf("%s says %s", prefix, refused.Text)
			}
		}

		page.Until(begin(drawnID)+"/messages", "sessionStatus", `"completed"`)
		runs := page.Get(old + "/workflow/" + drawnID + "/pipelines")
		reads(t, runs, "pipelines.0", "id name description status createdAt")
		run := page.Get(old+"/pipeline/"+runs.String("pipelines.0.id")).Has("status", `"completed"`).Has("job_status_summary.completed", "2").Has("jobs.1.execution_count", "1")
		reads(t, run, "jobs.1", "node_id status started completed execution_time error_message")
		if status := run.Body.Object("node_statuses").Object("calculator.1").Text("status"); status != "completed" || run.At("jobs.1.execution_time") == nil {
			t.Errorf("got %s", run.Text)
		}
		page.Get(fd+"/pipeline/"+runs.String("pipelines.0.id")).Has("status", "null").Has("data.jobs.1.execution_count", "null")
	})

	t.Run("each kind of question", func(t *testing.T) {
		page.T = t
		session := begin("interview")
		messages := page.Until(session+"/messages", "sessionStatus", `"awaiting_input"`)
		for _, q := range []struct{ kind, members, answer string }{
			{"confirmation", "allow_cancel", "true"},
			{"choice", "options multiple", `["b"]`},
			{"text", "", `"Ada"`},
			{"form", "schema", `{"n": 1}`},
			{"review", "changes", `{"decisions": {"title": {"accepted": true, "value": "b"}}, "summary": {"accepted": 1, "rejected": 0, "total": 1}}`},
		} {
			row := last(messages)
			messages.Has("sessionStatus", `"awaiting_input"`).Has(row+".metadata.type", `"interrupt_request"`).Has(row+".metadata.interrupt_type", `"`+q.kind+`"`)
			reads(t, messages, row, "id role content timestamp status sequenceNumber nodeId")
			reads(t, messages, row+".metadata", q.members)
			reads(t, page.Do("POST "+old+"/interrupts/"+messages.String(row+".metadata.interrupt_id"), `{"value": `+q.answer+`}`).Is(http.StatusOK), "data", "id")
			messages = page.Get(session + "/messages?since=" + url.QueryEscape(messages.String(row+".timestamp"))) // Once, with no polling.
		}
		messages.Has("sessionStatus", `"completed"`).Has(last(messages)+".content", `"Bye"`).Has(last(messages)+".metadata.enableRun", "true")
		page.Get(session+"/messages").Has("data.1.status", `"completed"`).Has("data.1.metadata.response_value", "true")
		reads(t, page.Get(session), "data", "id name status updatedAt")
		reads(t, page.Get(old+"/workflows/interview/playground/sessions"), "data.0", "id name status updatedAt")
		page.Do("DELETE "+session, nil).Is(http.StatusOK).Has("success", "true")
	})

	t.Run("stopping and cancelling", func(t *testing.T) {
		page.T = t
		session := begin("interview")
		page.Until(session+"/messages", "sessionStatus", `"awaiting_input"`)
		page.Do("POST "+session+"/stop", nil).Is(http.StatusOK)
		session = begin("interview")
		asked := page.Until(session+"/messages", "sessionStatus", `"awaiting_input"`)
		page.Do("POST "+old+"/interrupts/"+asked.String("data.1.metadata.interrupt_id")+"/cancel", nil).Is(http.StatusOK).Has("data.status", `"cancelled"`)
		page.Get(session).Has("data.status", `"completed"`)
	})

	t.Run("a long chat", func(t *testing.T) {
		page.T = t
		session := begin("talkative")
		first := page.Until(session+"/messages", "sessionStatus", `"completed"`).Has("data.#", "121").String("data.0.timestamp")
		page.Get(session+"/messages?since="+first).Has("data.#", "121").Has("data.0.role", `"user"`)
		page.Get(session+"/messages?since=2999-01-01T00:00:00.000Z").Has("data", "[]")
		page.Do("GET "+session+"/messages?since=yesterday", nil).Is(http.StatusBadRequest)
		page.Get(strings.Replace(session, old, fd, 1)+"/messages?since=2999-01-01T00:00:00.000Z").Has("data.#", "100")
	})
}
