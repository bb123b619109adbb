package el

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/lang/syntax"
)

var (
	comparison = syntax.Left(20)
	// The right side of ?? and ?: is all the rest of the expression.
	fallback = syntax.Right(0)
)

var grammar = &syntax.Grammar{
	Symbols:   regexp.MustCompile(`^(?:[=!]==?|=>|[<>]=|<<|>>|&&|\|\||\*\*|\.\.\.?|\?[?.:]|[-+*/%~!<>&|^?:.,()\[\]{}])`),
	Number:    regexp.MustCompile(`^(?:\d+(?:_\d+)*\.?(?:\d+(?:_\d+)*)?|\.\d+(?:_\d+)*)(?:[eE][+-]?\d+)?`),
	Key:       regexp.MustCompile(`^\d+`),
	Comment:   regexp.MustCompile(`(?s)^/\*.*?(\*/|$)`),
	Escapes:   "abfnrtv",
	Constants: map[string]any{"true": true, "false": false, "null": nil},
	Prefix:    map[string]int{"not": 50, "!": 50, "-": 500, "+": 500, "~": 500},
	Infix: map[string]syntax.Operator{
		"?": syntax.Ternary(nil), "?:": fallback, "? :": fallback, "??": fallback,
		"or": syntax.Left(10), "||": syntax.Left(10), "xor": syntax.Left(12), "and": syntax.Left(15), "&&": syntax.Left(15),
		"|": syntax.Left(16), "^": syntax.Left(17), "&": syntax.Left(18),
		"==": comparison, "===": comparison, "!=": comparison, "!==": comparison,
		"<": comparison, ">": comparison, "<=": comparison, ">=": comparison, "in": comparison, "not in": comparison,
		"contains": comparison, "starts with": comparison, "ends with": comparison, "matches": comparison,
		"..": syntax.Left(25), "<<": syntax.Left(25), ">>": syntax.Left(25),
		"+": syntax.Left(30), "-": syntax.Left(30), "~": syntax.Left(40),
		"*": syntax.Left(60), "/": syntax.Left(60), "%": syntax.Left(60), "**": syntax.Right(200),
		".": syntax.Dot, "?.": syntax.Dot,
		"[": {Power: syntax.PostfixPower, Parse: func(p *syntax.Parser, owner *syntax.Node, bracket syntax.Token) *syntax.Node {
			key := p.Expression(0)
			p.Expect("]")
			return syntax.NewNode(syntax.Member, bracket.At, "[", owner, key)
		}},
	},
	Hints: map[string]string{
		"$":  `Write a variable without "$". A path such as $.a.b belongs to the jsonpath engine.`,
		"=":  `Compare with "==".`,
		"{":  "Write the expression without {{ }}, or choose the twig engine.",
		">":  "Read a key with a dot, as in user.name.",
		":":  "For part of a list, use slice(list, start, length).",
		"is": `Compare with "==", as in a == null.`,
	},
}

var operators = map[string]interp.Operator{
	"&": interp.BitAnd, "|": interp.BitOr, "^": interp.BitXor,
	"<<":          interp.Bitwise(func(x, y int64) int64 { return x << shift(y) }),
	">>":          interp.Bitwise(func(x, y int64) int64 { return x >> shift(y) }),
	"in":          in,
	"not in":      interp.Not(in),
	"contains":    onTexts("contains", strings.Contains),
	"starts with": onTexts("starts with", strings.HasPrefix),
	"ends with":   onTexts("ends with", strings.HasSuffix),
	"matches":     func(f *interp.Frame, subject, pattern any) any { return php.Int(f.Match(subject, pattern)) },
}

func shift(bits int64) uint8 {
	if bits < 0 {
		limit.Failf("cannot shift by %d bits", bits)
	}
	return uint8(min(bits, math.MaxUint8))
}

func in(f *interp.Frame, needle, haystack any) any {
	if !php.IsArray(haystack) {
		limit.Failf(`"in" needs a list, not %s; to search text, use "contains"`, php.Describe(haystack))
	}
	f.Touch(haystack)
	return slices.ContainsFunc(php.Values(haystack), func(item any) bool { return f.Identical(needle, item) })
}

func onTexts(name string, holds func(text, part string) bool) interp.Operator {
	return func(f *interp.Frame, a, b any) any {
		f.Touch(a)
		return holds(interp.Scalar(a, name), interp.Scalar(b, name))
	}
}
