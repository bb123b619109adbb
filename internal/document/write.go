package document

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/weirflow/weir/value"
)

// Inline marks a value that [YAML] writes on one line.
type Inline struct{ Value any }

// YAML writes a workflow value, any part of which may be [Inline], so that
// [Parse] reads the same value back.
func YAML(v any) ([]byte, error) {
	return yaml.Dump(yamlNode(v, false), yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}

func yamlNode(v any, inline bool) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch v := v.(type) {
	case Inline:
		return yamlNode(v.Value, true)
	case string:
		n.Tag, n.Value, n.Style = "!!str", v, textStyle(v, inline)
		return n
	case []any:
		n.Kind = yaml.SequenceNode
		for _, item := range v {
			n.Content = append(n.Content, yamlNode(item, inline))
		}
	case *value.Object:
		n.Kind = yaml.MappingNode
		for key, member := range v.All() {
			n.Content = append(n.Content, yamlNode(key, true), yamlNode(member, inline))
		}
	default:
		n.Value = value.JSON(v)
		return n
	}
	if inline {
		n.Style = yaml.FlowStyle
	}
	return n
}

var (
	// mistakable is text that this or an older YAML reader might not take as text.
	mistakable = regexp.MustCompile(`^([-+.]?[0-9.]|(?i:~|null|true|false|yes|no|on|off|<<|=|)$)`)
	// unprintable is what only an escape in double quotes is sure to keep.
	unprintable = regexp.MustCompile(`[^\n\P{Cc}]|[\x{2028}\x{2029}\x{FEFF}]`)
)

// textStyle leaves the rest to the library, which quotes what the syntax needs.
func textStyle(text string, inline bool) yaml.Style {
	multiline := strings.Contains(text, "\n")
	switch {
	case unprintable.MatchString(text), multiline && (inline || text[0] == ' ' || text[0] == '\n'):
		return yaml.DoubleQuotedStyle
	case multiline:
		return yaml.LiteralStyle
	case mistakable.MatchString(text):
		return yaml.SingleQuotedStyle
	}
	return 0
}
