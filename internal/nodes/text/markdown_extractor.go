package text

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type extractIn struct {
	Text string `json:"text" format:"multiline" doc:"A Markdown document."`
}

type section struct {
	Level   int    `json:"level" doc:"From 1 to 6, or 0 for the text before the first heading."`
	Title   string `json:"title" doc:"The heading, as plain text."`
	Content string `json:"content" doc:"The Markdown up to the next heading."`
}

type extractOut struct {
	Body        string        `json:"body" doc:"The Markdown after the front matter."`
	FrontMatter *value.Object `json:"front_matter" node:"hidden" doc:"The YAML between two lines of --- at the top."`
	Title       string        `json:"title" node:"hidden" doc:"The front matter's title, or else the first heading of level 1."`
	Sections    []section     `json:"sections" node:"hidden" doc:"One for each heading."`
	PlainText   string        `json:"plain_text" node:"hidden" doc:"The body without formatting."`
	Raw         string        `json:"raw" node:"hidden" doc:"The document, as given."`
}

func markdownExtractor() *node.Processor {
	return node.New("flowdrop_node_processor:markdown_extractor", takeApart, node.ResolvesFlowTags,
		describe("Markdown Extractor", "data", "mdi:language-markdown-outline", "Takes a Markdown document apart."))
}

func takeApart(ctx context.Context, in extractIn) (extractOut, error) {
	out := extractOut{Raw: in.Text}
	out.FrontMatter, out.Body = cutFrontMatter(ctx, tidy(in.Text))
	source := []byte(out.Body)
	tree, err := parseMarkdown(source)
	if err != nil {
		return out, err
	}
	out.Title = value.Text(out.FrontMatter.Get("title"))
	if heading := firstTitle(tree); out.Title == "" && heading != nil {
		out.Title = plainText(heading, source)
	}
	out.Sections, out.PlainText = sectionsOf(tree, source), plainText(tree, source)
	return out, nil
}

var frontMatter = regexp.MustCompile(`(?s)^(---[ \t]*\n(?:.*?\n)??)(?:---|\.\.\.)[ \t]*(?:\n+|$)`)

func cutFrontMatter(ctx context.Context, text string) (fields *value.Object, body string) {
	found := frontMatter.FindStringSubmatch(text)
	if found == nil {
		return &value.Object{}, text
	}
	if strings.Trim(found[1], "- \t\n") == "" {
		return &value.Object{}, text[len(found[0]):]
	}
	doc, err := document.Parse([]byte(found[1]))
	if err != nil {
		node.Warn(ctx, fmt.Sprintf("The front matter is not YAML, so it stays in the body: %v", err))
	} else if fields, ok := doc.Value.(*value.Object); ok {
		return fields, text[len(found[0]):]
	}
	return &value.Object{}, text // Prose between two rules is no front matter.
}

func sectionsOf(tree ast.Node, source []byte) (sections []section) {
	current, from := section{}, 0
	closeAt := func(to int) {
		if current.Content = strings.Trim(string(source[from:to]), "\n"); current.Level > 0 || strings.TrimSpace(current.Content) != "" {
			sections = append(sections, current)
		}
	}
	for block := tree.FirstChild(); block != nil; block = block.NextSibling() {
		if heading, ok := block.(*ast.Heading); ok && heading.Lines().Len() > 0 {
			start, end := extent(heading, source)
			closeAt(start)
			current, from = section{Level: heading.Level, Title: plainText(heading, source)}, end
		}
	}
	closeAt(len(source))
	return sections
}

// extent is the lines that a heading takes up, with its underline if it has one.
func extent(heading *ast.Heading, source []byte) (start, end int) {
	lines := heading.Lines()
	afterLine := func(at int) int {
		line, _, _ := bytes.Cut(source[at:], []byte("\n"))
		return min(at+len(line)+1, len(source))
	}
	first := lines.At(0).Start
	start, end = bytes.LastIndexByte(source[:first], '\n')+1, afterLine(lines.At(lines.Len()-1).Start)
	if !bytes.Contains(source[start:first], []byte("#")) {
		end = afterLine(end)
	}
	return start, end
}

func plainText(root ast.Node, source []byte) string {
	var text []byte
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			text = append(text, textOf(n, source)...)
		} else if gap := gapAfter(n); gap != "" {
			text = append(bytes.TrimRight(text, "\n"), gap...)
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(string(text))
}

func textOf(n ast.Node, source []byte) string {
	switch n := n.(type) {
	case *ast.Text:
		text := string(n.Value(source))
		if !n.IsRaw() {
			text = unescape(text)
		}
		if n.SoftLineBreak() || n.HardLineBreak() {
			text += "\n"
		}
		return text
	case *ast.AutoLink:
		return string(n.Label(source))
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return string(n.Lines().Value(source))
	}
	return ""
}

var escapeOrEntity = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`)

func unescape(text string) string {
	return escapeOrEntity.ReplaceAllStringFunc(text, func(found string) string {
		return html.UnescapeString(strings.TrimPrefix(found, `\`))
	})
}

func gapAfter(n ast.Node) string {
	switch {
	case n.Type() != ast.TypeBlock:
		return ""
	case n.Kind() == gfm.KindTableCell && n.NextSibling() != nil:
		return "\t"
	case n.Parent() != nil && n.Parent().Type() == ast.TypeDocument:
		return "\n\n"
	}
	return "\n"
}
