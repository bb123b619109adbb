// Package agenttest has a real git repository and a scripted coding agent.
package agenttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
)

// Agent returns the path of the command mockagent.
func Agent(t testing.TB) string { return testkit.Program(t, "internal/testkit/agenttest/mockagent") }

// Checkout is somebody's, who is at work on another branch than main.
type Checkout struct {
	t   testing.TB
	Dir string
}

// NewCheckout makes one whose main has the file README.
func NewCheckout(t testing.TB) *Checkout {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		testkit.Unavailable(t, "git")
	}
	c := &Checkout{t, filepath.Join(t.TempDir(), "shop")}
	if err := os.Mkdir(c.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	c.Sh(`git init -qb main && echo first >README && git add . && git commit -qm First && git switch -qc mine && echo unsaved >>README && echo mine >notes`)
	return c
}

// Sh runs a script there, and returns what it prints.
func (c *Checkout) Sh(script string) string {
	c.t.Helper()
	sh := exec.Command("sh", "-ec", script) //nolint:gosec // The tests write it.
	sh.Dir, sh.Env = c.Dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=Owner", "GIT_AUTHOR_EMAIL=owner@example.com", "GIT_COMMITTER_NAME=Owner", "GIT_COMMITTER_EMAIL=owner@example.com")
	printed, err := sh.CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s: %v: %s", script, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

// Prints checks what a script prints.
func (c *Checkout) Prints(script, want string) {
	c.t.Helper()
	if got := c.Sh(script); got != want {
		c.t.Errorf("%s prints\n%s\nwant\n%s", script, got, want)
	}
}

// Untouched checks that its owner would notice nothing but for main.
func (c *Checkout) Untouched() {
	c.t.Helper()
	c.Prints(`git status --short --branch; cat README; git for-each-ref --format='%(refname)'; git worktree list | wc -l | tr -d ' '`,
		"## mine\n M README\n?? notes\nfirst\nunsaved\nrefs/heads/main\nrefs/heads/mine\n1")
}
