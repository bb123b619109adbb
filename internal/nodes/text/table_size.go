package text

import (
	"fmt"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxTableCells bounds a page's tables. Markdown has no spans, so the converter
// writes out every cell that one covers, and one colspan could fill the memory.
const maxTableCells = 2_000_000

// checkTables estimates the cells that a page's tables come to, spans and the
// padding of short rows included.
func checkTables(page *html.Node) error {
	var cells, rows, widest, width int64
	for n := range page.Descendants() {
		switch n.DataAtom {
		case atom.Table:
			cells += rows * widest
			rows, widest = 0, 0
		case atom.Tr:
			rows++
			width = 0
		case atom.Td, atom.Th:
			across := span(n, "colspan")
			cells += across * (span(n, "rowspan") - 1)
			width += across
			widest = max(widest, width)
		}
		if cells+rows*widest > maxTableCells {
			return fmt.Errorf("its tables come to more than %d cells", maxTableCells)
		}
	}
	return nil
}

func span(cell *html.Node, attribute string) int64 {
	for _, a := range cell.Attr {
		if count, err := strconv.ParseInt(a.Val, 10, 64); a.Key == attribute && err == nil {
			return min(max(count, 1), maxTableCells+2)
		}
	}
	return 1
}
