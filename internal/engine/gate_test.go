package engine_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// vault gives the same secret and the same var for every name.
type vault struct {
	secret engine.Secret
	text   string
}

func (v *vault) Secret(context.Context, string, string) (engine.Secret, error) { return v.secret, nil }
func (v *vault) Var(context.Context, string) (string, error)                   { return v.text, nil }

const mayPay = `Allow "pay" (effect) to run?`

func TestAGateComesBeforeTheCallAndIsNoAnswerToTheNode(t *testing.T) {
	testkit.Covers(t, "RT-GATE-1", "INT-4", "INT-18")
	inBothWays(t, func(t *testing.T, h *host) {
		other, vars := h.remote(), &vault{text: "1"}
		h.runner.Engine.Vault, h.runner.Engine.GateExpiry = vars, 3*time.Second
		const source = `
nodes: {call: {type: call_and_wait, config: {url: 'https://example.com', payload: '${{ vars.N }}', headers: {Key: private}}}}
outputs: {response: call.response}`
		const gate = `Allow "call" (Call and Wait) to run?`
		run := h.start(source)
		_, q := h.question(gate)
		same(t, []any{q.Gate.Arguments, len(other.bodies)}, `[{"url":"https://example.com","payload":"1"} 0]`)
		h.answer(gate, true)
		same(t, []any{h.open(), len(other.bodies)}, "[["+awaitedCall+"] 1]")
		vars.text = "2" // The call has gone out, so there is nothing to approve again.
		run.post(engine.Mail{Kind: engine.Answered, Question: q.ID, Value: "to the gate again"})
		h.settle()
		h.answer(awaitedCall, "done")
		same(t, run.outcome(), `{"response":"done"}`)

		ignored := h.start(strings.Replace(source, "outputs: {", "outputs: {late: call.timeout, ", 1)) // That port is for the call alone.
		h.pass(3)
		same(t, []any{ignored.outcome(), len(other.bodies)}, "[cancelled question_expired 1]")
	})
}

func TestConsentHoldsForOneJob(t *testing.T) {
	testkit.Covers(t, "RT-GATE-2", "INT-4")
	inBothWays(t, func(t *testing.T, h *host) {
		run := h.start(`
nodes: {each: {type: foreach, config: {items: [5, 5, 5]}}, pay: {type: effect}}
edges: [each.current_item -> pay.in, pay.out -> each.loop_back, pay.error -> each.loop_back]`)
		for _, approved := range []bool{true, false, true} {
			_, q := h.question(mayPay)
			run.post(engine.Mail{Kind: engine.Answered, Question: q.ID, Value: approved})
			run.post(engine.Mail{Kind: engine.Answered, Question: q.ID, Value: true})
			h.settle()
		}
		same(t, run.journal.byNode(t)["pay"], `{"out":5};confirmation_declined;{"out":5};`)
		same(t, []any{run.Status, run.journal.count(t, engine.Intent)}, "[completed 2]")
	})
}

func TestConsentHoldsOnlyForTheArgumentsThatWereShown(t *testing.T) {
	testkit.Covers(t, "RT-GATE-3", "RT-GATE-1")
	inBothWays(t, func(t *testing.T, h *host) {
		vars := &vault{text: "5"}
		h.runner.Engine.Vault = vars
		run := h.start("nodes: {pay: {type: effect, config: {in: '${{ vars.AMOUNT }}'}}}\noutputs: {paid: pay.out}")
		vars.text = "500"
		h.answer(mayPay, true)
		_, q := h.question(mayPay)
		same(t, []any{q.Gate.Arguments, run.journal.count(t, engine.Intent)}, `[{"in":"500"} 0]`)
		h.answer(mayPay, true)
		same(t, run.outcome(), `{"paid":"500"}`)
	})
}

func TestConsentIsForASecretsValueAndNotForTheState(t *testing.T) {
	testkit.Covers(t, "RT-GATE-3", "RT-GATE-12")
	inBothWays(t, func(t *testing.T, h *host) {
		secrets := &vault{secret: engine.Secret{Name: "KEY", Value: "the first"}}
		h.runner.Engine.Vault = secrets
		run := h.start("nodes: {pay: {type: effect, config: {in: '${{ secrets.KEY }}'}}}")
		secrets.secret.Value = "the second"
		h.answer(mayPay, true)
		_, q := h.question(mayPay)
		same(t, []any{q.Gate.Arguments, len(q.Gate.Digest)}, `[{"in":"<secret>"} 64]`)
		h.answer(mayPay, true)
		same(t, run.Status, "completed")

		run = h.start(`
nodes: {ask: {type: confirmation, config: {message: Well}}, gated: {type: peek, confirm: true}, write: {type: peek, config: {update: {data: {n: 1}}}}}
edges: [ask.True -> write.trigger]`)
		h.answer("Well", true)
		same(t, []any{run.journal.count(t, engine.Finished), run.journal.count(t, engine.Asked)}, "[2 2]")
		h.answer(h.open()[0], true)
		same(t, run.Status, "completed")
	})
}

func TestADeclineSaysWhoAndWhen(t *testing.T) {
	testkit.Covers(t, "RT-GATE-4", "ERR-7")
	inBothWays(t, func(t *testing.T, h *host) {
		run := h.start("nodes: {pay: {type: effect}, handler: {type: step}}\nedges: [pay.error -> handler.in]\noutputs: {why: handler.out}")
		_, q := h.question(mayPay)
		h.pass(2)
		h.answer(mayPay, false)
		same(t, []any{run.Outputs.Object("why").Get("details"), run.journal.count(t, engine.Intent)},
			`[{"type":"confirmation_declined","reason":"declined","declined_by":"ada","declined_at":"2000-01-01T00:00:02Z","interrupt_id":"`+q.ID+`"} 0]`)
	})
}

func TestAGateNamesItsApproversAndTellsThem(t *testing.T) {
	testkit.Covers(t, "RT-GATE-13", "RT-GATE-1")
	inBothWays(t, func(t *testing.T, h *host) {
		other := h.remote()
		h.runner.Engine.GateExpiry = time.Hour
		h.sources["tell"] = `
confirm: false
inputs: {question: post.body}
nodes: {post: {type: http_request, config: {method: POST, url: 'https://example.com'}}}`
		run := h.start(`
nodes:
  pay:
    type: effect
    config:
      in: 5
      a: '${{ secrets.KEY }}'
      approval: {approvers: ['role:finance'], link: true, notify: tell, expires_in: 2}`)
		_, q := h.question(mayPay)
		same(t, []any{q.Approvers, q.Link}, "[[role:finance] true]")
		told := other.bodies[0]
		same(t, []any{told.Get("arguments"), told.Get("expires_at"), strings.HasSuffix(told.Text("url"), q.ID)},
			`[{"in":5,"a":"<secret>"} 2000-01-01T00:00:02Z true]`)
		h.pass(2)
		same(t, run.outcome(), "cancelled question_expired")
	})
}

func TestATypeWithoutItsProcessorNeverAsks(t *testing.T) {
	testkit.Covers(t, "RT-GATE-11")
	runner := newRunner(t, testNodes(false), value.ObjectOf("id", "gone", "executor_plugin", "site:gone", "confirmation", value.ObjectOf("policy", "ask")))
	w, err := workflow.Parse("test.yaml", []byte("nodes: {a: {type: gone}}"))
	must(t, err)
	p, problems := runner.Plan(w)
	same(t, []any{p == nil, problems[0].Code}, "[true R1_PLUGIN_MISSING]")
}

func TestEveryBuiltInSideEffectStatesItsPolicy(t *testing.T) {
	testkit.Covers(t, "RT-GATE-15")
	policies := map[string]string{}
	for _, p := range nodes.All() {
		stored := catalog.DefaultType(p)
		policies[stored.Text("id")] = stored.Object("confirmation").Text("policy")
		if p.Has(node.HasSideEffects) && policies[stored.Text("id")] == "" {
			t.Errorf("%s has side effects, and no policy", p.ID())
		}
	}
	for policy, ids := range map[string]string{
		"ask":  "http_request call_and_wait send_email sql_execute",
		"skip": "logger messenger conversation_buffer memory_write memory_write_raw memory_delete memory_delete_raw",
	} {
		for id := range strings.FieldsSeq(ids) {
			same(t, id+" "+policies[id], id+" "+policy)
		}
	}
}
