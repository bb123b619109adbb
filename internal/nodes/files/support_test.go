package files_test

import (
	"bytes"
	"io"
	"log/slog"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB) *weir.App {
	app, err := weir.Open(weir.Config{Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	t.Cleanup(func() { must(t, app.Close()) })
	return app
}

func store(t testing.TB, app *weir.App, mediaType string, data []byte) node.File {
	file, err := app.Files().Create(t.Context(), "given", mediaType, bytes.NewReader(data))
	must(t, err)
	return file
}

// call runs one node, with one input and one output. said is its error or its warnings.
func call(t testing.TB, app *weir.App, kind, config, in string, given any, out string) (result any, said string) {
	t.Helper()
	w, err := workflow.Parse("one.yaml", []byte("{inputs: {given: one."+in+"}, nodes: {one: {type: "+kind+", config: {"+config+"}}}, outputs: {result: one."+out+"}}"))
	must(t, err)
	run, err := app.Run(t.Context(), w, weir.Input{Values: map[string]any{"given": given}})
	if run == nil {
		t.Fatal(err)
	} else if err != nil {
		return nil, err.Error()
	}
	for _, warning := range run.Warnings {
		said += warning.Message + "\n"
	}
	return run.Outputs.Get("result"), said
}

// reading is a file and its rows, which are empty for a failure. says is a part of the error or of the warnings, and else there are none.
type reading struct{ name, config, file, rows, says string }

func check(t *testing.T, kind string, cases ...reading) {
	app := open(t)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			rows, said := call(t, app, kind, c.config, "file", store(t, app, "", []byte(c.file)), "rows")
			if got := strings.TrimPrefix(value.JSON(rows), "null"); got != c.rows {
				t.Errorf("got  %.600s\nwant %s", got, c.rows)
			}
			if !strings.Contains(said, c.says) || c.says == "" && said != "" {
				t.Errorf("it says %q, want %q", said, c.says)
			}
		})
	}
}

func contentOf(t testing.TB, app *weir.App, v any) string {
	t.Helper()
	file, isFile := node.FileOf(v)
	if !isFile {
		t.Fatalf("%v is no file", v)
	}
	content, err := app.Files().Open(t.Context(), file)
	must(t, err)
	defer content.Close()
	data, err := io.ReadAll(content)
	must(t, err)
	return string(data)
}

func parse(t testing.TB, text string) any {
	v, err := value.ParseJSON([]byte(text))
	must(t, err)
	return v
}
