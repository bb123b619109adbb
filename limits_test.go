package weir_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A figure in the table is followed by a comment that names its constant.
var documentedLimit = regexp.MustCompile(`([\d,]*\d)(?: (\w+?)s?)?<!--([\w/]+)\.(\w+)-->`)

var limitUnits = strings.NewReplacer(
	"KiB", "(1<<10)", "MiB", "(1<<20)", "GiB", "(1<<30)", "second", "1", "minute", "60", "hour", "3600", "day", "86400", "year", "(365*86400)",
	"time.Second", "1", "time.Minute", "60", "time.Hour", "3600",
)

// constantsIn gives the expressions of a package's constants, by name.
func constantsIn(t *testing.T, dir string) map[string]string {
	paths, _ := filepath.Glob(dir + "/*.go")
	found := map[string]string{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declared := range file.Decls {
			if group, ok := declared.(*ast.GenDecl); ok && group.Tok == token.CONST {
				for _, spec := range group.Specs {
					for i, expression := range spec.(*ast.ValueSpec).Values {
						found[spec.(*ast.ValueSpec).Names[i].Name] = types.ExprString(expression)
					}
				}
			}
		}
	}
	return found
}

func TestTheTableOfLimitsHasTheCodesFigures(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("docs/security.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "## Limits")
	figures := documentedLimit.FindAllStringSubmatch(table, -1)
	if unchecked := regexp.MustCompile(`.*\d.*`).FindString(documentedLimit.ReplaceAllString(table, "")); unchecked != "" || len(figures) == 0 {
		t.Errorf("a figure names no constant: %s", unchecked)
	}
	packages := map[string]map[string]string{}
	for _, figure := range figures {
		stated, unit, dir, name := strings.ReplaceAll(figure[1], ",", ""), figure[2], figure[3], figure[4]
		if packages[dir] == nil {
			packages[dir] = constantsIn(t, dir)
		}
		if unit != "" {
			stated += "*" + unit
		}
		same, err := types.Eval(token.NewFileSet(), nil, token.NoPos, limitUnits.Replace(stated+" == "+packages[dir][name]))
		if err != nil || same.Value.String() != "true" {
			t.Errorf("docs/security.md has %s, and the code %q (%v)", figure[0], packages[dir][name], err)
		}
	}
}
