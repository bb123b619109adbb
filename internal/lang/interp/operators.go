package interp

import (
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/pcre"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
)

// Operator is a binary operator that needs both its operands.
type Operator func(f *Frame, a, b any) any

var operators = map[string]Operator{
	"+": func(f *Frame, a, b any) any {
		f.countNumerals(a, b)
		sum := limit.Must(php.Add(a, b))
		if php.IsArray(sum) {
			f.Step(php.Count(sum))
		}
		return sum
	},
	"-":  arithmetic(php.Subtract),
	"*":  arithmetic(php.Multiply),
	"/":  arithmetic(php.Divide),
	"%":  arithmetic(php.Modulo),
	"**": arithmetic(php.Power),
	"~": func(f *Frame, a, b any) any {
		left, right := Printed(a), Printed(b)
		CheckText(len(left) + len(right))
		return f.Built(left + right)
	},
	"..":  func(f *Frame, a, b any) any { return f.Range(a, b, int64(1)) },
	"xor": func(_ *Frame, a, b any) any { return php.Truthy(a) != php.Truthy(b) },
	"==":  func(f *Frame, a, b any) any { return f.Compare(a, b) == 0 },
	"!=":  func(f *Frame, a, b any) any { return f.Compare(a, b) != 0 },
	"<":   func(f *Frame, a, b any) any { return f.Compare(a, b) < 0 },
	"<=":  func(f *Frame, a, b any) any { return f.Compare(a, b) <= 0 },
	">":   func(f *Frame, a, b any) any { return f.Compare(b, a) < 0 },
	">=":  func(f *Frame, a, b any) any { return f.Compare(b, a) <= 0 },
	"===": func(f *Frame, a, b any) any { return f.Identical(a, b) },
	"!==": func(f *Frame, a, b any) any { return !f.Identical(a, b) },
}

func arithmetic(operate func(a, b any) (any, error)) Operator {
	return func(f *Frame, a, b any) any {
		f.countNumerals(a, b)
		return limit.Must(operate(a, b))
	}
}

// Bitwise makes an operator on integers.
func Bitwise(operate func(x, y int64) int64) Operator {
	return func(_ *Frame, a, b any) any {
		x, y, err := php.Integers(a, b)
		limit.Check(err)
		return operate(x, y)
	}
}

// The bitwise operators that both languages have.
var (
	BitAnd = Bitwise(func(x, y int64) int64 { return x & y })
	BitOr  = Bitwise(func(x, y int64) int64 { return x | y })
	BitXor = Bitwise(func(x, y int64) int64 { return x ^ y })
)

// Not makes the opposite of an operator.
func Not(operator Operator) Operator {
	return func(f *Frame, a, b any) any { return !php.Truthy(operator(f, a, b)) }
}

// Compare is [php.Compare], counted.
func (f *Frame) Compare(a, b any) int {
	f.countComparison(a, b)
	return php.Compare(a, b)
}

// Identical is [php.Identical], counted.
func (f *Frame) Identical(a, b any) bool {
	f.countComparison(a, b)
	return php.Identical(a, b)
}

func (f *Frame) countComparison(a, b any) {
	textA, _ := php.Text(a)
	textB, _ := php.Text(b)
	f.Step(min(len(textA), len(textB)) / limit.BytesPerStep)
	if f.countNumerals(a, b); php.IsArray(a) && php.Count(a) == php.Count(b) {
		f.Walk(a)
	}
}

// countNumerals counts the reading of long texts that may be numbers.
func (f *Frame) countNumerals(operands ...any) {
	for _, v := range operands {
		if text, _ := php.Text(v); len(text) > limit.BytesPerStep && text[0] <= '9' {
			f.Touch(v)
		}
	}
}

// Range is [php.Range], counted.
func (f *Frame) Range(low, high, step any) any {
	if !IsScalar(low) || !IsScalar(high) {
		limit.Failf("a range cannot run from %s to %s", php.Describe(low), php.Describe(high))
	}
	items := limit.Must(php.Range(low, high, step))
	f.Step(len(items))
	return items
}

func (c *Compiler) unary(n *syntax.Node) Expr {
	operand := c.Compile(n.Args[0])
	var operate func(v any) any
	switch n.Text {
	case "not", "!":
		operate = func(v any) any { return !php.Truthy(v) }
	case "-":
		operate = func(v any) any { return limit.Must(php.Multiply(v, int64(-1))) }
	case "+":
		operate = func(v any) any { return limit.Must(php.Number(v)) }
	default: // "~"
		operate = func(v any) any { return ^php.Int(limit.Must(php.Number(v))) }
	}
	return func(f *Frame) any {
		v := operand(f)
		f.Reach(n.At)
		return operate(v)
	}
}

func (c *Compiler) binary(n *syntax.Node) Expr {
	left, right, at := c.Compile(n.Args[0]), c.Compile(n.Args[1]), n.At
	switch n.Text {
	case "and", "&&":
		return func(f *Frame) any { f.Step(1); return php.Truthy(left(f)) && php.Truthy(right(f)) }
	case "or", "||":
		return func(f *Frame) any { f.Step(1); return php.Truthy(left(f)) || php.Truthy(right(f)) }
	case "?:", "? :":
		return fallback(left, right, php.Truthy)
	case "??":
		return Coalesce(left, right)
	}
	operate, ok := c.Operators[n.Text]
	if n.Text == "matches" {
		operate = c.matches(n.Args[1], operate)
	} else if !ok {
		operate = operators[n.Text]
	}
	return func(f *Frame) any {
		a, b := left(f), right(f)
		f.Reach(at)
		return operate(f, a, b)
	}
}

// Coalesce is the operator ??.
func Coalesce(left, right Expr) Expr {
	return fallback(left, right, func(v any) bool { return v != nil })
}

func fallback(first, otherwise Expr, suffices func(any) bool) Expr {
	return func(f *Frame) any {
		f.Step(1)
		if v := first(f); suffices(v) {
			return v
		}
		return otherwise(f)
	}
}

// The prices of compiling a pattern and of running one.
const compileSteps, matchSteps = 200, 10

// matches hands the operator a compiled pattern. One that is written out is
// compiled, and so checked, along with the expression.
func (c *Compiler) matches(pattern *syntax.Node, operate Operator) Operator {
	if text, ok := pattern.Value.(string); ok {
		compiled, err := pcre.CompileDelimited(text)
		if err != nil {
			c.Failf(pattern.At, "", "%v", err)
		}
		return func(f *Frame, subject, _ any) any { return operate(f, subject, compiled) }
	}
	source, isSyntax := c.Source, c.BadPatternIsSyntax
	return func(f *Frame, subject, text any) any {
		f.Step(compileSteps + len(Printed(text)))
		compiled, err := pcre.CompileDelimited(Printed(text))
		if err != nil && isSyntax {
			source.Failf(pattern.At, "", "%v", err)
		}
		return operate(f, subject, limit.Must(compiled, err))
	}
}

// Match runs the pattern that the operator "matches" was handed.
func (f *Frame) Match(subject, pattern any) bool {
	text := Scalar(subject, "matches")
	f.Step(matchSteps + len(text)/8)
	f.Poll() // One match can take as long as many steps.
	return limit.Must(pattern.(*pcre.Pattern).Match(text))
}

// Scalar returns v as text, or fails in the name of what needed it.
func Scalar(v any, user string) string {
	if !IsScalar(v) {
		limit.Failf("%q needs text, not %s", user, php.Describe(v))
	}
	return php.String(v)
}
