package engine

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shortestStart is the least of a secret, in bytes, that a message is masked for. Less is often ordinary text.
const shortestStart = 16

// hideStarts masks what is left of a secret in a message that quotes only the start of a value.
// It is done before the message takes an error edge, after which nothing tells it from other text.
func (m *Mask) hideStarts(record *Record) {
	if m != nil {
		record.Warnings = each(record.Warnings, m.withoutStarts)
		record.Failure = edited(record.Failure, func(f *Failure) { f.Message = m.withoutStarts(f.Message) })
	}
}

// withoutStarts keeps whole secrets, since the run goes on with them.
func (m *Mask) withoutStarts(text string) string {
	var shown strings.Builder
	for text != "" {
		size, whole := m.longestStart(text)
		switch {
		case whole:
			shown.WriteString(text[:size])
		case size >= shortestStart && mayBeCutAt(text, size):
			shown.WriteString(Masked)
		default:
			size = 1
			shown.WriteByte(text[0])
		}
		text = text[size:]
	}
	return shown.String()
}

// longestStart measures how far a text begins as a secret does.
func (m *Mask) longestStart(text string) (longest int, whole bool) {
	for _, form := range m.forms {
		size := 0
		for size < min(len(form), len(text)) && form[size] == text[size] {
			size++
		}
		if size > 0 && size >= longest { // Of equals, only the last can be whole.
			longest, whole = size, size == len(form)
		}
	}
	return longest, whole
}

// mayBeCutAt is false inside a word, where the text is another that begins alike, such as an address on the same host.
func mayBeCutAt(text string, at int) bool {
	if at == len(text) || text[at-1] == ' ' {
		return true
	}
	next, _ := utf8.DecodeRuneInString(text[at:])
	return utf8.RuneStart(text[at]) && !unicode.IsLetter(next) && !unicode.IsDigit(next)
}

// settled returns how much of a text is masked the same whatever follows it.
func (m *Mask) settled(text string) (size int) {
	if m == nil {
		return len(text)
	}
	for size < len(text) {
		rest := text[size:]
		switch i := slices.IndexFunc(m.forms, func(form string) bool { return strings.HasPrefix(form, rest) || strings.HasPrefix(rest, form) }); {
		case i < 0:
			size++
		case len(m.forms[i]) > len(rest):
			return size
		default:
			size += len(m.forms[i])
		}
	}
	return size
}

// afterCut repeats itself, since what it drops may reach into the next secret.
func (m *Mask) afterCut(text string) string {
	for m != nil {
		longest := 0
		for _, form := range m.forms {
			for start := 0; len(form)-start > longest; start++ {
				if rest := form[start:]; strings.HasPrefix(text, rest) || strings.HasPrefix(rest, text) {
					longest = len(rest)
				}
			}
		}
		if longest == 0 {
			break
		} else if longest >= len(text) {
			return ""
		}
		text = text[longest:]
	}
	return text
}
