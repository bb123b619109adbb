package cases_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit/servertest"
)

const (
	secret = "s3cret-of-the-site"
	orders = `
id: orders
inputs: {ids: each.items}
nodes:
  ask: {type: confirmation, config: {message: Go?}}
  each: {type: foreach}
  post:
    type: http_request
    config: {method: POST, url: SITE/echo, body: {id: '{{ "each".current_item }}', key: '${{ secrets.KEY }}'}, maxRetries: 1, retryDelay: 0.001}
  pick: {type: data_mapper, inputs: [reply], outputs: {line: "reply['id'] * 2 ~ reply['key']"}}
  sign: {type: prompt_template, inputs: [lines], config: {template: "{{ lines|join(',') }} {{ random(1000000000) }}"}}
edges:
  - ask.True -> each.trigger
  - each.trigger -> post.trigger
  - post.json -> pick.reply
  - pick.line -> each.loop_back
  - each.collected_results -> sign.lines
outputs: {lines: each.collected_results, signed: sign.prompt}`
	sheets = `
id: sheets
inputs: {sheet: read.file}
nodes:
  read: {type: csv_read}
  write: {type: csv_write}
  luck: {type: a_or_b}
edges: [read.rows -> write.rows]
outputs: {sheet: write.file}`
	hooked  = "{id: hooked, nodes: {hook: {type: webhook_trigger}}, outputs: {body: hook.body}}"
	sleeper = "{id: sleeper, nodes: {wait: {type: delay, config: {value: 2, unit: hours}}}}"
)

func TestASavedRunPasses(t *testing.T) {
	t.Parallel()
	host, site, s := newHost(t), servertest.NewSite(t), servertest.Start(t, servertest.Options{})
	site.Before("/echo", func(w http.ResponseWriter, _ *http.Request) {
		if site.Calls("/echo") == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	s.Do("PUT /api/v1/secrets/KEY", `{"value": "`+secret+`"}`)
	s.Publish(site.In(orders), sheets, hooked, sleeper)

	check := func(flow, run string, has ...string) string {
		t.Helper()
		calls, text := site.Calls("/echo"), s.Get("/api/v1/runs/"+run+"/case?name=saved").String("text")
		if failures := outcome(t, host, site.In(flow), text); failures != "" || strings.Contains(text, secret) || site.Calls("/echo") != calls {
			t.Errorf("%s\n%s", failures, text)
		}
		for _, part := range has {
			if !strings.Contains(text, part) {
				t.Errorf("%q is not in\n%s", part, text)
			}
		}
		return text
	}
	answered := map[string]bool{}
	next := func(run string) (id string) {
		servertest.Eventually(t, "a new question", func() bool {
			id = s.Get("/api/v1/runs/" + run).String("questions.0.id")
			return id != "" && !answered[id]
		})
		answered[id] = true
		return id
	}
	answer := func(run string, answers ...bool) {
		for _, given := range answers {
			s.Do("POST /api/v1/questions/"+next(run)+"/answer", fmt.Sprintf(`{"value": %t}`, given)).Is(http.StatusOK)
		}
	}

	run := s.Launch("orders", `{"ids": [1, 2]}`)
	s.Await(run, "paused")
	check(orders, run, "status: paused")
	answer(run, true, true, true)
	s.Await(run, "completed")
	text := check(orders, run, "name: saved", "path: [ask, each, post, pick, each, post, pick, each, sign]", "$fails", "4<secret>")
	if failures := outcome(t, host, site.In(strings.Replace(orders, "* 2", "* 3", 1)), text); !strings.Contains(failures, "outputs.lines") {
		t.Errorf("a change to a pure node goes unnoticed: %q\n%s", failures, text)
	}
	s.User("amy", "approver").Do("GET /api/v1/runs/"+run+"/case", nil).Is(http.StatusForbidden)

	run = s.Launch("orders", `{"ids": [1, 2]}`)
	answer(run, true, true)
	gate := next(run)
	check(orders, run, "status: paused")
	s.Do("POST /api/v1/questions/"+gate+"/answer", `{"value": false}`).Is(http.StatusOK)
	s.Await(run, "failed")
	check(orders, run, "code: confirmation_declined")

	sheet := s.With("Content-Type", "text/csv").Do("POST /api/v1/files?name=a.csv", "\uFEFFa;b\r\n1;2\r\n").Is(http.StatusCreated)
	check(sheets, s.Run("sheets", `{"sheet": `+sheet.Text+`}`).String("id"), "$file: a.csv", "active_branches")

	sent := s.Do("POST /api/v1/workflows/hooked/runs", `{"wait": true, "event": {"$file": "save_test.go", "a": {"$plain": 1}}}`).Has("status", `"completed"`)
	if text := check(hooked, sent.String("id"), "$plain"); strings.Contains(text, "stand_ins") {
		t.Errorf("data was taken for a file:\n%s", text)
	}

	run = s.Launch("sleeper", "{}")
	s.Await(run, "paused")
	s.Do("POST /api/v1/runs/"+run+"/cancel", "{}")
	s.Await(run, "cancelled")
	check(sleeper, run, "# The run did not reach its end", "$hangs")
}
