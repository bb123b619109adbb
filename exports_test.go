package weir_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/workflow"
)

const exportPrefix = "flowdrop_workflow.flowdrop_workflow."

func openApp(t testing.TB, config weir.Config) *weir.App {
	t.Helper()
	app, err := weir.Open(config)
	noError(t, err)
	t.Cleanup(func() { noError(t, app.Close()) })
	return app
}

func readExport(t *testing.T, id string) *workflow.Workflow {
	t.Helper()
	w, err := workflow.ReadFile(testkit.Shared(t, "flowdrop/exports/workflows/"+exportPrefix+id+".yml"))
	noError(t, err)
	return w
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inEveryFormat runs a check on an export, and on what it converts to.
func inEveryFormat(t *testing.T, id string, check func(*testing.T, *workflow.Workflow)) {
	original := readExport(t, id)
	t.Run("unedited", func(t *testing.T) { check(t, original) })
	for _, format := range []workflow.Format{workflow.Short, workflow.FlowDrop, workflow.Drupal} {
		t.Run(string(format), func(t *testing.T) {
			data, err := openApp(t, weir.Config{}).Convert(original, format)
			noError(t, err)
			w, err := workflow.Parse("converted", data)
			noError(t, err)
			check(t, w)
		})
	}
}

func TestEchoExport(t *testing.T) {
	inEveryFormat(t, "level_0_1_echo", func(t *testing.T, w *workflow.Workflow) {
		run, err := openApp(t, weir.Config{}).Run(t.Context(), w, weir.Input{Message: "Hello FlowDrop"})
		noError(t, err)
		if got := run.Results.Object("chat_output.1").Text("message"); got != "Hello FlowDrop" {
			t.Errorf("message %q", got)
		}
	})
}

func TestPickYourTransformExport(t *testing.T) {
	inEveryFormat(t, "level_1_3_pick_your_transform", func(t *testing.T, w *workflow.Workflow) {
		run, err := openApp(t, weir.Config{}).Run(t.Context(), w, weir.Input{Message: "Hi there"})
		noError(t, err)
		if run.Status != weir.Paused || len(run.Questions) != 1 {
			t.Fatalf("%s with the questions %v", run.Status, run.Questions)
		}
		noError(t, run.Answer(t.Context(), run.Questions[0].ID, "uppercase"))
		if got := run.Results.Object("chat_output.1").Text("message"); got != "HI THERE" {
			t.Errorf("message %q", got)
		}
	})
}

func TestTranslatorExport(t *testing.T) {
	testkit.Covers(t, "CMP-6")
	run, err := openApp(t, weir.Config{}).Run(t.Context(), readExport(t, "level_2_8_translator"), weir.Input{})
	noError(t, err)
	if run.Status != weir.Completed || run.Results.Len() != 0 {
		t.Errorf("%s with %v", run.Status, run.Results)
	}
}

func TestURLToMarkdownExport(t *testing.T) {
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Hi</h1>") }))
	defer page.Close()
	inEveryFormat(t, "url_to_markdown", func(t *testing.T, w *workflow.Workflow) {
		app := openApp(t, weir.Config{AllowHosts: []string{page.Listener.Addr().String()}})
		run, err := app.Run(t.Context(), w, weir.Input{Values: map[string]any{"url": page.URL}})
		noError(t, err)
		for name, want := range map[string]any{"status_code": int64(200), "markdown": "# Hi", "success": true, "body": "<h1>Hi</h1>"} {
			if got := run.Outputs.Get(name); got != want {
				t.Errorf("%s = %#v, want %#v", name, got, want)
			}
		}
	})
}

func TestEveryExportLacksNothingButNodeTypes(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "flowdrop/exports/workflows"), exportPrefix+"*"))
	if len(files) < 16 {
		t.Fatalf("only %d exports", len(files))
	}
	app := openApp(t, weir.Config{})
	for _, file := range files {
		w, err := workflow.ReadFile(file)
		noError(t, err)
		if others := slices.DeleteFunc(app.Validate(w), func(p workflow.Problem) bool {
			return p.Severity == workflow.Warning || p.Code == "R9_NODE_TYPE_UNKNOWN"
		}); len(others) > 0 {
			t.Error(others)
		}
	}
}
