package cli

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/weirflow/weir/value"
)

// printable keeps text from a file or a response from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// say writes one line for a person to read.
func say(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, printable(fmt.Sprintf(format, args...)))
}

// printJSON writes a result, which may be any Go value.
func printJSON(w io.Writer, result any) error {
	v, err := value.From(result)
	if err != nil {
		return failed(err)
	}
	return printText(w, value.IndentedJSON(v))
}

// printText writes a result exactly, and ends its last line.
func printText(w io.Writer, text string) error {
	if _, err := fmt.Fprintln(w, strings.TrimSuffix(text, "\n")); err != nil {
		return failed(err)
	}
	return nil
}
