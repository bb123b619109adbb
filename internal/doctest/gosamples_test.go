package doctest

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
)

// A page's whole files are checked as one package. A fragment is a function's
// body in testdata/fragment.go.txt, and may leave a variable unused.
func TestGoSamplesCompile(t *testing.T) {
	t.Parallel()
	frame, err := os.ReadFile("testdata/fragment.go.txt")
	must(t, err)
	files := token.NewFileSet()
	packages := compiledPackages(t, files)
	check := func(mayBeUnused bool, samples ...*ast.File) {
		config := types.Config{Importer: packages, Error: func(err error) {
			if fault, _ := errors.AsType[types.Error](err); !mayBeUnused || !strings.Contains(fault.Msg, "and not used") {
				t.Error(err)
			}
		}}
		_, _ = config.Check("sample", files, samples, nil) // Error has had each fault.
	}
	for _, p := range manual(t) {
		var whole []*ast.File
		for _, b := range p.blocks {
			if b.language != "go" {
				continue
			}
			source, isWhole := fmt.Sprintf("//line %s:%d\n%s", p.path, b.line+1, b.text), strings.Contains("\n"+b.text, "\npackage ")
			if !isWhole {
				source = fmt.Sprintf("%s\nfunc _() {\n%s}\n", frame, source)
			}
			file, err := parser.ParseFile(files, "", source, 0)
			must(t, err)
			if isWhole {
				whole = append(whole, file)
			} else {
				check(true, file)
			}
		}
		check(false, whole...)
	}
}

func compiledPackages(t *testing.T, files *token.FileSet) types.Importer {
	testkit.Program(t, "cmd/weir") // So that they are compiled once.
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", ".", "./node/nodetest")
	list.Dir, list.Stderr = testkit.Root(), t.Output()
	listed, err := list.Output()
	must(t, err)
	compiled := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		path, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		compiled[path] = file
	}
	return importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
}
