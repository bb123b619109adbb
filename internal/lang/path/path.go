// Package path reads property paths, such as user.roles[0] or [dotted.key].
package path

import (
	"strings"

	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
)

// Path is the keys to follow, in order. The empty path selects the data itself.
type Path []string

// Parse reads a path. Dots and brackets mean the same (LANG-17), except that a
// dot inside brackets is part of the key. The error is a *syntax.Error.
func Parse(text string) (Path, error) {
	source := syntax.Source{Text: text, Label: "Property path syntax error"}
	if err := source.CheckText(limit.Path); err != nil {
		return nil, err
	}
	var path Path
	for at := 0; at < len(text); {
		if at > 0 && text[at] != '[' {
			if text[at] != '.' {
				return nil, source.Errorf(at, "", `expected "." or "["`)
			}
			at++
		}
		rest := text[at:]
		key, length := rest, len(rest)
		if strings.HasPrefix(rest, "[") {
			end := strings.IndexByte(rest, ']')
			if end < 0 {
				return nil, source.Errorf(at, "", `this "[" is never closed`)
			}
			key, length = rest[1:end], end+1
		} else if end := strings.IndexAny(rest, ".[]"); end >= 0 {
			key, length = rest[:end], end
		}
		if key == "" {
			return nil, source.Errorf(at, "A path looks like user.roles[0].", "a key is missing")
		}
		// Symfony marks an optional key with "?", and here every key is optional.
		path = append(path, strings.TrimSuffix(key, "?"))
		at += length
	}
	return path, nil
}

// Lookup returns what the path leads to, and whether it is there.
func (p Path) Lookup(data any) (v any, found bool) {
	for _, key := range p {
		if data, found = php.Member(data, key); !found {
			return nil, false
		}
	}
	return data, true
}
