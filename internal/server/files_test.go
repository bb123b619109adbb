package server_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func noise(size int64) io.Reader { return io.LimitReader(rand.NewChaCha8([32]byte{}), size) }

func hashOf(content io.Reader) string {
	hash := sha256.New()
	_, _ = io.Copy(hash, content) // A part has another hash.
	return fmt.Sprintf(`"%x"`, hash.Sum(nil))
}

// relay publishes a workflow that fetches a file, waits for an answer, and has a child send it on to be hashed.
func relay(c *servertest.Client, size int64) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Method == http.MethodGet {
			_, _ = io.Copy(w, noise(size))
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, hashOf(req.Body))
	}))
	c.T.Cleanup(site.Close)
	in := strings.NewReplacer("SITE", site.URL).Replace
	c.Publish(in(`{id: send, confirm: false, inputs: {file: put.body}, nodes: {put: {type: http_request, config: {url: "SITE", method: PUT, timeout: 300}}}, outputs: {hash: put.json}}`))
	c.Publish(in(`
id: relay
confirm: false
nodes:
  get: {type: http_request, config: {url: "SITE", response_type: file, timeout: 300}}
  ask: {type: confirmation}
  send: {type: flowdrop_workflow_send}
edges: [get.trigger -> ask.trigger, ask.True -> send.trigger, get.file -> send.file]
outputs: {hash: send.hash, file: get.file}`))
}

func agree(c *servertest.Client) {
	c.T.Helper()
	c.Do("POST /api/v1/questions/"+c.Until("/api/v1/questions?status=pending", "items.#", "1").String("items.0.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
}

func TestAFileOutlivesACrashAndReachesAChildAndARerun(t *testing.T) {
	testkit.Covers(t, "H31")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		const size = 33<<20 + 1 // It is past the limit of a response that is read.
		p, want := servertest.Spawn(t, db), hashOf(noise(size))
		relay(p.Client, size)
		id := p.Run("relay", "{}").Has("status", `"paused"`).String("id")
		p.Revive()
		agree(p.Client)
		file := p.Await(id, "completed").Has("outputs.hash", want).String("outputs.file.file_id")
		p.Do("POST /api/v1/runs/"+id+"/rerun", `{"node": "send", "wait": true}`).Has("outputs.hash", want).Has("outputs.file.file_id", strconv.Quote(file))
		if got := hashOf(strings.NewReader(p.Get("/api/v1/files/" + file).Text)); got != want {
			t.Errorf("the download has the hash %s, want %s", got, want)
		}
	})
}

// BenchmarkRelayOfAGigabyte reports the peak resident memory of the real binary (H31). Use -benchtime 1x.
func BenchmarkRelayOfAGigabyte(b *testing.B) {
	const size = 1 << 30
	want := hashOf(noise(size))
	for name, database := range map[string]func(testing.TB) string{"sqlite": func(testing.TB) string { return "" }, "postgres": testkit.Postgres} {
		b.Run(name, func(b *testing.B) {
			p := servertest.Spawn(b, database(b), "--max-wait", "10m")
			relay(p.Client, size)
			for b.Loop() {
				id := p.Run("relay", "{}").Has("status", `"paused"`).String("id")
				agree(p.Client)
				p.Await(id, "completed").Has("outputs.hash", want)
			}
			b.ReportMetric(peakMiB(b, p), "MiB-peak")
		})
	}
}

func peakMiB(b *testing.B, p *servertest.Process) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid))
	if err != nil {
		b.Skip("the peak is read from Linux's /proc")
	}
	kib, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kib / 1024
}
