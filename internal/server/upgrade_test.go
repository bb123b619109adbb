package server_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/backup"
	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

var writeFormat = flag.Int("write-format", 0, "write testdata/format-`N`.zip and .backup")

// wait is a run that a fixture holds. The id of its workflow is its name.
type wait struct {
	// since is the first format that has it, if that is later than 3.
	since          int
	name, workflow string
	// answer goes to each of its questions, and signal follows. With neither, it goes on by itself.
	answer, signal string
	outputs        string
}

const shopURL = "http://shop.example"

var waits = []wait{
	{name: "confirmation", workflow: `nodes: {it: {type: confirmation}}, outputs: {v: it.confirmed}`, answer: `true`, outputs: `{"v":true}`},
	{name: "choice", workflow: `nodes: {it: {type: choice_input, config: {options: [a, b]}}, say: {type: text_input, config: {defaultValue: chosen}}},
		edges: [it.trigger -> say.trigger], outputs: {v: say.text}`, answer: `"b"`, outputs: `{"v":"chosen"}`},
	{name: "text", workflow: `nodes: {it: {type: text_input_interrupt, config: {message: Name}}}, outputs: {v: it.text}`, answer: `"Zoë"`, outputs: `{"v":"Zoë"}`},
	{name: "form", workflow: `nodes: {it: {type: form_input, config: {message: Fill, schema: {type: object, properties: {n: {type: integer}}}}}}, outputs: {v: it.data}`,
		answer: `{"n":7}`, outputs: `{"v":{"n":7}}`},
	{name: "review", workflow: `nodes: {it: {type: review_input, config: {changes: [{field: f, original: 1, proposed: 2}]}}}, outputs: {v: it.values}`,
		answer: `{"decisions":{"f":{"accepted":true}}}`, outputs: `{"v":{"f":2}}`},
	{name: "gate", workflow: `nodes: {it: {type: http_request, config: {url: SHOP/gate, method: POST, headers: {X-Key: "${{ secrets.KEY }}"}, body: paid}}}, outputs: {v: it.body}`,
		answer: `true`, outputs: `{"v":"paid"}`},
	{name: "file", workflow: `nodes: {write: {type: text_to_file, config: {text: Größe}}, it: {type: confirmation}, read: {type: file_to_text}},
		edges: [write.trigger -> it.trigger, it.True -> read.trigger, write.file -> read.file], outputs: {v: read.text}`, answer: `true`, outputs: `{"v":"Größe"}`},
	{name: "search", workflow: `nodes: {put: {type: documents_upsert, confirm: false, config: {id: r, text: Refunds take five days.}}, it: {type: confirmation},
		find: {type: documents_search, config: {query: refund}}, pick: {type: data_mapper, inputs: [found], outputs: {id: "found[0]['id']"}}},
		edges: [put.trigger -> it.trigger, it.True -> find.trigger, find.results -> pick.found], outputs: {v: pick.id}`, answer: `true`, outputs: `{"v":"r"}`},
	{name: "callback", workflow: `confirm: false, nodes: {it: {type: call_and_wait, config: {url: SHOP/work, expires_in: 3000000000}}}, outputs: {v: it.response}`, answer: `7`, outputs: `{"v":7}`},
	{name: "child", workflow: `nodes: {it: {type: flowdrop_workflow_inner}}, outputs: {v: it.v}`, answer: `true`, outputs: `{"v":true}`},
	{name: "map", workflow: `nodes: {it: {type: map, config: {items: [a, b], workflow_id: inner}}}, outputs: {v: it.results}`, answer: `true`, outputs: `{"v":[{"v":true},{"v":true}]}`},
	{name: "signal", workflow: `nodes: {it: {type: confirmation}}, outputs: {v: it.confirmed}`, answer: `true`, signal: "resume", outputs: `{"v":true}`},
	{name: "budget", workflow: `strategy: synchronous_pipeline, max_iterations: 1, ` + twoSteps, signal: "resume", outputs: `{"v":"b"}`},
	{name: "stepped", workflow: twoSteps, signal: "resume", outputs: `{"v":"b"}`},
	{name: "tool", workflow: `nodes: {pay: {type: http_request, label: pay, confirm: true, config: {url: SHOP/tool}}, it: {type: agent, config: {message: "call pay {}", memory: none}}},
		edges: [pay.tool -> it.tool]`, answer: `true`, outputs: `{}`},
	{name: "chat", workflow: `nodes: {chat: {type: chat_input}, it: {type: confirmation}, agent: {type: agent}, reply: {type: chat_output}},
		edges: [chat.trigger -> it.trigger, it.True -> agent.trigger, chat.message -> agent.message, agent.text -> reply.message]`, answer: `true`, outputs: `{}`},
	{name: "queued", workflow: `max_concurrent_runs: 1, confirm: false, nodes: {it: {type: http_request, config: {url: SHOP/queued}}}, outputs: {v: it.status_code}`, outputs: `{"v":200}`},
	// The clock ends these, soon after the fixture is made.
	{name: "timer", workflow: `nodes: {it: {type: delay, config: {value: 8}}}, outputs: {v: it.resolved_by_timer}`, outputs: `{"v":true}`},
	{name: "expiry", workflow: `nodes: {it: {type: confirmation, config: {expires_in: 8}}, late: {type: text_input, config: {defaultValue: late}}},
		edges: [it.timeout -> late.trigger], outputs: {v: late.text}`, outputs: `{"v":"late"}`},
	{name: "rate", workflow: `nodes: {a: &a {type: rate_limit, config: {identifier: r, limit: 1, window: 8}}, it: *a}, edges: [a.trigger -> it.trigger], outputs: {v: it.throttled}`, outputs: `{"v":true}`},
	{name: "retry", workflow: `confirm: false, nodes: {it: {type: http_request, config: {url: SHOP/retry, maxRetries: 1, retryDelay: 8}}}, outputs: {v: it.status_code}`, outputs: `{"v":200}`},
}

const twoSteps = `nodes: {a: {type: text_input}, b: {type: text_input, config: {defaultValue: b}}}, edges: [a.trigger -> b.trigger], outputs: {v: b.text}`

// shop stands for an address that a fixture can keep, as a site's port changes.
type shop struct{ *servertest.Site }

func (s shop) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); "http://"+r.URL.Host == shopURL {
		r.URL.Host = strings.TrimPrefix(s.URL, "http://")
	}
	return http.DefaultTransport.RoundTrip(r)
}

func serveFixture(t *testing.T, site *servertest.Site, config server.Config) *servertest.Server {
	t.Helper()
	mock := modeltest.Start(t)
	mock.Respond(modeltest.Parrot)
	config.GateExpiry, config.PublicURL = 100*365*24*time.Hour, "https://weir.example"
	return servertest.Start(t, servertest.Options{Config: config, Options: local.Options{Models: mock.Settings(llm.OpenAI), Transport: shop{site}}})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteFormat(t *testing.T) {
	if *writeFormat == 0 {
		t.Skip("-write-format N makes a new fixture")
	}
	site, folder := servertest.NewSite(t), t.TempDir()
	site.Hold("/queued")
	site.Before("/retry", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	s := serveFixture(t, site, server.Config{Data: folder})
	s.Do("POST /api/v1/users", `{"name": "ada", "password": "a long password", "roles": ["admin"]}`).Is(http.StatusCreated)
	s.Do("PUT /api/v1/secrets/KEY", `{"value": "hidden-value"}`).Is(http.StatusOK)
	s.Publish(`{id: inner, inputs: {item: it.message}, nodes: {it: {type: confirmation}}, outputs: {v: it.confirmed}}`)
	for _, w := range waits {
		s.Publish("{id: " + w.name + ", " + strings.ReplaceAll(w.workflow, "SHOP", shopURL) + "}")
		switch w.name {
		case "chat":
			s.Say(s.Chat("chat"), "Hello")
		case "stepped":
			s.Until("/api/v1/runs/"+s.Do("POST /api/v1/workflows/stepped/runs", `{"draft": true, "step": true}`).String("id"), "reason", `"step"`)
		case "queued":
			s.Launch(w.name, "{}")
			site.Await("/queued", 1)
			s.Await(s.Launch(w.name, "{}"), "pending")
		case "signal":
			s.Do("POST /api/v1/runs/"+s.Await(s.Launch(w.name, "{}"), "paused").String("id")+"/pause", nil).Is(http.StatusAccepted)
		case "map":
			s.Until("/api/v1/runs/"+s.Launch(w.name, "{}"), "questions.#", "2")
		default:
			s.Await(s.Launch(w.name, "{}"), "paused")
		}
	}
	s.Stop()

	var copied, zipped bytes.Buffer
	_, err := store.Backup(t.Context(), store.Config{Dir: folder}, &copied, true)
	must(t, err)
	db := s.Database()
	var ended int
	must(t, db.QueryRowContext(t.Context(), `SELECT count(*) FROM runs WHERE ended_at > 0`).Scan(&ended))
	must(t, db.Close())
	host, _ := os.Hostname()
	if stored := s.Stored(); t.Failed() || ended > 0 || strings.Contains(stored, folder) || strings.Contains(stored, testkit.Root()) || strings.Contains(stored, "\n"+host+"\n") {
		t.Fatalf("%d runs have ended already, or the database names this machine", ended)
	}
	archive := zip.NewWriter(&zipped)
	must(t, errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close()))
	name := fmt.Sprint("testdata/format-", *writeFormat)
	must(t, errors.Join(os.WriteFile(name+".zip", zipped.Bytes(), 0o600), os.WriteFile(name+".backup", copied.Bytes(), 0o600)))
}

func TestEveryKeptFolderAndBackupOpensAndItsRunsFinish(t *testing.T) {
	t.Parallel()
	kept, _ := filepath.Glob("testdata/format-*.zip")
	if len(kept) == 0 {
		t.Fatal("there is no fixture")
	}
	for _, zipped := range kept {
		var format int
		_, err := fmt.Sscanf(filepath.Base(zipped), "format-%d", &format)
		must(t, err)
		t.Run(fmt.Sprint(format, "/folder"), func(t *testing.T) {
			t.Parallel()
			archive, err := zip.OpenReader(zipped)
			must(t, err)
			defer archive.Close()
			folder := t.TempDir()
			must(t, os.CopyFS(folder, archive))
			finishEveryRun(t, format, server.Config{Data: folder})
		})
		t.Run(fmt.Sprint(format, "/backup"), func(t *testing.T) {
			testkit.OnBothDatabases(t, func(t *testing.T, db string) {
				data, err := os.ReadFile(strings.TrimSuffix(zipped, "zip") + "backup")
				must(t, err)
				config := server.Config{Data: t.TempDir(), DB: db}
				must(t, restore(t, store.Config{Dir: config.Data, Postgres: db}, data))
				finishEveryRun(t, format, config)
			})
		})
	}
}

func restore(t *testing.T, into store.Config, data []byte) error {
	t.Helper()
	from, err := backup.Open(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	defer from.Close()
	_, err = store.Restore(t.Context(), into, from, store.RestoreOptions{Replace: true})
	return err
}

func finishEveryRun(t *testing.T, format int, config server.Config) {
	site := servertest.NewSite(t)
	site.Before("/gate", func(_ http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("X-Key"); got != "hidden-value" {
			t.Errorf("the secret was %q", got)
		}
	})
	s := serveFixture(t, site, config)
	s.SignIn("ada", "a long password").Get("/api/v1/users")
	for _, w := range waits {
		if w.since > format {
			continue
		}
		id := s.Get("/api/v1/runs?workflow=" + w.name + map[string]string{"stepped": "&source=test"}[w.name]).String("items.0.id")
		if w.answer+w.signal != "" {
			questions, _ := s.Await(id, "paused").At("questions").([]any)
			for _, question := range questions {
				path := map[string]string{"callback": "/api/flowdrop/interrupts/%s/callback"}[w.name]
				s.Do("POST "+fmt.Sprintf(cmp.Or(path, "/api/v1/questions/%s/answer"), question.(*value.Object).Get("id")), `{"value": `+w.answer+`}`).Is(http.StatusOK)
			}
		}
		if w.signal != "" {
			s.Do("POST /api/v1/runs/"+id+"/"+w.signal, nil).Is(http.StatusAccepted)
		}
		s.Await(id, "completed").Has("outputs", w.outputs)
	}
	servertest.Eventually(t, "every run is completed", func() bool {
		var others int
		must(t, s.Database().QueryRowContext(t.Context(), `SELECT count(*) FROM runs WHERE status <> 'completed'`).Scan(&others))
		return others == 0
	})
	if said := s.Get("/api/v1/sessions/" + s.Get("/api/v1/sessions").String("items.0.id") + "/messages").Text; !strings.Contains(said, "You said: Hello") {
		t.Error(said)
	}
	for path, calls := range map[string]int{"/gate": 1, "/tool": 1, "/retry": 1, "/queued": 2, "/work": 0} {
		site.Called(path, calls)
	}
}
