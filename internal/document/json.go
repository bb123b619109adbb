package document

import (
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weirflow/weir/value"
)

const jsonSpace = " \t\r\n"

type jsonReader struct {
	dec *jsontext.Decoder
	cursor
}

func parseJSON(text []byte) (*Document, error) {
	r := &jsonReader{jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowDuplicateNames(true)), newCursor(text)}
	v, root, err := r.read()
	if err != nil {
		return nil, err
	}
	if _, at, err := r.next(); err == nil {
		return nil, errSeveral(at)
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return &Document{v, root}, nil
}

// next reads a token, and finds where it starts.
func (r *jsonReader) next() (jsontext.Token, Position, error) {
	rest := bytes.TrimLeft(r.text[r.dec.InputOffset():], jsonSpace+",:")
	at := r.advance(len(r.text) - len(rest))
	token, err := r.dec.ReadToken()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = explainJSON(r.text, syntax)
	}
	return token, at, err
}

func (r *jsonReader) read() (any, *place, error) {
	token, at, err := r.next()
	if err != nil {
		return nil, nil, err
	}
	if r.dec.StackDepth() > MaxDepth {
		return nil, nil, errTooDeep(at)
	}
	p := &place{Position: at}
	var v any
	switch token.Kind() {
	case 't', 'f':
		v = token.Bool()
	case '"':
		v = token.String()
	case '0':
		p.spelling = token.String()
		v, err = number(p.spelling, at)
	case '[':
		v, err = r.list(p)
	case '{':
		v, err = r.object(p)
	}
	return v, p, err
}

func (r *jsonReader) list(p *place) (any, error) {
	list := []any{}
	for r.dec.PeekKind() != ']' {
		item, inner, err := r.read()
		if err != nil {
			return nil, err
		}
		list, p.items = append(list, item), append(p.items, inner)
	}
	_, _, err := r.next()
	return list, err
}

func (r *jsonReader) object(p *place) (any, error) {
	o := &value.Object{}
	p.members = map[string]*place{}
	for r.dec.PeekKind() != '}' {
		name, at, err := r.next()
		if err != nil {
			return nil, err
		}
		key := name.String()
		if first := p.members[key]; first != nil {
			return nil, errDuplicateKey(key, at, first.Position)
		}
		v, inner, err := r.read()
		if err != nil {
			return nil, err
		}
		inner.Position = at
		o.Set(key, v)
		p.members[key] = inner
	}
	_, _, err := r.next()
	return o, err
}

// jsonSlips knows common slips by the text from the fault onwards.
var jsonSlips = []struct {
	from *regexp.Regexp
	hint string
}{
	{regexp.MustCompile(`^,\s*[\]}]`), "JSON allows no trailing comma. Remove it."},
	{regexp.MustCompile(`^(//|/\*|#)`), "JSON allows no comments. Remove this one, or write the file as YAML."},
	{regexp.MustCompile(`^['‘’“”]`), `JSON text goes in straight double quotes: "like this".`},
	{regexp.MustCompile(`^[\r\n\t]`), `Close the quotes, or write a line break as \n and a tab as \t.`},
	{regexp.MustCompile(`^\\`), `Write a backslash as \\.`},
	{regexp.MustCompile(`^\x{A0}`), hintNoBreakSpace},
	{regexp.MustCompile(`^(NaN|Infinity)`), "JSON has no NaN or Infinity. Write a number, or null."},
}

func explainJSON(text []byte, syntax *jsontext.SyntacticError) error {
	offset := min(int(syntax.ByteOffset), len(text))
	e := &Error{positionOf(text, offset), CodeSyntax, "the JSON is not valid: " + syntax.Err.Error(),
		"Look for a missing comma, quote or bracket here or just before."}
	if errors.Is(syntax, io.ErrUnexpectedEOF) {
		e.Message, e.Hint = "the JSON ends too early", "Close every quote and bracket, and check that the file is whole."
		return e
	}
	for _, slip := range jsonSlips {
		if slip.from.Match(text[offset:]) {
			e.Hint = slip.hint
		}
	}
	return e
}
