package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
	"go.yaml.in/yaml/v4/plugin/tabindent"

	"github.com/weirflow/weir/value"
)

// valueWeight is what one value counts for, besides its text, against the
// MaxSize bytes that aliases may add to a document.
const valueWeight = 32

func parseYAML(text []byte) (*Document, error) {
	root, err := onlyDocument(text)
	if err != nil {
		return nil, err
	}
	r := &yamlReader{}
	v, p, err := r.read(root.Content[0], 1)
	if err != nil {
		return nil, err
	}
	return &Document{v, p}, nil
}

// onlyDocument passes over empty documents, such as a closing "---" leaves.
func onlyDocument(text []byte) (*yaml.Node, error) {
	loader, err := yaml.NewLoader(bytes.NewReader(text),
		yaml.WithPlugin(tabindent.New()), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(MaxDepth))))
	if err != nil {
		return nil, explainYAML(text, err)
	}
	var root *yaml.Node
	for {
		var doc yaml.Node
		switch err := loader.Load(&doc); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errEmpty()
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explainYAML(text, err)
		case len(doc.Content) == 0 || isBlank(doc.Content[0]):
		case root != nil:
			return nil, errSeveral(nodePosition(doc.Content[0]))
		default:
			root = &doc
		}
	}
}

func isBlank(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == "" }

func nodePosition(n *yaml.Node) Position { return Position{n.Line, n.Column} }

type yamlReader struct {
	alias    *yaml.Node // The outermost alias that is being expanded.
	expanded int
}

func (r *yamlReader) read(n *yaml.Node, depth int) (any, *place, error) {
	if n.Kind == yaml.AliasNode {
		return r.expand(n, depth)
	}
	p := &place{Position: nodePosition(n)}
	if err := r.charge(n); err != nil {
		return nil, nil, err
	}
	if n.Kind != yaml.ScalarNode && depth > MaxDepth {
		return nil, nil, errTooDeep(p.Position)
	}
	if n.Style&yaml.TaggedStyle != 0 && !knownTags[n.Tag] {
		return nil, nil, &Error{p.Position, CodeSyntax, fmt.Sprintf("the YAML tag %.40s has no meaning here", n.Tag),
			`Put text that starts with "!" in quotes.`}
	}
	var v any
	var err error
	switch n.Kind {
	case yaml.SequenceNode:
		v, err = r.list(n, p, depth)
	case yaml.MappingNode:
		v, err = r.object(n, p, depth)
	default:
		p.spelling = n.Value
		v, err = scalar(n)
	}
	return v, p, err
}

var knownTags = map[string]bool{
	"!!str": true, "!!int": true, "!!float": true, "!!bool": true, "!!null": true, "!!seq": true, "!!map": true,
}

func scalar(n *yaml.Node) (any, error) {
	tagged := n.Style&yaml.TaggedStyle != 0
	if tagged && n.Tag == "!!str" || !tagged && n.Style != 0 {
		return n.Value, nil
	}
	v, err := plainScalar(n.Value, nodePosition(n))
	if f, ok := value.Number(v); ok && tagged && n.Tag == "!!float" {
		return f, nil
	}
	return v, err
}

func (r *yamlReader) expand(alias *yaml.Node, depth int) (any, *place, error) {
	if r.alias == nil {
		r.alias = alias
		defer func() { r.alias = nil }()
	}
	v, p, err := r.read(alias.Alias, depth)
	if err != nil {
		return nil, nil, err
	}
	p.Position = nodePosition(alias)
	return v, p, nil
}

func (r *yamlReader) charge(n *yaml.Node) error {
	if r.alias == nil {
		return nil
	}
	if r.expanded += valueWeight + len(n.Value); r.expanded <= MaxSize {
		return nil
	}
	return &Error{nodePosition(r.alias), CodeAliases,
		fmt.Sprintf("YAML aliases expand to more than the limit of %d MiB", MaxSize>>20),
		"Use fewer aliases, above all of parts that hold aliases themselves."}
}

func (r *yamlReader) list(n *yaml.Node, p *place, depth int) (any, error) {
	list := make([]any, len(n.Content))
	p.items = make([]*place, len(n.Content))
	for i, item := range n.Content {
		var err error
		if list[i], p.items[i], err = r.read(item, depth+1); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (r *yamlReader) object(n *yaml.Node, p *place, depth int) (any, error) {
	o := value.NewObject(len(n.Content) / 2)
	p.members = make(map[string]*place, len(n.Content)/2)
	written := make(map[string]Position, len(n.Content)/2) // A key may replace a merged one, but not a written one.
	for i := 0; i+1 < len(n.Content); i += 2 {
		name, at := n.Content[i], nodePosition(n.Content[i])
		key, err := r.key(name)
		if err != nil {
			return nil, err
		}
		if first, ok := written[key]; ok {
			return nil, errDuplicateKey(key, at, first)
		}
		written[key] = at
		v, inner, err := r.read(n.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		inner.Position = at
		if key != "<<" || name.Style != 0 {
			o.Set(key, v)
			p.members[key] = inner
		} else if err := merge(o, p, v, inner); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// key takes any scalar as it was typed, so that 1.10 and true are names too.
func (r *yamlReader) key(n *yaml.Node) (string, error) {
	if n.Kind != yaml.ScalarNode {
		return "", &Error{nodePosition(n), CodeSyntax, "a list, a mapping or an alias stands where a key should", hintTemplate}
	}
	return n.Value, r.charge(n)
}

// merge applies the key "<<": it adds the members that o does not have yet.
func merge(o *value.Object, p *place, source any, from *place) error {
	switch source := source.(type) {
	case *value.Object:
		for key, v := range source.All() {
			if !o.Has(key) {
				o.Set(key, v)
				p.members[key] = from.members[key]
			}
		}
	case []any:
		for i, item := range source {
			if err := merge(o, p, item, from.items[i]); err != nil {
				return err
			}
		}
	default:
		return &Error{from.Position, CodeSyntax, `only a mapping can be merged with "<<"`, `Write "<<: *name", where &name marks a mapping.`}
	}
	return nil
}
