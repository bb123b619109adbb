package document

import "unicode/utf8"

// Position is a place in a text. Both parts count from 1, and Column counts
// characters. The zero Position is unknown.
type Position struct {
	Line   int
	Column int
}

// place mirrors one part of a document's value.
type place struct {
	Position
	spelling string
	members  map[string]*place
	items    []*place
}

// find follows path as far as it leads, and reports whether that was all of it.
func (p *place) find(path []any) (nearest *place, exact bool) {
	if p == nil {
		return nil, false
	}
	for _, step := range path {
		var next *place
		switch step := step.(type) {
		case string:
			next = p.members[step]
		case int:
			if step >= 0 && step < len(p.items) {
				next = p.items[step]
			}
		}
		if next == nil {
			return p, false
		}
		p = next
	}
	return p, true
}

// cursor turns rising byte offsets into positions, in one pass over a text.
type cursor struct {
	text   []byte
	offset int
	at     Position
}

func newCursor(text []byte) cursor { return cursor{text: text, at: Position{1, 1}} }

func (c *cursor) advance(offset int) Position {
	for ; c.offset < min(offset, len(c.text)); c.offset++ {
		switch b := c.text[c.offset]; {
		case b == '\n' && c.offset > 0 && c.text[c.offset-1] == '\r':
		case b == '\n' || b == '\r':
			c.at = Position{c.at.Line + 1, 1}
		case utf8.RuneStart(b):
			c.at.Column++
		}
	}
	return c.at
}

func positionOf(text []byte, offset int) Position {
	c := newCursor(text)
	return c.advance(offset)
}
