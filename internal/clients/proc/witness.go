package proc

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Witness is a file that is locked for as long as this process, or a group that it has started, is alive.
type Witness struct{ file *os.File }

// NewWitness makes one in a folder.
func NewWitness(dir string) (*Witness, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "")
	if err == nil {
		_, err = tryLock(file)
	}
	return &Witness{file}, err
}

// Close is for when all of its groups have ended.
func (w *Witness) Close() error { return errors.Join(w.file.Close(), os.Remove(w.file.Name())) }

// AwaitOrphans returns once the groups of the processes that died with a witness in a folder have ended.
// A witness that outlasts a watchdog's work is that of a living process.
func AwaitOrphans(dir string) error {
	const longest = 5 * time.Second
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	end := time.Now().Add(longest)
	for _, entry := range entries {
		file, failure := os.Open(filepath.Join(dir, entry.Name()))
		if failure != nil {
			continue // Another process has just removed it.
		}
		ended, failure := tryLock(file)
		for ; !ended && failure == nil && time.Now().Before(end); ended, failure = tryLock(file) {
			time.Sleep(10 * time.Millisecond)
		}
		if file.Close(); ended {
			_ = os.Remove(file.Name())
		}
		err = errors.Join(err, failure)
	}
	return err
}
