package twig

import (
	"regexp"
	"strings"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
)

// A piece is plain text, a {{ print }} or a {% tag %}.
type piece struct {
	text   string
	inside *syntax.Parser // Nil for plain text.
	isTag  bool
}

var (
	opener      = regexp.MustCompile(`\{[{%#][-~]?`)
	printCloser = regexp.MustCompile(`^[-~]?\}\}`)
	tagCloser   = regexp.MustCompile(`^[-~]?%\}`)
	commentEnd  = regexp.MustCompile(`[-~]?#\}`)
	verbatimEnd = regexp.MustCompile(`(\{%[-~]?)\s*endverbatim\s*([-~]?%\})`)

	// trimmed holds the white space that each modifier removes.
	trimmed = map[byte]string{'-': php.Space, '~': " \t\x00\v"}
)

type scanner struct {
	syntax.Source
	at     int
	pieces []piece
}

func scan(source syntax.Source) []piece {
	s := scanner{Source: source}
	for {
		found := opener.FindStringIndex(s.Text[s.at:])
		if found == nil {
			s.addText(len(s.Text), "{{")
			return s.pieces
		}
		start, mark := s.at+found[0], s.Text[s.at+found[0]:s.at+found[1]]
		s.addText(start, mark)
		s.at = start + len(mark)
		switch mark[1] {
		case '#':
			s.skipComment(start)
		case '{':
			s.addPrint(start)
		default:
			s.addTag(start)
		}
	}
}

// addText takes the text up to end, where the given opening mark stands.
func (s *scanner) addText(end int, mark string) {
	if text := strings.TrimRight(s.Text[s.at:end], trimmed[mark[len(mark)-1]]); text != "" {
		s.pieces = append(s.pieces, piece{text: text})
	}
}

// resume moves past a closing mark, and the white space that it removes.
func (s *scanner) resume(at int, mark string, takesNewline bool) {
	rest := s.Text[at+len(mark):]
	if space, modified := trimmed[mark[0]]; modified {
		rest = strings.TrimLeft(rest, space)
	} else if takesNewline {
		rest = strings.TrimPrefix(rest, "\n")
	}
	s.at = len(s.Text) - len(rest)
}

func (s *scanner) skipComment(start int) {
	end := commentEnd.FindStringIndex(s.Text[s.at:])
	if end == nil {
		s.Failf(start, `End the comment with "#}".`, `this "{#" is never closed`)
	}
	s.resume(s.at+end[0], s.Text[s.at+end[0]:s.at+end[1]], true)
}

func (s *scanner) readInside(start int, closer *regexp.Regexp, closingMark string) *syntax.Parser {
	p := syntax.NewParser(s.Source, grammar, s.at, closer)
	if p.Last().Text == "" {
		hint := `End it with "` + closingMark + `".`
		if strings.HasPrefix(s.Text[start:], "{{#") {
			hint = "That is Handlebars. Twig writes {% if … %} and {% for item in items %}."
		}
		s.Failf(start, hint, "this %q is never closed", s.Text[start:start+2])
	}
	return p
}

func (s *scanner) addPrint(start int) {
	p := s.readInside(start, printCloser, "}}")
	s.pieces = append(s.pieces, piece{inside: p})
	s.resume(p.Last().At, p.Last().Text, false)
}

func (s *scanner) addTag(start int) {
	p := s.readInside(start, tagCloser, "%}")
	verbatim := p.Accept("verbatim")
	s.resume(p.Last().At, p.Last().Text, !verbatim)
	if !verbatim {
		s.pieces = append(s.pieces, piece{inside: p, isTag: true})
		return
	}
	p.ExpectEnd()
	rest, from := s.Text[s.at:], s.at
	end := verbatimEnd.FindStringSubmatchIndex(rest)
	if end == nil {
		s.Failf(start, "End it with {% endverbatim %}.", `this "verbatim" is never closed`)
	}
	s.addText(from+end[0], rest[end[2]:end[3]])
	s.resume(from+end[4], rest[end[4]:end[5]], false)
}
