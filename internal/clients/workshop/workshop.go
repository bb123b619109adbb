// Package workshop is the folder in which a host's runs have their worktrees, and
// the repositories and agents that they may use there.
package workshop

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/node"
)

// Workshop makes nothing on the disk until it is used.
type Workshop struct {
	Registry
	log  *slog.Logger
	open func() (*folder, error)

	mu     sync.Mutex
	opened *folder
}

type folder struct {
	dir, home string
	temporary bool
	witness   *proc.Witness
}

// New returns the one in a folder, or for "" in a temporary one.
func New(dir string, registry Registry, log *slog.Logger) *Workshop {
	w := &Workshop{Registry: registry, log: log}
	w.open = func() (_ *folder, err error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.opened == nil {
			w.opened, err = openFolder(dir)
		}
		return w.opened, err
	}
	return w
}

func openFolder(dir string) (_ *folder, err error) {
	f := &folder{temporary: dir == ""}
	if f.temporary {
		f.dir, err = os.MkdirTemp("", "weir-work-")
	} else {
		f.dir, err = filepath.Abs(dir)
	}
	for _, part := range []string{claims, trees, mirrors} {
		if err == nil {
			err = os.MkdirAll(filepath.Join(f.dir, part), 0o700)
		}
	}
	if err == nil {
		f.home, err = homeOf(f.dir)
	}
	processes := filepath.Join(f.dir, "processes")
	if err == nil {
		err = proc.AwaitOrphans(processes)
	}
	if err == nil {
		f.witness, err = proc.NewWitness(processes)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// homeOf names a folder once and for all, even if two processes start on it together.
func homeOf(dir string) (string, error) {
	fresh, path := strings.ToLower(rand.Text()[:12]), filepath.Join(dir, "home")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		draft := path + "." + fresh
		defer os.Remove(draft)
		if err := os.WriteFile(draft, []byte(fresh+"\n"), 0o600); err != nil {
			return "", err
		} else if err := os.Link(draft, path); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	home, err := os.ReadFile(path)
	return strings.TrimSpace(string(home)), err
}

// Home names the folder. Its first call returns only once the children of a
// process that died there have ended.
func (w *Workshop) Home() (string, error) {
	f, err := w.open()
	if err != nil {
		return "", err
	}
	return f.home, nil
}

// Witness is for each child that is started.
func (w *Workshop) Witness() (*proc.Witness, error) {
	f, err := w.open()
	if err != nil {
		return nil, err
	}
	return f.witness, nil
}

// Close removes a temporary one.
func (w *Workshop) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if f := w.opened; f != nil {
		if _ = f.witness.Close(); f.temporary {
			_ = removeTree(f.dir)
		}
		w.opened = nil
	}
}

type key struct{}

// Lend returns a context in which [From] finds it.
func (w *Workshop) Lend(ctx context.Context) context.Context { return context.WithValue(ctx, key{}, w) }

// From refuses where the operator does not let nodes start programs.
func From(ctx context.Context) (*Workshop, error) {
	if w, lent := ctx.Value(key{}).(*Workshop); lent {
		return w, nil
	}
	return nil, &node.Error{Code: "commands_not_allowed", Message: "Nodes may not start programs here. The operator allows that with --allow-commands."}
}
