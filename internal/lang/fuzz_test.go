package lang_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/value"
)

// fuzz checks that any source gives a placed syntax error, a runtime error or a workflow value.
func fuzz(f *testing.F, engine string, seeds ...string) {
	if engine != jsonPath {
		for _, c := range readCases(f, filepath.Join("testdata", engine+".jsonl")) {
			f.Add(c.Text("expression"))
		}
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	data := parse(f, `{"n":3,"text":"abc","list":[3,1,2],"map":{"a":1,"b":2},"grid":[[1,2],[3,4]],"nil":null,
		"user":{"name":"Ada","age":36.5},"html":"<é>","ids":{"30":"x","k":{}},"at":"2024-02-29T23:05:09Z"}`)
	f.Fuzz(func(t *testing.T, source string) {
		e, err := lang.Compile(engine, source)
		if err != nil {
			if mistake, ok := errors.AsType[*lang.SyntaxError](err); !ok || mistake.Line < 1 || mistake.Column < 1 {
				t.Fatalf("the error %v has no place", err)
			}
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		result, _ := e.Eval(ctx, data, lang.Options{Now: clock})
		if _, err := value.From(result); err != nil || value.TypeOf(result) == "" {
			t.Fatalf("the result %#v is not a value: %v", result, err)
		}
	})
}

func FuzzTwig(f *testing.F) { fuzz(f, twig) }

func FuzzExpressionLanguage(f *testing.F) {
	fuzz(f, el, "sum(map(sort(list, v => -v), (v, k) => v * k))", "date_diff(at, date_modify(now(), 'next friday'), 'hours')",
		"unique(pluck(grid, '0'))", "replace(format('%5.1f', round(user.age, 1)), '.', json_encode(ids))", "slice(...[text, 1, -1])")
}

func FuzzPropertyPath(f *testing.F) { fuzz(f, property) }

func FuzzJSONPath(f *testing.F) {
	fuzz(f, jsonPath, "$..*", "$.grid[::-1][0,-1]", "$.ids.30", "$[?length(@) > 2 && !(@.a == $.n || count(@.*) < 1)]",
		"$[?match(@, 'a.*') || !search(value(@..name), 'd')]", "$['user'][?@ != null].a-b", "$[?!@.a]", "$[?length(value(@.*)) >= 1e2]")
}
