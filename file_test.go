package weir_test

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/workflow"
)

func TestAProgramsFilesLastUntilTheyAreRemoved(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	app, err := weir.Open(weir.Config{MaxFileBytes: 10})
	noError(t, err)
	files, hasCode := app.Files(), func(err error, code string) bool {
		coded, ok := errors.AsType[*node.Error](err)
		return ok && coded.Code == code
	}
	w, err := workflow.Parse("copy.yaml", []byte(`{inputs: {file: read.file}, nodes: {read: {type: file_to_text}, write: {type: text_to_file}}, edges: [read.text -> write.text], outputs: {copy: write.file}}`))
	noError(t, err)
	given, err := files.Create(t.Context(), "a.txt", "", strings.NewReader("größe"))
	noError(t, err)
	run, err := app.Run(t.Context(), w, weir.Input{Values: map[string]any{"file": given}})
	noError(t, err)
	made, _ := node.FileOf(run.Outputs.Get("copy"))
	content, err := files.Open(t.Context(), made)
	noError(t, err)
	if text, _ := io.ReadAll(content); string(text) != "größe" || made.Size != 7 {
		t.Errorf("%+v holds %q", made, text)
	}
	noError(t, errors.Join(content.Close(), run.RemoveFiles()))
	for _, file := range []node.File{given, made} {
		if _, err := files.Open(t.Context(), file); !hasCode(err, "file_not_found") {
			t.Errorf("opening the removed %s: %v", file.Name, err)
		}
	}
	if _, err := files.Create(t.Context(), "", "", strings.NewReader("eleven long")); !hasCode(err, "file_too_large") {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := files.Create(t.Context(), "", "", iotest.ErrReader(io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("from a broken source: %v", err)
	}
	if _, err := app.StoreFile(t.Context(), "", "", strings.NewReader("")); !errors.Is(err, weir.ErrNotStarted) {
		t.Errorf("with no server: %v", err)
	}
	noError(t, app.Close())
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
