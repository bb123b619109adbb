package workshop

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/weirflow/weir/internal/clients/git"
)

// The parts of the folder. A run's claim is a file that names its mirror. It is
// made before the run's tree and branch, and removed after them (DUR-22).
const claims, trees, mirrors = "claims", "trees", "mirrors"

// Place is one run's worktree and branch, in Weir's own copy of a repository.
type Place struct {
	Mirror      git.Repo
	Dir, Branch string
	claim       string
}

func (f *folder) place(runID, mirror string) (*Place, error) {
	if !filepath.IsLocal(runID) || filepath.Base(runID) != runID {
		return nil, fmt.Errorf("%q is not a run's id", runID)
	}
	return &Place{
		Mirror: git.Repo{GitDir: filepath.Join(f.dir, mirrors, filepath.Base(mirror)+".git"), Witness: f.witness},
		Dir:    filepath.Join(f.dir, trees, runID), Branch: "weir/" + runID, claim: filepath.Join(f.dir, claims, runID),
	}, nil
}

// Claim returns a run's place for a source. The worktree need not be there yet.
func (w *Workshop) Claim(runID, source string) (*Place, error) {
	f, err := w.open()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(source))
	mirror := hex.EncodeToString(sum[:8])
	p, err := f.place(runID, mirror)
	if err != nil {
		return nil, err
	}
	_, noTree := os.Lstat(p.Dir) // Before the claim is read, since another job of the run may be making both.
	if claimed, err := os.ReadFile(p.claim); string(claimed) == mirror {
		return p, nil
	} else if noTree == nil && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is in the way of the run's workspace, and Weir did not make it", p.Dir)
	}
	return p, os.WriteFile(p.claim, []byte(mirror), 0o600)
}

func lock(ctx context.Context, path string) (unlock func(), err error) {
	l := flock.New(path)
	if _, err := l.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, errors.Join(context.Cause(ctx), err)
	}
	return func() { _ = l.Unlock() }, nil
}

// LockTree has the run's jobs take turns at its worktree.
func (p *Place) LockTree(ctx context.Context) (unlock func(), err error) {
	return lock(ctx, p.claim+lockSuffix)
}

const lockSuffix = ".lock"

// WithMirror has all runs take turns at fetching, merging and making worktrees.
func (p *Place) WithMirror(ctx context.Context, use func() error) error {
	unlock, err := lock(ctx, p.Mirror.GitDir+lockSuffix)
	if err != nil {
		return err
	}
	defer unlock()
	return use()
}

// Empty removes the worktree and the branch.
func (p *Place) Empty(ctx context.Context) error {
	if err := removeTree(p.Dir); err != nil {
		return err
	}
	return p.WithMirror(ctx, func() error { return p.Mirror.ForgetWorktree(ctx, p.Dir, p.Branch) })
}

// removeTree follows no link, and also takes the folders that a tool has made read-only.
func removeTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// Clear removes what a run has claimed. What it cannot, the next [Workshop.Tidy] tries again.
func (w *Workshop) Clear(runID string) {
	if err := w.clear(runID); err != nil {
		w.log.Error("cannot remove a run's workspace", "run_id", runID, "error", err)
	}
}

func (w *Workshop) clear(runID string) error {
	w.mu.Lock()
	f := w.opened
	w.mu.Unlock()
	if f == nil {
		return nil
	}
	mirror, err := os.ReadFile(filepath.Join(f.dir, claims, runID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	p, err := f.place(runID, string(mirror))
	if err == nil {
		err = p.Empty(context.Background())
	}
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(p.claim+lockSuffix), os.RemoveAll(p.claim))
}

// Tidy clears the places of the runs that have ended without doing so.
func (w *Workshop) Tidy(hasEnded func(runID string) (bool, error)) error {
	f, err := w.open()
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Join(f.dir, claims))
	for _, claim := range entries {
		if filepath.Ext(claim.Name()) == lockSuffix {
			continue
		} else if ended, err := hasEnded(claim.Name()); err != nil {
			return err
		} else if ended {
			w.Clear(claim.Name())
		}
	}
	return err
}
