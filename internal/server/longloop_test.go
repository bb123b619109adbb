package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

// madeItems has each round make an item of 2 KB, and return one of the body's outputs.
func madeItems(count int, result string) string {
	return fmt.Sprintf(`
id: w
nodes:
  list: {type: range, config: {end: %d}}
  each: {type: foreach}
  body: {type: data_mapper, inputs: [i], outputs: {number: i, item: "i ~ '%s'"}}
edges: [list.items -> each.items, each.current_item -> body.i, body.%s -> each.loop_back]`, count, noiseText(2000), result)
}

// listedItems goes through the items of 2 KB that one response lists.
func listedItems(t testing.TB, count int) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		text, before := noiseText(2000), "["
		for i := range count {
			if _, err := fmt.Fprintf(w, `%s{"number": %d, "text": "%s"}`, before, i+1, text); err != nil {
				return
			}
			before = ","
		}
		fmt.Fprint(w, "]")
	}))
	t.Cleanup(site.Close)
	return `
id: w
confirm: false
nodes:
  list: {type: http_request, config: {url: "` + site.URL + `"}}
  each: {type: foreach}
  body: {type: data_mapper, inputs: [item], outputs: {number: item.number}}
edges: [list.json -> each.items, each.current_item -> body.item, body.number -> each.loop_back]`
}

// runToItsEnd waits however long that takes.
func runToItsEnd(c *servertest.Client) *servertest.Reply {
	c.T.Helper()
	for id := c.Launch("w", "{}"); ; time.Sleep(20 * time.Millisecond) {
		if run := c.Get("/api/v1/runs/" + id); run.At("ended_at") != nil {
			return run
		}
	}
}

// openPage asks for what the run's page does when it opens and the loop's body is picked, and counts the bytes.
func openPage(c *servertest.Client, run *servertest.Reply) (size int) {
	c.T.Helper()
	for _, part := range []string{"", "/workflow", "/jobs?brief=true", "/jobs?brief=true&node=body", "/jobs?from=2&limit=1"} {
		size += len(c.Get("/api/v1/runs/" + run.String("id") + part).Text)
	}
	return size
}

func TestALongLoopsJournalGrowsInStepAndItsPageDoesNot(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "H31")
	s := servertest.Start(t, servertest.Options{})
	measure := func(count int) (stored, page int) {
		s.Publish(listedItems(t, count))
		run := runToItsEnd(s.Client).Has("status", `"completed"`).Has("nodes.2.completed", strconv.Itoa(count))
		at := "/api/v1/runs/" + run.String("id")
		s.Get(at+"/jobs?brief=true").Has("items.#", "50").Has("items.1.inputs", "{}").Has("items.1.outputs", "null").Has("next", "50")
		s.Get(at+"/jobs?no_inputs=true").Has("items.1.inputs", "{}").Has("items.1.outputs.current_item.number", "1")
		s.Get(at+"/jobs?from=1&limit=1").Has("items.0.inputs.items.#", strconv.Itoa(count)).Has("items.0.outputs.current_item.number", "1")
		return len(s.Get(at + "/events").Text), openPage(s.Client, run)
	}
	stored, page := measure(50)
	if moreStored, largerPage := measure(200); moreStored > 5*stored || largerPage > page*3/2 {
		t.Errorf("with four times the items, the journal grew from %d to %d bytes, and the page from %d to %d", stored, moreStored, page, largerPage)
	}
}

func TestAListPastTheLimitFailsItsRunAlone(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "H31")
	s := servertest.Start(t, servertest.Options{Options: local.Options{MaxBody: 64 << 10}})
	s.Publish(listedItems(t, 100))
	openPage(s.Client, runToItsEnd(s.Client).Has("error.code", `"response_too_large"`).Has("error.node_id", `"list"`))
	s.Publish(madeItems(100, "item"))
	runToItsEnd(s.Client).Has("status", `"completed"`)
}

// BenchmarkLongLoop reports the peak resident memory of the real binary, the run's page included (H31). Use -benchtime 1x.
func BenchmarkLongLoop(b *testing.B) {
	for _, c := range []struct{ name, workflow, failure string }{
		{"made/5000", madeItems(5_000, "number"), ""},
		{"made/50000", madeItems(50_000, "number"), ""},
		{"collected/5000", madeItems(5_000, "item"), ""},
		{"collected/50000", madeItems(50_000, "item"), ""},
		{"listed/5000", listedItems(b, 5_000), ""},
		{"listed/50000", listedItems(b, 50_000), "response_too_large"},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := servertest.Spawn(b, "")
			p.Publish(c.workflow)
			var run *servertest.Reply
			for b.Loop() {
				if run = runToItsEnd(p.Client); run.String("error.code") != c.failure {
					b.Fatal(run.Text)
				}
			}
			began := time.Now()
			openPage(p.Client, run)
			b.ReportMetric(time.Since(began).Seconds(), "s-page")
			b.ReportMetric(peakMiB(b, p), "MiB-peak")
		})
	}
}
