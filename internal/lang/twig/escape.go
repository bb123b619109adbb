package twig

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
)

// escaping is how printed values are escaped.
type escaping struct {
	strategy string // Empty for not at all.
	// byDefault is set unless the template asked, and lets Frame.Raw overrule.
	byDefault bool
}

func (how escaping) applyTo(e interp.Expr) interp.Expr {
	escape := escapers[how.strategy]
	return func(f *interp.Frame) any {
		v := e(f)
		if text, ok := v.(string); ok && (!how.byDefault || !f.Raw) {
			return escape(text)
		}
		return v
	}
}

// escaped wraps each part of n that could be printed and is not known to be safe.
// As in Twig that is decided from the syntax, so x|raw ~ y is escaped whole.
func (c *compiler) escaped(n *syntax.Node, how escaping) *syntax.Node {
	switch {
	case how.strategy == "" || c.isSafe(n, how.strategy):
	case n.Kind == syntax.Conditional:
		n.Args[1], n.Args[2] = c.escaped(n.Args[1], how), c.escaped(n.Args[2], how)
	case n.Kind == syntax.Binary && n.Text[0] == '?': // ?? and ?:
		n.Args[0], n.Args[1] = c.escaped(n.Args[0], how), c.escaped(n.Args[1], how)
	default:
		return &syntax.Node{Kind: syntax.Custom, At: n.At, Value: how, Args: []*syntax.Node{n}}
	}
	return n
}

func (c *compiler) isSafe(n *syntax.Node, strategy string) bool {
	safeFor := ""
	switch {
	case n.Kind == syntax.Literal, n.Kind == syntax.Call && n.Text == "block":
		return true
	case n.Kind != syntax.Filter:
		name, _ := c.asMacro(n)
		return name != nil && n.Kind != syntax.Name
	case n.Text == "raw":
		return true
	case n.Text == "nl2br", n.Text == "spaceless":
		safeFor = "html"
	case n.Text == "escape", n.Text == "e":
		if safeFor = "html"; len(n.Args) > 1 {
			given := n.Args[1]
			if given.Kind == syntax.Named {
				given = given.Args[0]
			}
			safeFor, _ = given.Value.(string)
		}
	}
	// html_attr is stricter than html_attr_relaxed, and both are stricter than html.
	return safeFor == strategy || strings.HasPrefix(safeFor, "html_attr") && (strategy == "html" || strategy == "html_attr_relaxed")
}

var escapers = map[string]func(string) string{
	"html":              php.EscapeHTML,
	"url":               php.EncodeURL,
	"js":                escaper(",._", escapeForScript),
	"css":               escaper("", func(out []byte, c rune) []byte { return fmt.Appendf(out, `\%X `, c) }),
	"html_attr":         escaper(",.-_", escapeForAttribute),
	"html_attr_relaxed": escaper(",.-_:@[]", escapeForAttribute),
}

// escaper escapes all but ASCII letters, digits and the kept characters.
func escaper(kept string, escape func(out []byte, c rune) []byte) func(string) string {
	return func(text string) string {
		var out []byte
		for _, c := range text {
			if c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || strings.ContainsRune(kept, c) {
				out = append(out, byte(c))
			} else {
				out = escape(out, c)
				interp.CheckText(len(out))
			}
		}
		return string(out)
	}
}

func escapeForScript(out []byte, c rune) []byte {
	if short := strings.IndexRune("\\/\b\f\n\r\t", c); short >= 0 {
		return append(out, '\\', `\/bfnrt`[short])
	}
	for _, unit := range utf16.AppendRune(nil, c) {
		out = fmt.Appendf(out, `\u%04X`, unit)
	}
	return out
}

func escapeForAttribute(out []byte, c rune) []byte {
	switch {
	case strings.ContainsRune(`"&<>`, c):
		return append(out, php.EscapeHTML(string(c))...)
	case c < ' ' && !strings.ContainsRune("\t\n\r", c), c == 0x7F:
		return append(out, "&#xFFFD;"...)
	case c < utf8.RuneSelf:
		return fmt.Appendf(out, "&#x%02X;", c)
	}
	return fmt.Appendf(out, "&#x%04X;", c)
}

var escapeFilter = interp.Define("string, strategy?, charset?", interp.Scans, func(c interp.Call) any {
	escape := find(escapers, "escaping strategy", c.TextOr(1, "html"))
	if text, ok := php.Text(c.Arg(0)); ok {
		c.Items(len(text))
		return escape(text)
	}
	return c.Arg(0)
})
