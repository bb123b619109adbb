package weir

import (
	"context"
	"io"

	"github.com/weirflow/weir/node"
)

// Files keeps the files of the runs that the app drives in memory. Give a new one
// in [Input.Values], and open one that [node.FileOf] finds in a run's outputs.
// They are in a temporary folder, until [Run.RemoveFiles] or [App.Close].
func (a *App) Files() node.Files { return a.runner.Engine.Files }

// RemoveFiles deletes the files that the run was given, and those that it and its
// sub-workflows made. A program that runs for long calls it when it has read them.
func (r *Run) RemoveFiles() error { return r.driven.RemoveFiles() }

// StoreFile puts a file in the started server's database, for the data of an
// [Event]. It is deleted after a day, unless a run has started with it.
func (a *App) StoreFile(ctx context.Context, name, mediaType string, content io.Reader) (node.File, error) {
	s := a.server.Load()
	if s == nil {
		return node.File{}, ErrNotStarted
	}
	return s.Service.Files().Create(ctx, name, mediaType, content)
}
