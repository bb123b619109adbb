package twig

import (
	"regexp"

	"github.com/weirflow/weir/internal/lang/syntax"
)

const testPower, exponentPower = 100, 200

var (
	comparison = syntax.Left(20)
	number     = regexp.MustCompile(`^\d+(?:_\d+)*(?:\.\d+(?:_\d+)*)?(?:[eE][+-]?\d+)?`)
)

var grammar = &syntax.Grammar{
	Symbols:      regexp.MustCompile(`^(?:b-(?:and|xor|or)\b|[=!]==?|=>|<=>|[<>]=|\*\*|//|\.\.\.?|\?[?.:]|[-+*/%~<>=|?:.,()\[\]{}])`),
	Number:       number,
	Key:          number, // As in Twig, a.1.0 is a[1.0].
	Comment:      regexp.MustCompile(`^#.*`),
	Escapes:      "fnrtv",
	Interpolates: true,
	Constants:    map[string]any{"true": true, "false": false, "null": nil, "none": nil},
	Prefix:       map[string]int{"not": 50, "-": 500, "+": 500},
	Infix: map[string]syntax.Operator{
		"=": syntax.Right(0), "?": syntax.Ternary(""), "?:": syntax.Right(5), "? :": syntax.Right(5),
		"or": syntax.Left(10), "xor": syntax.Left(12), "and": syntax.Left(15),
		"b-or": syntax.Left(16), "b-xor": syntax.Left(17), "b-and": syntax.Left(18),
		"==": comparison, "===": comparison, "!=": comparison, "!==": comparison, "<=>": comparison,
		"<": comparison, ">": comparison, "<=": comparison, ">=": comparison, "in": comparison, "not in": comparison,
		"starts with": comparison, "ends with": comparison, "matches": comparison,
		"has some": comparison, "has every": comparison,
		"..": syntax.Left(25), "+": syntax.Left(30), "-": syntax.Left(30), "~": syntax.Left(40),
		"*": syntax.Left(60), "/": syntax.Left(60), "//": syntax.Left(60), "%": syntax.Left(60),
		"is": {Power: testPower, Parse: parseTest}, "is not": {Power: testPower, Parse: parseTest},
		"**": {Power: exponentPower, Parse: parseExponent}, "??": syntax.Right(300),
		".": syntax.Dot, "?.": syntax.Dot,
		"[": {Power: syntax.PostfixPower, Parse: parseSubscript},
		"|": {Power: syntax.PostfixPower, Parse: parseFilter},
	},
	Hints: map[string]string{
		"&&":       `Write "and".`,
		"|":        `For "||", write "or".`,
		"!":        `Write "not".`,
		"$":        `Write a variable without "$".`,
		":":        "A filter's arguments go in parentheses, as in join(', ').",
		"}":        `A print ends with "}}", and a tag with "%}".`,
		"if":       "To choose a value write test ? a : b, and to skip items write items|filter(item => test).",
		"contains": "Write part in whole.",
	},
}

// parseExponent reads -a ** b as -(a ** b), which is what Twig computes although
// its table of operators says otherwise.
func parseExponent(p *syntax.Parser, base *syntax.Node, operator syntax.Token) *syntax.Node {
	if base.Kind == syntax.Unary && !base.Parenthesised && base.Text != "not" {
		base.Args[0] = parseExponent(p, base.Args[0], operator)
		return base
	}
	return syntax.Right(exponentPower).Parse(p, base, operator)
}

func parseFilter(p *syntax.Parser, subject *syntax.Node, _ syntax.Token) *syntax.Node {
	name := p.Name()
	filter := syntax.NewNode(syntax.Filter, name.At, name.Text, subject)
	if p.Is("(") {
		filter.Args = append(filter.Args, p.Arguments()...)
	}
	return filter
}

// testName reads a test's name, which may be two words.
func testName(p *syntax.Parser) syntax.Token {
	name := p.Name()
	if _, ok := tests[name.Text+" "+p.Peek().Text]; ok {
		name.Text += " " + p.Next().Text
	}
	return name
}

func parseTest(p *syntax.Parser, subject *syntax.Node, operator syntax.Token) *syntax.Node {
	name := testName(p)
	test := syntax.NewNode(syntax.Test, name.At, name.Text, subject)
	if p.Is("(") {
		test.Args = append(test.Args, p.Arguments()...)
	} else if tests[name.Text].Required == 2 {
		test.Args = append(test.Args, p.Expression(testPower))
	}
	if operator.Text == "is not" {
		return syntax.NewNode(syntax.Unary, operator.At, "not", test)
	}
	return test
}

// parseSubscript reads a[b], and a[start:length] as the filter slice.
func parseSubscript(p *syntax.Parser, owner *syntax.Node, bracket syntax.Token) *syntax.Node {
	n := syntax.NewNode(syntax.Member, bracket.At, "[", owner, syntax.NewLiteral(bracket.At, int64(0)))
	if !p.Is(":") {
		n.Args[1] = p.Expression(0)
	}
	if p.Accept(":") {
		if n.Kind, n.Text = syntax.Filter, "slice"; !p.Is("]") {
			n.Args = append(n.Args, p.Expression(0))
		}
	}
	p.Expect("]")
	return n
}
