package git_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/clients/git"
	"github.com/weirflow/weir/internal/testkit/agenttest"
)

// A power cut, or the kill of a whole container, gives git no time to remove its locks.
func TestTheLocksOfAKilledGitHoldUpNothing(t *testing.T) {
	const branch = "weir/run"
	source := agenttest.NewCheckout(t).Dir
	for _, lock := range []string{"config", "refs/weir/fetched", "refs/heads/" + branch, "packed-refs", "worktrees/run/index", "worktrees/run/HEAD"} {
		t.Run(lock, func(t *testing.T) {
			t.Parallel()
			ctx, tree := t.Context(), filepath.Join(t.TempDir(), "run")
			mirror := git.Repo{GitDir: t.TempDir(), Env: []string{"GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com"}}
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			fetch := func() string {
				t.Helper()
				must(mirror.Init(ctx))
				commit, err := mirror.Fetch(ctx, source, "main")
				must(err)
				return commit
			}
			base := fetch()
			must(mirror.AddWorktree(ctx, tree, branch, base))
			must(os.Remove(filepath.Join(mirror.GitDir, "refs/weir/fetched"))) // So that the next fetch writes it.
			left := filepath.Join(mirror.GitDir, lock+".lock")
			must(os.WriteFile(left, nil, 0o600))
			must(os.Chtimes(left, time.Time{}, time.Now().Add(-time.Minute)))

			fetch()
			must(os.WriteFile(filepath.Join(tree, "new"), nil, 0o600))
			commit, err := mirror.Worktree(tree).Settle(ctx, branch, "Add")
			if must(err); commit == base {
				t.Error("the change is in no commit")
			}
			must(mirror.Worktree(tree).Restore(ctx, branch, base))
			must(mirror.ForgetWorktree(ctx, tree, branch))
		})
	}
}
