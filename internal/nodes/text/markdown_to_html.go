package text

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
)

type toHTMLIn struct {
	Text    string `json:"text" format:"multiline" doc:"Markdown, with GitHub's tables, task lists and strikethrough."`
	StripH1 bool   `json:"strip_h1" node:"hidden" default:"false" title:"Strip H1" doc:"Leave out the first heading of level 1."`
}

type toHTMLOut struct {
	HTML string `json:"html" title:"HTML" doc:"HTML that is safe to show. Markup in the source is escaped, and an address that is not relative, http, https, ftp, mailto, tel or sms is emptied."`
	Raw  string `json:"raw" node:"hidden" doc:"The Markdown, as given."`
}

func markdownToHTML() *node.Processor {
	return node.New("flowdrop_node_processor:markdown_to_html", renderMarkdown, node.ResolvesFlowTags,
		describe("Markdown to HTML", "data", "mdi:language-html5", "Turns Markdown into HTML."))
}

func renderMarkdown(ctx context.Context, in toHTMLIn) (toHTMLOut, error) {
	source := []byte(tidy(in.Text))
	document, err := parseMarkdown(source)
	if err == nil {
		err = checkLinks(document)
	}
	if err != nil {
		return toHTMLOut{}, err
	}
	if title := firstTitle(document); in.StripH1 && title != nil {
		document.RemoveChild(document, title)
	}
	var page strings.Builder
	if err := markdown.Renderer().Render(&page, source, document); err != nil {
		return toHTMLOut{}, err
	}
	return toHTMLOut{finish(ctx, page.String()), in.Text}, nil
}

// checkLinks refuses a long address that short references repeat too often.
func checkLinks(document ast.Node) error {
	total := 0
	return ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := n.(*ast.Link); ok && entering {
			total += len(link.Destination) + len(link.Title)
		} else if image, ok := n.(*ast.Image); ok && entering {
			total += len(image.Destination) + len(image.Title)
		}
		return ast.WalkContinue, size.CheckBytes(total)
	})
}

// These read only what the renderer wrote, in which every other <, > and " is escaped.
var (
	tagOrQuote  = regexp.MustCompile(`<[^>]*>|&quot;`)
	address     = regexp.MustCompile(` (href|src)="(?:([^"/?#:]*):[^"]*)?"`)
	safeSchemes = []string{"http", "https", "ftp", "mailto", "tel", "sms"}
)

// finish leaves quotes escaped only in attributes, and empties unsafe addresses (MD-2).
func finish(ctx context.Context, page string) string {
	return tagOrQuote.ReplaceAllStringFunc(page, func(found string) string {
		if found[0] != '<' {
			return `"`
		}
		parts := address.FindStringSubmatch(found)
		if parts == nil || slices.Contains(safeSchemes, strings.ToLower(parts[2])) {
			return found
		}
		node.Warn(ctx, "A link or an image has no address that is safe to keep.")
		return strings.Replace(found, parts[0], fmt.Sprintf(` %s=""`, parts[1]), 1)
	})
}
