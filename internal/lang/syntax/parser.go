package syntax

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/suggest"
)

// Parser reads one run of tokens: a whole expression, or the inside of one tag.
// Its methods report a mistake through [limit.Fail].
type Parser struct {
	Source
	grammar *Grammar
	tokens  []Token // Ends with an EndToken.
	depth   int
}

// NewParser scans the source from an offset up to closer, or with a nil closer
// to its end. The last token holds the closer's text, if that was found.
func NewParser(source Source, grammar *Grammar, from int, closer *regexp.Regexp) *Parser {
	l := lexer{Source: source, grammar: grammar, at: from}
	closedBy, _ := l.scan(closer)
	l.emit(EndToken, closedBy, nil)
	return &Parser{Source: source, grammar: grammar, tokens: l.tokens}
}

// Last returns the token that ends the run.
func (p *Parser) Last() Token { return p.tokens[len(p.tokens)-1] }

// Peek returns the next token without taking it.
func (p *Parser) Peek() Token { return p.tokens[0] }

// Ahead returns the token n places after the next one.
func (p *Parser) Ahead(n int) Token { return p.tokens[min(n, len(p.tokens)-1)] }

// Next takes the next token.
func (p *Parser) Next() Token {
	next := p.tokens[0]
	if next.Kind != EndToken {
		p.tokens = p.tokens[1:]
	}
	return next
}

// AtEnd reports whether no token is left.
func (p *Parser) AtEnd() bool { return len(p.tokens) == 1 }

// Is reports whether the next token is that word or symbol.
func (p *Parser) Is(text string) bool { return !p.AtEnd() && p.tokens[0].Text == text }

// Accept takes the next token if it is that word or symbol.
func (p *Parser) Accept(text string) bool {
	is := p.Is(text)
	if is {
		p.Next()
	}
	return is
}

// Expect takes that word or symbol.
func (p *Parser) Expect(text string) {
	if !p.Accept(text) {
		p.Unexpected(strconv.Quote(text))
	}
}

// ExpectEnd checks that no token is left.
func (p *Parser) ExpectEnd() {
	if !p.AtEnd() {
		p.Unexpected("an operator or the end")
	}
}

// Name takes a name.
func (p *Parser) Name() Token {
	if p.Peek().Kind != NameToken {
		p.Unexpected("a name")
	}
	return p.Next()
}

// Unexpected fails at the next token, saying what should have been there.
func (p *Parser) Unexpected(expected string) {
	next := p.Peek()
	found, hint := strconv.Quote(next.Text), p.grammar.Hints[next.Text]
	switch {
	case next.Kind == StringToken:
		found = "a string"
	case next.Text == "":
		found = "the end"
	case next.Kind == NameToken && hint == "":
		words := slices.DeleteFunc(slices.Sorted(maps.Keys(p.grammar.Infix)), func(s string) bool { return !namePattern.MatchString(s) })
		if word, ok := suggest.Nearest(next.Text, words); ok && word != next.Text {
			hint = "Did you mean " + strconv.Quote(word) + "?"
		}
	}
	p.Failf(next.At, hint, "expected %s, but found %s", expected, found)
}

// Expression reads operators that bind with at least that power.
func (p *Parser) Expression(power int) *Node {
	if p.depth++; p.depth > limit.Nesting {
		p.FailTooDeep(p.Peek().At)
	}
	left := p.operand()
	for {
		token, length := p.peekOperator()
		operator, ok := p.grammar.Infix[token.Text]
		if !ok || operator.Power < power {
			p.depth--
			return left
		}
		p.tokens = p.tokens[length:]
		left = operator.Parse(p, left, token)
	}
}

func (p *Parser) peekOperator() (operator Token, length int) {
	if p.AtEnd() {
		return Token{}, 0
	}
	operator = p.Peek()
	pair := operator.Text + " " + p.Ahead(1).Text
	if _, ok := p.grammar.Infix[pair]; ok {
		operator.Text = pair
		return operator, 2
	}
	return operator, 1
}

func (p *Parser) operand() *Node {
	next := p.Peek()
	if power, ok := p.grammar.Prefix[next.Text]; ok && !p.AtEnd() {
		p.Next()
		return NewNode(Unary, next.At, next.Text, p.Expression(power))
	}
	switch {
	case p.atArrow():
		return p.arrow()
	case next.Kind == NumberToken, next.Kind == StringToken:
		return NewLiteral(next.At, p.Next().Value)
	case next.Kind == NameToken:
		p.Next()
		if constant, ok := p.grammar.constant(next.Text); ok {
			return NewLiteral(next.At, constant)
		}
		if p.Is("(") {
			return NewNode(Call, next.At, next.Text, p.Arguments()...)
		}
		return NewNode(Name, next.At, next.Text)
	case p.Accept("("):
		inner := p.Expression(0)
		p.Expect(")")
		inner.Parenthesised = true
		return inner
	case p.Accept("["):
		return NewNode(List, next.At, "", p.Sequence("]", p.listItem)...)
	case p.Accept("{"):
		return NewNode(Map, next.At, "", p.Sequence("}", p.entry)...)
	}
	p.Unexpected("a value")
	return nil
}
