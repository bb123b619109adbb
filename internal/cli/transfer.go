package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// createFile stores a file where the run will find it.
type createFile func(ctx context.Context, name, mediaType string, content io.Reader) (node.File, error)

// send takes "-" for standard input.
func (create createFile) send(ctx context.Context, path string) (*value.Object, error) {
	source, name := os.Stdin, ""
	if path != "-" {
		var err error
		if source, err = os.Open(path); err != nil {
			return nil, err
		}
		defer source.Close()
		name = filepath.Base(path)
	}
	if info, err := source.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder", path)
	}
	file, err := create(ctx, name, "", source)
	return file.Value(), err
}

func (r *remote) upload(_ context.Context, name, _ string, content io.Reader) (node.File, error) {
	var file v1.StoredFile
	err := r.send(http.MethodPost, "/files?"+queryOf("name", name).Encode(), "application/octet-stream", io.NopCloser(content), 0, &file)
	return node.File(file), err
}

// checkSaves refuses, before the run, what could not be saved after it.
func checkSaves(saves []string, outputs []workflow.Port) error {
	for _, pair := range saves {
		name, path, _ := strings.Cut(pair, "=")
		if path == "" {
			return fmt.Errorf("--save %q must be OUTPUT=PATH", pair)
		} else if !slices.ContainsFunc(outputs, func(p workflow.Port) bool { return p.Name == name }) {
			return fmt.Errorf("--save: the workflow has no output %q", name)
		} else if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("--save %s: there is no folder %s", name, filepath.Dir(path))
		}
	}
	return nil
}

// save writes the outputs that --save names, and tells of the files that go with the process.
func (r *runner) save(ctx context.Context, files node.Files, outputs *value.Object) error {
	unsaved := outputs.Clone()
	for _, pair := range r.saves {
		name, path, _ := strings.Cut(pair, "=")
		unsaved.Delete(name)
		var found []node.File
		engine.FilesIn(outputs.Get(name), func(file node.File) { found = append(found, file) })
		info, err := os.Stat(path)
		isFolder := err == nil && info.IsDir()
		if len(found) == 0 {
			return fmt.Errorf("--save: the output %q holds no file", name)
		} else if len(found) > 1 && !isFolder {
			return fmt.Errorf("--save: the output %q holds %d files, so %s must be a folder", name, len(found), path)
		}
		for _, file := range found {
			target, mode := path, os.O_TRUNC
			if isFolder { // The name may be a stranger's choice, so it replaces nothing.
				if target, mode = filepath.Join(path, file.Name), os.O_EXCL; file.Name != filepath.Base(file.Name) || !filepath.IsLocal(file.Name) {
					return fmt.Errorf("--save %s: the file's name is %q, so give it a path of its own", name, file.Name)
				}
			}
			if err := saveFile(ctx, files, file, target, mode); err != nil {
				return fmt.Errorf("--save %s: %w", name, err)
			}
			say(r.stderr, "Saved %s.", target)
		}
	}
	for name, v := range unsaved.All() {
		var hasFile bool
		if engine.FilesIn(v, func(node.File) { hasFile = true }); hasFile {
			say(r.stderr, "The output %q has a file, which is not kept. Keep it with --save %s=PATH.", name, name)
		}
	}
	return nil
}

func saveFile(ctx context.Context, files node.Files, file node.File, path string, mode int) error {
	content, err := files.Open(ctx, file)
	if err != nil {
		return err
	}
	defer content.Close()
	target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, content)
	return errors.Join(err, target.Close())
}
