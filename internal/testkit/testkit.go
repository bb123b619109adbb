// Package testkit holds what the project's own tests share.
package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Covers records that the test proves the given rules. The rule ledger counts
// them if the test passes.
func Covers(t *testing.T, rules ...string) {
	t.Helper()
	for _, rule := range rules {
		t.Attr("covers", rule)
	}
}

// packageDir is read before any test can leave it. The source's own path is unknown under -trimpath.
var packageDir, _ = os.Getwd()

// Root returns the project's root folder.
func Root() string {
	dir := packageDir
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

// Shared returns the path of a reference file, kept in the folder "shared"
// beside the project.
func Shared(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(Root(), "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		Unavailable(t, "../shared/"+path)
	}
	return full
}

// Unavailable skips a test that needs something this machine lacks. In CI,
// where every test must run, it fails the test instead.
func Unavailable(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must provide %s", what)
	}
	t.Skipf("needs %s", what)
}
