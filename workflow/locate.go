package workflow

import (
	"strconv"
	"strings"
)

const wholeWorkflow = "workflow"

func nodeLocator(id string) string { return "node." + id }

func edgeLocator(index int) string { return "edge." + strconv.Itoa(index) }

// Locate returns p with the file, line and column of the part that its Locator
// names, or else of the nearest part that encloses it. A node with no id is
// "node.INDEX", and an id that is used twice names its last use. A problem that
// has a line keeps it.
func (w *Workflow) Locate(p Problem) Problem {
	if p.File == "" {
		p.File = w.origin.file
	}
	if p.Line > 0 {
		return p
	}
	locator := p.Locator
	at, found := w.origin.places[locator]
	for !found && strings.Contains(locator, ".") {
		locator = locator[:strings.LastIndexByte(locator, '.')]
		at, found = w.origin.places[locator]
	}
	if !found {
		at = w.origin.places[wholeWorkflow]
	}
	p.Line, p.Column = at.Line, at.Column
	return p
}
