package text

import (
	"context"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"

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
	markdown, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(style...),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	)).ConvertString(strings.TrimPrefix(in.HTML, "\ufeff"), converter.WithContext(ctx))
	if err != nil {
		return markdownOut{}, &node.Error{Code: "invalid_html", Message: "The HTML cannot be converted: " + err.Error()}
	}
	return markdownOut{Markdown: markdown, Success: true}, nil
}
