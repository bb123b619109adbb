package agent_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const shopTools = `
  log: {type: http_request, config: {method: POST, url: SITE/log, requiresConfirmation: waive, ports: {inputs: [{id: body, exposed: true}]}}}
  refund: {type: http_request, config: {method: POST, url: SITE/refund, requiresConfirmation: require, ports: {inputs: [{id: body, exposed: true}]}}}
  box: {type: toolbox}
edges:
  - log.tool -> box.tool
  - refund.tool -> box.tool`

// shops are one agent twice: as one node, and as FlowDrop's loop.
var shops = map[string]string{
	"agent": `
id: shop
outputs: {text: agent.text}
nodes:
  agent: {type: agent, config: {message: Refund me}}` + shopTools + `
  - box.tool -> agent.tool`,
	"loop": `
id: shop
outputs: {text: reason.text}
nodes:
  asked: {type: conversation_buffer, config: {scope: execution, role: user, content: Refund me}}
  history: {type: conversation_buffer, config: {scope: execution, role: user}}
  reason: {type: reason}
  said: {type: conversation_buffer, config: {scope: execution, role: assistant}}
  invoke: {type: tool_invoke}
  told: {type: conversation_buffer, config: {scope: execution, role: tool}}
  more: {type: boolean_gateway}` + shopTools + `
  - box.tool -> reason.tool
  - box.tool -> invoke.tool
  - asked.trigger -> history.trigger
  - history.messages -> reason.messages
  - reason.assistant_message -> said.message
  - reason.tool_calls -> invoke.tool_calls
  - invoke.tool_messages -> told.message
  - invoke.executed_any -> more.value
  - told.trigger -> more.trigger
  - more.True -> history.loop_back`,
}

// shop is the real binary, with a run that waits for approval.
type shop struct {
	*servertest.Process
	mock  *modeltest.Mock
	run   string
	mutex sync.Mutex
	sent  []string
}

func inEveryShop(t *testing.T, calls []modeltest.Call, questions string, test func(*testing.T, *shop)) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		for name, source := range shops {
			for _, kind := range modeltest.Kinds {
				t.Run(name+" on "+kind, func(t *testing.T) {
					s, site := &shop{mock: modeltest.Start(t, modeltest.Reply{Calls: calls}, modeltest.Say("Done"))}, servertest.NewSite(t)
					site.Before("/log", s.note)
					site.Before("/refund", s.note)
					if db != "" {
						db = testkit.Postgres(t)
					}
					s.Process = servertest.SpawnWith(t, s.mock.Env(kind), db, "--lease=1s")
					s.Publish(site.In(source))
					s.run = s.Launch("shop", "{}")
					s.Await(s.run, "paused").Has("questions.#", questions)
					test(t, s)
				})
			}
		}
	})
}

func (s *shop) note(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.sent = append(s.sent, r.URL.Path+" "+string(body))
}

func (s *shop) done() (sent []string) {
	s.Await(s.run, "completed").Has("outputs.text", `"Done"`)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.sent)
}

func (s *shop) answer(questionID, answer string) int {
	return s.Do("POST /api/v1/questions/"+questionID+"/answer", `{"value": `+answer+`}`).Status
}

// The mock refuses a request that has lost a call's signature.
func TestOneTurnWithAFreeAndAGatedCall(t *testing.T) {
	testkit.Covers(t, "RT-TOOL-9", "RT-GATE-5", "H17", "H21", "RT-GATE-2")
	calls := []modeltest.Call{{Name: "log", Arguments: `{"body": "asked"}`}, {Name: "refund", Arguments: `{"body": {"amount": 5}}`, Signature: "c2lnbmVk+/=="}}
	inEveryShop(t, calls, "1", func(t *testing.T, s *shop) {
		s.Revive()
		question := s.Await(s.run, "paused").Has("questions.0.arguments.body", `{"amount":5}`).Has("questions.0.tool", `"refund"`).String("questions.0.id")
		var statuses [2]int
		servertest.Together(func() { statuses[0] = s.answer(question, "true") }, func() { statuses[1] = s.answer(question, "true") })
		same(t, statuses, "[200 200]") // The same answer again is no conflict.
		s.done()
		s.Revive()
		same(t, s.done(), `[/log asked /refund {"amount":5}]`)
		requests := s.mock.Requests()
		same(t, []any{len(requests), strings.Contains(requests[1].Body, "c2lnbmVk+/==")}, "[2 true]")
	})
}

func TestTwoGatedCallsToOneToolAreDecidedApart(t *testing.T) {
	testkit.Covers(t, "RT-GATE-5", "RT-GATE-6", "H18", "ERR-9", "RT-GATE-3")
	calls := []modeltest.Call{{ID: "small", Name: "refund", Arguments: `{"body": 5}`}, {ID: "large", Name: "refund", Arguments: `{"body": 500}`}}
	inEveryShop(t, calls, "2", func(t *testing.T, s *shop) {
		asked, waiting := map[string]string{}, s.Await(s.run, "paused")
		for _, i := range []string{"0", "1"} {
			asked[value.Text(waiting.At("questions."+i+".arguments.body"))] = waiting.String("questions." + i + ".id")
		}
		s.answer(asked["500"], "false")
		s.Until("/api/v1/runs/"+s.run, "questions.#", "1")
		s.Revive()
		s.answer(asked["5"], "true")
		same(t, s.done(), "[/refund 5]")
		told := s.mock.Requests()[1].Last()
		same(t, []any{told.ToolCallID, told.Content}, `[large Error: A person declined this call to "refund", so it did not run. Do not repeat it unless you are asked to.]`)
		s.Get("/api/v1/runs/"+s.run+"/jobs?node=refund").Has("items.#", "2").Has("items.0.status", `"completed"`).Has("items.0.inputs.body", "5").
			Has("items.1.tool_call.id", `"large"`).Has("items.1.error.code", `"confirmation_declined"`).Has("items.1.routed", "true")
	})
}
