// Package wholefile writes files that a crash or a power cut leaves either as they were, or whole.
package wholefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Private is the mode of a file that only its owner may use.
const Private fs.FileMode = 0o600

// Write is [Fill] for content that is at hand.
func Write(path string, data []byte, mode fs.FileMode) error {
	return Fill(path, mode, func(file io.Writer) error {
		_, err := file.Write(data)
		return err
	})
}

// Fill has write fill a file beside path, which takes that name once it is on the disk.
func Fill(path string, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".weir-*.partial")
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err)
	} else if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	err = write(file)
	if err == nil && mode != Private { // It is made private, and some mounted volumes refuse any change of mode.
		err = file.Chmod(mode)
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return Rename(file.Name(), path)
}

// Rename is [os.Rename] that outlives a power cut, where a folder can be synced.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(to)); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
	return nil
}
