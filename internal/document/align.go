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

// keepLayout carries the difference between two texts of one writer over to the original
// that the first was made from. So whatever the writer would spell or wrap in its own way
// stays as it was typed, unless it has changed, or turns out to mean something else there.
func keepLayout(original, plain, patched []byte) []byte {
	typed, olds, news := linesOf(original), linesOf(plain), linesOf(patched)
	added, becomes := make([]string, len(olds)+1), make([]string, len(olds)) // Before each old line, and in its place.
	next := 0
	align(len(olds), len(news), func(i, j int) bool { return olds[i].text == news[j].text }, func(i, j int, _ bool) {
		if i < 0 {
			added[next] += news[j].blanks + news[j].text
		} else if next = i + 1; j >= 0 {
			becomes[i] = news[j].text
		}
	})

	var kept strings.Builder
	var asTyped []line // These say what the old lines from start to end do.
	start, end := 0, 0
	flush := func() {
		var was, is, text string
		for i := start; i < end; i++ {
			if was += olds[i].text; i == start {
				kept.WriteString(added[i])
			} else {
				is += added[i]
			}
			is += becomes[i]
		}
		for _, l := range asTyped {
			text += l.blanks + l.text
		}
		if is != was {
			if text = is; is != "" && asTyped != nil {
				text = asTyped[0].blanks + is
			}
		}
		kept.WriteString(text)
		asTyped, start = nil, end
	}
	align(len(typed), len(olds), func(i, j int) bool { return typed[i].gist == olds[j].gist }, func(i, j int, isEqual bool) {
		if isEqual {
			flush()
			defer flush()
		}
		if i >= 0 {
			asTyped = append(asTyped, typed[i])
		}
		end = max(end, j+1)
	})
	flush()
	kept.WriteString(added[len(olds)])

	want, err := Parse(patched)
	if got, keptErr := Parse([]byte(kept.String())); err != nil || keptErr != nil || !value.Equal(got.Value, want.Value) {
		return patched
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
