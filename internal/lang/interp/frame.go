// Package interp compiles the parsed expressions of Twig and ExpressionLanguage
// to closures, and holds the state of one evaluation.
package interp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
	"github.com/weirflow/weir/value"
)

// Expr is a compiled expression. It reports an error through [limit.Fail].
type Expr func(f *Frame) any

// Frame is the state of one evaluation.
type Frame struct {
	limit.Meter
	Scope
	Now func() time.Time
	// Raw turns a template's default escaping off.
	Raw bool
	// Out is what a template has printed.
	Out []byte
	// At is the offset in the source that an error would point to.
	At    int
	calls int
}

// Allocating a frame would be a third of the cost of a small expression.
var spareFrames = sync.Pool{New: func() any { return new(Frame) }}

// NewFrame starts an evaluation over data, with that many assignable variables.
func NewFrame(ctx context.Context, data any, slots int, now func() time.Time) *Frame {
	f := spareFrames.Get().(*Frame)
	f.Context, f.Now = ctx, now
	switch data := data.(type) {
	case *value.Object:
		f.Given = data
	case []any: // Its keys are numbers, so it names no variable.
	default:
		f.Given = value.NewObject(1)
		f.Given.Set("data", data) // LANG-4
	}
	if slots > 0 {
		f.Slots = make([]Slot, slots)
	}
	return f
}

// Run evaluates e, and uses the frame up. The error starts with label and says
// where it happened, unless it is a syntax error or the context's.
func (f *Frame) Run(e Expr, source *syntax.Source, label string) (any, error) {
	defer f.release()
	result, err := f.catch(e)
	if err == nil {
		return result, nil
	}
	if _, isSyntax := errors.AsType[*syntax.Error](err); isSyntax || errors.Is(err, f.Context.Err()) {
		return nil, err
	}
	line, column := source.Position(f.At)
	return nil, fmt.Errorf("%s at line %d, column %d: %w", label, line, column, err)
}

func (f *Frame) release() {
	*f = Frame{}
	spareFrames.Put(f)
}

func (f *Frame) catch(e Expr) (result any, err error) {
	defer limit.Catch(&err)
	f.Poll()
	return e(f), nil
}

// Reach counts one step and notes where in the source it is.
func (f *Frame) Reach(at int) {
	f.At = at
	f.Step(1)
}

// Within evaluates e as a call, in another scope.
func (f *Frame) Within(scope Scope, e Expr) any {
	if f.calls++; f.calls > limit.Nesting {
		limit.Fail(limit.ErrCalls)
	}
	outer := f.Scope
	f.Scope = scope
	f.Items(len(scope.Slots))
	result := e(f)
	f.Scope = outer
	f.calls--
	return result
}

// Built counts a value that was just made, and checks its size.
func (f *Frame) Built(v any) any {
	if text, ok := php.Text(v); ok {
		CheckText(len(text))
	}
	f.Touch(v)
	return v
}

// CheckText fails if a text of that length would pass the limit.
func CheckText(length int) {
	if length > limit.Text {
		limit.Fail(limit.ErrText)
	}
}

// Scope is the variables in sight.
type Scope struct {
	// Given holds the variables that came from outside. It is never changed.
	Given *value.Object
	// Slots holds those that the expression assigned, which hide given ones.
	Slots []Slot
}

// Slot is the place of one assignable variable.
type Slot struct {
	Value any
	Set   bool
}

// Clone returns a scope whose assignments do not reach s.
func (s Scope) Clone() Scope { return Scope{s.Given, slices.Clone(s.Slots)} }

// Variable is a name, resolved when it is compiled.
type Variable struct {
	Name string
	// Uses counts the places that read it.
	Uses int
	slot int // Negative if nothing assigns it.
}

// Lookup returns the variable's value, and whether it is defined.
func (v *Variable) Lookup(s *Scope) (any, bool) {
	if v.slot >= 0 && s.Slots[v.slot].Set {
		return s.Slots[v.slot].Value, true
	}
	return s.Given.Lookup(v.Name)
}

// Slot returns the place of a variable from [Compiler.Assignable].
func (v *Variable) Slot(s *Scope) *Slot { return &s.Slots[v.slot] }

// Set assigns a variable from [Compiler.Assignable].
func (v *Variable) Set(s *Scope, to any) { s.Slots[v.slot] = Slot{to, true} }
