package lang_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

const (
	twig     = lang.Twig
	el       = lang.ExpressionLanguage
	property = lang.PropertyPath
	jsonPath = lang.JSONPath
)

func clock() time.Time { return time.Date(2024, 3, 15, 14, 30, 0, 0, time.UTC) }

func compile(t testing.TB, engine, source string) *lang.Expression {
	t.Helper()
	e, err := lang.Compile(engine, source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return e
}

// gives checks a result against JSON, with data as JSON too.
func gives(t *testing.T, engine, source, data, want string) {
	t.Helper()
	got, err := lang.Evaluate(t.Context(), engine, source, parse(t, data), lang.Options{Now: clock})
	if err != nil || value.JSON(got) != want {
		t.Errorf("%s %s: got %s, %v; want %s", engine, source, value.JSON(got), err, want)
	}
}

// fails checks that source compiles, and then fails with a message that has want in it.
func fails(t *testing.T, engine, source, data, want string) {
	t.Helper()
	_, err := compile(t, engine, source).Eval(t.Context(), parse(t, data), lang.Options{})
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s %s: got the error %v; want %q", engine, source, err, want)
	}
}

func refuses(t *testing.T, engine, source, want string) {
	t.Helper()
	_, err := lang.Compile(engine, source)
	if _, ok := errors.AsType[*lang.SyntaxError](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("%s %.80s: got the error %v; want %q", engine, source, err, want)
	}
}

func TestPathsQueryTheDataAndProgramsNameIt(t *testing.T) {
	testkit.Covers(t, "LANG-1", "LANG-4")
	gives(t, property, "0", `["a"]`, `"a"`)
	gives(t, jsonPath, "$", `7`, `7`)
	gives(t, property, "data", `7`, `null`)
	gives(t, el, "a + 1", `{"a":1}`, `2`)
	gives(t, twig, "{{ a }}", `{"a":1}`, `"1"`)
	gives(t, el, "data + 1", `7`, `8`)
	gives(t, el, "data", `null`, `null`)
	gives(t, el, "data", `false`, `false`)
	gives(t, el, "data", `"[1]"`, `"[1]"`)
	gives(t, twig, "{{ data is defined }}", `{"a":1}`, `""`)
	gives(t, el, "data", `{"data":1}`, `1`)
	gives(t, twig, "{{ data }}", `"x"`, `"x"`)
	gives(t, twig, "{{ data is defined }}", `[1]`, `""`)
}

func TestUnknownEngine(t *testing.T) {
	testkit.Covers(t, "LANG-2")
	_, err := lang.Compile("json_path", "$")
	if want := `Unknown expression engine 'json_path': Did you mean "jsonpath"?`; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestEmptyExpression(t *testing.T) {
	testkit.Covers(t, "LANG-3")
	for engine, want := range map[string]string{twig: "null", el: "null", property: `{"a":1}`, jsonPath: `{"a":1}`} {
		compile(t, engine, "")
		gives(t, engine, "", `{"a":1}`, want)
	}
}

func TestExpressionLanguageErrors(t *testing.T) {
	testkit.Covers(t, "LANG-6", "LANG-10")
	refuses(t, el, "1 +", "Expression syntax error: ")
	fails(t, el, "false and usr", `{"user":1}`, `Expression syntax error: unknown variable "usr" at line 1, column 11. Did you mean "user"?`)
	fails(t, el, "1 +\n 1 / 0", `{}`, "Expression evaluation error at line 2, column 4: division by zero")
	fails(t, el, "1e308 * 10", `{}`, "not a JSON number")
}

func TestTwigErrorsAndEscaping(t *testing.T) {
	testkit.Covers(t, "LANG-7", "LANG-13")
	gives(t, twig, "[{{ nobody }}]{{ 1 + 1 }}", `{}`, `"[]2"`)
	gives(t, twig, "{{ a }}{{ a|raw }}", `{"a":"<"}`, `"&lt;<"`)
	gives(t, twig, "{{ a }}", `{"a":2}`, `"2"`)
	gives(t, twig, "{{ nobody.at.all }}", `{}`, `""`)
	gives(t, twig, "{{ a }}", `{"a":"&>\"'"}`, `"&amp;&gt;&quot;&#039;"`)
	refuses(t, twig, "{{ 1 + }}", "Twig syntax error: ")
	fails(t, twig, "a\r\n{{ 1 / 0 }}", `{}`, "Twig runtime error at line 2, column 6: division by zero")
	fails(t, twig, "{% include 'x' %}", `{}`, "can read no other template or file")
	fails(t, twig, `{{ '\xff' }}`, `{}`, "not valid UTF-8")
}

func TestRawLeavesOnlyTheEscapingThatATemplateAsksFor(t *testing.T) {
	e, err := lang.Service(lang.NewCache(), clock).Compile(twig, "{{ a }} {{ a|e }} {% autoescape %}{{ a }}{% endautoescape %} {{ 'now'|date('Y') }}")
	if err != nil {
		t.Fatal(err)
	}
	raw, _ := e.EvalRaw(t.Context(), value.ObjectOf("a", "<"))
	escaped, _ := e.Eval(t.Context(), value.ObjectOf("a", "<"))
	if raw != "< &lt; &lt; 2024" || escaped != "&lt; &lt; &lt; 2024" {
		t.Errorf("got %q and %q", raw, escaped)
	}
}

func TestTheClockIsTheCallers(t *testing.T) {
	gives(t, twig, "{{ 'tomorrow 9am'|date('c') }} {{ date().timestamp }} {{ 'June 5'|date('c') }}", `{}`,
		`"2024-03-16T09:00:00+00:00 1710513000 2024-06-05T00:00:00+00:00"`)
	for _, machinesZone := range []string{"Local", "localtime"} {
		fails(t, twig, "{{ 0|date('c', '"+machinesZone+"') }}", `{}`, "is not a time zone")
	}
	fails(t, twig, "{{ 'now'|date }}", `{}`, "current time is not available")
	fails(t, twig, "{{ 0|date_modify('soon')|date }}", `{}`, `"soon" is not a date`)
}

func TestDigitsAndKeyOrderSurvive(t *testing.T) {
	const inner = `{"id":9007199254740993,"z":1,"a":{},"10":3,"2":4.0}`
	for engine, source := range map[string]string{el: "x", property: "x", jsonPath: "$.x"} {
		gives(t, engine, source, `{"x":`+inner+`}`, inner)
	}
	gives(t, twig, "{{ x.id }} {{ x|keys|join(',') }}", `{"x":`+inner+`}`, `"9007199254740993 id,z,a,10,2"`)
	gives(t, jsonPath, "$.x.*", `{"x":`+inner+`}`, `[9007199254740993,1,{},3,4.0]`)
	gives(t, jsonPath, "$[?@ == 9007199254740993]", `[9007199254740992,9007199254740993]`, `[9007199254740993]`)
}

func TestSyntaxErrorsSayWhereAndWhatWasMeant(t *testing.T) {
	for _, c := range []struct{ engine, source, want string }{
		{twig, "é\n é{{ a|uper }}", `unknown filter "uper" at line 2, column 8. Did you mean "upper"?`},
		{twig, "{{ rnage(1, 2) }}", `column 4. Did you mean "range"?`},
		{twig, "{{ a is emptty }}", `Did you mean "empty"?`},
		{twig, "{{ a|round(precison: 1) }}", `Did you mean "precision"?`},
		{twig, "{% if a %}{% elif b %}{% endif %}", `column 14. Did you mean "elseif"?`},
		{twig, "{% for a in b %}\n{% endif %}", `"endif" does not belong to the "for" on line 1 at line 2`},
		{twig, "a\n{% if a %}b{% else %}c", `"if" is never closed at line 2, column 4. End it with {% endif %}.`},
		{twig, "{% for a in b %}\n{% else %}{% endif %}", `does not belong to the "for" on line 1`},
		{twig, "Hi {{ name", `this "{{" is never closed at line 1, column 4`},
		{twig, "{{ a && b }}", `Write "and".`},
		{twig, "{{ a || b }}", `write "or".`},
		{twig, "{{#each a}}", "Handlebars"},
		{twig, "{{ a matches '/(/' }}", "the pattern is not valid"},
		{el, "cout(a)", `unknown function "cout" at line 1, column 1. Did you mean "count"?`},
		{el, "a AND b", `column 3. Did you mean "and"?`},
		{el, "a = 1", `Compare with "=="`},
		{el, "{{ a }}", "without {{ }}"},
		{el, "a + (b", `this "(" is never closed at line 1, column 5`},
		{el, "a /* b", "comment is never closed"},
		{el, "upper(a, b)", "too many arguments"},
		{el, "pluck(a)", `needs the argument "path"`},
		{el, "[a => a]", "arrow function"},
		{el, "a\xff", "not valid UTF-8 at line 1, column 2"},
		{property, "items[0", "column 6"},
		{jsonPath, "$.a[?lengthh(@) > 1]", `column 6. Did you mean "length"?`},
	} {
		refuses(t, c.engine, c.source, c.want)
	}
}

func TestCacheCompilesOnceAndForgets(t *testing.T) {
	var cache lang.Cache
	get := func(source string) *lang.Expression {
		e, err := cache.Compile(property, source)
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	used, unused := get("used"), get("unused")
	for i := range 10_000 {
		if get(fmt.Sprint("key", i)); get("used") != used {
			t.Fatal("an expression in use was compiled again")
		}
	}
	if get("unused") == unused {
		t.Error("the cache never forgets")
	}
}

func TestConcurrentUse(t *testing.T) {
	const source = "{% macro m(x) %}{{ x }}{% endmacro %}{% set s = 0 %}{% for i in (1..n)|map(v => v * 2) %}{% set s = s + i %}{% endfor %}{{ _self.m(s) }}"
	cache := lang.NewCache()
	var group sync.WaitGroup
	for n := 1; n <= 16; n++ {
		group.Go(func() {
			e, err := cache.Compile(twig, source)
			if err != nil {
				t.Error(err)
				return
			}
			if got, err := e.Eval(t.Context(), value.ObjectOf("n", n), lang.Options{}); got != fmt.Sprint(n*(n+1)) {
				t.Errorf("n = %d gave %v, %v", n, got, err)
			}
		})
	}
	group.Wait()
}
