package syntax

// Sequence reads items between commas up to closer. A comma may trail.
func (p *Parser) Sequence(closer string, item func() *Node) []*Node {
	var items []*Node
	for !p.Accept(closer) {
		items = append(items, item())
		if !p.Is(closer) && !p.Accept(",") {
			p.Unexpected(`"," or "` + closer + `"`)
		}
	}
	return items
}

// Arguments reads a call's parentheses.
func (p *Parser) Arguments() []*Node {
	p.Expect("(")
	anyNamed := false
	return p.Sequence(")", func() *Node {
		name, mark := p.Peek(), p.Ahead(1).Text
		if name.Kind == NameToken && (mark == ":" || mark == "=") {
			p.tokens, anyNamed = p.tokens[2:], true
			return NewNode(Named, name.At, name.Text, p.Expression(0))
		}
		if anyNamed {
			p.Failf(name.At, "", "an argument without a name cannot follow a named one")
		}
		return p.item()
	})
}

func (p *Parser) item() *Node {
	if at := p.Peek().At; p.Accept("...") {
		return NewNode(Spread, at, "", p.Expression(0))
	}
	return p.Expression(0)
}

// listItem admits the gap in [, b] = pair, as a name without text.
func (p *Parser) listItem() *Node {
	if p.Is(",") {
		return NewNode(Name, p.Peek().At, "")
	}
	return p.item()
}

func (p *Parser) entry() *Node {
	next := p.Peek()
	var key *Node
	switch {
	case p.Is("..."):
		return p.item()
	case p.Is("("):
		key = p.Expression(0)
	case next.Kind == NameToken:
		key = NewLiteral(next.At, p.Next().Text)
		if p.Is(",") || p.Is("}") {
			return NewNode(Entry, next.At, "", key, NewNode(Name, next.At, next.Text))
		}
	case next.Kind == StringToken, next.Kind == NumberToken:
		key = NewLiteral(next.At, p.Next().Value)
	default:
		p.Unexpected("a key")
	}
	p.Expect(":")
	return NewNode(Entry, next.At, "", key, p.Expression(0))
}

// atArrow looks ahead for a => or (a, b) =>.
func (p *Parser) atArrow() bool {
	if !p.Is("(") {
		return p.Peek().Kind == NameToken && p.Ahead(1).Text == "=>"
	}
	i := 1
	for p.Ahead(i).Kind == NameToken || p.Ahead(i).Text == "," {
		i++
	}
	return p.Ahead(i).Text == ")" && p.Ahead(i+1).Text == "=>"
}

func (p *Parser) arrow() *Node {
	at := p.Peek().At
	var parameters []*Node
	if p.Accept("(") {
		parameters = p.Sequence(")", p.Variable)
	} else {
		parameters = []*Node{p.Variable()}
	}
	p.Expect("=>")
	return NewNode(Arrow, at, "", append(parameters, p.Expression(0))...)
}

// Variable reads a name that is about to be given a value.
func (p *Parser) Variable() *Node {
	name := p.Name()
	if _, isConstant := p.grammar.constant(name.Text); isConstant {
		p.Failf(name.At, "", "%q cannot be given a value", name.Text)
	}
	return NewNode(Name, name.At, name.Text)
}
