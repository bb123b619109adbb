package git

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/weirflow/weir/node"
)

// ErrMoved says that a branch has moved since it was fetched.
var ErrMoved = errors.New("the branch has moved")

// Init makes the bare repository, or completes it. It has no remote, so that nothing in a worktree pushes by habit.
func (r Repo) Init(ctx context.Context) error {
	r.unlockShared("config", "HEAD")
	return r.do(ctx, []string{"init", "--quiet", "--bare", "--template="})
}

// DefaultBranch is the one that the source's HEAD names.
func (r Repo) DefaultBranch(ctx context.Context, source string) (string, error) {
	listed, err := r.run(ctx, "ls-remote", "--symref", "--", source, "HEAD")
	named, _, _ := strings.Cut(listed, "\t")
	branch, found := strings.CutPrefix(named, "ref: refs/heads/")
	if err == nil && !found {
		err = &node.Error{Code: "no_branch", Message: "The repository has no commit yet, or no default branch. Name a branch."}
	}
	return branch, err
}

// Fetch copies a branch, and returns its commit. It is for one caller at a time.
func (r Repo) Fetch(ctx context.Context, source, branch string) (string, error) {
	const fetched = "refs/weir/fetched"
	r.unlockShared(fetched, "shallow")
	_, err := r.run(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--update-shallow", "--", source, "+refs/heads/"+branch+":"+fetched)
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		return "", &node.Error{Code: "no_branch", Message: fmt.Sprintf("The repository has no branch %q.", branch)}
	} else if err != nil {
		return "", err
	}
	return r.run(ctx, "rev-parse", "--verify", fetched+"^{commit}")
}

// Merge makes a commit of two, and touches no file and no branch. A conflict is an error that lists its files.
func (r Repo) Merge(ctx context.Context, into, commit, message string) (string, error) {
	printed, err := r.run(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", into, commit)
	tree, files, _ := strings.Cut(strings.TrimSuffix(printed, "\x00"), "\x00")
	if exitedWith(err, 1) && files != "" {
		return "", Conflict(strings.Split(files, "\x00"))
	} else if err != nil {
		return "", err
	}
	return r.commit(ctx, tree, message, into, commit)
}

// Conflict lists the files that a merge could not settle.
type Conflict []string

func (c Conflict) Error() string { return "both have changed " + strings.Join(c, ", ") }

// Push moves a branch of the source forward to a commit, or makes it. It never forces.
func (r Repo) Push(ctx context.Context, source, commit, branch string) error {
	report, err := r.run(ctx, "push", "--porcelain", "--", source, commit+":refs/heads/"+branch)
	switch {
	case err == nil:
		return nil
	case strings.Contains(report, "branch is currently checked out"):
		return &node.Error{Code: "branch_checked_out", Message: fmt.Sprintf("%q is checked out in the repository, and Weir leaves a checkout alone. "+
			"Switch it to another branch, or let git update it: git config receive.denyCurrentBranch updateInstead", branch)}
	case strings.Contains(report, "[rejected]"), strings.Contains(err.Error(), "cannot lock ref"), strings.Contains(report, "incorrect old value"):
		return ErrMoved
	case strings.Contains(report, "[remote rejected]"):
		_, reason, _ := strings.Cut(report, "[remote rejected] ")
		reason, _, _ = strings.Cut(reason, "\n")
		return &node.Error{Code: "push_refused", Message: fmt.Sprintf("The repository refused the push %s. %v", reason, err)}
	}
	return err
}
