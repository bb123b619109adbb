// Package el is Symfony's ExpressionLanguage, with two additions: the dot reads
// an object's key, and there is a library of functions.
package el

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
)

// Program is a compiled expression. It is safe for concurrent use.
type Program struct {
	source syntax.Source
	root   interp.Expr
	slots  int
}

// Compile checks and compiles an expression. Any variable may be named: whether
// it exists is known only when it runs (LANG-10). The error is a *syntax.Error.
func Compile(text string) (program *Program, err error) {
	defer limit.Catch(&err)
	c := &compiler{}
	c.Compiler = interp.Compiler{
		Source: syntax.Source{Text: text, Label: "Expression syntax error"},
		Own:    c.own, Operators: operators, Functions: functions, BadPatternIsSyntax: true,
	}
	limit.Check(c.CheckText(limit.Source))
	p := syntax.NewParser(c.Source, grammar, 0, nil)
	tree := p.Expression(0)
	p.ExpectEnd()
	body := c.Compile(tree)
	source, required := c.Source, c.required
	return &Program{source, func(f *interp.Frame) any {
		// Symfony refuses an unknown name even on a side that it would not evaluate.
		for _, name := range required {
			if !f.Given.Has(name.Text) {
				source.Failf(name.At, unknownVariableHint(name.Text, f.Given), "unknown variable %q", name.Text)
			}
		}
		result := body(f)
		f.Walk(result)
		return limit.Must(value.From(result))
	}, len(c.Assigned)}, nil
}

func unknownVariableHint(name string, given *value.Object) string {
	if _, isFunction := functions[name]; isFunction {
		if _, near := suggest.Nearest(name, given.Keys()); !near {
			return "To call the function, write " + name + "(…)."
		}
	}
	return suggest.Hint(name, given.Keys())
}

// Eval computes the expression with data's keys as its variables.
func (p *Program) Eval(ctx context.Context, data any, now func() time.Time) (any, error) {
	return interp.NewFrame(ctx, data, p.slots, now).Run(p.root, &p.source, "Expression evaluation error")
}

type compiler struct {
	interp.Compiler
	// required holds the names that the data must have.
	required []*syntax.Node
	// parameters holds those of the arrow functions around the current node.
	parameters []*syntax.Node
}

func (c *compiler) own(n *syntax.Node) interp.Expr {
	switch n.Kind {
	case syntax.Name:
		isParameter := slices.ContainsFunc(c.parameters, func(p *syntax.Node) bool { return p.Text == n.Text })
		mayBeMissing := strings.HasPrefix(strings.TrimLeft(c.Text[n.At+len(n.Text):], php.Space+")"), "??")
		if !isParameter && !mayBeMissing {
			c.required = append(c.required, n)
		}
	case syntax.Member:
		e, _ := c.member(n, false)
		return e
	case syntax.Method:
		return c.method(n)
	case syntax.Binary:
		if n.Text == "??" && n.Args[0].Kind == syntax.Member {
			optional, _ := c.member(n.Args[0], true)
			return interp.Coalesce(optional, c.Compile(n.Args[1]))
		}
	case syntax.Call:
		c.checkCall(n)
	case syntax.Arrow:
		c.Failf(n.At, "", "an arrow function can only be the second argument of a function such as map, filter or any")
	case syntax.Custom: // An arrow function that checkCall has admitted.
		outer := c.parameters
		c.parameters = slices.Concat(outer, n.Args[:len(n.Args)-1])
		defer func() { c.parameters = outer }()
		return c.Arrow(n)
	}
	return nil
}

func (c *compiler) checkCall(n *syntax.Node) {
	function, known := functions[n.Text]
	if !known {
		return
	}
	if most := len(function.Parameters); len(n.Args) > most && !function.Variadic {
		c.Failf(n.Args[most].At, "Write "+n.Text+"("+strings.Join(function.Parameters, ", ")+").", "%q has too many arguments", n.Text)
	}
	// Admitting one nowhere else keeps a function from ending up in a result.
	if slices.Index(function.Parameters, "arrow") == 1 && len(n.Args) > 1 && n.Args[0].Kind != syntax.Spread && n.Args[1].Kind == syntax.Arrow {
		n.Args[1].Kind = syntax.Custom
	}
}

// member compiles a.b, a?.b or a[b]. After a ?. the rest of the chain is null-safe too.
// An optional chain, on the left of ??, never fails.
func (c *compiler) member(n *syntax.Node, optional bool) (e interp.Expr, nullSafe bool) {
	defer c.Descend(n)()
	var owner interp.Expr
	if n.Args[0].Kind == syntax.Member {
		owner, nullSafe = c.member(n.Args[0], optional)
	} else {
		owner = c.Compile(n.Args[0])
	}
	key, dotted := c.Compile(n.Args[1]), n.Text != "["
	_, byName := n.Args[1].Value.(string)
	nullSafe = nullSafe || n.Text == "?."
	return func(f *interp.Frame) any {
		from := owner(f)
		if from == nil && nullSafe {
			return nil
		}
		k := key(f)
		f.Reach(n.At)
		v, found := php.Index(from, interp.Key(k))
		if !found && !optional {
			explainMiss(from, k, dotted && byName)
		}
		return v
	}, nullSafe
}

// explainMiss fails unless the owner could have had such a key.
func explainMiss(owner, key any, byName bool) {
	_, isObject := owner.(*value.Object)
	if isObject || php.IsArray(owner) && (!byName || php.Count(owner) == 0) {
		return
	}
	advice := ""
	switch {
	case owner == nil:
		advice = "; if it may be missing, use ?. or ??"
	case key == "length":
		advice = "; use length(…)"
	case php.IsArray(owner):
		advice = "; to read it from each item, use pluck(…)"
	}
	limit.Failf("cannot read %q of %s%s", php.String(key), php.Describe(owner), advice)
}

// method compiles a.b(), which validates, as in Symfony, and fails unless a?.b() meets null.
func (c *compiler) method(n *syntax.Node) interp.Expr {
	owner, name := c.Compile(n.Args[0]), php.String(n.Args[1].Value)
	return func(f *interp.Frame) any {
		if from := owner(f); from != nil || n.Text != "?." {
			f.At = n.At
			limit.Failf("%s has no method %q; call a function instead, as in upper(name)", php.Describe(from), name)
		}
		return nil
	}
}
