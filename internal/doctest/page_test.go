package doctest

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/weirflow/weir/internal/testkit"
)

type page struct {
	path, name, text       string
	blocks                 []block
	headings, links, spans []string
}

// block is a fenced sample. Its fence may say "unrun" after the language.
type block struct {
	language, text string
	line           int
	unrun          bool
}

func manual(t *testing.T) (pages []page) {
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		paths, err := filepath.Glob(filepath.Join(testkit.Root(), pattern))
		if len(paths) == 0 {
			t.Fatalf("no pages match %s: %v", pattern, err)
		}
		for _, path := range paths {
			pages = append(pages, readPage(t, path))
		}
	}
	return pages
}

func docsPage(t *testing.T, name string) page {
	return readPage(t, filepath.Join(testkit.Root(), "docs", name))
}

func readPage(t *testing.T, path string) page {
	source, err := os.ReadFile(path)
	must(t, err)
	p := page{path: path, name: strings.TrimPrefix(path, testkit.Root()+string(filepath.Separator)), text: string(source)}
	tree := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	must(t, ast.Walk(tree, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Heading:
			p.headings = append(p.headings, plain(n, source))
		case *ast.CodeSpan:
			p.spans = append(p.spans, plain(n, source))
		case *ast.Link:
			p.links = append(p.links, string(n.Destination))
		case *ast.Image:
			p.links = append(p.links, string(n.Destination))
		case *ast.FencedCodeBlock:
			if n.Info != nil {
				info := strings.Fields(string(n.Info.Value(source)))
				p.blocks = append(p.blocks, block{
					language: info[0], unrun: slices.Contains(info, "unrun"), text: string(n.Lines().Value(source)),
					line: 1 + bytes.Count(source[:n.Info.Segment.Start], []byte("\n")),
				})
			}
		}
		return ast.WalkContinue, nil
	}))
	return p
}

func plain(n ast.Node, source []byte) string {
	if words, ok := n.(*ast.Text); ok {
		return string(words.Value(source))
	}
	var all strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(plain(child, source))
	}
	return all.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
