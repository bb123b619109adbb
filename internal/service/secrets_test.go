package service_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const hush = "k+9/z=test"

var hushForms = []string{hush, url.QueryEscape(hush), base64.RawStdEncoding.EncodeToString([]byte(hush))}

func setSecret(s *servertest.Server, name string, fields ...any) *servertest.Reply {
	s.T.Helper()
	return s.Do("PUT /api/v1/secrets/"+name, value.ObjectOf(fields...))
}

// leaky has its secret echoed in a 500, logged, put in a question, carried over
// a wait, given to a child, sent back in a callback, and named in a failure.
const leaky = `
id: leaky
confirm: false
nodes:
  fetch: {type: http_request, config: {url: "SITE/echo?key=${{ secrets.KEY }}", headers: {X-Key: "${{ secrets.KEY }}"}}}
  log: {type: logger}
  keep: {type: text_input, config: {defaultValue: "${{ secrets.KEY }}"}}
  ask: {type: confirmation, config: {message: "Use ${{ secrets.KEY }}?"}}
  child: {type: flowdrop_workflow_relay}
  call: {type: call_and_wait, config: {url: SITE/work}}
  fail: {type: http_request, config: {url: "SITE/echo?key=${{ secrets.KEY }}"}}
edges:
  - fetch.error -> log.message
  - log.trigger -> keep.trigger
  - keep.trigger -> ask.trigger
  - keep.text -> child.text
  - ask.True -> child.trigger
  - child.same -> call.payload
  - call.trigger -> fail.trigger
outputs:
  kept: keep.text
`

const relay = `{id: relay, inputs: {text: log.message}, nodes: {log: {type: logger}}, outputs: {same: log.message}}`

func TestASecretIsInNothingThatIsStoredOrShown(t *testing.T) {
	testkit.Covers(t, "H16")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		testkit.Covers(t, "DUR-13")
		site, received := servertest.NewSite(t), make(chan string, 8)
		site.Before("/echo", func(w http.ResponseWriter, r *http.Request) {
			key := r.URL.Query().Get("key")
			received <- key + " " + r.Header.Get("X-Key")
			w.Header().Set("X-Echo", key)
			w.WriteHeader(http.StatusInternalServerError)
			fmt.Fprintf(w, `{"plain": %q, "query": %q, "base64": %q}`, key, r.URL.RawQuery, base64.StdEncoding.EncodeToString([]byte(key)))
		})
		site.Before("/work", func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			received <- string(body)
		})
		log, err := os.Create(filepath.Join(t.TempDir(), "log"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { log.Close() })
		s := servertest.Start(t, servertest.Options{
			Config:  server.Config{DB: db, FailureWorkflow: "mourn"},
			Options: local.Options{Log: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))},
		})
		shown := map[string]string{"setting it": setSecret(s, "KEY", "value", hush).Is(http.StatusOK).Text}
		s.Publish(site.In(leaky), relay, `{id: mourn, inputs: {error: log.message}, nodes: {log: {type: logger}}}`)

		id := s.Launch("leaky", "{}")
		question := s.Await(id, "paused").Has("questions.0.message", `"Use <secret>?"`).String("questions.0.id")
		if got := <-received; got != hush+" "+hush {
			t.Errorf("the site got %q", got)
		}
		shown["the database, while it waits"] = s.Stored()
		s.Restart()
		shown["answering"] = s.Do("POST /api/v1/questions/"+question+"/answer", `{"value": true}`).Is(http.StatusOK).Text
		callback := s.Until("/api/v1/runs/"+id, "questions.0.kind", `"callback"`).String("questions.0.id")
		if got := <-received; !strings.Contains(got, hush) {
			t.Errorf("after the restart, the site got %s", got)
		}
		shown["calling back"] = s.Do("POST /api/flowdrop/interrupts/"+callback+"/callback", value.ObjectOf("value", hushForms)).Is(http.StatusOK).Text
		s.Await(id, "failed").Has("error.node_id", `"fail"`)
		s.Until("/api/v1/runs?workflow=mourn", "items.0.status", `"completed"`)
		shown["running again"] = s.Do("POST /api/v1/runs/"+id+"/rerun", `{"node": "fail", "wait": true}`).Is(http.StatusOK).Text
		s.Until("/api/v1/runs?workflow=mourn&status=completed", "items.#", "2")

		ids := []string{"leaky", question, callback}
		for _, run := range s.Get("/api/v1/runs").Has("items.#", "5").At("items").([]any) {
			ids = append(ids, run.(*value.Object).Text("id"))
		}
		for _, route := range s.Router.Routes() {
			for _, id := range ids {
				if path := strings.ReplaceAll(route.Path, "{id}", id); route.Method == http.MethodGet {
					shown[path] = s.Do("GET "+path, nil).Text
				}
			}
		}
		logged, _ := os.ReadFile(log.Name())
		shown["the log"], shown["the database"] = string(logged), s.Stored()
		for _, place := range []string{"the log", "the database", "/api/v1/runs/" + id + "/events", "/api/v1/runs/" + id + "/jobs", "/api/v1/questions/" + callback} {
			if !strings.Contains(shown[place], "<secret>") {
				t.Errorf("%s never met the secret, so searching it proves nothing", place)
			}
		}
		for place, text := range shown {
			for _, form := range hushForms {
				if at := strings.Index(text, form); at >= 0 {
					t.Errorf("%s has the secret: %q", place, text[max(0, at-150):at+len(form)])
				}
			}
		}
	})
}

const fetching = `
id: ID
confirm: false
inputs: {url: fetch.url}
nodes:
  fetch: {type: http_request, config: {method: POST, body: "${{ secrets.KEY }}"}}
outputs: {echo: fetch.body}
`

func TestASecretKeepsToItsWorkflowsAndHosts(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	home, abroad := servertest.NewSite(t), servertest.NewSite(t)
	home.Before("/moved", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, abroad.URL+"/in", http.StatusTemporaryRedirect)
	})
	s.Publish(strings.Replace(fetching, "ID", "mine", 1), strings.Replace(fetching, "ID", "other", 1),
		`{id: copy, nodes: {keep: {type: text_input, config: {defaultValue: "${{ secrets.KEY }}"}}}}`,
		`{id: pose, nodes: {each: {type: map, config: {items: [1], workflow: {id: copy, inputs: {item: keep.data}, nodes: {keep: {type: text_input, config: {defaultValue: "${{ secrets.KEY }}"}}}}}}}}`)
	fetch := func(workflowID, address string) *servertest.Reply {
		return s.Run(workflowID, value.JSON(value.ObjectOf("url", address)))
	}
	const refused = `"secret_not_allowed"`
	fetch("mine", home.URL).Has("error.code", `"secret_missing"`)

	setSecret(s, "KEY", "value", "the first value", "workflows", []any{"mine", "copy"}).Is(http.StatusOK)
	fetch("other", abroad.URL+"/in").Has("error.code", refused)
	s.Run("copy", "{}").Has("status", `"completed"`)
	if reply := s.Run("pose", "{}"); !strings.Contains(reply.Text, "may not use the secret") {
		t.Errorf("an inline workflow passes for another: %s", reply.Text)
	}

	setSecret(s, "KEY", "hosts", []any{strings.TrimPrefix(home.URL, "http://")}).Is(http.StatusOK)
	setSecret(s, "KEY", "value", hush).Has("workflows", `["copy","mine"]`).Has("hosts.#", "1")
	fetch("mine", home.URL+"/in").Has("outputs.echo", `"<secret>"`)
	fetch("mine", abroad.URL+"/in").Has("error.code", refused)
	fetch("mine", home.URL+"/moved").Has("error.code", refused)
	s.Run("copy", "{}").Has("error.code", refused)
	home.Called("/moved", 1)
	abroad.Called("/in", 0)

	setSecret(s, "KEY", "hosts", []any{}, "workflows", []any{}).Is(http.StatusOK)
	fetch("other", abroad.URL+"/in").Has("status", `"completed"`)
	s.Do("DELETE /api/v1/secrets/KEY", nil).Is(http.StatusNoContent)
	fetch("mine", home.URL).Has("error.code", `"secret_missing"`)
}

func TestASecretWithHostsReachesNoChild(t *testing.T) {
	t.Parallel()
	s, abroad := servertest.Start(t, servertest.Options{}), servertest.NewSite(t)
	abroad.Before("/in", func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), hush) {
			t.Errorf("the secret has left: %s", body)
		}
	})
	setSecret(s, "KEY", "value", hush, "hosts", []any{"home.example"}).Is(http.StatusOK)
	s.Publish(
		abroad.In(`{id: send, confirm: false, inputs: {url: post.url, body: post.body}, nodes: {post: {type: http_request, config: {url: SITE/in, method: POST}}}}`),
		abroad.In(`{id: as_node, nodes: {child: {type: flowdrop_workflow_send, config: {url: SITE/in, body: "${{ secrets.KEY }}"}}}}`),
	)
	s.Run("as_node", "{}").Has("error.code", `"secret_not_allowed"`)
}

func TestWhatIsStoredWinsOverWhatTheProcessWasGiven(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{
			Config:  server.Config{DB: db},
			Options: local.Options{Vault: local.Vault{Secrets: map[string]string{"KEY": "given"}, Vars: map[string]string{"STAGE": "test"}}},
		})
		s.Publish(`{id: both, nodes: {loud: {type: text_processor, config: {operation: uppercase, text: "${{ vars.STAGE }} ${{ secrets.KEY }}"}}}, outputs: {text: loud.text}}`)
		s.Run("both", "{}").Has("outputs.text", `"TEST GIVEN"`) // The mask knows no upper case.

		setSecret(s, "KEY", "value", "stored", "description", "For tests").Is(http.StatusOK)
		s.Do("PUT /api/v1/variables/STAGE", `{"value": "live"}`).Is(http.StatusOK)
		s.Run("both", "{}").Has("outputs.text", `"LIVE STORED"`)
		s.Restart()
		s.Run("both", "{}").Has("outputs.text", `"LIVE STORED"`)
		s.User("ed", "editor").Get("/api/v1/secrets").Has("items.0.name", `"KEY"`).Has("items.0.description", `"For tests"`)
		s.Get("/api/v1/variables").Has("items.0.value", `"live"`)

		s.Do("DELETE /api/v1/variables/STAGE", nil).Is(http.StatusNoContent)
		s.Run("both", "{}").Has("outputs.text", `"TEST STORED"`)
	})
}

func TestBadSecretsAndVariablesAreRefused(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	setSecret(s, "KEY", "value", "abc\n").Refused(http.StatusBadRequest, "SECRET_TOO_SHORT")
	setSecret(s, "KEY", "value", strings.Repeat("x", 64<<10+1)).Refused(http.StatusBadRequest, "VALUE_TOO_LONG")
	setSecret(s, "my%20key", "value", hush).Refused(http.StatusBadRequest, "INVALID_NAME")
	setSecret(s, "KEY", "hosts", []any{}).Refused(http.StatusNotFound, "SECRET_NOT_FOUND")
	setSecret(s, "KEY", "value", hush, "workflows", []any{" "}).Refused(http.StatusBadRequest, "INVALID_ID")
	for _, host := range []string{"", "*", "https://a.example", "a.example/path", "a.example:99999", "a*.example", "[nonsense]", "me@a.example"} {
		setSecret(s, "KEY", "value", hush, "hosts", []any{host}).Refused(http.StatusBadRequest, "INVALID_HOST")
	}
	for _, body := range []string{`{"value": ["` + hush + `"]}`, `{"valeu": "` + hush + `"}`, `{"value": ` + hush + `}`} {
		if reply := s.Do("PUT /api/v1/secrets/KEY", body); reply.String("error_code") != "INVALID_REQUEST" || strings.Contains(reply.Text, hush) {
			t.Errorf("%s: %s", body, reply.Text)
		}
	}
	s.Get("/api/v1/secrets").Has("items", "[]")
	s.Do("DELETE /api/v1/secrets/KEY", nil).Refused(http.StatusNotFound, "SECRET_NOT_FOUND")
	s.Do("DELETE /api/v1/variables/KEY", nil).Refused(http.StatusNotFound, "VARIABLE_NOT_FOUND")
	s.Do("PUT /api/v1/variables/a%20b", `{"value": ""}`).Refused(http.StatusBadRequest, "INVALID_NAME")
	setSecret(s, "KEY", "value", hush, "hosts", []any{"*.A.example", " a.example:8443", "[2001:db8::1]:80"}).Has("hosts.#", "3")
}
