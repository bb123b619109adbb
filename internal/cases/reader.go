package cases

import (
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// source is a file that is being read, and its problems so far.
type source struct {
	name     string
	doc      *document.Document
	problems workflow.Problems
}

// part is a value at its place in a source.
type part struct {
	*source
	v    any
	path []any
}

func (p part) refuse(hint, format string, args ...any) {
	at := p.doc.At(p.path...)
	p.problems = append(p.problems, workflow.Problem{
		File: p.name, Line: at.Line, Column: at.Column, Code: "CASE_INVALID", Severity: workflow.Error, Locator: "workflow",
		Message: fmt.Sprintf(format, args...), Hint: hint,
	})
}

func (p part) mustBe(kind string) {
	p.refuse("", "This must be %s, and is %.60s.", kind, value.JSON(p.v))
}

// among refuses a name that is not known.
func (p part) among(kind, name string, known []string) bool {
	if !slices.Contains(known, name) {
		p.refuse(suggest.Hint(name, known), "There is no %s %.80q.", kind, name)
		return false
	}
	return true
}

func (p part) at(step, v any) part { return part{p.source, v, append(slices.Clip(p.path), step)} }

func (p part) members(yield func(string, part) bool) {
	o, ok := p.v.(*value.Object)
	if !ok {
		p.mustBe("a mapping")
	}
	for key, v := range o.All() {
		if !yield(key, p.at(key, v)) {
			return
		}
	}
}

// keyed yields the members that have one of the known names, and refuses the others.
func (p part) keyed(kind string, known ...string) func(func(string, part) bool) {
	return func(yield func(string, part) bool) {
		for key, member := range p.members {
			if member.among(kind, key, known) && !yield(key, member) {
				return
			}
		}
	}
}

func (p part) isList() bool {
	_, ok := p.v.([]any)
	return ok
}

func (p part) items() []part {
	list, ok := p.v.([]any)
	if !ok {
		p.mustBe("a list")
	}
	items := make([]part, len(list))
	for i, item := range list {
		items[i] = p.at(i, item)
	}
	return items
}

// oneOrMore takes a lone value as a list of one.
func (p part) oneOrMore() []part {
	if !p.isList() {
		return []part{p}
	}
	items := p.items()
	if len(items) == 0 {
		p.refuse("Give it an item, or remove it.", "The list is empty.")
	}
	return items
}

// text takes a number as it was typed.
func (p part) text() string {
	switch p.v.(type) {
	case nil, []any, *value.Object:
		p.mustBe("text")
		return ""
	}
	return p.doc.Spelling(p.v, p.path...)
}

func (p part) flag() bool {
	set, ok := p.v.(bool)
	if !ok {
		p.mustBe("true or false")
	}
	return set
}
