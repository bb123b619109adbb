package text

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/weirflow/weir/internal/nodes/formats"
	"github.com/weirflow/weir/internal/nodes/size"
)

const (
	longestMarkdown = 1 << 20
	mostCells       = 1_000_000
	mostEffort      = 2_000_000_000
)

// markdown reads CommonMark with GitHub's additions. It has no parser for HTML,
// so markup in the source is text like any other, and is escaped once (MD-1).
var markdown = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)),
	goldmark.WithExtensions(extension.GFM),
)

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted) })
}

func parseMarkdown(source []byte) (ast.Node, error) {
	if err := checkMarkdown(source); err != nil {
		return nil, err
	}
	return markdown.Parser().Parse(gmtext.NewReader(source)), nil
}

// checkMarkdown counts the cells that tables could have, since short rows are
// padded to the header's width.
func checkMarkdown(source []byte) error {
	if len(source) > longestMarkdown {
		return size.TooLarge("The Markdown is larger than the limit of %d MiB.", longestMarkdown>>20)
	}
	var width, cells int
	for line := range bytes.Lines(source) {
		if width = max(width, bytes.Count(line, []byte("|"))); util.IsBlank(line) {
			width = 0
		}
		if cells += width; cells > mostCells {
			return size.TooLarge("The Markdown's tables have more than the limit of %d cells.", mostCells)
		}
	}
	if effort(source) > mostEffort {
		return size.TooLarge("The Markdown has too many marks, such as * and [, in one block. Part it with blank lines.")
	}
	return nil
}

var (
	mark     = regexp.MustCompile("[\\[*_<>~`]|[-+.)][ \t]")
	listItem = regexp.MustCompile(`^[-*+] +\S`)
)

// effort bounds the parser's work. It cannot be cancelled, and may search the
// rest of a block from each mark in it.
func effort(source []byte) (total int64) {
	var marks int64
	for line := range bytes.Lines(source) {
		if util.IsBlank(line) || listItem.Match(line) {
			marks = 0
		}
		marks += int64(len(mark.FindAllIndex(line, -1)))
		total += marks * int64(len(line))
	}
	return total
}

// firstTitle returns the document's first heading of level 1, or nil.
func firstTitle(document ast.Node) ast.Node {
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		if heading, ok := block.(*ast.Heading); ok && heading.Level == 1 {
			return heading
		}
	}
	return nil
}

// tidy makes a file read the same however it was saved.
func tidy(text string) string { return formats.WithNewlines(strings.TrimPrefix(text, "\uFEFF")) }
