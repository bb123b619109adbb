package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/node"
)

// Worktree is the one in a folder, whose name no other has.
func (r Repo) Worktree(dir string) Repo {
	r.GitDir, r.Tree = filepath.Join(r.GitDir, "worktrees", filepath.Base(dir)), dir
	return r
}

// AddWorktree checks a commit out, on a new branch.
func (r Repo) AddWorktree(ctx context.Context, dir, branch, commit string) error {
	return r.do(ctx, []string{"worktree", "add", "--quiet", "--no-track", "-b", branch, "--", dir, commit})
}

// ForgetWorktree removes a branch, and what the repository knows of a worktree whose folder is gone.
// The last worktree takes with it the branches that programs have made in any of them.
func (r Repo) ForgetWorktree(ctx context.Context, dir, branch string) error {
	if _, err := os.Stat(filepath.Join(r.GitDir, "HEAD")); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err := os.RemoveAll(r.Worktree(dir).GitDir); err != nil {
		return err
	}
	r.unlockShared("refs/heads/"+branch, "packed-refs")
	deletions := "delete refs/heads/" + branch
	if others, _ := os.ReadDir(filepath.Join(r.GitDir, "worktrees")); len(others) == 0 {
		var err error
		if deletions, err = r.run(ctx, "for-each-ref", "--format=delete %(refname)", "refs/heads"); err != nil || deletions == "" {
			return err
		}
	}
	return r.stream(ctx, deletions+"\n", io.Discard, "update-ref", "--stdin")
}

// Settle commits whatever has changed in a worktree, puts the branch there, and returns that commit.
// No other program may be using the worktree.
func (r Repo) Settle(ctx context.Context, branch, message string) (commit string, err error) {
	r.unlockTree()
	if err := r.do(ctx, []string{"add", "--all"}); err != nil {
		return "", err
	}
	tree, err := r.run(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	head, err := r.run(ctx, "rev-parse", "HEAD", "HEAD^{tree}", "--symbolic-full-name", "HEAD")
	if err != nil {
		return "", err
	}
	parts := strings.Fields(head)
	if commit = parts[0]; parts[1] != tree {
		commit, err = r.commit(ctx, tree, message, commit)
	} else if parts[2] == "refs/heads/"+branch {
		return commit, nil
	}
	if err != nil {
		return "", err
	}
	return commit, r.checkOut(ctx, branch, commit)
}

// Restore undoes all that has happened in a worktree since a commit. Ignored files stay.
func (r Repo) Restore(ctx context.Context, branch, commit string) error {
	r.unlockTree()
	if err := r.checkOut(ctx, branch, commit); err != nil {
		return err
	}
	return r.do(ctx, []string{"reset", "--quiet", "--hard", commit}, []string{"clean", "--quiet", "-ffd"})
}

func (r Repo) checkOut(ctx context.Context, branch, commit string) error {
	r.unlockShared("refs/heads/" + branch)
	return r.do(ctx, []string{"update-ref", "refs/heads/" + branch, commit}, []string{"symbolic-ref", "HEAD", "refs/heads/" + branch})
}

// Diff compares two commits, and keeps so many bytes of the patch. In a bare
// repository, no attribute that a commit brings can hide a change.
func (r Repo) Diff(ctx context.Context, base, commit string, mostBytes int) (*node.Diff, error) {
	compare := []string{"diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-renames", base, commit}
	diff := &node.Diff{Base: base, Commit: commit, Files: []node.DiffFile{}}
	counts, err := r.run(ctx, append(compare, "--numstat", "-z")...)
	for line := range strings.SplitSeq(counts, "\x00") {
		if parts := strings.SplitN(line, "\t", 3); len(parts) == 3 {
			added, _ := strconv.Atoi(parts[0])
			removed, _ := strconv.Atoi(parts[1])
			diff.Files = append(diff.Files, node.DiffFile{Path: strings.ToValidUTF8(parts[2], "\uFFFD"), Added: added, Removed: removed, Binary: parts[0] == "-"})
		}
	}
	if err != nil || mostBytes == 0 {
		return diff, err
	}
	patch := &proc.Head{Limit: mostBytes}
	err = r.stream(ctx, "", patch, append(compare, "--patch")...)
	diff.Patch, diff.Truncated = strings.ToValidUTF8(patch.Text(ctx), "\uFFFD"), patch.Cut
	return diff, err
}
