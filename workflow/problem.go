package workflow

import (
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a problem stops a workflow from running.
type Severity string

// An Error stops a workflow from being saved or run. A Warning never does.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Problem is one fault in a workflow.
type Problem struct {
	File     string   `json:"file"`
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Locator names the part at fault: "workflow", "node.ID", "node.ID.config",
	// "node.ID.config.KEY", "edge.INDEX", "schema.input.INDEX" or
	// "schema.output.INDEX".
	Locator string `json:"locator"`
	// Line and Column count from 1, and are 0 when unknown.
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	Hint   string `json:"hint,omitempty"`
}

// String writes the problem as a compiler would, with its hint on a second line.
func (p Problem) String() string {
	place := p.File
	switch {
	case place == "":
		place = p.Locator
	case p.Column > 0:
		place = fmt.Sprintf("%s:%d:%d", place, p.Line, p.Column)
	case p.Line > 0:
		place = fmt.Sprintf("%s:%d", place, p.Line)
	}
	text := fmt.Sprintf("%s: %s %s: %s", place, p.Severity, p.Code, p.Message)
	if p.Hint != "" {
		text += "\n  hint: " + p.Hint
	}
	return text
}

// Problems is everything that is wrong with a workflow. It is an error.
type Problems []Problem

// HasErrors reports whether any problem is more than a warning.
func (ps Problems) HasErrors() bool {
	return slices.ContainsFunc(ps, func(p Problem) bool { return p.Severity == Error })
}

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}
