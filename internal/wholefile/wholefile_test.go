package wholefile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/weirflow/weir/internal/wholefile"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	holds := func(want string, mode fs.FileMode) {
		t.Helper()
		data, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(filepath.Dir(path))
		if info, err := os.Stat(path); err != nil || string(data) != want || info.Mode().Perm() != mode || len(entries) != 1 {
			t.Fatalf("the file holds %q (%v, %v), among %v; want %q alone, with the mode %v", data, info, err, entries, want, mode)
		}
	}
	for _, mode := range []fs.FileMode{wholefile.Private, 0o664} {
		if err := wholefile.Write(path, []byte(mode.String()), mode); err != nil {
			t.Fatal(err)
		}
		holds(mode.String(), mode)
	}
	err := wholefile.Fill(path, wholefile.Private, func(file io.Writer) error {
		_, _ = io.WriteString(file, "half")
		return io.ErrUnexpectedEOF
	})
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Fatalf("a write that failed gave %v", err)
	}
	holds("-rw-rw-r--", 0o664)
}
