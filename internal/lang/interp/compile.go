package interp

import (
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
)

// tallestTree bounds a chain such as a ~ b ~ c, which nests without brackets.
const tallestTree = 8 * limit.Nesting

// Compiler turns nodes into closures. It reports a mistake through [limit.Fail].
type Compiler struct {
	syntax.Source
	// Own compiles what the language does in its own way, or else returns nil.
	Own func(n *syntax.Node) Expr
	// Operators are the language's binary operators, besides the common ones.
	Operators map[string]Operator
	// Functions are what a call may name.
	Functions Library
	// BadPatternIsSyntax makes a bad pattern a syntax error even if it is computed.
	BadPatternIsSyntax bool
	// Assigned lists the variables that have a slot, in the slots' order.
	Assigned []*Variable

	variables map[string]*Variable
	height    int
}

// Variable returns the one variable of that name.
func (c *Compiler) Variable(name string) *Variable {
	if c.variables == nil {
		c.variables = map[string]*Variable{}
	}
	if c.variables[name] == nil {
		c.variables[name] = &Variable{Name: name, slot: -1}
	}
	return c.variables[name]
}

// Assignable returns the variable of that name, with a slot.
func (c *Compiler) Assignable(name string) *Variable {
	v := c.Variable(name)
	if v.slot < 0 {
		v.slot = len(c.Assigned)
		c.Assigned = append(c.Assigned, v)
	}
	return v
}

// Constant returns the expression that always gives v.
func Constant(v any) Expr { return func(*Frame) any { return v } }

// Compile compiles one node.
func (c *Compiler) Compile(n *syntax.Node) Expr {
	defer c.Descend(n)()
	if e := c.Own(n); e != nil {
		return e
	}
	switch n.Kind {
	case syntax.Literal:
		return Constant(n.Value)
	case syntax.Name:
		return c.Read(n)
	case syntax.List, syntax.Map:
		return c.array(n)
	case syntax.Unary:
		return c.unary(n)
	case syntax.Binary:
		return c.binary(n)
	case syntax.Conditional:
		test, then, otherwise := c.Compile(n.Args[0]), c.Compile(n.Args[1]), c.Compile(n.Args[2])
		return func(f *Frame) any {
			if f.Step(1); php.Truthy(test(f)) {
				return then(f)
			}
			return otherwise(f)
		}
	case syntax.Call:
		return c.Call(n, c.Functions, "function")
	case syntax.Arrow:
		return c.Arrow(n)
	}
	c.Failf(n.At, "", "a named or spread argument cannot stand here")
	return nil
}

// Descend counts one level of the tree, until the function it returns is called.
func (c *Compiler) Descend(n *syntax.Node) (ascend func()) {
	if c.height++; c.height > tallestTree {
		c.Failf(n.At, "", "this chain is longer than the limit of %d operators", tallestTree)
	}
	return func() { c.height-- }
}

// CompileAll compiles each node.
func (c *Compiler) CompileAll(nodes []*syntax.Node) []Expr {
	exprs := make([]Expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = c.Compile(n)
	}
	return exprs
}

// Read compiles a name, which is null while it is not defined.
func (c *Compiler) Read(n *syntax.Node) Expr {
	if n.Text == "" {
		c.Failf(n.At, "", `expected a value, but found ","`)
	}
	variable := c.Variable(n.Text)
	variable.Uses++
	return func(f *Frame) any {
		v, _ := variable.Lookup(&f.Scope)
		return v
	}
}

func (c *Compiler) array(n *syntax.Node) Expr {
	adders := make([]func(*Frame, *php.Array), len(n.Args))
	for i, item := range n.Args {
		adders[i] = c.adder(item)
	}
	return func(f *Frame) any {
		var array php.Array
		f.Step(len(adders))
		for _, add := range adders {
			add(f, &array)
		}
		return array.Value()
	}
}

func (c *Compiler) adder(item *syntax.Node) func(*Frame, *php.Array) {
	switch item.Kind {
	case syntax.Entry:
		key, member := c.Compile(item.Args[0]), c.Compile(item.Args[1])
		return func(f *Frame, array *php.Array) {
			k := key(f)
			f.At = item.At
			array.Set(Key(k), member(f))
		}
	case syntax.Spread:
		source := c.Compile(item.Args[0])
		return func(f *Frame, array *php.Array) {
			spread := source(f)
			if f.Reach(item.At); !php.IsArray(spread) {
				limit.Failf("only a list or an object can be spread, not %s", php.Describe(spread))
			}
			f.Touch(spread)
			array.Merge(spread)
		}
	}
	member := c.Compile(item)
	return func(f *Frame, array *php.Array) { array.Append(member(f)) }
}

// Key returns v, or fails if it cannot be a key.
func Key(v any) any {
	if !IsScalar(v) {
		limit.Failf("%s cannot be a key", php.Describe(v))
	}
	return v
}

// IsScalar reports whether v is null, a boolean, a number or text.
func IsScalar(v any) bool {
	switch v.(type) {
	case nil, bool, int64, float64, string, php.Markup:
		return true
	}
	return false
}

// Printed is [php.String], but fails on a date or a function, as PHP does.
func Printed(v any) string {
	if !IsScalar(v) && !php.IsArray(v) {
		limit.Failf("%s cannot be used as text", php.Describe(v))
	}
	return php.String(v)
}

// Arrow is the value of an arrow function.
type Arrow struct {
	parameters []*Variable
	body       Expr
	scope      Scope
}

// Arrow compiles an arrow function, which sees the variables as they were when
// it was made.
func (c *Compiler) Arrow(n *syntax.Node) Expr {
	last := len(n.Args) - 1
	parameters := make([]*Variable, last)
	for i, name := range n.Args[:last] {
		parameters[i] = c.Assignable(name.Text)
	}
	body := c.Compile(n.Args[last])
	return func(f *Frame) any {
		f.Step(1 + len(f.Slots))
		return &Arrow{parameters, body, f.Clone()}
	}
}

// Call runs the function. A parameter without an argument is null.
func (a *Arrow) Call(f *Frame, args ...any) any {
	scope, at := a.scope.Clone(), f.At
	for i, parameter := range a.parameters {
		parameter.Set(&scope, nil)
		if i < len(args) {
			parameter.Set(&scope, args[i])
		}
	}
	result := f.Within(scope, a.body)
	f.At = at
	return result
}
