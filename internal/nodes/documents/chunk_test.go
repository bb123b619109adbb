package documents

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestATextIsCutAtItsBestPlaces(t *testing.T) {
	for _, c := range []struct {
		text          string
		size, overlap int
		want          string
	}{
		{"One two three.\n\nFour. Five six seven", 24, 0, "One two three.|Four. Five six seven"},
		{"One two three.\r\n\r\nFour. Five six seven", 24, 0, "One two three.|Four. Five six seven"},
		{"One two three. Four five six", 20, 0, "One two three.|Four five six"},
		{"one two three four five six", 20, 6, "one two three four|four five six"},
		{"一二三四五六七八九十一二。三四五六七八九十一二", 20, 0, "一二三四五六七八九十一二。|三四五六七八九十一二"},
		{strings.Repeat("a", 19) + "e\u0301b", 20, 0, strings.Repeat("a", 19) + "|e\u0301b"},
	} {
		if got := strings.Join(slices.Collect(chunks(c.text, c.size, c.overlap)), "|"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestPassagesKeepToTheirSizeAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.SampledFrom([]rune("abcdé字.。 \n\u0301")), 0, 400, -1).Draw(t, "text")
		size := rapid.IntRange(20, 60).Draw(t, "size")
		squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if got := strings.Join(slices.Collect(chunks(text, size, 0)), ""); squeezed(got) != squeezed(text) {
			t.Fatalf("got %q", got)
		}
		for passage := range chunks(text, size, rapid.IntRange(0, size/2).Draw(t, "overlap")) {
			if passage == "" || utf8.RuneCountInString(passage) > size || !strings.Contains(text, passage) {
				t.Fatalf("got the passage %q", passage)
			}
		}
	})
}
