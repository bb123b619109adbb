// Package tags reads the references that a saved setting may hold: flow tags
// such as {{ "Fetch".json.total }}, and ${{ secrets.NAME }} or ${{ vars.NAME }}.
// A setting is parsed once, so text that a tag brings in is never scanned.
package tags

import (
	"regexp"
	"strings"

	"github.com/weirflow/weir/value"
)

// Root is what a reference starts from.
type Root string

// The roots. All but Node are written as their own names.
const (
	Node    Root = "node"
	Inputs  Root = "inputs"
	Run     Root = "run"
	Item    Root = "item"
	Secrets Root = "secrets"
	Vars    Root = "vars"
)

// Ref is one reference.
type Ref struct {
	// Text is the reference as it was written.
	Text string
	Root Root
	// Node is the label or id in quotes, when Root is Node.
	Node string
	Path []string
}

// Options says which references a field takes. Secrets and vars always count.
type Options struct {
	FlowTags bool
	Items    bool
	Place    Place
}

const (
	quoted   = `"(?:[^"\\]|\\.)*"`
	pathStep = `\.[^\s.\[\]{}"|()]+|\.` + quoted + `|\[\d+\]|\[` + quoted + `\]`
)

var (
	reference = regexp.MustCompile(`\$\{\{\s*(secrets|vars)\.([\w.-]+)\s*\}\}` +
		`|\{\{\s*(` + quoted + `|inputs|run|item)((?:` + pathStep + `)*)\s*\}\}`)
	steps   = regexp.MustCompile(pathStep)
	escaped = regexp.MustCompile(`\\(.)`)
)

// Template is a setting that holds references, at any depth.
type Template struct {
	refs []*Ref
	root part
}

// Refs lists the references in the order written.
func (t *Template) Refs() []*Ref {
	if t == nil {
		return nil
	}
	return t.refs
}

// Parse returns nil if the setting holds no reference.
func Parse(setting any, options Options) *Template {
	t := &Template{}
	if t.root = t.parse(setting, options); len(t.refs) == 0 {
		return nil
	}
	return t
}

func (t *Template) parse(setting any, options Options) part {
	before := len(t.refs)
	var parsed part
	switch setting := setting.(type) {
	case string:
		parsed = t.parseText(setting, options)
	case []any:
		parsed = listPart(t.parseEach(setting, options))
	case *value.Object:
		parsed = objectPart{setting.Keys(), t.parseEach(setting.Values(), options)}
	}
	if len(t.refs) == before {
		return constant{setting}
	}
	return parsed
}

func (t *Template) parseEach(items []any, options Options) []part {
	if options.Place == JSON { // The structure is real, so its texts are only texts.
		options.Place = Text
	}
	parts := make([]part, len(items))
	for i, item := range items {
		parts[i] = t.parse(item, options)
	}
	return parts
}

func (t *Template) parseText(text string, options Options) part {
	var parsed textPart
	var literals strings.Builder
	end := 0
	for _, at := range reference.FindAllStringSubmatchIndex(text, -1) {
		ref := refAt(text, at)
		if ref.Root != Secrets && ref.Root != Vars && (!options.FlowTags || ref.Root == Item && !options.Items) {
			continue
		}
		before := text[end:at[0]]
		literals.WriteString(before)
		parsed.spans = append(parsed.spans, span{before, ref, options.Place.encoderAfter(literals.String())})
		t.refs = append(t.refs, ref)
		end = at[1]
	}
	parsed.tail = text[end:]
	if len(parsed.spans) == 1 && strings.TrimSpace(literals.String()+parsed.tail) == "" && options.Place != Header {
		return wholePart{parsed.spans[0].ref}
	}
	return parsed
}

func refAt(text string, at []int) *Ref {
	group := func(i int) string { return text[at[2*i]:at[2*i+1]] }
	if at[2] >= 0 {
		return &Ref{Text: group(0), Root: Root(group(1)), Path: []string{group(2)}}
	}
	ref := &Ref{Text: group(0), Root: Root(group(3))}
	if strings.HasPrefix(group(3), `"`) {
		ref.Root, ref.Node = Node, unquote(group(3))
	}
	for _, step := range steps.FindAllString(group(4), -1) {
		if step[0] == '[' {
			step = step[:len(step)-1]
		}
		ref.Path = append(ref.Path, unquote(step[1:]))
	}
	return ref
}

func unquote(text string) string {
	if !strings.HasPrefix(text, `"`) {
		return text
	}
	return escaped.ReplaceAllString(text[1:len(text)-1], "$1")
}
