package manual_test

import (
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/agenttest"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/smtptest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// readExamples returns each node's section of testdata/examples.md.
func readExamples(t *testing.T) map[string]string {
	examples := map[string]string{}
	for _, section := range strings.Split(read(t, "testdata/examples.md"), "\n## ")[1:] {
		id, text, _ := strings.Cut(section, "\n")
		examples[id] = strings.ReplaceAll(strings.TrimSpace(text), "\n```\n", "\n```\n\n")
	}
	return examples
}

func TestEveryNodeHasAnExampleThatRuns(t *testing.T) {
	page := read(t, filepath.Join(testkit.Root(), "docs", "sub-workflows.md"))
	shout, err := workflow.Parse("shout.yaml", []byte(yamlBlock.FindStringSubmatch(page)[1]))
	must(t, err)
	installShopProgram(t)
	t.Setenv("WEIR_REPOSITORY_SHOP", agenttest.NewCheckout(t).Dir)
	t.Setenv("WEIR_AGENT_CODER", fmt.Sprintf("SESSIONS=%q %q", t.TempDir(), agenttest.Agent(t)))
	mock := modeltest.New(t.Errorf)
	app, err := weir.Open(weir.Config{
		Providers: []weir.Provider{{Name: "openai", Kind: "openai", BaseURL: "https://" + modelHost + "/v1", APIKey: modeltest.Key}},
		Models:    weir.DefaultModels{Chat: "openai/mock", Embedding: "openai/mock", Moderation: "openai/mock", Rerank: "openai/mock"},
		Workflows: []*workflow.Workflow{shout}, AnswerURL: func(id string) string { return "https://weir.example/" + id },
		SMTP:        weir.SMTP(smtptest.Start(t, smtptest.Options{}).Settings()),
		Credentials: connectorCredentials,
		Transport:   shop{mock}, AllowCommands: true, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})
	must(t, err)
	defer app.Close()
	examples, kinds := readExamples(t), builtInTypes(t)
	t.Chdir(t.TempDir()) // Some examples make files.
	for _, kind := range kinds {
		t.Run(kind.ID, func(t *testing.T) {
			check := func(t *testing.T) { runExample(t, app, mock, kind.ID, examples[kind.ID]) }
			if kind.Category == "timing" {
				synctest.Test(t, check)
			} else {
				check(t)
			}
		})
		delete(examples, kind.ID)
	}
	for id := range examples {
		t.Errorf("the example %q is of no node", id)
	}
}

var (
	yamlBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	fact      = regexp.MustCompile("(inputs|message|event|answer|calls|says|gives) `([^`]*)`")
)

func runExample(t *testing.T, app *weir.App, mock *modeltest.Mock, id, text string) {
	source := yamlBlock.FindStringSubmatch(text)
	if source == nil {
		t.Fatal("add an example to testdata/examples.md")
	}
	w, err := workflow.Parse(id+".yaml", []byte(source[1]))
	must(t, err)
	if problems := app.Validate(w); len(problems) > 0 {
		t.Fatal(problems)
	}
	if !slices.ContainsFunc(w.Nodes, func(n workflow.Node) bool { return n.Type == id }) {
		t.Fatal("the example does not use its node")
	}
	facts := map[string]string{}
	for _, found := range fact.FindAllStringSubmatch(text, -1) {
		facts[found[1]] = found[2]
	}
	if tool, arguments, calls := strings.Cut(facts["calls"], " "); calls {
		mock.Script(modeltest.Use(tool, arguments))
	}
	if facts["says"] != "" {
		mock.Script(modeltest.Say(facts["says"]))
	}
	inputs, _ := parse(t, facts["inputs"]).(*value.Object)
	run, err := app.Run(t.Context(), w, weir.Input{Values: maps.Collect(inputs.All()), Message: facts["message"], Event: parse(t, facts["event"])})
	must(t, err)
	if len(run.Questions) > 0 {
		must(t, run.Answer(t.Context(), run.Questions[0].ID, parse(t, facts["answer"])))
	}
	if got := value.JSON(run.Outputs); got != facts["gives"] || run.Status != weir.Completed || len(run.Warnings) > 0 {
		t.Errorf("%s with %s and the warnings %v, want %s", run.Status, got, run.Warnings, facts["gives"])
	}
}

func parse(t *testing.T, text string) any {
	if text == "" {
		return nil
	}
	v, err := value.ParseJSON([]byte(text))
	must(t, err)
	return v
}

const modelHost = "models.example"

// shop stands in for the services that the examples call.
type shop struct{ models *modeltest.Mock }

func (s shop) RoundTrip(req *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	if req.URL.Host == modelHost {
		s.models.ServeHTTP(response, req)
		return response.Result(), nil
	}
	if req.URL.String() == "https://example.com/mcp" {
		return answerMCP(req), nil
	}
	if answer, known := connectorAnswers[req.Method+" "+req.URL.String()]; known {
		response.Header().Set("Content-Type", "application/json")
		fmt.Fprint(response, answer)
		return response.Result(), nil
	}
	if call := req.Method + " " + req.URL.String(); call != "GET https://example.com/stock" && call != "POST https://example.com/jobs" && call != "POST https://example.com/orders" {
		return nil, fmt.Errorf("unexpected %s", call)
	}
	response.Header().Set("Content-Type", "application/json")
	fmt.Fprint(response, `{"count": 3}`)
	return response.Result(), nil
}
