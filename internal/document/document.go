// Package document reads JSON or YAML text into a workflow value, remembers
// where each part of it was written, and writes values as YAML.
package document

import (
	"bytes"
	"io"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weirflow/weir/value"
)

const (
	// MaxSize is the size in bytes of the largest document.
	MaxSize = 8 << 20
	// MaxDepth is how deeply a document's lists and mappings may nest.
	MaxDepth = 64
)

// Document is one JSON or YAML document.
type Document struct {
	// Value is a workflow value. Its parts share no memory, even where the
	// text used an alias.
	Value any

	root *place
}

// startsAsJSON tells broken JSON from YAML in braces. Read as YAML, a typo such
// as `{"a": tru}` would pass as text.
var startsAsJSON = regexp.MustCompile(`^[\s\[]*(\{\s*["/]|/[/*])`)

// Parse reads JSON or YAML, in UTF-8 or in UTF-16 with a byte order mark. The
// error is an [*Error].
func Parse(data []byte) (*Document, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	if startsAsJSON.Match(text) || jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)) {
		return parseJSON(text)
	}
	return parseYAML(text)
}

// Text returns a file's content as UTF-8, within the limit and encodings of [Parse].
func Text(data []byte) ([]byte, error) {
	if len(data) > MaxSize {
		return nil, errTooLarge()
	}
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil {
		return nil, errEncoding(positionOf(text, len(text)))
	}
	if nul := bytes.IndexByte(text, 0); nul >= 0 {
		return nil, errEncoding(positionOf(text, nul))
	}
	return text, nil
}

// ReadAll reads r to its end, or just far enough for [Parse] to refuse it as
// too large.
func ReadAll(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, MaxSize+1))
}

// At returns where the part at path was written, or failing that the nearest
// part that encloses it. A step of a path is a key (a string) or an index (an
// int). A member of a mapping is at its key.
func (d *Document) At(path ...any) Position {
	p, _ := d.root.find(path)
	if p == nil {
		return Position{}
	}
	return p.Position
}

// Spelling returns the number or boolean v, found at path, as it was typed. It
// serves where text is wanted: the id 1.10 is not the id 1.1.
func (d *Document) Spelling(v any, path ...any) string {
	if p, exact := d.root.find(path); exact && p.spelling != "" {
		return p.spelling
	}
	return value.Text(v)
}
