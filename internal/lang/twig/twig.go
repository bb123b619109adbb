// Package twig is Twig 3 with its core tags, filters, functions and tests. A
// template stands alone: it can load no other.
package twig

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
	"github.com/weirflow/weir/value"
)

// Template is a compiled template. It is safe for concurrent use.
type Template struct {
	source   syntax.Source
	root     interp.Expr
	assigned []*interp.Variable
	macros   map[string]*macro
	blocks   map[string]statement
}

// A statement prints, assigns, or runs other statements.
type statement func(f *interp.Frame)

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Compile checks and compiles a template. The error is a *syntax.Error.
func Compile(text string) (template *Template, err error) {
	defer limit.Catch(&err)
	t := &Template{
		source: syntax.Source{Text: newlines.Replace(text), Label: "Twig syntax error"},
		macros: map[string]*macro{}, blocks: map[string]statement{},
	}
	limit.Check(t.source.CheckText(limit.Source))
	c := &compiler{
		template: t, pieces: scan(t.source), escaping: escaping{strategy: "html", byDefault: true},
		namespaces: map[string]bool{"_self": true}, imported: map[string]string{},
	}
	c.Compiler = interp.Compiler{Source: t.source, Own: c.own, Operators: operators, Functions: functions}
	body, _ := c.body(nil)
	t.assigned = c.Assigned
	t.root = func(f *interp.Frame) any {
		if body(f); !utf8.Valid(f.Out) {
			limit.Failf("the output is not valid UTF-8")
		}
		return string(f.Out)
	}
	return t, nil
}

// Render returns the output as a string, with data's keys as the variables. Raw
// turns escaping off, except where the template asks for it.
func (t *Template) Render(ctx context.Context, data any, now func() time.Time, raw bool) (any, error) {
	f := interp.NewFrame(ctx, data, len(t.assigned), now)
	f.Raw = raw
	return f.Run(t.root, &t.source, "Twig runtime error")
}

// variables returns all that are in sight, as _context does.
func (t *Template) variables(f *interp.Frame) *value.Object {
	all := f.Given.Clone()
	for _, variable := range t.assigned {
		if slot := variable.Slot(&f.Scope); slot.Set {
			all.Set(variable.Name, slot.Value)
		}
	}
	f.Step(all.Len() + len(t.assigned))
	return all
}

// scopeOf returns a scope that sees only the given variables.
func (t *Template) scopeOf(given *value.Object) interp.Scope {
	return interp.Scope{Given: given, Slots: make([]interp.Slot, len(t.assigned))}
}

func write(f *interp.Frame, text string) {
	interp.CheckText(len(f.Out) + len(text))
	f.Step(1 + len(text)/limit.BytesPerStep)
	f.Out = append(f.Out, text...)
}

// captured gives what body prints, which is escaped already.
func captured(body statement) interp.Expr {
	return func(f *interp.Frame) any {
		start := len(f.Out)
		if body(f); len(f.Out) == start {
			return ""
		}
		text := php.Markup(f.Out[start:])
		f.Out = f.Out[:start]
		return text
	}
}

// performed gives null after running body, for where an expression is needed.
func performed(body statement) interp.Expr {
	return func(f *interp.Frame) any {
		body(f)
		return nil
	}
}
