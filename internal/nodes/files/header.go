package files

import (
	"context"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
)

// sampleRows is how many rows tell a table's shape.
const sampleRows = 30

// find parts the table from the titles and notes around it, and warns of each.
func (layout Layout) find(ctx context.Context, lines []line) (header line, body []line, err error) {
	first := 0
	if len(lines) == 0 {
		warn(ctx, "The file is empty.")
	}
	if layout.HeaderRow > 0 {
		if first = slices.IndexFunc(lines, func(l line) bool { return l.number == layout.HeaderRow }); first < 0 {
			return header, nil, node.Invalid(`"header_row" is %d, and that row is empty.`, layout.HeaderRow)
		}
	} else if layout.HasHeader {
		for first < min(len(lines), sampleRows) && isTitle(lines[first], lines[first+1:]) {
			first++
		}
		if first > 0 {
			warn(ctx, `The header is taken to be row %d, so what is above it is left out, from %.60q. If that is wrong, set "header_row".`, lines[first].number, lines[0].start())
		}
	}
	if body = lines[first:]; !layout.HasHeader || len(body) == 0 {
		return header, body, nil
	}
	header, body = body[0], body[1:]
	if i := slices.IndexFunc(header.cells, isFigure); i >= 0 && layout.HeaderRow == 0 {
		warn(ctx, `Row %d is taken as the header, though it holds %.40q. If it is data, turn "has_header" off; if not, set "header_row".`, header.number, textOf(header.cells[i]))
	}
	names := header.texts()
	body = slices.DeleteFunc(body, func(l line) bool {
		repeats := len(names) > 1 && textOf(l.cell(0)) == names[0] && slices.Equal(l.texts(), names)
		if repeats {
			warn(ctx, "Row %d repeats the header, and is left out.", l.number)
		}
		return repeats
	})
	if notes := notesAt(body); notes < len(body) && header.filled() > 2 && layout.HeaderRow == 0 {
		warn(ctx, `What follows the table from row %d is left out as a note: %.60q. To keep it, set "header_row".`, body[notes].number, body[notes].start())
		body = body[:notes]
	}
	if last := len(body) - 1; last > 0 && layout.HeaderRow == 0 && isTotal(body[last]) {
		warn(ctx, `The last row, %d, is left out as a total. To keep it, set "header_row".`, body[last].number)
		body = body[:last]
	}
	return header, body, nil
}

// isTitle is true of a row that stops short of the table below, and says little or stands apart.
func isTitle(l line, below []line) bool {
	widths := make([]int, min(len(below), sampleRows))
	for i := range widths {
		widths[i] = len(below[i].cells)
	}
	if slices.Sort(widths); len(widths) == 0 {
		return false
	}
	usual := widths[len(widths)/2]
	if len(l.cells) >= usual {
		return usual > 1 && l.filled() == 1 && below[0].afterGap || strings.HasPrefix(l.start(), "# ")
	}
	return l.filled()*2 <= usual || below[0].afterGap || strings.HasPrefix(l.start(), "#") || strings.HasSuffix(l.start(), ":")
}

// notesAt finds the rows of one sentence each that stand apart below a table.
func notesAt(body []line) int {
	notes := len(body)
	for i := len(body) - 1; i > 0 && len(body[i].cells) == 1 && strings.Contains(body[i].start(), " "); i-- {
		if body[i].afterGap {
			notes = i
		}
	}
	return notes
}

func isFigure(cell any) bool {
	switch cell := cell.(type) {
	case spelt:
		return marksOf(string(cell)) != 0
	case int64, float64:
		return true
	}
	return false
}

var totalWords = []string{"total", "totals", "grand total", "sum", "summe", "gesamt", "totaal", "totale"}

// isTotal is true of a row that has such a word, and otherwise only figures.
func isTotal(l line) bool {
	words := slices.DeleteFunc(slices.Clone(l.cells), func(cell any) bool { return cell == nil || isFigure(cell) })
	return len(words) == 1 && l.filled() > 1 && slices.Contains(totalWords, strings.ToLower(strings.TrimRight(textOf(words[0]), ": ")))
}
