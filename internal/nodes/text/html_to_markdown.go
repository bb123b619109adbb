package text

import (
	"context"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"github.com/weirflow/weir/node"
)

type markdownIn struct {
	HTML                  string `json:"html" title:"HTML" format:"multiline" doc:"A page, or a part of one. Its head, scripts and styles are left out."`
	HeadingStyle          string `json:"heading_style" node:"hidden" default:"atx" enum:"atx,setext" doc:"atx starts a heading with #, and setext underlines it."`
	BoldStyle             string `json:"bold_style" node:"hidden" default:"**" enum:"**,__" doc:"The marks around bold text."`
	ItalicStyle           string `json:"italic_style" node:"hidden" default:"*" enum:"*,_" doc:"The marks around italic text."`
	StripPlaceholderLinks bool   `json:"strip_placeholder_links" node:"hidden" default:"false" doc:"Write a link that has no target as plain text."`
}

type markdownOut struct {
	Markdown string `json:"markdown" doc:"The Markdown."`
	Success  bool   `json:"success" doc:"Always true: HTML that cannot be converted fails the node."`
}

func htmlToMarkdown() *node.Processor {
	return node.New("flowdrop_node_processor:html_to_markdown", convertHTML, node.ResolvesFlowTags, node.Description{
		Label:    "HTML to Markdown",
		Summary:  "Rewrites HTML as Markdown, tables included.",
		Category: "data",
		Icon:     "mdi:language-markdown-outline",
		Tool:     true,
	})
}

func convertHTML(ctx context.Context, in markdownIn) (markdownOut, error) {
	page, err := html.Parse(strings.NewReader(strings.TrimPrefix(in.HTML, "\ufeff")))
	if err != nil {
		return markdownOut{}, unconvertible(err)
	}
	if err := checkTables(page); err != nil {
		return markdownOut{}, unconvertible(err)
	}
	markdown, err := newConverter(in).ConvertNode(page, converter.WithContext(ctx))
	if err != nil {
		return markdownOut{}, unconvertible(err)
	}
	return markdownOut{Markdown: string(markdown), Success: true}, nil
}

func unconvertible(cause error) error {
	return &node.Error{Code: "invalid_html", Message: "The HTML cannot be converted: " + cause.Error() + "."}
}

func newConverter(in markdownIn) *converter.Converter {
	style := []commonmark.OptionFunc{
		commonmark.WithStrongDelimiter(in.BoldStyle),
		commonmark.WithEmDelimiter(in.ItalicStyle),
	}
	if in.HeadingStyle == "setext" {
		style = append(style, commonmark.WithHeadingStyle(commonmark.HeadingStyleSetext))
	}
	if in.StripPlaceholderLinks {
		style = append(style, commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip))
	}
	return converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(style...),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	))
}
