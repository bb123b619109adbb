// Package syntax is the lexer and Pratt parser that Twig and ExpressionLanguage
// share. A [Grammar] holds what differs between them.
package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/lang/limit"
)

// Error is a mistake in the text of an expression.
type Error struct {
	// Line and Column count from 1. Column counts characters.
	Line, Column int
	Message      string
	// Hint is a sentence that suggests a fix, or is empty.
	Hint string
}

func (e *Error) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s at line %d, column %d. %s", e.Message, e.Line, e.Column, e.Hint))
}

// Source is an expression's text, which turns byte offsets into errors.
type Source struct {
	Text string
	// Label starts each message, as in "Twig syntax error".
	Label string
}

// Position returns the line and column of a byte offset.
func (s Source) Position(at int) (line, column int) {
	before := s.Text[:min(max(at, 0), len(s.Text))]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

// Errorf describes a mistake at a byte offset.
func (s Source) Errorf(at int, hint, format string, args ...any) *Error {
	line, column := s.Position(at)
	return &Error{line, column, s.Label + ": " + fmt.Sprintf(format, args...), hint}
}

// Failf abandons parsing with a mistake at a byte offset.
func (s Source) Failf(at int, hint, format string, args ...any) {
	limit.Fail(s.Errorf(at, hint, format, args...))
}

// CheckText refuses a text that is too long or is not UTF-8.
func (s Source) CheckText(longest int) error {
	if len(s.Text) > longest {
		return s.Errorf(0, "", "the text is longer than the limit of %d bytes", longest)
	}
	if !utf8.ValidString(s.Text) {
		return s.Errorf(strings.IndexRune(s.Text, utf8.RuneError), "", "the text is not valid UTF-8")
	}
	return nil
}
