package v1_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func serverOn(t *testing.T, db string) *servertest.Server {
	t.Helper()
	return servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
}

const dividing = "\ninputs: {n: divide.n}\nnodes: {divide: {type: data_mapper, inputs: [n], outputs: {part: 6 / n}}}\noutputs: {part: divide.part}"

func TestSearchingRuns(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := serverOn(t, db)
		s.Publish("id: a"+dividing, "id: b"+dividing)
		var ids []string
		for i, id := range []string{"a", "a", "b", "a", "b"} {
			ids = append(ids, s.Run(id, fmt.Sprintf(`{"n": %d}`, i%3)).Is(http.StatusOK).String("id"))
		}
		third := url.QueryEscape(s.Get("/api/v1/runs/" + ids[2]).String("started_at"))
		for query, want := range map[string]string{
			"": "43210", "workflow=a": "310", "status=failed": "30", "workflow=a&status=completed": "1", "workflow=c": "",
			"since=" + third: "432", "until=" + third: "10", "limit=2&before=" + ids[3]: "21",
		} {
			got, page := "", s.Get("/api/v1/runs?"+query)
			for i := range page.At("items.#").(int64) {
				for n, id := range ids {
					if page.String(fmt.Sprintf("items.%d.id", i)) == id {
						got += strconv.Itoa(n)
					}
				}
			}
			if got != want {
				t.Errorf("%s finds %q, want %q", query, got, want)
			}
		}
		s.Get("/api/v1/runs?limit=2").Has("next", `"`+ids[3]+`"`)
	})
}

func TestRefusalsHaveCodes(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-19", "DUR-4", "DUR-15")
	s := serverOn(t, "")
	s.Publish("id: w" + dividing)
	for _, c := range []struct{ call, body, code string }{
		{"POST /workflows/w/runs", `{"input": {"n": 1}}`, "INVALID_REQUEST"},
		{"POST /workflows/w/runs", `{"inputs": {"m": 1}}`, "INVALID_INPUTS"},
		{"POST /workflows/w/runs", `{"inputs": `, "INVALID_REQUEST"},
		{"POST /workflows/w/runs", `{"pinned": {"divide": {}}}`, "PINNED_NEEDS_DRAFT"},
		{"POST /workflows/w/runs", `{"inputs": {"n": "` + strings.Repeat("x", 8<<20) + `"}}`, "BODY_TOO_LARGE"},
		{"POST /workflows/none/runs", `{}`, "WORKFLOW_NOT_FOUND"},
		{"GET /runs?state=failed", "", "INVALID_REQUEST"},
		{"GET /runs?since=yesterday", "", "INVALID_REQUEST"},
		{"GET /runs/%00", "", "INVALID_TEXT"},
		{"GET /runs/none", "", "RUN_NOT_FOUND"},
		{"PUT /runs", "", "METHOD_NOT_ALLOWED"},
		{"GET /rums", "", "NO_SUCH_ROUTE"},
	} {
		s.Do(strings.Replace(c.call, " ", " /api/v1", 1), c.body).Has("error_code", strconv.Quote(c.code))
	}
	s.Get("/api/v1/runs").Has("items", "[]")
}

func TestRunningAgainFromAStep(t *testing.T) {
	testkit.Covers(t, "INT-11", "DUR-7")
	const flow = `
id: w
confirm: false
inputs: {n: }
nodes:
  charge: {type: http_request, config: {method: POST, url: SITE/charge, body: {n: '{{ inputs.n }}'}}}
  share: {type: data_mapper, inputs: [paid], outputs: {part: paid.n / PARTS}}
  ship: {type: http_request, config: {method: POST, url: SITE/ship}}
edges: [charge.json -> share.paid, share.part -> ship.body]
outputs: {shipped: ship.body}`
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := serverOn(t, db), servertest.NewSite(t)
		again := func(id, body string) *servertest.Reply { return s.Do("POST /api/v1/runs/"+id+"/rerun", body) }
		s.Publish(strings.Replace(site.In(flow), "PARTS", "0", 1))
		failed := s.Run("w", `{"n": 6}`).Has("error.node_id", `"share"`).String("id")
		s.Publish(strings.Replace(site.In(flow), "PARTS", "2", 1))
		again(failed, `{"node": "shore"}`).Refused(http.StatusBadRequest, "UNKNOWN_STEP")
		again(failed, `{"node": "share", "wait": true}`).Has("status", `"failed"`)
		mended := again(failed, `{"node": "share", "version": "current", "wait": true}`).Has("outputs.shipped", `"3"`).String("id")
		site.Called("/charge", 1)
		s.Get("/api/v1/runs/"+mended).Has("rerun_of", `"`+failed+`"`).Has("version", "2").Has("inputs", `{"n":6}`)
		s.Get("/api/v1/runs/"+mended+"/jobs").Has("items.0.reused", "true").Has("items.1.reused", "null")
		s.Get("/api/v1/runs/"+failed).Has("status", `"failed"`)

		again(mended, `{"wait": true}`).Has("status", `"completed"`)
		site.Called("/charge", 2)
		site.Called("/ship", 2)
	})
}

func TestATestThatRunsAgainKeepsItsPins(t *testing.T) {
	t.Parallel()
	s, site := serverOn(t, ""), servertest.NewSite(t)
	s.Publish(site.In(`{id: pay, confirm: false, nodes: {post: {type: http_request, config: {method: POST, url: SITE/pay}}}, outputs: {body: post.body}}`))
	id := s.Do("POST /api/v1/workflows/pay/runs", `{"draft": true, "wait": true, "pinned": {"post": {"body": "pinned"}}}`).Is(http.StatusOK).String("id")
	for _, version := range []string{"", `, "version": "current"`} {
		again := s.Do("POST /api/v1/runs/"+id+"/rerun", `{"wait": true`+version+`}`).Has("outputs.body", `"pinned"`).String("id")
		s.Get("/api/v1/runs/"+again).Has("source", `"test"`)
	}
	site.Called("/pay", 0)
}

func TestTheFailedItemsOfAMapRunAgainAlone(t *testing.T) {
	t.Parallel()
	s, site := serverOn(t, ""), servertest.NewSite(t)
	site.Before("/b", func(w http.ResponseWriter, _ *http.Request) {
		if site.Calls("/b") == 1 {
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	s.Publish(site.In(`
id: w
confirm: false
nodes:
  each:
    type: map
    config:
      items: [a, b, c]
      on_failure: collect
      workflow: {inputs: {item: }, nodes: {post: {type: http_request, config: {method: POST, url: 'SITE/{{ inputs.item }}'}}}, outputs: {code: post.status_code}}
outputs: {all: each.results}`))
	first := s.Run("w", "{}").Has("outputs.all", `[{"code":200},null,{"code":200}]`).String("id")
	s.Do("POST /api/v1/runs/"+first+"/rerun", `{"node": "each", "failed_items": true, "wait": true}`).Has("outputs.all", `[{"code":200},{"code":200},{"code":200}]`)
	site.Called("/a", 1)
	site.Called("/b", 2)
}

// follow reads a run's stream until an event of a kind, and returns the ids that it saw.
func follow(t *testing.T, c *servertest.Client, runID, until string) (ids []int) {
	t.Helper()
	response, err := c.Open("GET /api/v1/runs/"+runID+"/events", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if id, ok := strings.CutPrefix(lines.Text(), "id: "); ok {
			n, _ := strconv.Atoi(id)
			ids = append(ids, n)
		} else if strings.Contains(lines.Text(), `"kind":"`+until+`"`) {
			return ids
		}
	}
	t.Fatalf("the stream ended before %q", until)
	return nil
}

func TestAStreamGoesOnWhereItsReaderLeft(t *testing.T) {
	testkit.Covers(t, "DUR-18", "H12")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := serverOn(t, db), servertest.NewSite(t)
		release := site.Hold("/slow")
		s.Publish(site.In("id: w\nconfirm: false\nnodes: {a: {type: http_request, config: {method: POST, url: SITE/slow}}, b: {type: logger}}\nedges: [a.trigger -> b.trigger]"))
		run := s.Launch("w", "{}")
		ids := follow(t, s.Client, run, "intent")
		after := func() *servertest.Client { return s.With("Last-Event-ID", strconv.Itoa(ids[len(ids)-1])) }
		release()
		ids = append(ids, follow(t, after(), run, "ended")...)
		for i, id := range ids {
			if id != i+1 {
				t.Fatalf("the ids are %v", ids)
			}
		}
		after().Do("GET /api/v1/runs/"+run+"/events", nil).Is(http.StatusNoContent)
	})
}

func TestAClientThatLeavesOrNeverReadsHoldsUpNoRun(t *testing.T) {
	testkit.Covers(t, "H12")
	t.Parallel()
	s, site := serverOn(t, ""), servertest.NewSite(t)
	release := site.Hold("/slow")
	s.Publish(site.In(`
id: w
confirm: false
nodes:
  a: {type: http_request, config: {url: SITE/slow}}
  each: {type: foreach, config: {items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}}
  big: {type: prompt_template, config: {template: "{% for i in 1..1000 %}` + strings.Repeat("x", 900) + `{% endfor %}"}}
edges: [a.trigger -> each.trigger, each.current_item -> big.trigger, big.trigger -> each.loop_back]`))
	launch, _ := http.NewRequest(http.MethodPost, s.URL+"/api/v1/workflows/w/runs", strings.NewReader(`{"wait": true}`))
	launch.Header = http.Header{"Authorization": {"Bearer " + s.Token}, "Content-Type": {"application/json"}}
	caller, err := net.Dial("tcp", launch.Host)
	if err != nil || launch.Write(caller) != nil {
		t.Fatal(err)
	}
	site.Await("/slow", 1)
	caller.Close()
	run := s.Get("/api/v1/runs").String("items.0.id")
	unread, err := s.Open("GET /api/v1/runs/"+run+"/events", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer unread.Body.Close()
	release()
	s.Await(run, "completed")
}
