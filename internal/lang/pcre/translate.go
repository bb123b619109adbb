package pcre

import (
	"regexp"
	"strings"
)

const asciiWord = `[0-9A-Za-z_]`

// Sets that can stand inside brackets, by escape letter or POSIX name.
var (
	sets = map[string]string{
		"h": `\t\p{Zs}`, "v": `\n-\r\x85\u2028\u2029`,
		"[:alnum:]": `0-9A-Za-z`, "[:alpha:]": `A-Za-z`, "[:ascii:]": `\x00-\x7F`, "[:blank:]": `\t\x20`,
		"[:cntrl:]": `\x00-\x1F\x7F`, "[:digit:]": `0-9`, "[:graph:]": `!-~`, "[:lower:]": `a-z`,
		"[:print:]": `\x20-~`, "[:punct:]": `!-/:-@\x5B-\x60{-~`, "[:space:]": `\t-\r\x20`,
		"[:upper:]": `A-Z`, "[:word:]": `0-9A-Za-z_`, "[:xdigit:]": `0-9A-Fa-f`,
	}
	asciiSets   = map[string]string{"d": `0-9`, "w": `0-9A-Za-z_`, "s": `\t-\r\x20`}
	unicodeSets = map[string]string{
		"[:alnum:]": `\p{L}\p{N}`, "[:alpha:]": `\p{L}`, "[:lower:]": `\p{Ll}`, "[:upper:]": `\p{Lu}`,
		"[:word:]": `\w`, "[:space:]": `\s`,
	}
)

// A piece is the shortest stretch of a pattern that has a meaning of its own.
var (
	escapePiece  = `\\Q.*?(?:\\E|$)|\\[gkpPx]\{[^}]*\}|\\g\d+|\\.`
	outsidePiece = regexp.MustCompile(`(?s)^(?:` + escapePiece + `|\(\?P=\w+\)|\(\?P<|\(\?|\[\^?\]?|(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?|.)`)
	insidePiece  = regexp.MustCompile(`(?s)^(?:` + escapePiece + `|\[:[a-z]+:\]|.)`)
)

// translate rewrites what PCRE spells differently from regexp2's .NET dialect.
func translate(pattern, flags string) string {
	t := translator{flags: flags}
	var out strings.Builder
	for pattern != "" {
		next, rewrite := outsidePiece, t.outside
		if t.inClass {
			next, rewrite = insidePiece, t.inside
		}
		piece := next.FindString(pattern)
		if !t.inClass && piece == "#" && t.has("x") {
			_, pattern, _ = strings.Cut(pattern, "\n")
			continue
		}
		out.WriteString(rewrite(piece))
		pattern = pattern[len(piece):]
	}
	if t.has("A") {
		return `\G(?:` + out.String() + `)`
	}
	return out.String()
}

type translator struct {
	flags   string
	inClass bool
}

func (t *translator) has(flag string) bool { return strings.Contains(t.flags, flag) }

func (t *translator) set(name string) (string, bool) {
	preferred := asciiSets
	if t.has("u") {
		preferred = unicodeSets
	}
	if set, ok := preferred[name]; ok {
		return set, true
	}
	set, ok := sets[name]
	return set, ok
}

func (t *translator) inside(piece string) string {
	switch piece {
	case "]":
		t.inClass = false
	case "[":
		return `\[` // .NET would read a subtraction.
	case `\_`:
		return "_"
	}
	if set, ok := t.set(strings.TrimPrefix(piece, `\`)); ok && len(piece) > 1 {
		return set
	}
	return piece
}

func (t *translator) outside(piece string) string {
	switch {
	case piece[0] == '\\':
		return t.escape(piece)
	case piece[0] == '[':
		t.inClass = true
		return strings.Replace(piece, "]", `\]`, 1)
	case piece == "(?P<":
		return "(?<"
	case strings.HasPrefix(piece, "(?P="):
		return `\k<` + piece[4:len(piece)-1] + ">"
	case piece == "$" && t.has("D") && !t.has("m"):
		return `\z`
	case t.has("U") && piece != "{" && strings.ContainsAny(piece[:1], "*+?{"):
		return swapGreed(piece)
	}
	return piece
}

func swapGreed(quantifier string) string {
	switch last := len(quantifier) - 1; {
	case last > 0 && quantifier[last] == '?':
		return quantifier[:last]
	case last > 0 && quantifier[last] == '+':
		return quantifier
	}
	return quantifier + "?"
}

func (t *translator) escape(piece string) string {
	name := piece[1:]
	if set, ok := t.set(name); ok {
		return "[" + set + "]"
	}
	if set, ok := t.set(strings.ToLower(name)); ok {
		return "[^" + set + "]"
	}
	switch {
	case name == "_":
		return name
	case name == "N":
		return `[^\n]`
	case name == "b" && !t.has("u"):
		return "(?(?<=" + asciiWord + ")(?!" + asciiWord + ")|(?=" + asciiWord + "))"
	case name == "B" && !t.has("u"):
		return "(?(?<=" + asciiWord + ")(?=" + asciiWord + ")|(?!" + asciiWord + "))"
	case len(name) > 1 && (name[0] == 'g' || name[0] == 'k'):
		return `\k<` + strings.Trim(name[1:], "{}") + ">"
	}
	return piece
}
