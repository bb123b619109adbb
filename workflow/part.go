package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
)

// The codes of faults in a file's form.
const (
	codeNotWorkflow = "DOC_NOT_WORKFLOW"
	codeWrongType   = "DOC_WRONG_TYPE"
	codeUnknownKey  = "DOC_UNKNOWN_KEY"
	codeMissingKey  = "DOC_MISSING_KEY"
	codeReference   = "DOC_BAD_REFERENCE"
	codeConflict    = "DOC_CONFLICT"
)

// reading gathers what is learnt while one document is read.
type reading struct {
	doc      *document.Document
	places   map[string]document.Position
	problems Problems
}

// part is a value in a document. Asked for a type that it does not have, it
// reports that and gives a zero, so that reading goes on. Null counts as absent.
type part struct {
	*reading
	value   any
	path    []any
	locator string
}

func (p part) child(step, v any) part {
	return part{p.reading, v, append(slices.Clip(p.path), step), p.locator}
}

// named makes p the place of a locator, and of the problems found inside it.
func (p part) named(locator string) part {
	p.locator = locator
	p.places[locator] = p.doc.At(p.path...)
	return p
}

func (p part) report(code, message, hint string) {
	at := p.doc.At(p.path...)
	p.problems = append(p.problems, Problem{
		Code: code, Severity: Error, Message: sentence(message), Locator: p.locator, Line: at.Line, Column: at.Column, Hint: hint,
	})
}

// sentence finishes a message, which starts with ASCII, as the validator does.
func sentence(message string) string {
	return strings.ToUpper(message[:1]) + strings.TrimSuffix(message[1:], ".") + "."
}

// name is what a message calls p.
func (p part) name() string {
	if len(p.path) == 0 {
		return "the file"
	}
	last := len(p.path) - 1
	if index, ok := p.path[last].(int); ok {
		p.path = p.path[:last]
		return fmt.Sprintf("item %d of %s", index+1, p.name())
	}
	return fmt.Sprintf("%.80q", p.path[last])
}

func (p part) expected(kind, hint string) {
	p.report(codeWrongType, fmt.Sprintf("%s must be %s, but is %s", p.name(), kind, describe(p.value)), hint)
}

func describe(v any) string {
	switch v := v.(type) {
	case nil:
		return "empty"
	case string:
		return fmt.Sprintf("the text %.60q", v)
	case []any:
		return "a list"
	case *value.Object:
		return "a mapping"
	}
	return value.Text(v)
}

// text takes a number or a boolean as it was typed: ids and labels are often
// left unquoted.
func (p part) text() string {
	switch v := p.value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []any, *value.Object:
		p.expected("text", "Put text that starts with a bracket in quotes.")
		return ""
	}
	return p.doc.Spelling(p.value, p.path...)
}

func (p part) flag() (on, given bool) {
	on, given = p.value.(bool)
	if !given && p.value != nil {
		p.expected("true or false", "Write true or false, without quotes.")
	}
	return on, given
}

// isHollow reports whether v holds nothing. PHP has one empty array, so exports
// write {} and [] for each other.
func isHollow(v any) bool {
	switch v := v.(type) {
	case []any:
		return len(v) == 0
	case *value.Object:
		return v.Len() == 0
	}
	return v == nil
}

func (p part) list() []any {
	list, ok := p.value.([]any)
	if !ok && !isHollow(p.value) {
		p.expected("a list", `Start each item with "- ", or write [first, second].`)
	}
	return list
}

func (p part) items() []part {
	var items []part
	for i, v := range p.list() {
		items = append(items, p.child(i, v))
	}
	return items
}

const hintMapping = `Write "key: value" pairs, each on a line of its own.`

// mapping reports whether p is a mapping, or is hollow and so may stand for one.
func (p part) mapping(hint string) (*members, bool) {
	o, ok := p.value.(*value.Object)
	if ok = ok || isHollow(p.value); !ok {
		p.expected("a mapping", hint)
	}
	return &members{part: p, object: o}, ok
}

func (p part) members() *members {
	m, _ := p.mapping(hintMapping)
	return m
}

// members is a mapping that remembers which keys were asked for. The others are
// what a reader keeps as Extra, or refuses.
type members struct {
	part
	object *value.Object
	asked  []string
}

func (m *members) take(key string) part {
	m.asked = append(m.asked, key)
	return m.child(key, m.object.Get(key))
}

// each yields every member.
func (m *members) each(yield func(string, part) bool) {
	for key, v := range m.object.All() {
		if !yield(key, m.child(key, v)) {
			return
		}
	}
}

// rest returns the members that were not taken, or nil.
func (m *members) rest() *value.Object { return without(m.object, m.asked...) }

func (m *members) refuseRest() {
	for key := range m.rest().All() {
		m.child(key, nil).report(codeUnknownKey, fmt.Sprintf("%s has the unknown key %.80q", m.name(), key), suggest.Hint(key, m.asked))
	}
}

// require reports an absent key, unless refuseRest will report its misspelling.
func (m *members) require(key, hint string) {
	if m.object.Get(key) != nil {
		return
	}
	for other := range m.rest().All() {
		if nearest, _ := suggest.Nearest(other, m.asked); nearest == key {
			return
		}
	}
	m.report(codeMissingKey, fmt.Sprintf("%s has no %q", m.name(), key), hint)
}
