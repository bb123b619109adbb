package git

import (
	"os"
	"path/filepath"
	"time"
)

// longestLock is far more than a living git holds the lock of a ref, or of the configuration.
const longestLock = 5 * time.Second

// unlockTree removes what a killed git has left in a worktree that nobody else is using.
func (r Repo) unlockTree() {
	_ = os.Remove(filepath.Join(r.GitDir, "index.lock"))
	_ = os.Remove(filepath.Join(r.GitDir, "HEAD.lock"))
}

// unlockShared does so for files that all worktrees share. A program in another may hold their locks for a moment.
func (r Repo) unlockShared(files ...string) {
	common, began := r.GitDir, time.Now()
	if r.Tree != "" {
		common = filepath.Dir(filepath.Dir(r.GitDir))
	}
	for _, file := range files {
		lock := filepath.Join(common, file+".lock")
		for info, err := os.Stat(lock); err == nil; info, err = os.Stat(lock) {
			if max(time.Since(info.ModTime()), time.Since(began)) > longestLock {
				_ = os.Remove(lock) // Git names one that stays.
				break
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}
