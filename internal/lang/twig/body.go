package twig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/syntax"
	"github.com/weirflow/weir/internal/suggest"
)

type compiler struct {
	interp.Compiler
	template *Template
	pieces   []piece // What is left to compile.
	depth    int
	escaping escaping
	// namespaces holds the names that stand for this template's macros.
	namespaces map[string]bool
	// imported holds the macro that each imported function name stands for.
	imported map[string]string
}

// A tag is a {% tag %} whose name has been read.
type tag struct {
	*syntax.Parser
	name string
	at   int
	// opener is the tag that an "else" or an "elseif" continues.
	opener *tag
}

// tags compiles each tag. It is filled in init because tags contain tags.
var tags map[string]func(*compiler, *tag) statement

func init() {
	tags = map[string]func(*compiler, *tag) statement{
		"if": (*compiler).ifTag, "for": (*compiler).forTag, "set": (*compiler).setTag, "do": (*compiler).doTag,
		"with": (*compiler).withTag, "apply": (*compiler).applyTag, "autoescape": (*compiler).autoescapeTag,
		"guard": (*compiler).guardTag, "block": (*compiler).blockTag,
		"macro": (*compiler).macroTag, "import": (*compiler).importTag, "from": (*compiler).fromTag,
		"include": (*compiler).loadingTag, "extends": (*compiler).loadingTag,
		"embed": (*compiler).loadingTag, "use": (*compiler).loadingTag,
		"types": (*compiler).ignoredTag, "deprecated": (*compiler).ignoredTag, "flush": (*compiler).ignoredTag,
	}
}

// body compiles what follows the opening tag, up to one of the enders, and
// returns that too. The last ender is the one that closes the tag.
func (c *compiler) body(opening *tag, enders ...string) (statement, *tag) {
	if opening != nil {
		if opening.ExpectEnd(); c.depth >= limit.Nesting {
			c.FailTooDeep(opening.at)
		}
		opening = cmp.Or(opening.opener, opening)
	}
	c.depth++
	defer func() { c.depth-- }()
	var statements []statement
	for len(c.pieces) > 0 {
		next := c.pieces[0]
		c.pieces = c.pieces[1:]
		switch {
		case next.inside == nil:
			text := next.text
			statements = append(statements, func(f *interp.Frame) { write(f, text) })
		case !next.isTag:
			statements = append(statements, c.print(whole(next.inside)))
		default:
			name := next.inside.Name()
			t := &tag{Parser: next.inside, name: name.Text, at: name.At}
			if slices.Contains(enders, t.name) {
				t.opener = opening
				return sequence(statements), t
			}
			if tags[t.name] == nil {
				c.failUnknownTag(t, opening, enders)
			}
			statements = append(statements, tags[t.name](c, t))
		}
	}
	if opening != nil {
		c.failUnclosed(opening, enders[len(enders)-1])
	}
	return sequence(statements), nil
}

// closedBody compiles up to the one tag that closes opening.
func (c *compiler) closedBody(opening *tag, closer string) statement {
	body, end := c.body(opening, closer)
	end.ExpectEnd()
	return body
}

func (c *compiler) failUnclosed(opening *tag, closer string) {
	c.Failf(opening.at, "End it with {% "+closer+" %}.", "this %q is never closed", opening.name)
}

func (c *compiler) failUnknownTag(t, opening *tag, enders []string) {
	if !strings.HasPrefix(t.name, "end") && t.name != "else" && t.name != "elseif" {
		c.Failf(t.at, suggest.Hint(t.name, slices.Concat(enders, slices.Sorted(maps.Keys(tags)))), "unknown tag %q", t.name)
	}
	if opening == nil {
		c.Failf(t.at, "", "%q has no opening tag", t.name)
	}
	line, _ := c.Position(opening.at)
	c.Failf(t.at, "Did you mean \""+enders[len(enders)-1]+"\"?", "%q does not belong to the %q on line %d", t.name, opening.name, line)
}

func sequence(statements []statement) statement {
	return func(f *interp.Frame) {
		f.Items(len(statements))
		for _, run := range statements {
			run(f)
		}
	}
}

func nothing(*interp.Frame) {}

// whole reads an expression that takes up the rest of a tag or a print.
func whole(p *syntax.Parser) *syntax.Node {
	n := p.Expression(0)
	p.ExpectEnd()
	return n
}

func (c *compiler) print(n *syntax.Node) statement {
	e, at := c.Compile(c.escaped(n, c.escaping)), n.At
	return func(f *interp.Frame) {
		v := e(f)
		f.At = at
		write(f, interp.Printed(v))
	}
}
