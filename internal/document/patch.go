package document

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/weirflow/weir/value"
)

// Patch makes the changes that lead from was to is in a file that says the same
// as was, perhaps in other words. The rest keeps its comments, order and layout,
// and JSON stays JSON. It also returns the comments that went with what was
// removed. The caller checks the result: an anchor can carry a change further than was meant.
func Patch(data []byte, was, is any) (patched []byte, lostComments []string, err error) {
	text, err := Text(data)
	if err != nil {
		return nil, nil, err
	}
	usesCRLF := bytes.Contains(text, []byte("\r\n"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	patch := patchYAML
	if jsontext.Value(text).IsValid() {
		patch = patchJSON
	}
	plain, comments, err := patch(text, was, was)
	if err != nil {
		return nil, nil, err
	} else if patched, _, err = patch(text, was, is); err != nil {
		return nil, nil, err
	}
	patched = keepLayout(text, plain, patched)
	lostComments = slices.DeleteFunc(comments, func(comment string) bool { return bytes.Contains(patched, []byte(comment)) })
	if usesCRLF {
		patched = bytes.ReplaceAll(patched, []byte("\n"), []byte("\r\n"))
	}
	return patched, lostComments, nil
}

var firstIndent = regexp.MustCompile(`(?m)^([ \t]+)[^\s#]`)

func indentOf(text []byte) string {
	if found := firstIndent.FindSubmatch(text); found != nil {
		return string(found[1])
	}
	return "  "
}

func patchJSON(text []byte, was, is any) (patched []byte, comments []string, err error) {
	doc, err := Parse(text)
	if err != nil {
		return nil, nil, err
	}
	v, _, err := (&yamlReader{}).read(patchNode(yamlNode(doc.Value, false), was, is), 0)
	if err != nil {
		return nil, nil, err
	}
	written := jsontext.Value(value.JSON(v))
	err = written.Indent(jsontext.WithIndent(indentOf(text)))
	return append(written, '\n'), nil, err
}

var listUnderItsKey = regexp.MustCompile(`(?m)^\w+:.*\n(\s*#.*\n)*- `)

// patchYAML also returns the comments of the text that it was given.
func patchYAML(text []byte, was, is any) (patched []byte, comments []string, err error) {
	root, err := onlyDocument(text)
	if err != nil {
		return nil, nil, err
	}
	comments = commentsIn(root)
	root.Content[0] = patchNode(root.Content[0], was, is)
	patched, err = yaml.Dump(root, yaml.WithIndent(min(max(len(indentOf(text)), 2), 8)),
		yaml.WithCompactSeqIndent(listUnderItsKey.Match(text)), yaml.WithLineWidth(-1), yaml.WithExplicitStart(bytes.HasPrefix(text, []byte("---"))))
	return patched, comments, err
}

func commentsIn(n *yaml.Node) (lines []string) {
	for line := range strings.Lines(n.HeadComment + "\n" + n.LineComment + "\n" + n.FootComment) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	for _, child := range n.Content {
		lines = append(lines, commentsIn(child)...)
	}
	return lines
}

func patchNode(n *yaml.Node, was, is any) *yaml.Node {
	oldObject, wasObject := was.(*value.Object)
	newObject, isObject := is.(*value.Object)
	oldList, wasList := was.([]any)
	newList, isList := is.([]any)
	switch {
	case value.Equal(was, is):
	case n.Kind == yaml.MappingNode && wasObject && isObject:
		patchMapping(n, oldObject, newObject)
	case n.Kind == yaml.SequenceNode && wasList && isList && len(n.Content) == len(oldList):
		patchList(n, oldList, newList)
	default:
		fresh := yamlNode(is, n.Style&yaml.FlowStyle != 0)
		fresh.HeadComment, fresh.LineComment, fresh.FootComment, fresh.Anchor = n.HeadComment, n.LineComment, n.FootComment, n.Anchor
		if quotes := n.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle); fresh.Tag == "!!str" && fresh.Style == 0 {
			fresh.Style = quotes
		}
		return fresh
	}
	return n
}

func patchMapping(n *yaml.Node, was, is *value.Object) {
	find := func(key string) int {
		for i := 0; i < len(n.Content); i += 2 {
			if n.Content[i].Value == key {
				return i
			}
		}
		return -1
	}
	for key, old := range was.All() {
		i := find(key)
		if is.Has(key) || i < 0 {
			continue
		}
		renamed := slices.IndexFunc(is.Keys(), func(name string) bool { return !was.Has(name) && find(name) < 0 && value.Equal(is.Get(name), old) })
		if renamed < 0 {
			n.Content = slices.Delete(n.Content, i, i+2)
			continue
		}
		name := is.Keys()[renamed]
		n.Content[i], was = patchNode(n.Content[i], key, name), was.Clone()
		was.Set(name, old)
	}
	next := 0 // A new key goes after the one that it follows in is.
	for key, v := range is.All() {
		if i := find(key); i >= 0 {
			n.Content[i+1], next = patchNode(n.Content[i+1], was.Get(key), v), i+2
		} else if !was.Has(key) || !value.Equal(was.Get(key), v) {
			n.Content, next = slices.Insert(n.Content, next, yamlNode(key, true), yamlNode(v, n.Style&yaml.FlowStyle != 0)), next+2
		}
	}
}

func patchList(n *yaml.Node, was, is []any) {
	var items []*yaml.Node
	align(len(was), len(is), func(i, j int) bool { return value.Equal(was[i], is[j]) }, func(i, j int, _ bool) {
		switch {
		case i < 0:
			items = append(items, yamlNode(is[j], n.Style&yaml.FlowStyle != 0))
		case j >= 0:
			items = append(items, patchNode(n.Content[i], was[i], is[j]))
		}
	})
	n.Content = items
}
