package hooks_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const handshake = `
id: handshake
confirm: false
nodes:
  hook: {type: webhook_trigger}
  answer: {type: respond, config: {status: 201, headers: {x-tag: [a, b]}, body: '{{ "hook".query.challenge }}'}}
  slow: {type: http_request, config: {url: SITE/slow}}
  late: {type: respond, config: {body: too late}}
edges: [hook.trigger -> answer.trigger, answer.trigger -> slow.trigger, slow.trigger -> late.trigger]
`

func shake(t *testing.T, c *servertest.Client, hook string) (runID string) {
	t.Helper()
	reply := c.Do("GET "+hook+"?challenge=12345", nil).Is(http.StatusCreated)
	if h := reply.Header; reply.Text != "12345" || h.Get("Content-Type") != "text/plain; charset=utf-8" || strings.Join(h.Values("X-Tag"), "") != "ab" {
		t.Errorf("got %q with %v", reply.Text, h)
	}
	return reply.Header.Get("Weir-Run-Id")
}

func TestANodeRepliesEarlyAndTheRunGoesOn(t *testing.T) {
	testkit.Covers(t, "H26")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startOn(t, db)
		// A workflow with a limit goes through the queue.
		for _, settings := range []string{"", "max_concurrent_runs: 1", "strategy: synchronous", "strategy: asynchronous"} {
			site := servertest.NewSite(t)
			release := site.Hold("/slow")
			run := shake(t, sender(s), publish(s, site.In(handshake)+settings))
			site.Await("/slow", 1)
			s.Await(run, "running").Has("source", `"webhook"`)
			release()
			if done := s.Await(run, "completed"); !strings.Contains(done.Text, "answered already") {
				t.Errorf("the second response gave no warning: %s", done.Text)
			}
		}
	})
}

func TestAReplyComesFromARunThatAnotherProcessDrives(t *testing.T) {
	t.Parallel()
	var options servertest.Options
	options.DB, options.MaxRuns = testkit.Postgres(t), 1
	busy, site := servertest.Start(t, options), servertest.NewSite(t)
	defer site.Hold("/busy")()
	defer site.Hold("/slow")()
	hook := publish(busy, site.In(handshake))
	busy.Publish(site.In(`{id: busy, confirm: false, nodes: {get: {type: http_request, config: {url: SITE/busy}}}}`))
	busy.Launch("busy", `{}`)
	site.Await("/busy", 1)

	options = busy.Options()
	options.MaxRuns = 0
	servertest.Start(t, options)
	shake(t, sender(busy), hook)
}

func TestTheSenderIsAnsweredAsTheTriggerSays(t *testing.T) {
	t.Parallel()
	s := start(t)
	post := func(reply, rest string) *servertest.Reply {
		return sender(s).Do("POST "+publish(s, `{id: w, outputs: {got: hook.body}, nodes: {hook: {type: webhook_trigger, config: {reply: `+reply+`}}`+rest+`}`), `{"a": 1}`)
	}
	const responds = `, r: {type: respond}}, edges: [hook.body -> r.body]`
	s.Await(post("auto", "}").Is(http.StatusAccepted).String("id"), "completed")
	post("at_end", "}").Is(http.StatusOK).Has("outputs", `{"got":{"a":1}}`)
	post("at_once", responds).Is(http.StatusAccepted)
	if reply := post("auto", responds).Is(http.StatusOK); reply.Text != `{"a":1}` || reply.Header.Get("Content-Type") != "application/json" {
		t.Errorf("got %s as %v", reply.Text, reply.Header)
	}
	post("auto", `, other: {type: trigger}, r: {type: respond}}, edges: [other.data -> r.body]`).Is(http.StatusAccepted)
	post("at_end", `, ask: {type: confirmation, config: {message: Well}}}`).Is(http.StatusAccepted).Has("status", `"paused"`)
	failed := post("at_end", `, bad: {type: data_mapper, outputs: {n: 1 / 0}}}`).Is(http.StatusInternalServerError)
	if keys := strings.Join(failed.Body.Keys(), " "); keys != "id status" {
		t.Errorf("a failure tells the sender %s", failed.Text)
	}
}

func TestAReplyCannotActAsWeirsOrigin(t *testing.T) {
	t.Parallel()
	s := start(t)
	setSecret(s, "the-key")
	hook := "POST " + publish(s, `
id: page
nodes:
  hook: {type: webhook_trigger}
  r: {type: respond, config: {body: "<script></script> ${{ secrets.KEY }}"}}
edges: [hook.body -> r.headers]`)
	reply := sender(s).Do(hook, `{"content-type": "text/html"}`).Is(http.StatusOK)
	if h := reply.Header; h.Get("Content-Type") != "text/html" || !strings.HasPrefix(h.Get("Content-Security-Policy"), "sandbox;") ||
		h.Get("X-Content-Type-Options") != "nosniff" || reply.Text != "<script></script> <secret>" {
		t.Errorf("got %s with %v", reply.Text, h)
	}
	for name, text := range map[string]string{"set-cookie": "weir_session=x", "Content-Security-Policy": "", "Clear-Site-Data": `"*"`, "X-A": "b\r\nSet-Cookie: a=b"} {
		reply := sender(s).Do(hook, value.ObjectOf(name, text)).Is(http.StatusInternalServerError)
		s.Get("/api/v1/runs/"+reply.String("id")).Has("error.code", `"invalid_header"`)
	}
}

func TestADuplicateStartsNoRunAndGetsTheFirstReply(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startOn(t, db)
		text := `{id: w, nodes: {hook: {type: webhook_trigger, config: {request_key: KEY}}, r: {type: respond}}, edges: [hook.body -> r.body]}`
		hook := "POST " + publish(s, strings.Replace(text, "KEY", "body.event.id", 1))
		send := func() { sender(s).Do(hook, `{"event": {"id": 7}, "try": 1}`).Is(http.StatusOK).Has("try", "1") }
		servertest.Together(send, send, send, send)
		s.Restart()
		if again := sender(s).Do(hook, `{"event": {"id": 7}, "try": 2}`).Has("try", "1"); again.Header.Get("Weir-Duplicate") != "true" {
			t.Errorf("it is not marked: %v", again.Header)
		}
		hasRuns(s, "1")

		for range 2 {
			run := sender(s).Do(hook, `{}`).Header.Get("Weir-Run-Id")
			if got := s.Await(run, "completed").Text; !strings.Contains(got, "has no body.event.id") {
				t.Errorf("a missing key gave no warning: %s", got)
			}
		}
		hasRuns(s, "3")

		for _, key := range []string{`""`, "headers.Idempotency-Key", "none"} {
			publish(s, strings.Replace(text, "KEY", key, 1))
			for range 2 {
				sender(s, "Idempotency-Key", key).Do(hook, `{}`).Is(http.StatusOK)
			}
		}
		hasRuns(s, "7")
	})
}

func TestAConfirmationIsWarnedOfAtPublishAndThenWaitsInTheInbox(t *testing.T) {
	testkit.Covers(t, "H34")
	t.Parallel()
	s, site := start(t), servertest.NewSite(t)
	const warning = `"UNATTENDED_CONFIRMATION"`
	gated := func(trigger string) string {
		return site.In(`{id: w, forms: {f: {fields: {a: text}}}, nodes: {hook: {type: ` + trigger + `}, call: {type: http_request, config: {url: SITE/a}}}, edges: [hook.trigger -> call.trigger]}`)
	}
	imported(s, gated("trigger")).Has("items.0.problems", `[]`)
	imported(s, strings.Replace(gated("webhook_trigger"), "id: w", "id: w, confirm: false", 1)).Has("items.0.problems", `[]`)
	imported(s, gated("entry_trigger")).Has("items.0.problems.0.code", warning)
	hook := "/hooks/" + saveDraft(s, gated("webhook_trigger")).String(tokenAt)
	s.Do("POST /api/v1/workflows/w/publish", nil).Is(http.StatusOK).Has("warnings.0.code", warning).Has("warnings.0.locator", `"node.call"`)

	run := sender(s).Do("POST "+hook, nil).Is(http.StatusAccepted).String("id")
	waiting := s.Await(run, "paused")
	question := s.Get("/api/v1/questions").Has("items.0.run_id", value.JSON(run)).String("items.0.id")
	if !strings.Contains(waiting.Text, question) {
		t.Errorf("the run does not show its question: %s", waiting.Text)
	}
	site.Called("/a", 0)
	s.Do("POST /api/v1/questions/"+question+"/answer", `{"value": true}`).Is(http.StatusOK)
	s.Await(run, "completed")
	site.Called("/a", 1)
}

// BenchmarkWebhook sets a request to a webhook beside a launch of the same workflow.
func BenchmarkWebhook(b *testing.B) {
	s := start(b)
	hook := publish(s, `{id: w, nodes: {hook: {type: webhook_trigger}, r: {type: respond}}, edges: [hook.body -> r.body]}`)
	for _, way := range []struct{ name, call, body string }{
		{"webhook", "POST " + hook, `{"a": 1}`},
		{"launch", "POST /api/v1/workflows/w/runs", `{"wait": true, "event": {"a": 1}}`},
	} {
		b.Run(way.name, func(b *testing.B) {
			b.SetParallelism(16)
			b.RunParallel(func(more *testing.PB) {
				for more.Next() {
					if reply, err := s.Try(way.call, way.body); err != nil || reply.Status != http.StatusOK {
						b.Error(reply, err)
					}
				}
			})
		})
	}
}
