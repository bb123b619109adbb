// Package git works on Weir's own copy of a repository, and on its worktrees, through the git command.
package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/node"
)

const (
	// longestCall allows for a first fetch (DUR-16).
	longestCall = 30 * time.Minute
	mostOutput  = 16 << 20
)

// settings keep git from running anything, and from leaving anything running.
var settings = []string{
	"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "commit.gpgSign=false", "-c", "core.quotePath=false",
	"-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false",
}

// Repo is a repository, or one worktree of it. Git is always told where both
// are, so that it never finds some other repository above them.
type Repo struct {
	GitDir string
	// Tree is empty for a bare one.
	Tree    string
	Env     []string
	Witness *proc.Witness
}

// failure is an exit code other than 0.
type failure struct {
	code int
	said *node.Error
}

func (f failure) Error() string { return f.said.Message }
func (f failure) Unwrap() error { return f.said }

func exitedWith(err error, code int) bool {
	f, is := errors.AsType[failure](err)
	return is && f.code == code
}

func (r Repo) stream(ctx context.Context, stdin string, stdout io.Writer, args ...string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, longestCall, &node.Error{Code: "timeout", Message: fmt.Sprintf("git %s took longer than %v.", args[0], longestCall)})
	defer cancel()
	stderr := &proc.Tail{Limit: 2000}
	command := proc.Command{Path: "git", Args: slices.Concat(settings, args), Dir: r.Tree, Stderr: stderr, Grace: time.Second, Witness: r.Witness}
	command.Env = append(slices.Clip(r.Env), "GIT_DIR="+r.GitDir, "GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=file:git:http:https:ssh", "LC_ALL=C")
	if r.Tree != "" {
		command.Env = append(command.Env, "GIT_WORK_TREE="+r.Tree)
	}
	switch code, err := proc.Run(ctx, command, stdin, stdout); {
	case errors.Is(err, exec.ErrNotFound):
		return &node.Error{Code: "git_missing", Message: "A workspace needs git 2.38 or later, and there is no git on the PATH."}
	case err != nil || code == 0:
		return err
	default:
		return failure{code, &node.Error{Code: "git_failed", Message: fmt.Sprintf("git %s failed: %s", args[0], strings.TrimSpace(stderr.Text(ctx)))}}
	}
}

// run returns what git prints, also if it fails.
func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	out := &proc.Head{Limit: mostOutput}
	err := r.stream(ctx, "", out, args...)
	if err == nil && out.Cut {
		err = &node.Error{Code: "git_failed", Message: fmt.Sprintf("git %s printed more than %d MB.", args[0], mostOutput>>20)}
	}
	return strings.TrimSpace(string(out.Kept)), err
}

func (r Repo) do(ctx context.Context, commands ...[]string) error {
	for _, args := range commands {
		if _, err := r.run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// Contains reports whether a commit is, or descends from, another.
func (r Repo) Contains(ctx context.Context, commit, ancestor string) (bool, error) {
	_, err := r.run(ctx, "merge-base", "--is-ancestor", ancestor, commit)
	if exitedWith(err, 1) {
		return false, nil
	}
	return err == nil, err
}

func (r Repo) commit(ctx context.Context, tree, message string, parents ...string) (string, error) {
	args, id := []string{"commit-tree", tree}, &proc.Head{Limit: 100}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	err := r.stream(ctx, strings.ReplaceAll(strings.TrimSpace(message), "\x00", "")+"\n", id, args...)
	return strings.TrimSpace(string(id.Kept)), err
}

// notInBranch has git's rules for a ref's name, and what would read as an option or as no branch.
var notInBranch = regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|(^|/)\.|\.lock(/|$)|[/.]$|^[-/+]|^(HEAD|@|)$|^refs/`)

// CheckBranch refuses what is not a branch's name (DUR-14).
func CheckBranch(name string) error {
	if len(name) > 200 || notInBranch.MatchString(name) {
		return fmt.Errorf("%.200q is not the name of a branch", name)
	}
	return nil
}

var overSSH = regexp.MustCompile(`^(\w[\w.-]*@)?\w[\w.-]*:[^:]`)

// CheckSource refuses what is not a repository's address.
func CheckSource(source string) error {
	address, err := url.Parse(source)
	switch {
	case strings.ContainsAny(source, "\x00\r\n"):
	case filepath.IsAbs(source), !strings.Contains(source, "://") && overSSH.MatchString(source):
		return nil
	case err != nil || !slices.Contains([]string{"file", "git", "http", "https", "ssh"}, address.Scheme) || strings.HasPrefix(address.Host, "-"):
	case address.User != nil && (address.Scheme != "ssh" || strings.Contains(address.User.String(), ":")):
		return errors.New("its address holds a password or a token, which other programs could read; name a secret for that instead")
	default:
		return nil
	}
	return errors.New("its source is neither an absolute path, nor an address such as https://HOST/PATH or git@HOST:PATH")
}
