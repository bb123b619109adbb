// Package jsonpath runs RFC 9535 queries over workflow values. The parser is
// theory/jsonpath's. The walk is our own, because it must keep the order of
// keys, compare large integers exactly and stop when it is told to.
package jsonpath

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"

	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/syntax"
	"github.com/weirflow/weir/internal/suggest"
)

var (
	parser          = jsonpath.NewParser()
	parserComplaint = regexp.MustCompile(`(?s)^jsonpath: (.*) at (?:position )?(\d+)`)
	unknownFunction = regexp.MustCompile(`unknown function (\w+)`)
	functionNames   = []string{"length", "count", "match", "search", "value"}
)

// ParseStrict accepts RFC 9535 and nothing else. The error is a *syntax.Error.
func ParseStrict(text string) (*Query, error) {
	source := syntax.Source{Text: text, Label: "JSONPath syntax error"}
	if err := source.CheckText(limit.Path); err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(text)
	if err == nil {
		return &Query{compileQuery(parsed.Query())}, nil
	}
	message, position, hint := strings.TrimPrefix(err.Error(), "jsonpath: "), 1, ""
	if parts := parserComplaint.FindStringSubmatch(err.Error()); parts != nil {
		message = parts[1]
		position, _ = strconv.Atoi(parts[2]) // The pattern admits only digits.
	}
	if name := unknownFunction.FindStringSubmatch(message); name != nil {
		hint = suggest.Hint(name[1], functionNames)
	}
	return nil, source.Errorf(position-1, hint, "%s", strings.ReplaceAll(message, "unexpected eof", "the path ends too soon"))
}

// Parse also accepts spellings older than the RFC: surrounding space,
// $.content-type, $.items.0, $.items.[0], === and !==.
func Parse(text string) (*Query, error) {
	query, err := ParseStrict(text)
	if err == nil || len(text) > limit.Path {
		return query, err
	}
	if query, again := ParseStrict(olderSpelling.ReplaceAllStringFunc(strings.TrimSpace(text), modernise)); again == nil {
		return query, nil
	}
	return nil, err
}

const dottedName = `\.\.?(?:[\pL\pN_@$][\pL\pN_:-]*|\*|\[)`

var (
	olderSpelling = regexp.MustCompile(`'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[=!]==|[$@\]](?:` + dottedName + `)+`)
	dottedStep    = regexp.MustCompile(dottedName)
)

func modernise(piece string) string {
	switch piece[0] {
	case '\'', '"':
		return piece
	case '=', '!':
		return piece[:2]
	}
	return dottedStep.ReplaceAllStringFunc(piece, func(step string) string {
		name, descent := strings.TrimLeft(step, "."), ""
		if strings.HasPrefix(step, "..") {
			descent = ".."
		}
		switch {
		case name == "*":
			return step
		case name == "[":
			return descent + name
		case strings.Trim(name, "0123456789") == "":
			return descent + "[" + name + ",'" + name + "']"
		}
		return descent + "['" + name + "']"
	})
}
