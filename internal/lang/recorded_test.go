package lang_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

// differences holds the reference cases that Weir answers otherwise on purpose,
// with its answer. docs/expressions.md lists them.
var differences = map[string]map[string]string{lang.ExpressionLanguage: {
	`user.name`:                `"Ada"`,
	`items[0].title`:           `"Widget"`,
	`user?.name`:               `"Ada"`,
	`user.name ?? 'anonymous'`: `"Ada"`,
}}

// ownDifferences is the same for the cases in testdata.
var ownDifferences = map[string]string{
	// PHP guesses at these, and Weir refuses them.
	`{{ '2024-01-15 10:00 IST'|date('c') }}`: "runtime error",
	`{{ 'a' b-and 'c' }}`:                    "runtime error",
	// PHP refuses these, and Weir reads them as meant.
	`{{ (() => 7)|invoke }}`:        `"7"`,
	`{{ {"k#{n}": 1}|keys|first }}`: `"k3"`,
	`n not   in list`:               `false`,
}

func readCases(t testing.TB, path string) []*value.Object {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var cases []*value.Object
	for line := range bytes.Lines(file) {
		cases = append(cases, parse(t, string(line)).(*value.Object))
	}
	if len(cases) == 0 {
		t.Fatalf("%s has no cases", path)
	}
	return cases
}

func parse(t testing.TB, text string) any {
	t.Helper()
	v, err := value.ParseJSON([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// checkRecorded compares JSON text, so that key order and 10 against 10.0 count.
func checkRecorded(t *testing.T, path string, differences map[string]string) {
	for i, c := range readCases(t, path) {
		engine, source := c.Text("engine"), c.Text("expression")
		want := value.JSON(c.Get("result"))
		if c.Has("error") {
			want = c.Text("error") + " error"
		}
		if ours, differs := differences[source]; differs {
			if ours == want {
				t.Errorf("%s is listed as a difference, and is none", source)
			}
			want = ours
		}
		result, err := lang.Evaluate(t.Context(), engine, source, c.Get("context"), lang.Options{})
		got := value.JSON(result)
		if _, isSyntax := errors.AsType[*lang.SyntaxError](err); isSyntax {
			got = "syntax error"
		} else if err != nil {
			got = "runtime error"
		}
		if got != want {
			t.Errorf("line %d: %s\n got %s (%v)\nwant %s", i+1, source, got, err, want)
		}
	}
}

var recordedEngines = []string{lang.Twig, lang.ExpressionLanguage, lang.PropertyPath}

func TestReferenceCases(t *testing.T) {
	for _, engine := range recordedEngines {
		t.Run(engine, func(t *testing.T) {
			checkRecorded(t, testkit.Shared(t, "expressions/"+engine+".jsonl"), differences[engine])
		})
	}
}

func TestOwnRecordedCases(t *testing.T) {
	for _, engine := range recordedEngines {
		t.Run(engine, func(t *testing.T) { checkRecorded(t, filepath.Join("testdata", engine+".jsonl"), ownDifferences) })
	}
}
