package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/service"
)

// readFiles reads these files, and the documents that lie directly in these folders.
func readFiles(paths []string) (files []service.File, err error) {
	for _, path := range paths {
		names := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if names, err = documentsIn(path); err != nil {
				return nil, err
			} else if names == nil {
				return nil, fmt.Errorf("%s holds no .yaml, .yml or .json file", path)
			}
		}
		for _, name := range names {
			data, err := readFile(name)
			if err != nil {
				return nil, err
			}
			files = append(files, service.File{Name: name, Data: data})
		}
	}
	return files, nil
}

func documentsIn(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() && isDocument(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// reportImport says what became of a file, and returns whether it was taken.
func reportImport(w io.Writer, result v1.Imported) bool {
	report(w, result.Problems)
	if result.Error != "" {
		say(w, "%s: refused: %s", result.File, result.Error)
	} else if result.Version > 0 {
		say(w, "%s: %s, as version %d of %s", result.File, result.Outcome, result.Version, result.ID)
	} else {
		say(w, "%s: %s, as the %s %s", result.File, result.Outcome, result.Kind, result.ID)
	}
	return result.Error == ""
}
