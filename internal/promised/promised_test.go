package promised_test

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

var update = flag.Bool("update", false, "add what is new to promised.txt")

func TestWhatIsPromisedIsThereAndWhatIsThereIsPromised(t *testing.T) {
	present := slices.Concat(goAPI(t), routes(t), flags(t))
	slices.Sort(present)
	listed, err := os.ReadFile("promised.txt")
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(listed), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(present, line) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	for _, line := range present {
		if !slices.Contains(promised, line) && !*update {
			t.Errorf("new, and promised for good once -update lists it: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile("promised.txt", []byte(strings.Join(slices.Compact(present), "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

var wildcard = regexp.MustCompile(`\{[^}]*\}`)

func routes(t *testing.T) (lines []string) {
	for _, route := range servertest.Start(t, servertest.Options{}).Router.Routes() {
		lines = append(lines, "route "+wildcard.ReplaceAllString(route.Path, "*")+" "+route.Method)
	}
	return lines
}

var (
	helpOfFlag    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`)
	helpOfCommand = regexp.MustCompile(`(?m)^  ([a-z][\w-]*) +[A-Z]`)
)

func flags(t *testing.T, command ...string) []string {
	help, err := exec.Command(testkit.Program(t, "cmd/weir"), append(command, "--help")...).Output()
	if err != nil {
		t.Fatal(err)
	}
	name := strings.Join(append([]string{"command weir"}, command...), " ")
	lines := []string{name}
	_, own, _ := strings.Cut(string(help), "\nFlags:")
	for _, found := range helpOfFlag.FindAllStringSubmatch(own, -1) {
		if found[1] != "--help" {
			lines = append(lines, name+" "+found[1])
		}
	}
	_, below, _ := strings.Cut(string(help), "\nAvailable Commands:")
	for _, found := range helpOfCommand.FindAllStringSubmatch(below, -1) {
		if found[1] != "help" && found[1] != "completion" {
			lines = append(lines, flags(t, append(slices.Clip(command), found[1])...)...)
		}
	}
	return lines
}

func goAPI(t *testing.T) (lines []string) {
	for _, dir := range []string{".", "value", "workflow", "node", "node/nodetest"} {
		paths, _ := filepath.Glob(filepath.Join(testkit.Root(), dir, "*.go"))
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			ast.Inspect(file, dropParameterNames)
			for _, declaration := range file.Decls {
				for _, line := range exported(declaration) {
					lines = append(lines, "go "+file.Name.Name+"."+line)
				}
			}
		}
	}
	return lines
}

func dropParameterNames(n ast.Node) bool {
	if signature, is := n.(*ast.FuncType); is {
		for _, list := range []*ast.FieldList{signature.Params, signature.Results} {
			if list == nil {
				continue
			}
			var bare []*ast.Field
			for _, field := range list.List {
				bare = append(bare, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(len(field.Names), 1))...)
			}
			list.List = bare
		}
	}
	return true
}

// exported gives an interface as one line, since a method more would break those who implement it.
func exported(declaration ast.Decl) (lines []string) {
	if f, is := declaration.(*ast.FuncDecl); is {
		name := f.Name.Name
		if f.Recv != nil {
			name = strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*") + "." + name
		}
		if f.Name.IsExported() && ast.IsExported(name) {
			lines = append(lines, name+" "+types.ExprString(f.Type))
		}
		return lines
	}
	group := declaration.(*ast.GenDecl)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				if line := name.Name + " " + group.Tok.String(); name.IsExported() && group.Tok == token.CONST && i < len(spec.Values) {
					lines = append(lines, line+" = "+types.ExprString(spec.Values[i]))
				} else if name.IsExported() {
					lines = append(lines, line)
				}
			}
		case *ast.TypeSpec:
			if spec.Name.IsExported() {
				lines = append(lines, typeLines(spec)...)
			}
		}
	}
	return lines
}

func typeLines(spec *ast.TypeSpec) []string {
	fields, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return []string{spec.Name.Name + " type " + types.ExprString(spec.Type)}
	}
	lines := []string{spec.Name.Name + " type struct"}
	for _, field := range fields.Fields.List {
		if field.Names == nil {
			lines = append(lines, spec.Name.Name+" embeds "+types.ExprString(field.Type))
		}
		for _, name := range field.Names {
			if name.IsExported() {
				lines = append(lines, spec.Name.Name+"."+name.Name+" "+types.ExprString(field.Type))
			}
		}
	}
	return lines
}
