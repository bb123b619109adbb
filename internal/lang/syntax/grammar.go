package syntax

import (
	"regexp"
	"strings"
)

// PostfixPower binds tighter than any operator.
const PostfixPower = 512

// Grammar is what sets one language apart.
type Grammar struct {
	// Symbols matches one operator or punctuation mark at the start of a text.
	// Operators that are plain words need no entry.
	Symbols *regexp.Regexp
	// Number matches a number, and Key one that follows a dot.
	Number, Key *regexp.Regexp
	// Comment matches a comment. Its group, if it has one, is the closing mark.
	Comment *regexp.Regexp
	// Escapes lists the letters that stand for a control character after a backslash.
	Escapes string
	// Interpolates turns "#{…}" on inside double quotes.
	Interpolates bool
	// Constants are the words that are literals, in lower case. Each may also
	// be written in capitals.
	Constants map[string]any
	// Prefix holds each prefix operator's binding power.
	Prefix map[string]int
	// Infix holds what may follow an operand. A key may be two words.
	Infix map[string]Operator
	// Hints holds advice for symbols and words from other languages.
	Hints map[string]string
}

func (g *Grammar) constant(word string) (v any, ok bool) {
	if word == strings.ToUpper(word) {
		word = strings.ToLower(word)
	}
	v, ok = g.Constants[word]
	return v, ok
}

// Operator says how to read an infix or postfix operator.
type Operator struct {
	Power int
	// Parse reads what follows the operator.
	Parse func(p *Parser, left *Node, operator Token) *Node
}

// Left is a left-associative binary operator.
func Left(power int) Operator { return binary(power, power+1) }

// Right is a right-associative binary operator.
func Right(power int) Operator { return binary(power, power) }

func binary(power, rightPower int) Operator {
	return Operator{power, func(p *Parser, left *Node, operator Token) *Node {
		return NewNode(Binary, operator.At, operator.Text, left, p.Expression(rightPower))
	}}
}

// Ternary reads a ? b : c, and a ? b with otherwise in place of c.
func Ternary(otherwise any) Operator {
	return Operator{0, func(p *Parser, test *Node, operator Token) *Node {
		then, alternative := p.Expression(0), NewLiteral(operator.At, otherwise)
		if p.Accept(":") {
			alternative = p.Expression(0)
		}
		return NewNode(Conditional, operator.At, "?", test, then, alternative)
	}}
}

// Dot reads a.b, a.0, a.(b) and the call a.b(c).
var Dot = Operator{PostfixPower, func(p *Parser, owner *Node, dot Token) *Node {
	var key *Node
	switch next := p.Peek(); {
	case p.Accept("("):
		key = p.Expression(0)
		p.Expect(")")
	case next.Kind == NumberToken:
		key = NewLiteral(next.At, p.Next().Value)
	default:
		key = NewLiteral(next.At, p.Name().Text)
	}
	if p.Is("(") {
		return NewNode(Method, key.At, dot.Text, append([]*Node{owner, key}, p.Arguments()...)...)
	}
	return NewNode(Member, key.At, dot.Text, owner, key)
}}
