package syntax

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/lang/limit"
)

// TokenKind says what a [Token] is.
type TokenKind int

// The kinds of token.
const (
	EndToken TokenKind = iota
	NameToken
	NumberToken
	StringToken
	SymbolToken
)

// Token is one word, literal or symbol.
type Token struct {
	Kind TokenKind
	At   int
	// Text is the token as written, and is empty for a string.
	Text  string
	Value any
}

var (
	namePattern   = regexp.MustCompile(`^[A-Za-z_\x{80}-\x{10FFFF}][\w\x{80}-\x{10FFFF}]*`)
	escapePattern = regexp.MustCompile(`(?s)\\(?:x[[:xdigit:]]{1,2}|[0-7]{1,3}|.)`)
)

type lexer struct {
	Source
	grammar *Grammar
	at      int
	tokens  []Token
	open    []Token // The brackets that are not closed yet.
}

// scan reads tokens until closer matches outside any new bracket, and reports
// whether it did. Otherwise it reads to the end of the text.
func (l *lexer) scan(closer *regexp.Regexp) (closedBy string, closed bool) {
	depth := len(l.open)
	for {
		rest := strings.TrimLeft(l.Text[l.at:], " \t\n\r\v\f")
		l.at = len(l.Text) - len(rest)
		if closer != nil && len(l.open) == depth {
			if closedBy = closer.FindString(rest); closedBy != "" {
				return closedBy, true
			}
		}
		if rest == "" {
			if len(l.open) > depth {
				l.failUnclosed()
			}
			return "", false
		}
		l.scanToken(rest, depth)
	}
}

func (l *lexer) failUnclosed() {
	bracket := l.open[len(l.open)-1]
	l.Failf(bracket.At, "", "this %q is never closed", bracket.Text)
}

func (l *lexer) emit(kind TokenKind, text string, v any) {
	l.tokens = append(l.tokens, Token{kind, l.at, text, v})
}

func (l *lexer) scanToken(rest string, depth int) {
	if rest[0] == '"' || rest[0] == '\'' {
		l.scanString(rest[0])
		return
	}
	if comment := l.grammar.Comment.FindStringSubmatch(rest); comment != nil {
		if len(comment) > 1 && comment[1] == "" {
			l.Failf(l.at, "", "this comment is never closed")
		}
		l.at += len(comment[0])
		return
	}
	var text string
	if text = l.number(rest); text != "" {
		l.emit(NumberToken, text, numberValue(text))
	} else if text = l.grammar.Symbols.FindString(rest); text != "" {
		l.emit(SymbolToken, text, nil)
		l.trackBracket(text, depth)
	} else if text = namePattern.FindString(rest); text != "" {
		l.emit(NameToken, text, nil)
	} else {
		l.Failf(l.at, l.grammar.hint(rest), "unexpected %q", rest[:1])
	}
	l.at += len(text)
}

// number returns the number that starts rest, or "".
func (l *lexer) number(rest string) string {
	if len(l.tokens) > 0 {
		previous := l.tokens[len(l.tokens)-1]
		if previous.Text == "." || previous.Text == "?." {
			return l.grammar.Key.FindString(rest)
		}
		if rest[0] == '.' && previous.At+len(previous.Text) == l.at && (previous.Kind != SymbolToken || previous.Text == ")" || previous.Text == "]") {
			return "" // In a.1 the dot starts no fraction.
		}
	}
	text := l.grammar.Number.FindString(rest)
	if strings.HasPrefix(rest[len(text):], ".") {
		return strings.TrimSuffix(text, ".") // 1..5 is a range.
	}
	return text
}

// hint looks for advice on the one or two characters that start text.
func (g *Grammar) hint(text string) string {
	if hint, ok := g.Hints[text[:min(2, len(text))]]; ok {
		return hint
	}
	return g.Hints[text[:min(1, len(text))]]
}

func numberValue(text string) any {
	text = strings.ReplaceAll(text, "_", "")
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	f, _ := strconv.ParseFloat(text, 64) // Out of range is infinite, as in PHP.
	return f
}

func (l *lexer) trackBracket(symbol string, depth int) {
	switch symbol {
	case "(", "[", "{":
		l.push(symbol)
	case ")", "]", "}":
		if len(l.open) == depth {
			l.Failf(l.at, l.grammar.Hints[symbol], "unexpected %q", symbol)
		}
		if pair := l.open[len(l.open)-1].Text + symbol; pair != "()" && pair != "[]" && pair != "{}" {
			l.failUnclosed()
		}
		l.open = l.open[:len(l.open)-1]
	}
}

func (l *lexer) push(bracket string) {
	if l.open = append(l.open, Token{At: l.at, Text: bracket}); len(l.open) > limit.Nesting {
		l.FailTooDeep(l.at)
	}
}

// FailTooDeep abandons parsing at the limit on nesting.
func (s Source) FailTooDeep(at int) {
	s.Failf(at, "", "this is nested more deeply than the limit of %d levels", limit.Nesting)
}

var interpolationEnd = regexp.MustCompile(`^\}`)

// scanString emits "a#{b}" as the tokens of ("a" ~ (b)).
func (l *lexer) scanString(quote byte) {
	start, parts := l.at, 0
	beginPart := func() {
		if parts++; parts == 1 {
			l.emit(SymbolToken, "(", nil)
		} else {
			l.emit(SymbolToken, "~", nil)
		}
	}
	from := start + 1
	for l.at = from; l.at < len(l.Text); l.at++ {
		closes := l.Text[l.at] == quote
		if !closes && (quote != '"' || !l.grammar.Interpolates || !strings.HasPrefix(l.Text[l.at:], "#{")) {
			if l.Text[l.at] == '\\' {
				l.at++
			}
			continue
		}
		text := Token{Kind: StringToken, At: from - 1, Value: l.unescape(l.Text[from:l.at])}
		if closes && parts == 0 {
			l.tokens = append(l.tokens, text)
			l.at++
			return
		}
		if from < l.at {
			beginPart()
			l.tokens = append(l.tokens, text)
		}
		if closes {
			l.emit(SymbolToken, ")", nil)
			l.at++
			return
		}
		beginPart()
		l.scanInterpolation()
		from = l.at + 1
	}
	l.Failf(start, "", "this quote is never closed")
}

func (l *lexer) scanInterpolation() {
	l.emit(SymbolToken, "(", nil)
	l.push("#{")
	l.at += len("#{")
	if _, closed := l.scan(interpolationEnd); !closed {
		l.failUnclosed()
	}
	l.open = l.open[:len(l.open)-1]
	l.emit(SymbolToken, ")", nil)
}

func (l *lexer) unescape(text string) string {
	return escapePattern.ReplaceAllStringFunc(text, func(escape string) string {
		body, base := escape[1:], 8
		if body[0] == 'x' && len(body) > 1 {
			body, base = body[1:], 16
		}
		if code, err := strconv.ParseUint(body, base, 16); err == nil {
			return string([]byte{byte(code)})
		}
		if c, _ := utf8.DecodeRuneInString(body); strings.ContainsRune(l.grammar.Escapes, c) {
			return string("\a\b\f\n\r\t\v"[strings.IndexRune("abfnrtv", c)])
		}
		return body
	})
}
