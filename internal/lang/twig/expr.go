package twig

import (
	"time"

	"github.com/weirflow/weir/internal/lang/builtin"
	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
)

// own compiles the expressions that only Twig has, or has in its own way.
func (c *compiler) own(n *syntax.Node) interp.Expr {
	if name, args := c.asMacro(n); name != nil && n.Kind != syntax.Name {
		return c.callMacro(name, args)
	}
	switch n.Kind {
	case syntax.Custom:
		return c.custom(n)
	case syntax.Name:
		return c.specialName(n.Text)
	case syntax.Member, syntax.Method:
		lookup := c.lookup(n)
		return func(f *interp.Frame) any {
			v, _ := lookup(f)
			return v
		}
	case syntax.Filter:
		if n.Text == "nl2br" || n.Text == "spaceless" { // They promise safe HTML, so they must be given it.
			n.Args[0] = c.escaped(n.Args[0], escaping{strategy: "html", byDefault: true})
		}
		return c.Call(n, filters, "filter")
	case syntax.Test:
		if n.Text == "defined" {
			return c.defined(n.Args[0])
		}
		return c.Call(n, tests, "test")
	case syntax.Call:
		if n.Text == "block" {
			return c.Call(n, c.template.blockFunction(), "function")
		}
		if n.Text == "parent" {
			c.Failf(n.At, "", `"parent" needs a template to extend, and a template can read no other`)
		}
	case syntax.Binary:
		if n.Text == "=" {
			return c.assignment(n)
		}
	}
	return nil
}

// custom compiles a node that holds either a closure or how to escape its child.
func (c *compiler) custom(n *syntax.Node) interp.Expr {
	if how, ok := n.Value.(escaping); ok {
		return how.applyTo(c.Compile(n.Args[0]))
	}
	return n.Value.(interp.Expr)
}

func (c *compiler) specialName(name string) interp.Expr {
	switch t := c.template; name {
	case "_context":
		return func(f *interp.Frame) any { return t.variables(f) }
	case "_charset":
		return interp.Constant("UTF-8")
	}
	return nil
}

// lookup compiles a.b, a[b] or a.b(c). What is missing is null, and is not found.
func (c *compiler) lookup(n *syntax.Node) func(*interp.Frame) (v any, found bool) {
	owner, key, args := c.Compile(n.Args[0]), c.Compile(n.Args[1]), c.CompileAll(n.Args[2:])
	isCall, at := n.Kind == syntax.Method, n.At
	return func(f *interp.Frame) (any, bool) {
		from, k := owner(f), key(f)
		f.Reach(at)
		if php.IsArray(from) && !isCall {
			return php.Index(from, interp.Key(k))
		}
		return dateAttribute(interp.Call{Frame: f, Name: php.String(k), Args: interp.EvalAll(f, args)}, from)
	}
}

// dateAttribute offers the common methods of PHP's DateTime and DateInterval.
func dateAttribute(c interp.Call, owner any) (any, bool) {
	switch owner := owner.(type) {
	case time.Time:
		switch c.Name {
		case "timestamp", "getTimestamp":
			return owner.Unix(), true
		case "format":
			return c.Built(php.FormatDate(owner, c.Text(0))), true
		case "modify":
			return limit.Must(php.ModifyDate(owner, c.Text(0))), true
		case "diff":
			return php.Diff(owner, builtin.Date(c, 0)), true
		}
	case php.Interval:
		if c.Name == "format" {
			return c.Built(owner.Format(c.Text(0))), true
		}
		if n, ok := owner.Field(c.Name); ok {
			return int64(n), true
		}
	}
	return nil, false
}

func (c *compiler) defined(n *syntax.Node) interp.Expr {
	t := c.template
	if name, _ := c.asMacro(n); name != nil {
		return c.named(name, func(name string) bool { return t.macros[name] != nil })
	}
	switch isCall := n.Kind == syntax.Call; {
	case n.Kind == syntax.Literal, n.Kind == syntax.List, n.Kind == syntax.Map, n.Kind == syntax.Name && c.specialName(n.Text) != nil:
		return interp.Constant(true)
	case n.Kind == syntax.Name:
		variable := c.Variable(n.Text)
		variable.Uses++
		return func(f *interp.Frame) any {
			_, found := variable.Lookup(&f.Scope)
			return found
		}
	case n.Kind == syntax.Member, n.Kind == syntax.Method, isCall && n.Text == "attribute" && len(n.Args) == 2:
		lookup := c.lookup(n)
		return func(f *interp.Frame) any {
			_, found := lookup(f)
			return found
		}
	case isCall && n.Text == "block" && len(n.Args) == 1:
		return c.named(n.Args[0], func(name string) bool { return t.blocks[name] != nil })
	case isCall && n.Text == "constant" && len(n.Args) == 1:
		return c.named(n.Args[0], func(name string) bool { _, ok := php.Constant(name); return ok })
	}
	c.Failf(n.At, "", `only a variable or a key can be tested with "defined"`)
	return nil
}

// named compiles a test of the name that n gives.
func (c *compiler) named(n *syntax.Node, exists func(name string) bool) interp.Expr {
	name := c.Compile(n)
	return func(f *interp.Frame) any { return exists(php.String(name(f))) }
}

// assignment compiles a = b, [a, b] = list and {a, key: b} = object.
func (c *compiler) assignment(n *syntax.Node) interp.Expr {
	type target struct {
		variable *interp.Variable
		key      any // Nil takes the whole value.
	}
	var targets []target
	add := func(name *syntax.Node, key any) {
		if name.Kind != syntax.Name {
			c.Failf(n.At, `To compare, write "==".`, "only a variable can be given a value")
		}
		targets = append(targets, target{c.Assignable(name.Text), key})
	}
	if left := n.Args[0]; left.Kind != syntax.List && left.Kind != syntax.Map {
		add(left, nil)
	} else {
		for i, item := range left.Args {
			if item.Kind == syntax.Entry {
				add(item.Args[1], php.String(item.Args[0].Value))
			} else if item.Kind != syntax.Name || item.Text != "" {
				add(item, int64(i))
			}
		}
	}
	source := c.Compile(n.Args[1])
	return func(f *interp.Frame) any {
		all := source(f)
		for _, target := range targets {
			v := all
			if f.Step(1); target.key != nil {
				v, _ = php.Index(all, target.key)
			}
			target.variable.Set(&f.Scope, v)
		}
		return all
	}
}
