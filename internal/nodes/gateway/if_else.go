package gateway

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/lang/pcre"
	"github.com/weirflow/weir/internal/nodes/branch"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type ifElseIn struct {
	Data          any    `json:"data" doc:"What to test, as text. Null is empty, and a list or an object is its JSON."`
	Operator      string `json:"operator" node:"hidden" default:"equals" enum:"equals,not_equals,contains,starts_with,ends_with,regex" doc:"How to compare."`
	MatchText     string `json:"matchText" node:"hidden" doc:"The text to compare with. For regex, a pattern, bare or as /pattern/flags."`
	CaseSensitive bool   `json:"caseSensitive" node:"hidden" default:"false" doc:"Tell upper case from lower case."`
	branch.TrueOrFalse
}

func ifElse() *node.Processor {
	return node.New("flowdrop_node_processor:if_else", followComparison,
		node.IsGateway, node.ResolvesFlowTags, node.ValidatesSettings(checkPattern),
		describe("If / Else", "mdi:help-rhombus-outline", "Compares text, and takes the true or the false branch."))
}

func followComparison(_ context.Context, in ifElseIn) (branch.Taken, error) {
	holds, err := in.compare()
	if err != nil {
		return branch.Taken{}, &node.Error{Code: "invalid_pattern", Message: patternFault(in.MatchText, err)}
	}
	return branch.Take(in.Branches, holds)
}

func (in ifElseIn) compare() (bool, error) {
	text, match := value.Text(in.Data), in.MatchText
	if number, ok := in.Data.(float64); ok {
		text = strconv.FormatFloat(number, 'f', -1, 64) // An author writes 10 for the number 10.0.
	}
	if in.Operator == "regex" {
		pattern, err := compilePattern(match, in.CaseSensitive)
		if err != nil {
			return false, err
		}
		return pattern.Match(text)
	}
	if !in.CaseSensitive {
		text, match = strings.ToLower(text), strings.ToLower(match)
	}
	switch in.Operator {
	case "not_equals":
		return text != match, nil
	case "contains":
		return strings.Contains(text, match), nil
	case "starts_with":
		return strings.HasPrefix(text, match), nil
	case "ends_with":
		return strings.HasSuffix(text, match), nil
	default:
		return text == match, nil
	}
}

// delimited knows only PHP's usual delimiters: with brackets among them, the
// bare pattern [abc] would be misread as abc.
var delimited = regexp.MustCompile(`(?s)^(/.*/|#.*#|~.*~)[imsxnuUAD]*$`)

// compilePattern ignores case with a flag, never by rewriting the pattern (LANG-28).
func compilePattern(source string, caseSensitive bool) (*pcre.Pattern, error) {
	pattern, flags := source, "u"
	if inner, given, err := pcre.ParseDelimited(source); err == nil && delimited.MatchString(source) {
		pattern, flags = inner, given
	}
	if !caseSensitive {
		flags += "i"
	}
	return pcre.Compile(pattern, flags)
}

// checkPattern only warns, since a broken pattern may be saved (LANG-28).
func checkPattern(settings *value.Object, _ node.Expressions) []node.Finding {
	if settings.Text("operator") != "regex" {
		return nil
	}
	source := settings.Text("matchText")
	if _, err := compilePattern(source, true); err != nil {
		return []node.Finding{{Setting: "matchText", Message: patternFault(source, err), Warning: true}}
	}
	return nil
}

func patternFault(source string, cause error) string {
	return fmt.Sprintf("The pattern %.200s cannot be used: %v", source, cause)
}
