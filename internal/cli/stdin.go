package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

var errNoValue = errors.New("there is no value, after the name or on standard input")

// valueOf takes the second argument, or else standard input without its last line end.
func valueOf(stderr io.Writer, args []string, hidden bool) (string, error) {
	if len(args) == 2 {
		return args[1], nil
	} else if term.IsTerminal(int(os.Stdin.Fd())) {
		return typed(stderr, args[0]+"> ", hidden)
	}
	text, err := readText("-")
	if err != nil {
		return "", fmt.Errorf("standard input: %w", err)
	} else if text == "" {
		return "", errNoValue
	}
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r"), nil
}

// typed reads a line in raw mode, where Ctrl-C ends the read and the terminal is put back.
func typed(stderr io.Writer, label string, hidden bool) (string, error) {
	state, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return "", failed(err)
	}
	defer func() { _ = term.Restore(int(os.Stdin.Fd()), state) }()
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, stderr}, printable(label))
	var line string
	if hidden {
		line, err = terminal.ReadPassword(printable(label))
	} else {
		line, err = terminal.ReadLine()
	}
	if errors.Is(err, io.EOF) {
		return "", failed(errors.New("nothing was stored"))
	}
	return line, err
}
