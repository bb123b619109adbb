package files

import (
	"context"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/nodes/formats"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Layout is how the cells of a CSV file or a sheet become rows.
type Layout struct {
	HasHeader   bool     `json:"has_header" node:"hidden" default:"true" doc:"Whether a row names the columns. If none does, they are column_1, column_2 and so on."`
	HeaderRow   int      `json:"header_row" node:"hidden" default:"0" min:"0" doc:"The number of the table's first row. With 0, titles above the table are found and left out."`
	Numbers     string   `json:"numbers" node:"hidden" default:"auto" enum:"auto,point,comma,text" doc:"A column that holds only numbers gives numbers. This is their decimal mark; text keeps them as they are written."`
	Dates       string   `json:"dates" node:"hidden" default:"auto" enum:"auto,day_first,month_first,text" doc:"A column that holds only dates gives YYYY-MM-DD. This is how 01/02/2024 is read; text keeps them as they are written."`
	TextColumns []string `json:"text_columns" node:"hidden" default:"[]" doc:"Columns that are text whatever they hold, such as postcodes and versions."`
}

// Table is what the readers of spreadsheets give.
type Table struct {
	Rows    []any    `json:"rows" doc:"An object for each row, keyed by the columns' names."`
	Columns []string `json:"columns" node:"hidden" doc:"The names, in order."`
}

// mostCells limits a table, its empty cells included.
const mostCells = 2_000_000

func tooManyCells(limit int) error {
	return size.TooLarge("The table has more than the limit of %d cells. Split it, or delete what lies outside it.", limit)
}

// spelt is a cell whose file does not say what it is. Any other cell is its value.
type spelt string

// line is a row that is not empty. Its last cell is filled.
type line struct {
	number int
	cells  []any
	// afterGap is set if an empty row comes before it, and width counts its empty cells too.
	afterGap bool
	width    int
}

func (l line) cell(i int) any {
	if i < len(l.cells) {
		return l.cells[i]
	}
	return nil
}

func (l line) filled() (n int) {
	for _, cell := range l.cells {
		if cell != nil {
			n++
		}
	}
	return n
}

func (l line) texts() []string {
	texts := make([]string, len(l.cells))
	for i, cell := range l.cells {
		texts[i] = textOf(cell)
	}
	return texts
}

// start is the first thing that the row says.
func (l line) start() string {
	return textOf(l.cells[slices.IndexFunc(l.cells, func(cell any) bool { return cell != nil })])
}

func textOf(cell any) string {
	if text, isSpelt := cell.(spelt); isSpelt {
		return string(text)
	}
	return value.Text(cell)
}

// grid gathers the rows of a file.
type grid struct {
	lines []line
	cells int
	// commaLikely is set for a file from where decimal commas are usual.
	commaLikely bool
}

// add takes a row whose empty cells are nil.
func (g *grid) add(number int, cells []any, afterGap bool) error {
	width := len(cells)
	for len(cells) > 0 && cells[len(cells)-1] == nil {
		cells = cells[:len(cells)-1]
	}
	if g.cells += len(cells); g.cells > mostCells {
		return tooManyCells(mostCells)
	} else if len(cells) > 0 {
		g.lines = append(g.lines, line{number, cells, afterGap, width})
	}
	return size.CheckItems(len(g.lines) - 1)
}

// speltOrEmpty drops the spaces that pad a cell.
func speltOrEmpty(text string) any {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	return spelt(text)
}

func (layout Layout) read(ctx context.Context, g *grid) (Table, error) {
	header, body, err := layout.find(ctx, g.lines)
	if err != nil {
		return Table{}, err
	}
	columns, err := layout.columns(ctx, header, body)
	if err != nil {
		return Table{}, err
	} else if len(columns)*len(body) > mostCells {
		return Table{}, tooManyCells(mostCells)
	} else if err := layout.readNumbers(ctx, columns, body, g.commaLikely); err != nil {
		return Table{}, err
	}
	layout.readDates(ctx, columns, body)
	table := Table{Rows: make([]any, len(body))}
	for _, c := range columns {
		table.Columns = append(table.Columns, c.name)
	}
	for i, l := range body {
		row := value.NewObject(len(columns))
		for _, c := range columns {
			row.Set(c.name, c.valueOf(l.cell(c.index)))
		}
		table.Rows[i] = row
	}
	return table, size.Check(table.Rows)
}

// column is one of a table's, by its place in the file.
type column struct {
	name  string
	index int
	// isText is set by the author, and hasNumbers once its cells have been read.
	isText, hasNumbers bool
}

func (c *column) valueOf(cell any) any {
	if _, isSpelt := cell.(spelt); isSpelt || c.isText || cell == nil && !c.hasNumbers {
		return textOf(cell)
	}
	return cell
}

// columns leaves out those that have neither a name nor a value.
func (layout Layout) columns(ctx context.Context, header line, body []line) (columns []*column, err error) {
	used := make([]bool, len(header.cells))
	for _, l := range body {
		if layout.HasHeader && header.width > 0 && len(l.cells) > header.width {
			return nil, unreadable(`Row %d has %d cells, and the header in row %d has %d. A cell that holds the delimiter needs quotes. If the header is another row, set "header_row".`,
				l.number, len(l.cells), header.number, header.width)
		} else if l.width > 0 && l.width < len(header.cells) {
			warn(ctx, "Row %d has %d cells, and the header has %d. The others are empty.", l.number, l.width, len(header.cells))
		}
		used = append(used, make([]bool, max(0, len(l.cells)-len(used)))...)
		for i, cell := range l.cells {
			used[i] = used[i] || cell != nil
		}
	}
	titles := make([]string, len(used))
	copy(titles, header.texts())
	names, err := formats.ColumnNames(titles)
	if err != nil {
		return nil, unreadable(`In row %d, %v. Rename one. If the header is another row, set "header_row".`, header.number, err)
	}
	for i, name := range names {
		if titles[i] == "" && used[i] && layout.HasHeader {
			warn(ctx, "Column %d has no name in row %d, so it is called %s.", i+1, header.number, name)
		}
		if titles[i] != "" || used[i] {
			columns = append(columns, &column{name: name, index: i, isText: slices.Contains(layout.TextColumns, name)})
		}
	}
	for _, name := range layout.TextColumns {
		if !slices.Contains(names, name) && len(names) > 0 {
			return nil, node.Invalid(`"text_columns" has %.80q, and the columns are %.300q.`, name, strings.Join(names, ", "))
		}
	}
	return columns, nil
}
