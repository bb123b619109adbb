package store

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// longestWord is in bytes. Anything longer is data, such as Base64, and is indexed by its start.
const longestWord = 200

// unspaced are the scripts that do not mark where a word ends.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

// wordsOf cuts a text the same way for both databases, whose own rules differ, and
// on Postgres depend on its locale. It drops case and accents, and leaves no
// character that a query's syntax would read. Unspaced scripts are cut into
// overlapping pairs, and for the index also into single characters.
func wordsOf(text string, forIndex bool) (words []string) {
	text = norm.NFC.String(strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' || r == '\u00ad' { // Accents, and the soft hyphen.
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text))))
	var word []rune
	wasUnspaced := false
	for _, r := range text + " " {
		inWord := unicode.In(r, unicode.L, unicode.N, unicode.M)
		isUnspaced := r > unicode.MaxLatin1 && (unicode.In(r, unspaced...) || r == 'ー')
		if len(word) > 0 && (!inWord || isUnspaced != wasUnspaced) {
			words, word = appendWord(words, word, wasUnspaced, forIndex), word[:0]
		}
		if inWord {
			word, wasUnspaced = append(word, r), isUnspaced
		}
	}
	return words
}

func appendWord(words []string, word []rune, inPairs, forIndex bool) []string {
	if !inPairs || len(word) == 1 {
		text := string(word)
		return append(words, strings.ToValidUTF8(text[:min(len(text), longestWord)], ""))
	}
	for i := range word {
		if forIndex {
			words = append(words, string(word[i]))
		}
		if i > 0 {
			words = append(words, string(word[i-1:i+1]))
		}
	}
	return words
}

func indexed(text string) string { return strings.Join(wordsOf(text, true), " ") }

// common are English words that nearly every passage has. Postgres passes over them, so SQLite must too.
var common = strings.Fields(`a about above after again against all am an and any are as at be because been before being below between both but by
	can did do does doing don down during each few for from further had has have having he her here hers herself him himself his how
	i if in into is it its itself just me more most my myself no nor not now of off on once only or other our ours ourselves out over own
	s same she should so some such t than that the their theirs them themselves then there these they this those through to too
	under until up very was we were what when where which while who whom why will with you your yours yourself yourselves`)

func searchTerms(query string) []string {
	terms := slices.DeleteFunc(wordsOf(query, false), func(word string) bool { return slices.Contains(common, word) })
	slices.Sort(terms)
	return slices.Compact(terms)
}
