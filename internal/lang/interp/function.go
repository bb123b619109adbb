package interp

import (
	"maps"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
	"github.com/weirflow/weir/internal/suggest"
)

// Cost says how much of its arguments a function reads.
type Cost int

// The costs.
const (
	Picks Cost = iota // It reads and builds little, or does its own counting.
	Scans             // It reads each argument once, and builds its result.
	Walks             // It also reads what is nested inside them.
)

// Function is a function, a filter or a test.
type Function struct {
	// Parameters are the names, without "?" and "...".
	Parameters []string
	Required   int
	Variadic   bool
	Cost       Cost
	Run        func(c Call) any
}

// Define makes a function from parameters such as "text, glue?, ...rest".
func Define(parameters string, cost Cost, run func(c Call) any) Function {
	f := Function{Cost: cost, Run: run}
	for name := range strings.FieldsSeq(strings.ReplaceAll(parameters, ",", " ")) {
		if strings.HasPrefix(name, "...") {
			f.Variadic = true
			break
		}
		if !strings.HasSuffix(name, "?") {
			f.Required++
		}
		f.Parameters = append(f.Parameters, strings.TrimSuffix(name, "?"))
	}
	return f
}

// Library holds functions by name.
type Library map[string]Function

// Names lists the functions in order.
func (l Library) Names() []string { return slices.Sorted(maps.Keys(l)) }

// With returns a library that also has the others' functions. Later ones win.
func (l Library) With(others ...Library) Library {
	all := maps.Clone(l)
	for _, other := range others {
		maps.Copy(all, other)
	}
	return all
}

// Only returns the functions that names lists, between spaces.
func (l Library) Only(names string) Library {
	some := Library{}
	for name := range strings.FieldsSeq(names) {
		some[name] = l[name]
	}
	return some
}

// Call compiles a call of the library's function. The kind names it in errors.
func (c *Compiler) Call(n *syntax.Node, library Library, kind string) Expr {
	function, ok := library[n.Text]
	if !ok {
		c.Failf(n.At, suggest.Hint(n.Text, library.Names()), "unknown %s %q", kind, n.Text)
	}
	arguments := c.arguments(n, function)
	return func(f *Frame) any {
		call := Call{f, n.Text, arguments(f)}
		f.Reach(n.At)
		if function.Cost == Picks {
			return function.Run(call)
		}
		for _, arg := range call.Args {
			if function.Cost == Walks {
				f.Walk(arg)
			} else {
				f.Touch(arg)
			}
		}
		return f.Built(function.Run(call))
	}
}

func (c *Compiler) arguments(n *syntax.Node, function Function) func(*Frame) []any {
	if slices.ContainsFunc(n.Args, func(arg *syntax.Node) bool { return arg.Kind == syntax.Spread }) {
		spread := c.Compile(syntax.NewNode(syntax.List, n.At, "", n.Args...))
		return func(f *Frame) []any { return php.Values(spread(f)) }
	}
	var placed []*syntax.Node
	for i, arg := range n.Args {
		if arg.Kind == syntax.Named {
			i = slices.IndexFunc(function.Parameters, func(name string) bool { return sameName(name, arg.Text) })
			if i < 0 {
				c.Failf(arg.At, suggest.Hint(arg.Text, function.Parameters), "%q has no argument %q", n.Text, arg.Text)
			}
			if i < len(placed) && placed[i] != nil {
				c.Failf(arg.At, "", "the argument %q is given twice", arg.Text)
			}
			arg = arg.Args[0]
		}
		placed = append(placed, make([]*syntax.Node, max(i+1-len(placed), 0))...)
		placed[i] = arg
	}
	for i, name := range function.Parameters[:function.Required] {
		if i >= len(placed) || placed[i] == nil {
			c.Failf(n.At, "", "%q needs the argument %q", n.Text, name)
		}
	}
	for i := range placed {
		if placed[i] == nil {
			placed[i] = syntax.NewLiteral(n.At, nil)
		}
	}
	exprs := c.CompileAll(placed)
	return func(f *Frame) []any { return EvalAll(f, exprs) }
}

// sameName takes preserveKeys for preserve_keys.
func sameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// EvalAll evaluates each expression, in order.
func EvalAll(f *Frame, exprs []Expr) []any {
	values := make([]any, len(exprs))
	f.Step(len(exprs) / 2)
	for i, e := range exprs {
		values[i] = e(f)
	}
	return values
}

// Call is one call of a [Function]. An argument that is null counts as left out.
type Call struct {
	*Frame
	Name string
	Args []any
}

// Arg returns an argument, or nil.
func (c Call) Arg(i int) any {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return nil
}

// From returns the arguments from that one on.
func (c Call) From(i int) []any { return c.Args[min(i, len(c.Args)):] }

// Refuse fails because an argument is not what the function needs.
func (c Call) Refuse(i int, needed string) {
	limit.Failf("%q needs %s, not %s", c.Name, needed, php.Describe(c.Arg(i)))
}

// Text returns a scalar argument as text.
func (c Call) Text(i int) string { return Scalar(c.Arg(i), c.Name) }

// TextOr is [Call.Text] with a default.
func (c Call) TextOr(i int, otherwise string) string {
	if c.Arg(i) == nil {
		return otherwise
	}
	return c.Text(i)
}

// Number returns an argument as an int64 or a float64.
func (c Call) Number(i int) any {
	number, err := php.Number(c.Arg(i))
	if err != nil {
		c.Refuse(i, "a number")
	}
	return number
}

// IntOr returns an argument as an integer, or a default.
func (c Call) IntOr(i int, otherwise int64) int64 {
	if c.Arg(i) == nil {
		return otherwise
	}
	return php.Int(c.Number(i))
}

// Array returns an argument that must be a list or an object.
func (c Call) Array(i int) any {
	if !php.IsArray(c.Arg(i)) {
		c.Refuse(i, "a list or an object")
	}
	return c.Arg(i)
}

// Arrow returns an argument that must be an arrow function.
func (c Call) Arrow(i int) *Arrow {
	arrow, ok := c.Arg(i).(*Arrow)
	if !ok {
		c.Refuse(i, "an arrow function, such as item => item.price")
	}
	return arrow
}
