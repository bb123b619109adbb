package twig

import (
	"maps"
	"slices"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
)

func (c *compiler) ifTag(t *tag) statement {
	var conditions []interp.Expr
	var bodies []statement
	for t.name != "endif" {
		condition, enders := interp.Constant(true), []string{"endif"}
		if t.name != "else" {
			condition, enders = c.Compile(t.Expression(0)), []string{"elseif", "else", "endif"}
		} else if t.Is("if") {
			c.Failf(t.at, `Did you mean "elseif"?`, `"else" takes no condition`)
		}
		var body statement
		body, t = c.body(t, enders...)
		conditions, bodies = append(conditions, condition), append(bodies, body)
	}
	t.ExpectEnd()
	return func(f *interp.Frame) {
		for i, condition := range conditions {
			if f.Step(1); php.Truthy(condition(f)) {
				bodies[i](f)
				return
			}
		}
	}
}

// targets reads the names that a set or a for assigns.
func (c *compiler) targets(t *tag) []*interp.Variable {
	var variables []*interp.Variable
	for more := true; more; more = t.Accept(",") {
		variables = append(variables, c.Assignable(t.Variable().Text))
	}
	return variables
}

func (c *compiler) setTag(t *tag) statement {
	variables := c.targets(t)
	var values []interp.Expr
	if t.AtEnd() {
		values = append(values, captured(c.closedBody(t, "endset")))
	} else {
		t.Expect("=")
		for more := true; more; more = t.Accept(",") {
			values = append(values, c.Compile(t.Expression(0)))
		}
		t.ExpectEnd()
	}
	if len(values) != len(variables) {
		c.Failf(t.at, "", "there are %d variables and %d values", len(variables), len(values))
	}
	return func(f *interp.Frame) {
		for i, v := range interp.EvalAll(f, values) {
			variables[i].Set(&f.Scope, v)
		}
	}
}

func (c *compiler) doTag(t *tag) statement {
	e := c.Compile(whole(t.Parser))
	return func(f *interp.Frame) { e(f) }
}

func (c *compiler) withTag(t *tag) statement {
	variables, only := interp.Constant([]any{}), false
	if !t.AtEnd() {
		variables = c.Compile(t.Expression(0))
		only = t.Accept("only")
	}
	body, template, at := performed(c.closedBody(t, "endwith")), c.template, t.at
	return func(f *interp.Frame) {
		added, given := variables(f), &value.Object{}
		if f.Reach(at); !php.IsArray(added) {
			limit.Failf(`"with" needs an object of variables, not %s`, php.Describe(added))
		}
		if !only {
			given = template.variables(f)
		}
		for name, v := range php.Entries(added) {
			f.Step(1)
			given.Set(php.String(name), v)
		}
		f.Within(template.scopeOf(given), body)
	}
}

func (c *compiler) applyTag(t *tag) statement {
	subject := &syntax.Node{Kind: syntax.Custom, At: t.at}
	filtered := subject
	for more := true; more; more = t.Accept("|") {
		filtered = parseFilter(t.Parser, filtered, syntax.Token{})
	}
	subject.Value = captured(c.closedBody(t, "endapply"))
	return c.print(filtered)
}

func (c *compiler) autoescapeTag(t *tag) statement {
	outer := c.escaping
	c.escaping = escaping{strategy: "html"}
	if !t.AtEnd() {
		n := t.Expression(0)
		c.escaping.strategy = php.String(n.Value)
		if n.Value != false && escapers[c.escaping.strategy] == nil {
			c.Failf(n.At, suggest.Hint(c.escaping.strategy, slices.Sorted(maps.Keys(escapers))), "expected false or an escaping strategy in quotes")
		}
	}
	body := c.closedBody(t, "endautoescape")
	c.escaping = outer
	return body
}

// guardTag compiles its body only if a filter, function or test exists.
func (c *compiler) guardTag(t *tag) statement {
	library := map[string]interp.Library{"filter": filters, "function": functions, "test": tests}[t.Peek().Text]
	if library == nil {
		t.Unexpected(`"filter", "function" or "test"`)
	}
	t.Next()
	_, exists := library[testName(t.Parser).Text]
	if !exists {
		c.skipGuarded()
	}
	body, end := c.body(t, "else", "endguard")
	if end.ExpectEnd(); end.name == "else" {
		if otherwise := c.closedBody(end, "endguard"); !exists {
			return otherwise
		}
	}
	return body
}

func (c *compiler) skipGuarded() {
	for depth := 0; len(c.pieces) > 0; c.pieces = c.pieces[1:] {
		if !c.pieces[0].isTag {
			continue
		}
		switch name := c.pieces[0].inside.Peek().Text; {
		case depth == 0 && (name == "else" || name == "endguard"):
			return
		case name == "if" || name == "for" || name == "guard":
			depth++
		case name == "endif" || name == "endfor" || name == "endguard":
			depth--
		}
	}
}

// ignoredTag is for the tags that change nothing in the output.
func (*compiler) ignoredTag(*tag) statement { return nothing }

// loadingTag is for the tags that name another template. They validate, as in
// Twig (LANG-13), and fail if they are reached.
func (c *compiler) loadingTag(t *tag) statement {
	name := c.Compile(t.Expression(0))
	optional, at := t.Is("ignore"), t.at
	for !t.AtEnd() {
		t.Next()
	}
	if t.name == "embed" {
		c.closedBody(t, "endembed")
	}
	if optional {
		return nothing
	}
	return func(f *interp.Frame) {
		wanted := name(f)
		f.At = at
		failToLoad(wanted)
	}
}

func failToLoad(name any) {
	limit.Failf("cannot load %.60q: a template can read no other template or file", php.String(name))
}
