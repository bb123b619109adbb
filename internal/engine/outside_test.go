package engine_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

// remote stands in for the network.
type remote struct {
	bodies []*value.Object
	// serve, if set, gives each request's status.
	serve func(*http.Request, http.Header) int
}

func (h *host) remote() *remote {
	r := &remote{}
	client, err := outbound.New(outbound.Config{Transport: r})
	must(h.t, err)
	h.runner.Engine.HTTP = client
	return r
}

func (r *remote) RoundTrip(req *http.Request) (*http.Response, error) {
	var data []byte
	var err error
	if req.Body != nil {
		data, err = io.ReadAll(req.Body)
	}
	parsed, _ := value.ParseJSON(data)
	body, _ := parsed.(*value.Object)
	r.bodies = append(r.bodies, body)
	response := httptest.NewRecorder()
	if r.serve != nil {
		response.WriteHeader(r.serve(req, response.Header()))
	}
	fmt.Fprint(response, req.Header.Get("Authorization"))
	return response.Result(), err
}

const (
	calling = `
confirm: false
nodes: {call: {type: call_and_wait, config: {url: 'https://example.com/jobs', payload: {n: 1}, expires_in: 5}}}
outputs: {response: call.response}`
	awaitedCall = "Waiting for a callback from example.com."
)

func TestACallbackIsStoredBeforeItsCallGoesOut(t *testing.T) {
	testkit.Covers(t, "INT-20")
	inBothWays(t, func(t *testing.T, h *host) {
		other := h.remote()
		var stored *engine.Question
		other.serve = func(*http.Request, http.Header) int { _, stored = h.question(awaitedCall); return http.StatusAccepted }
		run := h.start(strings.Replace(calling, "outputs: {", "outputs: {id: call.interrupt_id, ", 1))
		same(t, other.bodies, fmt.Sprintf(`[{"callback_url":"https://weir.example/answer/signed-%s","interrupt_id":%[1]q,"payload":{"n":1}}]`, stored.ID))
		same(t, stored.ForPerson(), "false")
		h.answer(awaitedCall, []any{"any", nil})
		same(t, []any{run.outcome(), len(other.bodies)}, fmt.Sprintf(`[{"id":%q,"response":["any",null]} 1]`, stored.ID))

		silent := h.start(calling)
		h.pass(5)
		same(t, silent.outcome(), "cancelled question_expired")

		other.serve = func(*http.Request, http.Header) int { return http.StatusBadGateway }
		same(t, []any{h.start(calling).outcome(), h.open()}, "[failed http_error []]")

		refused := h.start(strings.Replace(calling, "https://", "ftp://", 1))
		same(t, []any{refused.outcome(), refused.journal.count(t, engine.Opened), len(other.bodies)}, "[failed invalid_url 0 3]")

		endless := h.start(strings.Replace(calling, "expires_in: 5", "expires_in: '{{ \"zero\".out }}'}}, zero: {type: step, config: {value: 0", 1) + "\nedges: [zero.trigger -> call.trigger]")
		same(t, []any{endless.outcome(), h.open()}, "[failed invalid_parameter []]")

		other.serve = func(_ *http.Request, header http.Header) int {
			header.Set("Location", "ftp://example.com")
			return http.StatusFound
		}
		same(t, []any{h.start(calling).Status, h.open()}, "[failed []]")

		other.serve = nil
		h.start(strings.Replace(calling, ", expires_in: 5", "", 1))
		_, q := h.question(awaitedCall)
		same(t, time.Until(q.ExpiresAt), "1h0m0s")
	})
}

func TestACallbackMayComeBeforeItsCallReturns(t *testing.T) {
	testkit.Covers(t, "INT-20")
	for _, status := range []int{http.StatusOK, http.StatusGatewayTimeout} {
		h := newHost(t)
		other := h.remote()
		run, j := start(t, h.runner, compile(t, h.runner, calling), engine.Launch{})
		other.serve = func(*http.Request, http.Header) int {
			must(t, run.Answer(t.Context(), other.bodies[0].Text("interrupt_id"), "quick", ""))
			return status
		}
		must(t, run.Advance(t.Context()))
		same(t, []any{run.Report().Outputs, len(other.bodies), j.count(t, engine.Paused)}, `[{"response":"quick"} 1 0]`)
	}
}

func TestACallIsNeverSentTwice(t *testing.T) {
	testkit.Covers(t, "INT-20", "DUR-4")
	// The commits are: the intent, the check, the question, the pause, the answer, the end.
	for crashAt := 1; crashAt <= 6; crashAt++ {
		inBothWays(t, func(t *testing.T, h *host) {
			other := h.remote()
			h.crashAt = crashAt
			run, want := h.start(calling), "failed outcome_unknown"
			if crashAt != 4 {
				h.answer(awaitedCall, "done")
				want = `{"response":"done"}`
			}
			same(t, []any{run.outcome(), len(other.bodies), h.open(), h.commits > crashAt}, "["+want+" 1 [] true]")
		})
	}
}

const notifying = `
confirm: false
nodes:
  ask:
    type: confirmation
    config:
      message: Well
      link: true
      notify_data: {to: ada}
      notify:
        inputs: {question: , to: }
        nodes:
          post: {type: http_request, config: {method: POST, url: 'https://example.com', body: {to: '{{ inputs.to }}', url: '{{ inputs.question.url }}'}}}
          nap: {type: delay, config: {value: 5}}
          remind: {type: http_request, config: {method: POST, url: 'https://example.com', body: {again: '{{ inputs.question.message }}'}}}
          echo: {type: step, config: {value: '{{ inputs.question.url }}'}}
        edges: [post.trigger -> nap.trigger, nap.trigger -> remind.trigger]
        outputs: {url: echo.out}
outputs: {confirmed: ask.confirmed}`

func TestANotifierSendsTheLinkWhileItsQuestionIsOpen(t *testing.T) {
	inBothWays(t, func(t *testing.T, h *host) {
		other := h.remote()
		run := h.start(notifying)
		_, q := h.question("Well")
		h.pass(5)
		same(t, other.bodies, `[{"to":"ada","url":"https://weir.example/answer/signed-`+q.ID+`"} {"again":"Well"}]`)
		same(t, h.runs[1].outcome(), `{"url":"<secret>"}`)
		h.answer("Well", true)
		same(t, run.outcome(), `{"confirmed":true}`)
		same(t, strings.Contains(string(marshal(t, run.journal.records(t))), "signed-"), "false")

		h.start(notifying)
		h.answer("Well", true)
		h.pass(5)
		same(t, []any{h.statuses()[2:], len(other.bodies)}, "[[completed cancelled] 3]") // No reminder follows an answer.
	})
}

func TestAQuestionThatNobodyHearsOfIsWithdrawn(t *testing.T) {
	testkit.Covers(t, "DUR-4")
	inBothWays(t, func(t *testing.T, h *host) {
		h.remote().serve = func(*http.Request, http.Header) int { return http.StatusForbidden }
		same(t, []any{h.start(notifying).outcome(), h.open()}, "[failed notification_failed []]")
		missing := h.start("nodes: {ask: {type: confirmation, config: {notify: none}}}")
		same(t, []any{missing.outcome(), missing.journal.count(t, engine.Asked)}, "[failed workflow_not_found 0]")
	})
}

func TestASecretWithHostsGoesOnlyThere(t *testing.T) {
	const source = `
confirm: false
nodes: {get: {type: http_request, config: {url: %q, headers: {Authorization: '${{ secrets.KEY }}'}}}, loud: {type: text_processor, config: {operation: uppercase}}}
edges: [get.body -> loud.text]
outputs: {echo: loud.text}`
	inBothWays(t, func(t *testing.T, h *host) {
		other := h.remote()
		h.runner.Engine.Vault = &vault{secret: engine.Secret{Name: "KEY", Value: "s3cret", Hosts: []string{"*.example.com"}}}
		same(t, h.start(fmt.Sprintf(source, "https://api.example.com")).outcome(), `{"echo":"<SECRET>"}`)
		for _, address := range []string{"https://example.org", "https://notexample.com", "https://api.example.com.example.org"} {
			same(t, h.start(fmt.Sprintf(source, address)).outcome(), "failed secret_not_allowed")
		}
		same(t, h.start("nodes: {a: {type: step, config: {value: '${{ secrets.KEY }}'}}}").outcome(), "failed secret_not_allowed")

		other.serve = func(_ *http.Request, header http.Header) int {
			header.Set("Location", "https://example.org")
			return http.StatusFound
		}
		same(t, []any{h.start(fmt.Sprintf(source, "https://api.example.com")).outcome(), len(other.bodies)}, "[failed secret_not_allowed 2]")
	})
}

func TestAMaskHidesASecretsEncodings(t *testing.T) {
	testkit.Covers(t, "H16")
	mask := engine.NewMask([]engine.Secret{{Value: "k+9/z=test"}})
	for _, form := range []string{"k+9/z=test", "k%2B9%2Fz%3Dtest", "k%2b9%2fz%3dtest", `k+9\/z=test`, "ays5L3o9dGVzdA==", "dXNlcjprKzkvej10ZXN0"} {
		if shown := mask.Text("<" + form + ">"); !strings.Contains(shown, engine.Masked) {
			t.Errorf("%s is shown as %s", form, shown)
		}
	}
	same(t, mask.Text("a test"), "a test")
}

func TestAMessageThatCutsASecretShowsNoneOfIt(t *testing.T) {
	testkit.Covers(t, "H16")
	const source = `
nodes:
  date: {type: date_time, config: {operation: unix, datetime: 'at ${{ secrets.KEY }}'}}
  pick: {type: data_operations, config: {operation: unique, data: [{a: 1}], key: '${{ secrets.KEY }}'}}
  read: {type: step}
edges: [date.error -> read.value]
outputs: {error: read.out}`
	for _, secret := range []string{
		strings.Repeat("k3y.", 30), strings.Repeat("schlüssel ", 12), strings.Repeat("\"a\"\n\x01", 30), strings.Repeat("x", 77) + " and on",
	} {
		inBothWays(t, func(t *testing.T, h *host) {
			h.runner.Engine.Vault = &vault{secret: engine.Secret{Name: "KEY", Value: secret}}
			run := h.start(source)
			if got := run.outcome(); !strings.Contains(got, `a number of seconds, and \"at <secret>\" is none.`) {
				t.Errorf("the error edge carried %s", got)
			}
			var warnings []string
			for _, record := range run.journal.records(t) {
				warnings = append(warnings, record.Warnings...)
			}
			same(t, warnings, `[No row has a value for the key "<secret>".]`)
		})
	}
}

func TestAMessageKeepsWhatOnlyBeginsLikeASecret(t *testing.T) {
	const source = `
nodes:
  use: {type: step, config: {value: '${{ secrets.KEY }}'}}
  date: {type: date_time, config: {operation: unix, datetime: %q}}
  read: {type: data_mapper, inputs: [e], outputs: {kept: "not (e['message'] contains '<')"}}
edges: [use.trigger -> date.trigger, date.error -> read.e]
outputs: {kept: read.kept}`
	inBothWays(t, func(t *testing.T, h *host) {
		const secret = "https://hooks.example.com/k3y"
		h.runner.Engine.Vault = &vault{secret: engine.Secret{Name: "KEY", Value: secret}}
		for text, kept := range map[string]bool{secret: true, "https://hooks.example.com/status": true, secret[:15]: true, secret[:16]: false} {
			same(t, h.start(fmt.Sprintf(source, text)).outcome(), fmt.Sprintf(`{"kept":%v}`, kept))
		}
	})
}
