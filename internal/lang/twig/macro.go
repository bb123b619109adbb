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

type macro struct {
	parameters []string
	defaults   []interp.Expr
	body       interp.Expr
}

func (c *compiler) macroTag(t *tag) statement {
	name, m := t.Name().Text, &macro{}
	t.Expect("(")
	t.Sequence(")", func() *syntax.Node {
		parameter, fallback := t.Variable(), interp.Constant(nil)
		if parameter.Text == "varargs" {
			c.Failf(parameter.At, "", `"varargs" is kept for a macro's extra arguments`)
		}
		if t.Accept("=") || t.Accept(":") {
			fallback = c.Compile(t.Expression(0))
		}
		m.parameters, m.defaults = append(m.parameters, parameter.Text), append(m.defaults, fallback)
		return parameter
	})
	m.body = captured(c.namedBody(t, "endmacro", name))
	c.template.macros[name] = m
	return nothing
}

// namedBody compiles up to a closing tag that may repeat the name.
func (c *compiler) namedBody(t *tag, closer, name string) statement {
	body, end := c.body(t, closer)
	if !end.AtEnd() {
		end.Expect(name)
	}
	end.ExpectEnd()
	return body
}

// importTag and fromTag can import only from _self.
func (c *compiler) importTag(t *tag) statement {
	if !t.Accept("_self") {
		return c.loadingTag(t)
	}
	t.Expect("as")
	c.namespaces[t.Variable().Text] = true
	t.ExpectEnd()
	return nothing
}

func (c *compiler) fromTag(t *tag) statement {
	source := t.Expression(0)
	t.Expect("import")
	for more := true; more; more = t.Accept(",") {
		name := t.Name().Text
		alias := name
		if t.Accept("as") {
			alias = t.Name().Text
		}
		c.imported[alias] = name
	}
	if t.ExpectEnd(); source.Kind == syntax.Name && source.Text == "_self" {
		return nothing
	}
	return func(f *interp.Frame) {
		f.At = source.At
		failToLoad(source.Value)
	}
}

// asMacro returns the name and the arguments if n calls a macro, and else nil.
func (c *compiler) asMacro(n *syntax.Node) (name *syntax.Node, args []*syntax.Node) {
	switch n.Kind {
	case syntax.Member, syntax.Method:
		if owner := n.Args[0]; owner.Kind == syntax.Name && c.namespaces[owner.Text] {
			return n.Args[1], n.Args[2:]
		}
	case syntax.Call, syntax.Name:
		if original, ok := c.imported[n.Text]; ok {
			return syntax.NewLiteral(n.At, original), n.Args
		}
	}
	return nil, nil
}

func (c *compiler) callMacro(nameNode *syntax.Node, args []*syntax.Node) interp.Expr {
	// The arguments become one array, in which a named one has its name as its key.
	entries := slices.Clone(args)
	for i, arg := range args {
		if arg.Kind == syntax.Named {
			entries[i] = syntax.NewNode(syntax.Entry, arg.At, "", syntax.NewLiteral(arg.At, arg.Text), arg.Args[0])
		}
	}
	name, t, at := c.Compile(nameNode), c.template, nameNode.At
	arguments := c.Compile(syntax.NewNode(syntax.List, at, "", entries...))
	return func(f *interp.Frame) any {
		wanted, given := php.String(name(f)), arguments(f)
		f.Reach(at)
		m := find(t.macros, "macro", wanted)
		return f.Within(t.scopeOf(m.bind(f, given)), m.body)
	}
}

func find[T any](defined map[string]T, kind, name string) T {
	found, ok := defined[name]
	if !ok {
		limit.Failf("there is no %s %.60q. %s", kind, name, suggest.Hint(name, slices.Sorted(maps.Keys(defined))))
	}
	return found
}

func (m *macro) bind(f *interp.Frame, arguments any) *value.Object {
	variables := value.NewObject(len(m.parameters) + 1)
	var extra php.Array
	for key, v := range php.Entries(arguments) {
		name, named := key.(string)
		switch position := php.Int(key); {
		case named && slices.Contains(m.parameters, name):
			variables.Set(name, v)
		case !named && position < int64(len(m.parameters)):
			variables.Set(m.parameters[position], v)
		default:
			extra.Carry(key, v, false)
		}
	}
	for i, name := range m.parameters {
		if f.Step(1); !variables.Has(name) {
			// A default sees no variables, and counts as a call in case it makes one.
			variables.Set(name, f.Within(interp.Scope{Slots: make([]interp.Slot, len(f.Slots))}, m.defaults[i]))
		}
	}
	variables.Set("varargs", extra.Value())
	return variables
}

func (c *compiler) blockTag(t *tag) statement {
	name := t.Name()
	if c.template.blocks[name.Text] != nil {
		c.Failf(name.At, "", "the block %q is defined twice", name.Text)
	}
	c.template.blocks[name.Text] = nothing
	var body interp.Expr
	if t.AtEnd() {
		body = performed(c.namedBody(t, "endblock", name.Text))
	} else {
		body = performed(c.print(whole(t.Parser)))
	}
	block := func(f *interp.Frame) { f.Within(f.Clone(), body) }
	c.template.blocks[name.Text] = block
	return block
}

// blockFunction is block(name), which prints a block again.
func (t *Template) blockFunction() interp.Library {
	return interp.Library{"block": interp.Define("name, template?", interp.Picks, func(c interp.Call) any {
		if c.Arg(1) != nil {
			failToLoad(c.Arg(1))
		}
		return php.String(captured(find(t.blocks, "block", c.Text(0)))(c.Frame))
	})}
}
