package document

import (
	"strings"

	"github.com/weirflow/weir/value"
)

// farthestMatch bounds the search for the place where two sequences agree again.
const farthestMatch = 400

// align walks two sequences that mostly agree. It visits each pair of equal items, and
// pairs the others off in their order. An item that has no partner comes with -1.
func align(olds, news int, equal func(i, j int) bool, visit func(i, j int, isEqual bool)) {
	for i, j := 0, 0; i < olds || j < news; {
		toI, toJ := min(i+1, olds), min(j+1, news)
	search:
		for distance := range min(farthestMatch, olds-i+news-j) {
			for skip := range distance + 1 {
				if a, b := i+skip, j+distance-skip; a < olds && b < news && equal(a, b) {
					toI, toJ = a, b
					break search
				}
			}
		}
		if toI == i && toJ == j {
			visit(i, j, true)
			i, j = i+1, j+1
			continue
		}
		for ; i < toI && j < toJ; i, j = i+1, j+1 {
			visit(i, j, false)
		}
		for ; i < toI; i++ {
			visit(i, -1, false)
		}
		for ; j < toJ; j++ {
			visit(-1, j, false)
		}
	}
}

// keepLayout gives back the blank lines and the spacing that a writer drops,
// unless those turn out to mean something.
func keepLayout(original, written []byte) []byte {
	olds, news := linesOf(original), linesOf(written)
	var kept strings.Builder
	align(len(olds), len(news), func(i, j int) bool { return olds[i].gist == news[j].gist }, func(i, j int, isEqual bool) {
		switch {
		case isEqual:
			kept.WriteString(olds[i].blanks + olds[i].text)
		case i >= 0 && j >= 0:
			kept.WriteString(olds[i].blanks + news[j].text)
		case j >= 0:
			kept.WriteString(news[j].blanks + news[j].text)
		}
	})
	want, err := Parse(written)
	if got, keptErr := Parse([]byte(kept.String())); err != nil || keptErr != nil || !value.Equal(got.Value, want.Value) {
		return written
	}
	return []byte(kept.String())
}

// line is one that has text, with the blank ones before it. Its gist is that text without spaces.
type line struct{ blanks, text, gist string }

func linesOf(text []byte) (lines []line) {
	blanks := ""
	for written := range strings.Lines(string(text)) {
		if gist := strings.Join(strings.Fields(written), ""); gist == "" {
			blanks += written
		} else {
			lines, blanks = append(lines, line{blanks, strings.TrimSuffix(written, "\n") + "\n", gist}), ""
		}
	}
	return lines
}
