package text

import (
	"context"
	"strings"

	"github.com/weirflow/weir/internal/lang/pcre"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type replaceIn struct {
	Text          string `json:"text" default:"" format:"multiline" doc:"The text to change."`
	Search        string `json:"search" default:"" doc:"What to look for. If it is empty, nothing changes."`
	Replace       string `json:"replace" default:"" doc:"What to put in its place. In regex mode, $1 and ${name} stand for groups."`
	Mode          string `json:"mode" default:"literal" enum:"literal,regex" doc:"Whether search is plain text, or a PCRE pattern without delimiters."`
	CaseSensitive bool   `json:"case_sensitive" default:"true" doc:"Tell upper case from lower case."`
	FirstOnly     bool   `json:"first_only" node:"hidden" default:"false" doc:"Stop after one replacement."`
	Flags         string `json:"flags" node:"hidden" default:"" doc:"The pattern's flags, such as m or s."`
}

type replaceOut struct {
	Text        string `json:"text" doc:"The changed text."`
	ReplacedAny bool   `json:"replaced_any" doc:"Whether anything was found."`
	Replaced    int    `json:"replaced" node:"hidden" doc:"How many replacements were made."`
}

func textReplace() *node.Processor {
	return node.New("flowdrop_node_processor:text_replace", replace, node.ResolvesFlowTags, node.ValidatesSettings(checkSearch),
		describe("Text Replace", "processing", "mdi:find-replace", "Replaces text, or the matches of a pattern."))
}

func replace(ctx context.Context, in replaceIn) (out replaceOut, err error) {
	switch {
	case in.Search == "":
		out.Text = in.Text
	case in.Mode != "regex" && in.CaseSensitive:
		out.Text, out.Replaced, err = in.replaceExactly()
	default:
		out.Text, out.Replaced, err = in.replaceMatches(ctx)
	}
	out.ReplacedAny = out.Replaced > 0
	return out, err
}

func (in replaceIn) replaceExactly() (text string, count int, err error) {
	if count = strings.Count(in.Text, in.Search); in.FirstOnly {
		count = min(count, 1)
	}
	if err := size.CheckBytes(len(in.Text) + count*(len(in.Replace)-len(in.Search))); err != nil {
		return "", 0, err
	}
	return strings.Replace(in.Text, in.Search, in.Replace, count), count, nil
}

var literalReplacement = strings.NewReplacer(`\`, `\\`, `$`, `\$`)

func (in replaceIn) replaceMatches(ctx context.Context) (text string, count int, err error) {
	if in.Mode != "regex" {
		in.Search, in.Replace, in.Flags = pcre.Quote(in.Search), literalReplacement.Replace(in.Replace), ""
	}
	if !in.CaseSensitive {
		in.Flags += "i"
	}
	pattern, err := compilePattern(in.Search, in.Flags)
	if err != nil {
		return "", 0, err
	}
	limit := -1
	if in.FirstOnly {
		limit = 1
	}
	text, count, err = pattern.Replace(ctx, in.Text, in.Replace, limit)
	return text, count, patternFailed(in.Search, err)
}

func checkSearch(settings *value.Object, _ node.Expressions) []node.Finding {
	if settings.Text("mode") != "regex" {
		return nil
	}
	return checkPattern(settings, "search")
}
