// Package pcre runs patterns written for PHP's preg functions, with a time limit.
//
// Text is always matched by character, never by byte. Recursion, \K, branch
// reset and backtracking verbs are refused when the pattern is compiled.
package pcre

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2/v2"
)

const (
	// Timeout is how long the search for one match may take.
	Timeout = time.Second
	// MaxPattern is the length of the longest pattern, in bytes.
	MaxPattern = 32 << 10
	// MaxOutput is the length of the longest text that Replace builds, in bytes.
	MaxOutput = 64 << 20

	backtrackingSlots = 8 << 20
)

// ErrTimeout is the error of a search that ran out of time or of room.
var ErrTimeout = fmt.Errorf("the pattern backtracks too much: a match may take %v at most", Timeout)

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	re    *regexp2.Regexp
	names []string
}

var flagOptions = map[rune]regexp2.RegexOptions{
	'i': regexp2.IgnoreCase, 'm': regexp2.Multiline, 's': regexp2.Singleline,
	'x': regexp2.IgnorePatternWhitespace, 'n': regexp2.ExplicitCapture,
	// These are applied by translate, or have no effect.
	'u': 0, 'U': 0, 'A': 0, 'D': 0, 'S': 0, 'X': 0,
}

// Compile reads a pattern without delimiters. The flags are PHP's: i, m, s, x,
// n, u (\w, \d, \s and \b know Unicode), U, A and D.
func Compile(pattern, flags string) (*Pattern, error) {
	if len(pattern) > MaxPattern {
		return nil, fmt.Errorf("the pattern is longer than %d bytes", MaxPattern)
	}
	var options regexp2.RegexOptions
	for _, flag := range flags {
		option, ok := flagOptions[flag]
		if !ok {
			return nil, fmt.Errorf("the pattern has the unknown flag %q; the flags are i, m, s, x, n, u, U, A and D", flag)
		}
		options |= option
	}
	re, err := regexp2.Compile(translate(pattern, flags), options,
		regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(backtrackingSlots))
	if err != nil {
		// The library quotes the translated pattern, which the author never wrote.
		reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return nil, fmt.Errorf("the pattern is not valid: %s", reason)
	}
	re.MatchTimeout = Timeout
	names := re.GetGroupNames()
	for i, name := range names {
		if strings.Trim(name, "0123456789") == "" {
			names[i] = ""
		}
	}
	return &Pattern{re, names}, nil
}

// CompileDelimited reads a pattern in PHP's form, such as /^a+$/i or {^a+$}i.
func CompileDelimited(delimited string) (*Pattern, error) {
	pattern, flags, err := ParseDelimited(delimited)
	if err != nil {
		return nil, err
	}
	return Compile(pattern, flags)
}

// ParseDelimited splits PHP's /pattern/flags. It checks neither part.
func ParseDelimited(delimited string) (pattern, flags string, err error) {
	text := strings.TrimSpace(delimited)
	if text == "" {
		return "", "", errors.New("the pattern is empty")
	}
	opening := text[0]
	if c := rune(opening); c > unicode.MaxASCII || c == '\\' || c == 0 || unicode.IsLetter(c) || unicode.IsDigit(c) {
		return "", "", errors.New("the pattern must stand between delimiters, as in /pattern/")
	}
	closing := opening
	if i := strings.IndexByte("([{<", opening); i >= 0 {
		closing = ")]}>"[i]
	}
	for i, depth := 1, 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case closing:
			if depth--; depth == 0 {
				return text[1:i], text[i+1:], nil
			}
		case opening:
			depth++
		}
	}
	return "", "", fmt.Errorf("the pattern lacks its closing delimiter %q", closing)
}

// Quote returns a pattern that matches text literally.
func Quote(text string) string { return regexp2.Escape(text) }

// Names returns each group's name by its number, or "" where it has none.
// Group 0 is the whole match. The caller must not change the slice.
func (p *Pattern) Names() []string { return p.names }
