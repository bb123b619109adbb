package text

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/weirflow/weir/node"
)

type processIn struct {
	Text      string `json:"text" format:"multiline" doc:"The text to change."`
	Operation string `json:"operation" default:"capitalize" enum:"capitalize,uppercase,lowercase,trim,strip_tags" doc:"What to do. capitalize raises the first letter only. strip_tags removes tags, comments, scripts and styles, and is no sanitiser."`
}

type processOut struct {
	Text string `json:"text" doc:"The changed text."`
}

func textProcessor() *node.Processor {
	return node.New("flowdrop_node_processor:text_processor", processText, node.ResolvesFlowTags, node.Description{
		Label:        "Text Processor",
		Summary:      "Changes the case of text, trims it, or takes out its HTML tags.",
		Category:     "processing",
		Icon:         "mdi:format-letter-case",
		Tool:         true,
		UnifiedPorts: true,
	})
}

func processText(_ context.Context, in processIn) (processOut, error) {
	switch in.Operation {
	case "uppercase":
		return processOut{cases.Upper(language.Und).String(in.Text)}, nil
	case "lowercase":
		return processOut{cases.Lower(language.Und).String(in.Text)}, nil
	case "trim":
		return processOut{strings.TrimSpace(in.Text)}, nil
	case "strip_tags":
		return processOut{stripTags(in.Text)}, nil
	default:
		return processOut{capitalize(in.Text)}, nil
	}
}

// capitalize passes over opening spaces and punctuation, but leaves "3rd" alone.
func capitalize(text string) string {
	start := strings.IndexFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
	if start < 0 {
		return text
	}
	first, size := utf8.DecodeRuneInString(text[start:])
	return text[:start] + string(unicode.ToTitle(first)) + text[start+size:]
}

// stripTags leaves entities as written, since decoding &lt; would make new tags.
func stripTags(markup string) string {
	var text strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(markup))
	inCode := false
	for {
		switch tokens.Next() {
		case html.ErrorToken:
			text.Write(tokens.Raw()) // What looked like an unfinished tag, as in "x<y", is text.
			return text.String()
		case html.TextToken:
			if !inCode {
				text.Write(tokens.Raw())
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			if inCode = string(name) == "script" || string(name) == "style"; !inCode {
				tokens.NextIsNotRawText() // Tags inside noscript and its like go too.
			}
		default:
			inCode = false
		}
	}
}
