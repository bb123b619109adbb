package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/wholefile"
	"github.com/weirflow/weir/workflow"
)

// undoSuffix names the copy of a file from before its last fix.
const undoSuffix = ".undo"

// rewritten returns a file's text as it is, and with the edits that led to after.
func rewritten(stderr io.Writer, path string, after *workflow.Workflow) (was, is []byte, err error) {
	if was, err = readFile(path); err != nil {
		return nil, nil, err
	}
	is, lostComments, err := edit.Rewrite(path, was, after)
	for _, comment := range lostComments {
		say(stderr, "%s: this comment goes with what is removed: %s", path, comment)
	}
	return was, is, err
}

// replaceFile gives a file new content all at once, with the permissions of the file like. A link stays one.
func replaceFile(path, like string, data []byte) error {
	info, err := os.Stat(like)
	if err != nil {
		return err
	} else if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return wholefile.Write(path, data, info.Mode().Perm())
}

// replaceUndoably keeps what the file held beside it.
func replaceUndoably(path string, was, is []byte) error {
	if err := replaceFile(path+undoSuffix, path, was); err != nil {
		return failed(err)
	} else if err := replaceFile(path, path, is); err != nil {
		return failed(err)
	}
	return nil
}

// undoFix swaps a file with its copy, so that edits made since the fix are not lost either.
func undoFix(path string) error {
	earlier, err := os.ReadFile(path + undoSuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is nothing to undo: %s%s does not exist", path, undoSuffix)
	}
	current, unread := os.ReadFile(path) // Whole, however it has grown.
	if err := errors.Join(err, unread); err != nil {
		return err
	}
	return replaceUndoably(path, current, earlier)
}
