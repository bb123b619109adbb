package php

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/lang/limit"
)

var placeholder = regexp.MustCompile(`(?s)^%(?:([1-9]\d*)\$)?((?:[-+ 0]|'.)*)(\d*)(\.\d*)?l?(.?)`)

// mostPrecision is where PHP stops printing a float's decimals.
const mostPrecision = 53

// Sprintf is PHP's sprintf. As there, a width counts bytes.
func Sprintf(format string, args ...any) (string, error) {
	var out strings.Builder
	for next := 0; ; {
		start := strings.IndexByte(format, '%')
		if start < 0 {
			return out.String() + format, nil
		}
		out.WriteString(format[:start])
		parts := placeholder.FindStringSubmatch(format[start:])
		format = format[start+len(parts[0]):]
		if parts[5] == "%" {
			out.WriteByte('%')
			continue
		}
		position := Int(parts[1])
		if position == 0 {
			next++
			position = int64(next)
		}
		if position > int64(len(args)) {
			return "", fmt.Errorf("the format needs at least %d values, and has %d", position, len(args))
		}
		c := readConversion(parts[2], parts[3], parts[4], parts[5])
		text, ok := c.convert(args[position-1])
		if !ok {
			return "", fmt.Errorf("the format has the unknown placeholder %q; write %%%% for a percent sign", parts[0])
		}
		if out.Len()+max(c.width, len(text)) > limit.Text {
			return "", limit.ErrText
		}
		out.WriteString(c.padded(text))
	}
}

type conversion struct {
	verb, padding    string
	left, signed     bool
	width, precision int // The precision is -1 unless given.
}

func readConversion(flags, width, precision, verb string) conversion {
	c := conversion{verb: verb, padding: " ", width: int(min(Int(width), limit.Text+1)), precision: -1}
	if precision != "" {
		c.precision = int(min(Int(precision[1:]), limit.Text))
	}
	quoted := false
	for _, flag := range flags {
		switch {
		case quoted || flag == '0' || flag == ' ':
			c.padding, quoted = string(flag), false
		case flag == '\'':
			quoted = true
		case flag == '-':
			c.left = true
		default:
			c.signed = true
		}
	}
	return c
}

func (c conversion) convert(v any) (text string, ok bool) {
	switch c.verb {
	case "s":
		text = String(v)
		if end := c.precision; end >= 0 && end < len(text) {
			for end > 0 && !utf8.RuneStart(text[end]) {
				end--
			}
			text = text[:end]
		}
		return text, true
	case "c":
		return string([]byte{byte(Int(v))}), true
	case "u":
		return strconv.FormatUint(uint64(Int(v)), 10), true
	case "b", "o", "x", "X":
		return fmt.Sprintf("%"+c.verb, uint64(Int(v))), true
	case "d":
		text = strconv.FormatInt(Int(v), 10)
	case "e", "E", "f", "F", "g", "G":
		text = c.float(Float(v))
	default:
		return "", false
	}
	if c.signed && text[0] != '-' {
		text = "+" + text
	}
	return text, true
}

func (c conversion) float(f float64) string {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return String(f)
	}
	precision := min(c.precision, mostPrecision)
	if precision < 0 {
		precision = 6
	}
	switch c.verb {
	case "g":
		return formatFloat(f, max(precision, 1), "e")
	case "G":
		return formatFloat(f, max(precision, 1), "E")
	case "e", "E":
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', precision, 64), "e")
		return fmt.Sprintf("%s%s%+d", mantissa, c.verb, Int(exponent))
	}
	return strconv.FormatFloat(f, 'f', precision, 64)
}

func (c conversion) padded(text string) string {
	if c.left && c.padding == "0" && (c.verb == "d" || c.verb == "u") {
		c.padding = " " // Zeros on the right would change the number.
	}
	padding := strings.Repeat(c.padding, max(c.width-len(text), 0))
	switch {
	case c.left:
		return text + padding
	case c.padding == "0" && c.verb != "s" && (text[0] == '-' || text[0] == '+'):
		return text[:1] + padding + text[1:]
	}
	return padding + text
}
