package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	hintNoBreakSpace = "There is a no-break space here or just before, as pasted from a web page. Type a plain one."
	hintTemplate     = `Put a template that starts with {{ or {% in quotes: "{{ name }}".`
	hintIndent       = "Line this up with the keys or items beside it, and put quotes around the whole of any text that holds some."
)

// yamlSlips gives advice by the parser's message. The first match counts.
var yamlSlips = []struct {
	message *regexp.Regexp
	hint    string
}{
	{regexp.MustCompile(`\btabs?\b|indentation style`), "Indent with spaces only, or with tabs only."},
	{regexp.MustCompile(`mapping values are not allowed`), `Put text that holds ": " in quotes, or line this key up with those beside it.`},
	{regexp.MustCompile(`escape|hexadecimal|hexdecimal`), `Inside double quotes, write a backslash as \\. Single quotes take it as it is.`},
	{regexp.MustCompile(`quoted scalar`), "Close the quotes."},
	{regexp.MustCompile(`cannot start any token|anchor|alias`), "Put text that starts with one of * & % @ ` or {% in quotes."},
	{regexp.MustCompile(`flow`), "Close the bracket, and put text that holds one of , [ ] { } in quotes."},
	{regexp.MustCompile(`simple key`), `Write "key: value", with a space after the colon.`},
	{regexp.MustCompile(`control characters`), `Remove the character, or write it as an escape such as "\e" in double quotes.`},
}

// lineSlips gives advice by the text, where the parser's message misleads. The
// parser may notice a slip only on the line after it.
var lineSlips = []struct {
	line *regexp.Regexp
	hint string
}{
	{regexp.MustCompile(`^[^'"#]*[:-]\s+\{\{`), hintTemplate},
	{regexp.MustCompile(`^(\s*-?|[^'"#:]*:)\x{A0}`), hintNoBreakSpace},
	{regexp.MustCompile("^```"), "Remove the lines of backticks around the document."},
}

func hintForLine(text []byte, number int) (hint string) {
	for line := range bytes.Lines(text) {
		if number--; number < 0 {
			break
		}
		for _, slip := range lineSlips {
			if number <= 1 && slip.line.Match(line) {
				hint = slip.hint
			}
		}
	}
	return hint
}

func explainYAML(text []byte, err error) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		load = &yaml.LoadError{Message: err.Error()}
	}
	at := Position{load.Mark.Line, max(load.Mark.Column, 1)}
	if at.Line == 0 {
		at = positionOf(text, load.Mark.Index)
	}
	if strings.Contains(load.Message, "exceeded max depth") {
		return errTooDeep(at)
	}
	e := &Error{at, CodeSyntax, "the YAML is not valid: " + load.Message, hintIndent}
	if load.ContextMsg != "" && load.ContextMark.Line > 0 && load.ContextMark.Line != at.Line {
		e.Message += fmt.Sprintf(" (%s from line %d)", load.ContextMsg, load.ContextMark.Line)
	}
	for _, slip := range yamlSlips {
		if slip.message.MatchString(load.Message + " " + load.ContextMsg) {
			e.Hint = slip.hint
			break
		}
	}
	e.Hint = cmp.Or(hintForLine(text, at.Line), e.Hint)
	return e
}
