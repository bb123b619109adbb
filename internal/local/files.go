package local

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
)

// files keeps files in a temporary folder, which exists from the first of them.
type files struct {
	mu  sync.Mutex
	dir string
	// paths are by file, and made lists the files by the run that made them.
	paths map[string]string
	made  map[string][]string
}

func (f *files) folder() (_ string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.dir == "" {
		f.paths, f.made = map[string]string{}, map[string][]string{}
		f.dir, err = os.MkdirTemp("", "weir-files-")
	}
	return f.dir, err
}

func (f *files) PutFile(_ context.Context, holder engine.FileHolder, file node.File, content io.Reader) error {
	dir, err := f.folder()
	if err != nil {
		return err
	}
	target, err := os.CreateTemp(dir, "")
	if err != nil {
		return err
	}
	_, err = io.Copy(target, content)
	if err = errors.Join(err, target.Close()); err != nil {
		return errors.Join(err, os.Remove(target.Name()))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.paths[file.ID] = target.Name()
	if holder.RunID != "" {
		f.made[holder.RunID] = append(f.made[holder.RunID], file.ID)
	}
	return nil
}

func (f *files) OpenFile(_ context.Context, id string) (io.ReadCloser, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.paths[id] == "" {
		return nil, fs.ErrNotExist
	}
	return os.Open(f.paths[id])
}

// remove deletes these files, and those that the runs made.
func (f *files) remove(ids, runIDs []string) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, runID := range runIDs {
		ids = append(ids, f.made[runID]...)
		delete(f.made, runID)
	}
	for _, id := range ids {
		if path := f.paths[id]; path != "" {
			delete(f.paths, id)
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func (f *files) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	_ = os.RemoveAll(f.dir) // What stays is in the system's temporary folder.
	f.dir = ""
}

// RemoveFiles deletes the files that the run was launched with, and those that it and its descendants made.
func (r *Run) RemoveFiles() error {
	var given []string
	r.root.Launch.Files(func(file node.File) { given = append(given, file.ID) })
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.runner.files.remove(given, append(r.descendants, r.ID()))
}
