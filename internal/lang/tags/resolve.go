package tags

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/weirflow/weir/value"
)

// MaxText is the longest text that tags may build.
const MaxText = 64 << 20

// Lookup returns what a reference stands for, and whether there is anything.
type Lookup func(*Ref) (v any, found bool, err error)

// Resolve fills in the references. One that finds nothing is empty inside text,
// and null inside a list, an object or JSON. If it is the whole setting, found
// is false.
func (t *Template) Resolve(lookup Lookup) (v any, found bool, err error) {
	if whole, ok := t.root.(wholePart); ok {
		return lookup(whole.ref)
	}
	v, err = t.root.resolve(lookup)
	return v, true, err
}

// Walk follows a path of keys and list positions into v.
func Walk(v any, path []string) (_ any, found bool) {
	for _, step := range path {
		switch inner := v.(type) {
		case *value.Object:
			if v, found = inner.Lookup(step); !found {
				return nil, false
			}
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(inner) {
				return nil, false
			}
			v = inner[i]
		default:
			return nil, false
		}
	}
	return v, true
}

type part interface {
	resolve(Lookup) (any, error)
}

type constant struct{ value any }

func (c constant) resolve(Lookup) (any, error) { return c.value, nil }

// wholePart is a text that is one reference, and keeps its value's type.
type wholePart struct{ ref *Ref }

func (w wholePart) resolve(lookup Lookup) (any, error) {
	v, _, err := lookup(w.ref)
	return v, err
}

type textPart struct {
	spans []span
	tail  string
}

type span struct {
	before string
	ref    *Ref
	encode encoder
}

func (t textPart) resolve(lookup Lookup) (any, error) {
	var text strings.Builder
	for _, s := range t.spans {
		v, _, err := lookup(s.ref)
		if err != nil {
			return nil, err
		}
		encoded, err := s.encode(v)
		if err != nil {
			return nil, fmt.Errorf("%s %w", s.ref.Text, err)
		}
		if text.Len()+len(encoded) > MaxText {
			return nil, fmt.Errorf("%s makes the text longer than %d MiB", s.ref.Text, MaxText>>20)
		}
		text.WriteString(s.before)
		text.WriteString(encoded)
	}
	text.WriteString(t.tail)
	return text.String(), nil
}

type listPart []part

func (l listPart) resolve(lookup Lookup) (any, error) { return resolveEach(l, lookup) }

type objectPart struct {
	keys   []string
	values []part
}

func (o objectPart) resolve(lookup Lookup) (any, error) {
	values, err := resolveEach(o.values, lookup)
	resolved := value.NewObject(len(values))
	for i, v := range values {
		resolved.Set(o.keys[i], v)
	}
	return resolved, err
}

func resolveEach(parts []part, lookup Lookup) (values []any, err error) {
	values = make([]any, len(parts))
	for i, p := range parts {
		if values[i], err = p.resolve(lookup); err != nil {
			return nil, err
		}
	}
	return values, nil
}
