package coding

import (
	"cmp"
	"context"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"

	"github.com/weirflow/weir/internal/clients/git"
	"github.com/weirflow/weir/internal/clients/workshop"
	"github.com/weirflow/weir/node"
)

const workspaceNote = "workspace"

// pinned is a run's note of its workspace. Its JSON form is a stored format.
type pinned struct {
	Name string `json:"name"`
	workshop.Repository
	// From is the branch that Base was the head of.
	From  string `json:"from"`
	Base  string `json:"base"`
	Ready bool   `json:"ready,omitzero"`
	// Checking, unless empty, is the commit that a check began with. What it has changed since does not count.
	Checking string `json:"checking,omitzero"`
}

// workspace is a run's, while one job has it to itself.
type workspace struct {
	pinned
	*workshop.Place
	close func()
}

func (w *workspace) take(ctx context.Context) error {
	shop, err := workshop.From(ctx)
	if err != nil {
		return err
	} else if w.Place, err = shop.Claim(node.JobFrom(ctx).RunID, w.Source); err != nil {
		return err
	}
	w.Mirror.Env = w.Identity()
	w.close, err = w.LockTree(ctx)
	return err
}

func openWorkspace(ctx context.Context) (*workspace, error) {
	w := &workspace{}
	if _, err := workshop.From(ctx); err != nil {
		return nil, err
	} else if err := noted(ctx, workspaceNote, &w.pinned); err != nil {
		return nil, err
	} else if !w.Ready {
		return nil, failure("no_workspace", "This run has no workspace. A workspace node must come first, and really run: a test or a rerun may have stood in for it.")
	} else if err := w.take(ctx); err != nil {
		return nil, err
	}
	err := noted(ctx, workspaceNote, &w.pinned) // Another job may have had it meanwhile.
	if info, missing := os.Lstat(w.Dir); missing != nil || !info.IsDir() {
		err = failure("workspace_lost", "The run's workspace is no longer on this machine.")
	} else if err == nil && w.Checking != "" {
		err = w.endCheck(ctx)
	}
	if err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *workspace) endCheck(ctx context.Context) error {
	if err := w.Mirror.Worktree(w.Dir).Restore(ctx, w.Branch, w.Checking); err != nil {
		return err
	}
	w.Checking = ""
	return note(ctx, workspaceNote, w.pinned)
}

// head commits whatever has changed, so that nothing escapes the gates, and returns the commit.
func (w *workspace) head(ctx context.Context, message string) (string, error) {
	commit, err := w.Mirror.Worktree(w.Dir).Settle(ctx, w.Branch, cmp.Or(message, "Apply the changes of a command"))
	if err != nil {
		return "", err
	} else if descends, err := w.Mirror.Contains(ctx, commit, w.Base); err != nil || !descends { // Its diff would not be what a merge brings.
		return "", cmp.Or(err, error(failure("workspace_diverged", "The workspace is at %s, which does not descend from its base, %s.", short(commit), short(w.Base))))
	}
	return commit, nil
}

func (w *workspace) diff(ctx context.Context, commit string, mostBytes int) (*node.Diff, error) {
	diff, err := w.Mirror.Diff(ctx, w.Base, commit, mostBytes)
	diff.Repository = w.Name
	return diff, err
}

// environment is for the programs that run in it.
func (w *workspace) environment() []string {
	return append(w.Identity(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(w.Dir), "WEIR_BASE_COMMIT="+w.Base)
}

// remote is the mirror, with what it needs to reach the source. Nothing in the worktree gets that.
func (w *workspace) remote(ctx context.Context) (git.Repo, error) {
	r := w.Mirror
	r.Env = append(w.Identity(), "SSH_AUTH_SOCK="+os.Getenv("SSH_AUTH_SOCK"))
	if w.Secret == "" {
		return r, nil
	}
	token, err := node.JobFrom(ctx).Supervisor.Expand("${{ secrets." + w.Secret + " }}")
	if !strings.Contains(token, ":") {
		token = "x-access-token:" + token
	}
	r.Env = append(r.Env, "GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=http.followRedirects", "GIT_CONFIG_VALUE_0=false", "GIT_CONFIG_KEY_1=http.extraHeader",
		"GIT_CONFIG_VALUE_1=Authorization: Basic "+base64.StdEncoding.EncodeToString([]byte(token)))
	return r, err
}
