package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/value"
)

const leftOutAsCases = "It holds test cases, which `weir test` runs."

var errNoWorkflow = errors.New("there is no workflow among those files")

// workflowFiles returns the workflows among a command's files and folders. A
// folder also counts as --with, since its workflows may use each other.
func (f *catalogFlags) workflowFiles(paths []string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			found, err := f.workflowsIn(path)
			if err != nil {
				return nil, err
			}
			files, f.folders = append(files, found...), append(f.folders, path)
		} else if document.IsCases(path) { // A pattern such as *.yaml takes them in.
			say(f.cmd.ErrOrStderr(), "%s: left out. %s", path, leftOutAsCases)
		} else {
			files = append(files, path)
		}
	}
	if files == nil && f.folders != nil {
		return nil, errNoWorkflow
	}
	return files, nil
}

func (f *catalogFlags) workflowsIn(dir string) (files []string, err error) {
	paths, err := documentsIn(dir)
	for _, path := range paths {
		if isOtherKind(path) {
			say(f.cmd.ErrOrStderr(), "%s: left out. It is not a workflow.", path)
		} else {
			files = append(files, path)
		}
	}
	return files, err
}

// isOtherKind reports whether a file is plainly something else, and not a workflow with a fault.
func isOtherKind(path string) bool {
	v, err := readDocument(path)
	top, _ := v.(*value.Object)
	if err != nil || isWorkflow(top) {
		return false
	}
	namedAsConfiguration := strings.Count(filepath.Base(path), ".") > 1 // As in weir.form.leave.yml.
	return namedAsConfiguration || catalog.IsNodeType(top) || openapi.IsDocument(top) || isMigration(top)
}

func isWorkflow(top *value.Object) bool { return top.Has("nodes") || top.Object("data").Has("nodes") }

func isMigration(top *value.Object) bool { return top.List("operations") != nil }
