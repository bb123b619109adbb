package lang_test

import (
	"testing"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

const shop = `{"items":[{"sku":"a","n":1},{"sku":"b","n":5}],"one":[7],"none":null,"user-name":"ada","by":{"0":"zero"}}`

func TestPropertyPathNeverFailsButIsValidated(t *testing.T) {
	testkit.Covers(t, "LANG-8", "LANG-11")
	for _, source := range []string{"nope.deeper", "none", "one.0.x", "items[0", "a..b"} {
		gives(t, property, source, shop, "null")
	}
	gives(t, property, "[user-name]", shop, `"ada"`)
	compile(t, property, "[user-name]")
	refuses(t, property, "items[0", "never closed")
	refuses(t, property, "a..b", "a key is missing")
	if _, err := lang.Service(lang.NewCache(), clock).Compile(property, "items[0"); err != nil {
		t.Errorf("a node would fail with %v", err)
	}
}

func TestDotsAndBracketsAgreeInBothEngines(t *testing.T) {
	testkit.Covers(t, "LANG-11", "LANG-14")
	for _, source := range []string{"items.1.sku", "items[1].sku", "[items][1][sku]"} {
		gives(t, property, source, shop, `"b"`)
		gives(t, jsonPath, source, shop, `"b"`)
	}
}

func TestOnlyADollarMakesAQuery(t *testing.T) {
	testkit.Covers(t, "LANG-9", "LANG-12", "LANG-14")
	gives(t, jsonPath, " $.items[0].sku\n", shop, `"a"`)
	gives(t, jsonPath, "items[*].sku", shop, `null`)
	gives(t, jsonPath, "$.nope", shop, `null`)
	gives(t, jsonPath, "$.items[?@.n > 9]", shop, `null`)
	gives(t, jsonPath, "a.b", `7`, `null`)
	gives(t, jsonPath, "nope", shop, `null`)
	compile(t, jsonPath, "items[0")
	compile(t, jsonPath, "a..b")
	gives(t, jsonPath, "a.$b", `{"a":{"$b":1}}`, `1`)
	// FlowDrop only logs a malformed query. Weir never reads one as "no match".
	refuses(t, jsonPath, "$.items[0", "JSONPath syntax error")
}

func TestOneMatchIsUnwrappedUnlessTheQueryCouldHaveMore(t *testing.T) {
	testkit.Covers(t, "LANG-15")
	for source, want := range map[string]string{
		"$.one[0]": `7`, "$.one": `[7]`, "$.one.*": `7`, "$.one[*]": `[7]`, "$.one[0:1]": `[7]`, "$..one": `[[7]]`,
		"$.items[?(@.n > 1)].sku": `["b"]`, "$.items[0,1].n": `[1,5]`,
		"$.one[:1]": `[7]`, "$.one[-1:]": `[7]`, "$.items[?@.n > 1].sku": `["b"]`, "$['one'][0]": `7`,
	} {
		gives(t, jsonPath, source, shop, want)
	}
}

func TestJSONPathDecodesText(t *testing.T) {
	testkit.Covers(t, "LANG-16")
	gives(t, jsonPath, "$.a", `"{\"a\":1}"`, `1`)
	gives(t, jsonPath, "a", `"{\"a\":1}"`, `1`)
	gives(t, jsonPath, "$", `"plain"`, `"plain"`)
	gives(t, jsonPath, "$", `"null"`, `null`)
	gives(t, jsonPath, "$[1]", `"[1,2]"`, `2`)
	gives(t, jsonPath, "$", `"7"`, `7`)
	gives(t, jsonPath, "$", `"{broken"`, `"{broken"`)
	gives(t, jsonPath, "$.a", `{"a":"[1]"}`, `"[1]"`)
}

func TestOlderJSONPathSpellings(t *testing.T) {
	for source, want := range map[string]string{
		"$.user-name": `"ada"`, "$.items.1.sku": `"b"`, "$.by.0": `"zero"`, "$.items.[0].n": `1`,
		"$.items[?(@.sku === 'b' && @.n > 1.5)].n": `[5]`, "$.items[?match(@.sku, 'x|')].n": `null`,
	} {
		gives(t, jsonPath, source, shop, want)
	}
}

func TestLiteralMappings(t *testing.T) {
	testkit.Covers(t, "LANG-18")
	for mapping, want := range map[string]string{`literal:$.a`: `$.a`, `"a.b"`: `a.b`, `'x'`: `x`, `$.a`: ``, `"`: ``, `"a'`: ``} {
		if got, ok := lang.Literal(mapping); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v", mapping, got, ok)
		}
	}
}

func TestMatchesAndExists(t *testing.T) {
	testkit.Covers(t, "LANG-19", "LANG-20")
	for _, c := range []struct {
		source, data, matches string
		exists                bool
	}{
		{"one", shop, `[[7]]`, true},
		{"none", shop, `[]`, true},
		{"nope", shop, `[]`, false},
		{"a", `7`, `[]`, false},
		{"", `7`, `[7]`, true},
		{"", shop, `[` + shop + `]`, true},
		{"a", `"text"`, `[]`, false},
		{"a", `{"a":false}`, `[false]`, true},
		{"a", `{"a":[]}`, `[[]]`, true},
		{"$.none", shop, `[null]`, true},
		{"$.items[*].n", shop, `[1,5]`, true},
		{"$.nope", shop, `[]`, false},
	} {
		e := compile(t, jsonPath, c.source)
		matches, err := e.Matches(t.Context(), parse(t, c.data))
		exists, _ := e.Exists(t.Context(), parse(t, c.data))
		if err != nil || value.JSON(matches) != c.matches || exists != c.exists {
			t.Errorf("%q: got %s, %v, %v", c.source, value.JSON(matches), exists, err)
		}
	}
}
