package documents

import (
	"iter"
	"strings"
	"unicode"
)

// chunks cuts a text into passages of at most size characters, each of which
// repeats up to overlap characters of the one before. overlap is at most half of size.
func chunks(text string, size, overlap int) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := []rune(strings.TrimSpace(text))
		for len(rest) > size {
			end := bestCut(rest[:size+1])
			if passage := strings.TrimSpace(string(rest[:end])); passage != "" && !yield(passage) {
				return
			}
			rest = rest[nextStart(rest, end, overlap):]
		}
		if len(rest) > 0 {
			yield(strings.TrimSpace(string(rest)))
		}
	}
}

// The places to cut, from the worst to the best.
const (
	inCharacter = iota
	inWord
	afterWord
	afterLine
	afterSentence
	afterParagraph
)

// bestCut returns the last of the best places in the second half of a window.
func bestCut(window []rune) (end int) {
	best := -1
	for at := len(window) - 1; at > (len(window)-1)/2; at-- {
		if quality := cutQuality(window, at); quality > best {
			best, end = quality, at
		}
	}
	return end
}

func cutQuality(text []rune, at int) int {
	before, next := text[at-1], text[at]
	switch {
	case before == '\n' && (next == '\n' || next == '\r'):
		return afterParagraph
	case strings.ContainsRune(".!?…", before) && unicode.IsSpace(next), strings.ContainsRune("。！？", before):
		return afterSentence
	case next == '\n':
		return afterLine
	case unicode.IsSpace(next):
		return afterWord
	case unicode.IsMark(next) || next == '\u200d' || before == '\u200d':
		return inCharacter
	}
	return inWord
}

// nextStart steps back by the overlap, and then on to the first word's start, if there is one.
func nextStart(text []rune, end, overlap int) int {
	start := end - min(overlap, end/2)
	for at := start; at <= end; at++ {
		if cutQuality(text, at) > inWord {
			return at
		}
	}
	return start
}
