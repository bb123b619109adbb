package weir_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// anyPage answers for every site that an export names, and passes on what is for the model's mock.
type anyPage struct{}

func (anyPage) RoundTrip(req *http.Request) (*http.Response, error) {
	page := httptest.NewRecorder()
	switch req.URL.Hostname() {
	case "127.0.0.1":
		return http.DefaultTransport.RoundTrip(req)
	case "page.example":
		fmt.Fprint(page, "<h1>Tides</h1>")
	default:
		page.Header().Set("Content-Type", "application/json")
		fmt.Fprint(page, `{"results":[{"name":"Hamburg","latitude":53.55,"longitude":9.99}],"current":{"temperature_2m":18.4,"weather_code":3,"wind_speed_10m":12.2},`+
			`"daily":{"time":["2026-06-15"],"weather_code":[61],"temperature_2m_max":[19.5],"temperature_2m_min":[11]}}`)
	}
	return page.Result(), nil
}

// serveExports imports them all, and gives the configuration with which files run as they do there.
func serveExports(t *testing.T, config weir.Config) (*servertest.Client, *servertest.Reply, weir.Config) {
	app := openApp(t, config)
	noError(t, app.Start(t.Context(), weir.ServerConfig{Data: t.TempDir(), AdminToken: servertest.AdminToken}))
	site := httptest.NewServer(app.Handler())
	t.Cleanup(site.Close)
	names, err := filepath.Glob(filepath.Join(testkit.Shared(t, "flowdrop/exports"), "*", "*.yml"))
	noError(t, err)
	var files []any
	for _, name := range names {
		data, err := os.ReadFile(name)
		noError(t, err)
		if files = append(files, value.ObjectOf("name", filepath.Base(name), "text", string(data))); strings.Contains(name, "flowdrop_node_type.") {
			nodeType, err := document.Parse(data)
			noError(t, err)
			config.NodeTypes = append(config.NodeTypes, nodeType.Value.(*value.Object))
		}
	}
	config.Workflows = []*workflow.Workflow{readExport(t, "react_agent_with_tools"), readExport(t, "url_to_markdown")}
	client := &servertest.Client{T: t, URL: site.URL, Token: servertest.AdminToken}
	return client, client.Do("POST /api/v1/import", value.ObjectOf("files", files, "keep_drafts", true)).Is(http.StatusOK), config
}

func TestTheExportsImportAndRunOnAServerAsFromFiles(t *testing.T) {
	mock := modeltest.Start(t)
	client, report, config := serveExports(t, withMock(mock, modeltest.Kinds[0], weir.Config{Transport: anyPage{}}))
	app := openApp(t, config)
	const page = "https://page.example/"
	says := []modeltest.Reply{modeltest.Say("Arr!")}
	fetches := []modeltest.Reply{modeltest.Use("http_request_get", `{"url": "`+page+`"}`), modeltest.Say("done")}
	cases := map[string]struct {
		message string
		inputs  map[string]any
		answers []any
		model   []modeltest.Reply
	}{
		"level_0_1_echo":                      {message: "Hi"},
		"level_1_3_pick_your_transform":       {message: "Hi", answers: []any{"uppercase"}},
		"level_2_7_style_controlled_ai_reply": {message: "Hi", answers: []any{"pirate"}, model: says},
		"level_2_8_translator":                {},
		"level_3_9_url_summariser":            {answers: []any{page}, model: says},
		"lets_create_a_reasoner":              {message: "2+3?", model: []modeltest.Reply{modeltest.Use("adder", `{"values": [2, 3]}`), modeltest.Say("5")}},
		"url_to_markdown":                     {inputs: map[string]any{"url": page}},
		"bench_5_react_agent":                 {inputs: map[string]any{"url": page}, model: fetches},
		"aincient_weather":                    {inputs: map[string]any{"location": "Hamburg"}},
		"workshop_one_ai_call":                {message: "Hi", model: says},
		"fact_check_fixer":                    {},
	}
	callID := regexp.MustCompile(`call_\d+`) // The mock counts them across runs.
	shown := func(outputs *value.Object) string { return callID.ReplaceAllString(outputs.Text("message"), "") }
	var others []string
	for _, item := range report.Body.List("items") {
		item := item.(*value.Object)
		id := item.Text("id")
		if item.Text("outcome") != "imported" || item.Has("repairs") {
			others = append(others, fmt.Sprint(id, " ", item.Text("outcome"), " ", len(item.List("repairs")), " ", len(item.List("missing"))))
		}
		if item.Text("kind") != "workflow" || item.Text("outcome") != "imported" || id == "react_agent_with_tools" { // It needs a session, and gets one as bench_5_react_agent's child.
			continue
		}
		c, known := cases[id]
		if delete(cases, id); !known {
			t.Fatalf("%s has no case", id)
		}
		answer := func(n int) any { return append(c.answers, true, true, true)[n] } // The rest are gates.
		mock.Script(c.model...)
		run, err := app.Run(t.Context(), readExport(t, id), weir.Input{Message: c.message, Values: c.inputs})
		noError(t, err)
		asked := 0
		for ; len(run.Questions) > 0; asked++ {
			answerTheQuestion(t, run, answer(asked))
		}
		mock.Script(c.model...)
		launch := value.ObjectOf("inputs", c.inputs, "message", c.message)
		if c.message == "" {
			launch.Delete("message")
		}
		if c.inputs == nil {
			launch.Delete("inputs")
		}
		runID := client.Do("POST /api/v1/workflows/"+id+"/runs", launch).Is(http.StatusAccepted).String("id")
		for n := range asked {
			question := client.Until("/api/v1/runs/"+runID, "questions.#", "1").String("questions.0.id")
			client.Do("POST /api/v1/questions/"+question+"/answer", value.ObjectOf("value", answer(n))).Is(http.StatusOK)
		}
		equal(t, []any{id, run.Status, client.Await(runID, "completed").At("outputs")}, []any{id, "completed", run.Outputs})
		ran := 0
		for _, job := range client.Get("/api/v1/runs/" + runID + "/jobs").Body.List("items") {
			if job := job.(*value.Object); job.Text("status") == "completed" {
				if ran++; strings.HasPrefix(job.Text("node_id"), "chat_output") {
					equal(t, shown(job.Object("outputs")), shown(run.Results.Object(job.Text("node_id"))))
				}
			}
		}
		equal(t, []any{id, ran}, []any{id, run.Results.Len()})
	}
	equal(t, len(cases), 0)
	equal(t, strings.Join(others, ", "), " skipped 0 0,  skipped 0 0, aincient_operator_agent_loop draft 0 4, flowdrop_chat_processor_v2 draft 0 1, "+
		"lets_create_a_reasoner imported 1 0, react_agent_with_tools imported 2 0, scheduled_validator refused 0 0, scheduled_validator draft 0 2")

	for _, id := range []string{"aincient_weather", "lets_create_a_reasoner", "react_agent_with_tools", "fact_check_fixer"} {
		short := client.Get("/api/v1/workflows/" + id + "/export").String("text")
		client.Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("text", short)})).Has("items.0.outcome", `"unchanged"`)
	}
}
