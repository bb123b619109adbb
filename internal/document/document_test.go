package document_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/value"
)

func parse(t *testing.T, text string) *document.Document {
	t.Helper()
	doc, err := document.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%.80q: %v", text, err)
	}
	return doc
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		`{"b": 9007199254740993, "a": [1.0, null, "\ud83d\ude00\/"]}`: `{"b":9007199254740993,"a":[1.0,null,"😀/"]}`,
		"b: -9223372036854775808\na: [1.0, ~, .5, 1e3, True]":         `{"b":-9223372036854775808,"a":[1.0,null,0.5,1000.0,true]}`,
		"[on, no, 2026-01-02, 007, 0x1F, +49, 1_000, 12:30, .inf]":    `["on","no","2026-01-02","007","0x1F","+49","1_000","12:30",".inf"]`,
		"{1.10: a, true: b, ~: c}":                                    `{"1.10":"a","true":"b","~":"c"}`,
		"['1', !!str 2, !!float 3, !!int '4']":                        `["1","2",3.0,4]`,
		"a: &x {k: 1, l: 2}\nb: {l: 3, <<: *x}\nc: {<<: [*x], k: 4}":  `{"a":{"k":1,"l":2},"b":{"l":3,"k":1},"c":{"k":4,"l":2}}`,
		"---\na: 1\n---\n":        `{"a":1}`,
		"[100000000000000000000]": `[100000000000000000000.0]`,
	} {
		if got := value.JSON(parse(t, text).Value); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestFilesAsSavedReadAsCleanOnes(t *testing.T) {
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for _, clean := range []string{"a:\n  é: |\n    one\n    two\n  b:\n    - 1\n", "{\"a\":\n  {\"é\": \"one\\ntwo\\n\",\n\n\n  \"b\": [1]}}\n"} {
		want := parse(t, clean)
		for name, text := range map[string]string{
			"BOM":       "\ufeff" + clean,
			"CRLF":      strings.ReplaceAll(clean, "\n", "\r\n"),
			"CR":        strings.ReplaceAll(clean, "\n", "\r"),
			"tabs":      strings.ReplaceAll(clean, "  ", "\t"),
			"UTF-16 LE": utf16(unicode.LittleEndian, clean),
			"UTF-16 BE": utf16(unicode.BigEndian, clean),
		} {
			got := parse(t, text)
			if value.JSON(got.Value) != `{"a":{"é":"one\ntwo\n","b":[1]}}` || got.At("a", "b").Line != want.At("a", "b").Line {
				t.Errorf("%s of %q: got %s, with b at %v", name, clean, value.JSON(got.Value), got.At("a", "b"))
			}
		}
	}
}

func TestPositions(t *testing.T) {
	for _, c := range []struct {
		text string
		path []any
		want string
	}{
		{"{\"é\": 1,\n \"b\": [\"é\",  {\"c\": 2}]}", []any{"b"}, "{2 2}"},
		{"{\"é\": 1,\n \"b\": [\"é\",  {\"c\": 2}]}", []any{"b", 1}, "{2 14}"},
		{"{\"é\": 1,\n \"b\": [\"é\",  {\"c\": 2}]}", []any{"b", 1, "c", "absent"}, "{2 15}"},
		{"a: 1\nb:\n  - x\n  - c: 2\n", []any{"b", 1, "c"}, "{4 5}"},
		{"a: 1\nb:\n  - x\n  - c: 2\n", []any{"b", 7}, "{2 1}"},
		{"a: &x\n  k: 1\nb: *x\n", []any{"b", "k"}, "{2 3}"},
	} {
		if got := fmt.Sprint(parse(t, c.text).At(c.path...)); got != c.want {
			t.Errorf("%v in %q is at %s, want %s", c.path, c.text, got, c.want)
		}
	}
}

func nested(depth int, leaf string) string {
	return strings.Repeat("[", depth) + leaf + strings.Repeat("]", depth)
}

func TestRefusals(t *testing.T) {
	laughs := []string{"a0: &a0 [x, x, x, x, x, x, x, x, x, x]"}
	for i := 1; i < 12; i++ {
		laughs = append(laughs, fmt.Sprintf("a%d: &a%d [%s]", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10)))
	}
	for name, c := range map[string]struct {
		text, code string
		line       int
		says       string
	}{
		"large":            {strings.Repeat(" ", document.MaxSize) + "1", document.CodeTooLarge, 1, "8 MiB"},
		"deep JSON":        {nested(65, "1"), document.CodeTooDeep, 1, "64"},
		"very deep JSON":   {nested(100_000, `{"a": 1}`), document.CodeTooDeep, 1, "64"},
		"deep YAML":        {"\n" + nested(100_000, "x"), document.CodeTooDeep, 2, "64"},
		"deep mixed YAML":  {strings.Repeat("- ", 40) + nested(25, "x"), document.CodeTooDeep, 1, "64"},
		"deep by an alias": {"a: &a " + nested(40, "x") + "\nb: " + nested(40, "*a"), document.CodeTooDeep, 1, "64"},
		"alias in itself":  {"a: &a [*a]", document.CodeTooDeep, 1, "64"},
		"many aliases":     {strings.Join(laughs, "\n"), document.CodeAliases, 6, "aliases"},
		"long aliases":     {"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 9) + "]", document.CodeAliases, 2, "aliases"},
		"JSON key twice":   {"{\"a\": 1,\n\"a\": 2}", document.CodeDuplicateKey, 2, "line 1"},
		"YAML key twice":   {"1: x\nb: y\n'1': z", document.CodeDuplicateKey, 3, "line 1"},
		"two YAML":         {"a: 1\n---\nb: 2", document.CodeSeveral, 3, "second"},
		"two JSON":         {"{\"a\": 1}\n{\"a\": 2}", document.CodeSeveral, 2, "second"},
		"empty":            {"", document.CodeEmpty, 1, "empty"},
		"only a comment":   {"\n# nothing\n", document.CodeEmpty, 1, "empty"},
		"Latin-1":          {"a: 1\nb: caf\xe9\n", document.CodeEncoding, 2, "UTF-8"},
		"UTF-16, no BOM":   {"a\x00:\x00", document.CodeEncoding, 1, "UTF-8"},
		"long integer":     {"a: 12345678901234567890123", document.CodeNumber, 1, "quotes"},
		"huge number":      {`{"a": 1e999}`, document.CodeNumber, 1, "quotes"},
		"trailing comma":   {"{\"a\": [1],\n}", document.CodeSyntax, 1, "trailing comma"},
		"comma in a list":  {"{\"a\":\n[1,]}", document.CodeSyntax, 2, "trailing comma"},
		"JSON comment":     {"{\n// why\n\"a\": 1}", document.CodeSyntax, 2, "comments"},
		"JSON typo":        {`{"a": tru}`, document.CodeSyntax, 1, "JSON"},
		"JSON cut short":   {"{\"a\":\n[1", document.CodeSyntax, 2, "ends too early"},
		"JSON backslash":   {`{"a": "C:\data"}`, document.CodeSyntax, 1, "backslash"},
		"bare template":    {"a: 1\nb: {{ name }}", document.CodeSyntax, 2, "template"},
		"template and end": {"a: 1\nb: {{ name }} says hi", document.CodeSyntax, 2, "template"},
		"bare Twig tag":    {"a: 1\nb: {% if x %}", document.CodeSyntax, 2, "{%"},
		"colon in text":    {"a: 1\nb: Note: this", document.CodeSyntax, 2, `": "`},
		"YAML backslash":   {`a: "\d+"`, document.CodeSyntax, 1, "backslash"},
		"open quotes":      {"a: 'one\nb: 2", document.CodeSyntax, 2, "Close the quotes"},
		"tabs and spaces":  {"a:\n  b: 1\nc:\n\td: 1", document.CodeSyntax, 4, "tabs"},
		"no-break space":   {"a: 1\nb:\u00a0one\nc: 2", document.CodeSyntax, 3, "no-break"},
		"code fence":       {"```yaml\na: 1\n```", document.CodeSyntax, 1, "backticks"},
		"NaN":              {`{"a": NaN}`, document.CodeSyntax, 1, "no NaN"},
		"tag":              {"a: !important", document.CodeSyntax, 1, "quotes"},
		"control":          {"a: 1\nb: \x1b", document.CodeSyntax, 2, "Remove the character"},
	} {
		_, err := document.Parse([]byte(c.text))
		e, ok := errors.AsType[*document.Error](err)
		if !ok || e.Code != c.code || e.Line != c.line || !strings.Contains(e.Error(), c.says) {
			t.Errorf("%s: got %#v, want %s on line %d, saying %q", name, err, c.code, c.line, c.says)
		}
	}
}

func TestLimitsThemselvesAreAllowed(t *testing.T) {
	parse(t, nested(document.MaxDepth, "1"))
	parse(t, nested(document.MaxDepth, "x"))
	parse(t, strings.Repeat("- ", document.MaxDepth)+"x")
	parse(t, "1"+strings.Repeat(" ", document.MaxSize-1))
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestReadAllStopsAtTheLimit(t *testing.T) {
	if data, err := document.ReadAll(endless{}); err != nil || len(data) != document.MaxSize+1 {
		t.Errorf("read %d bytes, %v", len(data), err)
	}
}

func TestWrittenYAMLReadsBack(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n\n", " ", "\t", "\r", "a", "é", "😀", "#", ": ", ":", "-", "- ", "'", `"`, `\`, "{", "]", ",", "?", "*", "&", "!", "|", ">", "%",
		"---", "...", "<<", "null", "no", "1", "0", ".", "e", "~", "\x00", "\u0085", "\u00a0", "\u2028", "\ufeff", "\ufffe",
	})
	texts := rapid.Map(rapid.SliceOfN(pieces, 0, 5), func(p []string) string { return strings.Join(p, "") })
	for seed := range 3000 {
		text := texts.Example(seed)
		inner := value.ObjectOf(text, []any{text, rapid.Int64().Example(seed), rapid.Float64().Example(seed), nil})
		inner.Set("text", text)
		for _, written := range []any{inner, document.Inline{Value: inner}} {
			file := &value.Object{}
			file.Set("k", written)
			data, err := document.YAML(file)
			if err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			if got := parse(t, string(data)).Value; value.JSON(got) != value.JSON(value.ObjectOf("k", inner)) {
				t.Fatalf("%q was written as\n%s\nand read as %s", text, data, value.JSON(got))
			}
		}
	}
}
