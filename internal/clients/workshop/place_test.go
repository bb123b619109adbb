package workshop_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/weirflow/weir/internal/clients/workshop"
	"github.com/weirflow/weir/internal/testkit"
)

func TestAFolderThatNoRunMadeIsNeitherTakenNorRemoved(t *testing.T) {
	testkit.Covers(t, "DUR-22")
	shop := workshop.New(t.TempDir(), nil, slog.New(slog.DiscardHandler))
	defer shop.Close()
	own, err := shop.Claim("own", "source")
	if err != nil {
		t.Fatal(err)
	}
	foreign := filepath.Join(filepath.Dir(own.Dir), "foreign")
	if err := errors.Join(os.Mkdir(own.Dir, 0o700), os.Mkdir(foreign, 0o700)); err != nil {
		t.Fatal(err)
	}
	if _, err := shop.Claim("own", "source"); err != nil {
		t.Errorf("a run cannot return to its own folder: %v", err)
	}
	if _, err := shop.Claim("foreign", "source"); err == nil {
		t.Error("a run has claimed a folder that was there before it")
	}
	shop.Clear("foreign")
	if err := shop.Tidy(func(string) (bool, error) { return true, nil }); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(filepath.Dir(foreign)); len(left) != 1 || left[0].Name() != "foreign" {
		t.Errorf("the folders %v are left, want only the foreign one", left)
	}
}
