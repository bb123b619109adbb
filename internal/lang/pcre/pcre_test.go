package pcre_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/lang/pcre"
)

func compile(t *testing.T, delimited string) *pcre.Pattern {
	t.Helper()
	p, err := pcre.CompileDelimited(delimited)
	if err != nil {
		t.Fatalf("%s: %v", delimited, err)
	}
	return p
}

func TestReplace(t *testing.T) {
	for _, c := range [][4]string{
		{`/(a)(?P<x>b)(c)/`, "-abc-", `$3\2${1}${x}$9\$1\\`, `-cbab$1\-`},
		{`{^\d+$}`, "12", "n", "n"},
		{`/<.+>/U`, "<a><b>", "x", "xx"},
		{`/<.+?>/U`, "<a><b>", "x", "x"},
		{`/\w+/`, "né", "x", "xé"},
		{`/\w+/u`, "né", "x", "x"},
		{`/\bcat\b/i`, "Cat cats", "x", "x cats"},
		{`/\Bat/`, "at cat", "x", "at cx"},
		{`/[[:upper:]\h]+/`, "aB\tCd", "_", "a_d"},
		{`/[][]/`, "[a]", "", "a"},
		{`/(?P<q>['"]).*?(?P=q)/`, `a "b'c" d`, "s", "a s d"},
		{`/(.)\g{1}/`, "aab", "$1", "ab"},
		{`/a$/D`, "a\n", "x", "a\n"},
		{`/a/A`, "aaba", "x", "xxba"},
		{"/a # [ one\n b/x", "ab", "x", "x"},
		{`/\/\_\x{e9}/`, "/_é", "x", "x"},
		{`/x*/`, "éa", "-", "-é-a-"},
	} {
		got, _, err := compile(t, c[0]).Replace(t.Context(), c[1], c[2], -1)
		if err != nil || got != c[3] {
			t.Errorf("%s on %q: got %q, %v; want %q", c[0], c[1], got, err, c[3])
		}
	}
}

func TestFindAllNumbersGroupsInOrder(t *testing.T) {
	matches, err := compile(t, `/(?<key>\pL)=(\d)?/u`).FindAll(t.Context(), "é=1 b= c=3", 2)
	if err != nil || len(matches) != 2 {
		t.Fatal(matches, err)
	}
	want := []pcre.Group{
		{Text: "b=", Start: 5, End: 7, Matched: true},
		{Name: "key", Text: "b", Start: 5, End: 6, Matched: true},
		{Start: -1, End: -1},
	}
	if !slices.Equal(matches[1].Groups, want) {
		t.Errorf("got %v", matches[1].Groups)
	}
}

func TestSplit(t *testing.T) {
	for limit, want := range map[int]string{-1: "a|b|c", 0: "a|b|c", 1: "a, b,c", 2: "a|b,c"} {
		got, err := compile(t, `/,\s*/`).Split(t.Context(), "a, b,c", limit)
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("limit %d: got %q, %v", limit, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for pattern, want := range map[string]string{
		"": "empty", "abc": "delimiters", "/abc": "closing", "/a/g": "unknown flag", "/(a/": "not valid", `/a\Kb/`: "not valid",
	} {
		if _, err := pcre.CompileDelimited(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", pattern, err, want)
		}
	}
}

func TestSearchesStop(t *testing.T) {
	if _, err := compile(t, `/^(a|aa)+\1$/`).Match(strings.Repeat("a", 90) + "!"); !errors.Is(err, pcre.ErrTimeout) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := compile(t, `/a/`).FindAll(ctx, "aa", -1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzPattern(f *testing.F) {
	for _, seed := range []string{`/(?P<a>x)+(?P=a)\b/iU`, `{[[:alpha:]\d]{2,}$}D`, `#(a)|(b)\g{1}#A`} {
		f.Add(seed, "$1\\2${a}")
	}
	f.Fuzz(func(t *testing.T, pattern, replacement string) {
		if p, err := pcre.CompileDelimited(pattern); err == nil {
			_, _, _ = p.Replace(t.Context(), "xx ab é1", replacement, -1)
			_, _ = p.Split(t.Context(), "xx ab é1", -1)
		}
	})
}
