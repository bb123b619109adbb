package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

var programs sync.Map

// Program builds one of the project's commands, at one path for all test packages, so that it is linked once.
func Program(t testing.TB, dir string) string {
	t.Helper()
	path := filepath.Join(Root(), ".cache", filepath.Base(dir))
	built, _ := programs.LoadOrStore(dir, sync.OnceValue(func() error { return build(dir, path) }))
	if err := built.(func() error)(); err != nil {
		t.Fatal(err)
	}
	return path
}

func build(dir, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	build := exec.Command("go", "build", "-buildvcs=false", "-o", path, "./"+dir) //nolint:gosec // The path is ours.
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}
