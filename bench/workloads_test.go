package bench_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

// workloads has each one's inputs and result, for an n of 1.
var workloads = []struct{ name, inputs, result string }{
	{"chain10", `{"n": 1}`, "11"}, {"effects3", `{"n": 1}`, "4"}, {"fanout8", `{"n": 1}`, "44"},
	{"loop1000", `{"n": 1, "items": [` + strings.Repeat("1,", 999) + `1]}`, "2000"},
}

func serve(t testing.TB, db string) *servertest.Server {
	stub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var n int
		_, _ = fmt.Fscanf(req.Body, `{"n":%d}`, &n)
		ms, _ := strconv.Atoi(req.FormValue("ms"))
		time.Sleep(time.Duration(ms) * time.Millisecond)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"n":%d}`, n+1)
	}))
	t.Cleanup(stub.Close)
	s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
	s.Do("PUT /api/v1/variables/STUB", value.ObjectOf("value", stub.URL)).Is(http.StatusOK)
	for _, w := range workloads {
		text, err := os.ReadFile("workflows/" + w.name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		s.Publish("id: " + w.name + "\n" + string(text))
	}
	return s
}

func launch(s *servertest.Server, name, inputs string) *servertest.Reply {
	return s.Do("POST /api/flowdrop/workflow/"+name+"/run", `{"wait": true, "inputs": `+inputs+`}`).Is(http.StatusOK)
}

func TestEachWorkloadGivesItsResultAndKeepsItsHistory(t *testing.T) {
	s := serve(t, "")
	for _, w := range workloads {
		run := launch(s, w.name, w.inputs).Has("data.outputs.n", w.result).String("data.pipelineId")
		s.Get("/api/v1/runs/"+run+"/jobs").Has("items.3.status", `"completed"`)
	}
}

// BenchmarkWorkloads is for profiles. The callers and the stub share its process.
func BenchmarkWorkloads(b *testing.B) {
	for _, database := range []string{"sqlite", "postgres"} {
		for _, w := range workloads {
			b.Run(database+"/"+w.name, func(b *testing.B) {
				var db string
				if database == "postgres" {
					db = testkit.Postgres(b)
				}
				s := serve(b, db)
				b.SetParallelism(16)
				b.ReportAllocs()
				b.ResetTimer()
				b.RunParallel(func(each *testing.PB) {
					for each.Next() {
						launch(s, w.name, w.inputs)
					}
				})
			})
		}
	}
}
