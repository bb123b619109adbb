// Crosscheck type-checks the weir command for other systems, such as
// windows/amd64. It skips the bodies of other modules' functions and generates
// no code, so it takes seconds where a build takes minutes.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	for _, system := range os.Args[1:] {
		if err := check(system); err != nil {
			log.Fatalf("Weir does not compile for %s:\n%v", system, err) //nolint:gosec // Its user typed that.
		}
	}
}

// listed is a package as `go list` describes it.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	Module          struct{ Main bool }

	checked map[string]*types.Package
}

func (p *listed) Import(path string) (*types.Package, error) {
	return p.checked[cmp.Or(p.ImportMap[path], path)], nil
}

func check(system string) error {
	goos, goarch, _ := strings.Cut(system, "/")
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap,Module", "./cmd/weir")
	list.Env, list.Stderr = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"), os.Stderr
	output, err := list.Output()
	if err != nil {
		return err
	}
	checked, positions := map[string]*types.Package{"unsafe": types.Unsafe}, token.NewFileSet()
	for packages := json.NewDecoder(bytes.NewReader(output)); packages.More(); { // Each comes after its imports.
		p := &listed{checked: checked}
		if err := packages.Decode(p); err != nil {
			return err
		} else if checked[p.ImportPath] != nil {
			continue
		}
		if checked[p.ImportPath], err = p.check(positions, goarch); err != nil {
			return fmt.Errorf("%s: %w", p.ImportPath, err)
		}
	}
	return nil
}

func (p *listed) check(positions *token.FileSet, goarch string) (checked *types.Package, faults error) {
	var files []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	config := types.Config{
		Importer: p, Sizes: types.SizesFor("gc", goarch), IgnoreFuncBodies: !p.Module.Main,
		Error: func(err error) { faults = errors.Join(faults, err) },
	}
	checked, _ = config.Check(p.ImportPath, positions, files, nil) // Its error is the first of the faults.
	return checked, faults
}
