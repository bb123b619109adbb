package builtin

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
)

var texts = interp.Library{
	"upper": OnText(php.Upper),
	"lower": OnText(php.Lower),
	"title": OnText(php.Title),
	"capitalize": OnText(func(s string) string {
		_, first := utf8.DecodeRuneInString(s)
		return php.Upper(s[:first]) + php.Lower(s[first:])
	}),
	"trim":       interp.Define("string, character_mask?, side?", interp.Scans, trim),
	"split":      interp.Define("value, delimiter, limit?", interp.Scans, split),
	"join":       interp.Define("value, glue?, and?", interp.Scans, join),
	"replace":    interp.Define("string, from", interp.Scans, replace),
	"striptags":  interp.Define("string, allowable_tags?", interp.Scans, stripTags),
	"url_encode": interp.Define("url", interp.Walks, encodeURL),
	"format": interp.Define("format, ...values", interp.Scans, func(c interp.Call) any {
		c.Step(4 * strings.Count(c.Text(0), "%"))
		return limit.Must(php.Sprintf(c.Text(0), c.From(1)...))
	}),
	"json_encode": interp.Define("value, flags?, depth?", interp.Walks, func(c interp.Call) any {
		return limit.Must(php.JSONEncode(c.Arg(0), php.JSONFlags(c.IntOr(1, 0))))
	}),
}

// OnText makes a function that rewrites one text.
func OnText(rewrite func(string) string) interp.Function {
	return interp.Define("string", interp.Scans, func(c interp.Call) any {
		c.Step(len(c.Text(0)) / 16)
		return rewrite(c.Text(0))
	})
}

func trim(c interp.Call) any {
	text, strips := c.Text(0), inMask(c.TextOr(1, php.Space))
	switch c.TextOr(2, "both") {
	case "both":
		text = strings.TrimFunc(text, strips)
	case "left":
		text = strings.TrimLeftFunc(text, strips)
	case "right":
		text = strings.TrimRightFunc(text, strips)
	default:
		c.Refuse(2, `the side "left", "right" or "both"`)
	}
	if _, escaped := c.Arg(0).(php.Markup); escaped && c.Arg(1) == nil {
		return php.Markup(text)
	}
	return text
}

// inMask reads a list of characters, in which a..z is a range of ASCII.
func inMask(mask string) func(rune) bool {
	members := map[rune]bool{}
	for rest := []rune(mask); len(rest) > 0; rest = rest[1:] {
		members[rest[0]] = true
		if len(rest) > 3 && rest[1] == '.' && rest[2] == '.' && rest[3] >= rest[0] && rest[3] < utf8.RuneSelf {
			for c := rest[0]; c <= rest[3]; c++ {
				members[c] = true
			}
			rest = rest[3:]
		}
	}
	return func(c rune) bool { return members[c] }
}

func split(c interp.Call) any {
	text, delimiter, most := c.Text(0), c.Text(1), c.IntOr(2, limit.Text)
	c.Step(strings.Count(text, delimiter))
	var pieces []string
	switch {
	case delimiter == "" && text == "":
		pieces = []string{""}
	case delimiter == "":
		for chunk := range slices.Chunk([]rune(text), int(min(max(c.IntOr(2, 1), 1), limit.Text))) {
			pieces = append(pieces, string(chunk))
		}
	case most < 0:
		pieces = strings.Split(text, delimiter)
		pieces = pieces[:max(int64(len(pieces))+most, 0)]
	default:
		pieces = strings.SplitN(text, delimiter, int(min(max(most, 1), int64(strings.Count(text, delimiter)+1))))
	}
	list := make([]any, len(pieces))
	for i, piece := range pieces {
		list[i] = piece
	}
	return list
}

func join(c interp.Call) any {
	if !php.IsArray(c.Arg(0)) {
		return interp.Printed(c.Arg(0))
	}
	items, glue := php.Values(c.Arg(0)), c.Text(1)
	var out strings.Builder
	for i, item := range items {
		switch {
		case i == 0:
		case i == len(items)-1:
			out.WriteString(c.TextOr(2, glue))
		default:
			out.WriteString(glue)
		}
		out.WriteString(interp.Printed(item))
		interp.CheckText(out.Len())
	}
	return out.String()
}

// replace is PHP's strtr: the longest key wins, and nothing is replaced twice.
func replace(c interp.Call) any {
	if !php.IsArray(c.Arg(1)) {
		c.Refuse(1, "an object of replacements, such as {'old': 'new'}")
	}
	text, replacements, size := c.Text(0), map[string]string{}, 0
	for from, to := range php.Entries(c.Arg(1)) {
		if from != "" {
			replacements[php.String(from)] = interp.Printed(to)
			size += len(php.String(from))
		}
	}
	var pairs []string
	for _, from := range slices.SortedFunc(maps.Keys(replacements), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, from, replacements[from])
	}
	c.Step(size + len(text)/16)
	var out boundedText
	_, err := strings.NewReplacer(pairs...).WriteString(&out, text)
	limit.Check(err)
	return out.text.String()
}

// boundedText collects text up to the limit.
type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > limit.Text {
		return 0, limit.ErrText
	}
	return b.text.Write(p)
}

func stripTags(c interp.Call) any {
	var allowed strings.Builder
	for _, name := range php.Values(c.Arg(1)) {
		allowed.WriteString("<" + php.String(name) + ">")
		interp.CheckText(allowed.Len())
	}
	if !php.IsArray(c.Arg(1)) {
		allowed.WriteString(c.Text(1))
	}
	c.Step(len(c.Text(0)) / 2)
	return php.StripTags(c.Text(0), allowed.String())
}

func encodeURL(c interp.Call) any {
	if !php.IsArray(c.Arg(0)) {
		return php.EncodeURL(c.Text(0))
	}
	var query strings.Builder
	for key, v := range php.Entries(c.Arg(0)) {
		writeQuery(&query, php.String(key), v)
	}
	return strings.TrimPrefix(query.String(), "&")
}

// writeQuery is PHP's http_build_query.
func writeQuery(query *strings.Builder, name string, v any) {
	for key, item := range php.Entries(v) {
		writeQuery(query, name+"["+php.String(key)+"]", item)
	}
	if v == false {
		v = "0"
	}
	if v != nil && interp.IsScalar(v) {
		query.WriteString("&" + php.EncodeURL(name) + "=" + php.EncodeURL(php.String(v)))
		interp.CheckText(query.Len())
	}
}
