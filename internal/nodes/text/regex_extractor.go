package text

import (
	"context"

	"github.com/weirflow/weir/internal/lang/pcre"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type regexIn struct {
	Text     string `json:"text" format:"multiline" doc:"The text to search."`
	Pattern  string `json:"pattern" node:"hidden,verbatim" doc:"A PCRE pattern, without delimiters."`
	Flags    string `json:"flags" node:"hidden" doc:"The pattern's flags, such as i, m or s."`
	MatchAll bool   `json:"matchAll" node:"hidden" default:"false" doc:"Find every match, and not only the first."`
}

type regexOut struct {
	Matches      []any  `json:"matches" doc:"The match and then its groups, with null for a group that took no part. With matchAll, one such list for each match."`
	Named        any    `json:"named" node:"hidden" doc:"The named groups as an object, or null if nothing matched. With matchAll, a list of them."`
	TotalMatches int    `json:"total_matches" node:"hidden" doc:"How many matches were found."`
	Pattern      string `json:"pattern" node:"hidden" doc:"As given."`
	Flags        string `json:"flags" node:"hidden" doc:"As given."`
	MatchAll     bool   `json:"match_all" node:"hidden" doc:"As given."`
}

func regexExtractor() *node.Processor {
	return node.New("regex_extractor", extractMatches, node.ResolvesFlowTags,
		node.ValidatesSettings(func(settings *value.Object, _ node.Expressions) []node.Finding {
			return checkPattern(settings, "pattern")
		}),
		describe("Regex Extractor", "processing", "mdi:regex", "Finds the matches of a pattern in text."))
}

func extractMatches(ctx context.Context, in regexIn) (regexOut, error) {
	matches, err := in.find(ctx)
	if err != nil {
		return regexOut{}, err
	}
	numbered, named := make([]any, len(matches)), make([]any, len(matches))
	for i, match := range matches {
		numbered[i], named[i] = groupsOf(match)
	}
	out := regexOut{TotalMatches: len(matches), Pattern: in.Pattern, Flags: in.Flags, MatchAll: in.MatchAll}
	if in.MatchAll {
		out.Matches, out.Named = numbered, named
	} else if len(matches) > 0 {
		out.Matches, out.Named = groupsOf(matches[0])
	}
	return out, size.Check(numbered)
}

func (in regexIn) find(ctx context.Context) ([]pcre.Match, error) {
	if in.Pattern == "" {
		return nil, &node.Error{Code: "invalid_pattern", Message: "The pattern is empty."}
	}
	pattern, err := compilePattern(in.Pattern, in.Flags)
	if err != nil {
		return nil, err
	}
	groups, limit := len(pattern.Names()), 1
	if in.MatchAll {
		limit = size.Items/groups + 1
	}
	matches, err := pattern.FindAll(ctx, in.Text, limit)
	if len(matches)*groups > size.Items {
		return nil, size.TooLarge("The matches and their groups are more than the limit of %d.", size.Items)
	}
	return matches, patternFailed(in.Pattern, err)
}

func groupsOf(match pcre.Match) (numbered []any, named *value.Object) {
	numbered, named = make([]any, len(match.Groups)), &value.Object{}
	for i, group := range match.Groups {
		if group.Matched {
			numbered[i] = group.Text
		}
		if group.Name != "" {
			named.Set(group.Name, numbered[i])
		}
	}
	return numbered, named
}
