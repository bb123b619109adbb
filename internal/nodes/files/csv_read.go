package files

import (
	"context"
	"encoding/csv"
	"errors"
	"regexp"
	"strings"

	"github.com/weirflow/weir/internal/nodes/formats"
	"github.com/weirflow/weir/node"
)

type csvReadIn struct {
	Source
	Delimiter string `json:"delimiter" node:"hidden" max:"1" doc:"What parts the cells. Without one, it is the tab, semicolon, comma or bar that parts the first rows alike."`
	Layout
}

// fenceStart is how a model begins the CSV in its answer.
var fenceStart = regexp.MustCompile("^```\\w*\\r?\\n")

func csvRead() *node.Processor {
	return node.New("weir:csv_read", readCSV, node.ResolvesFlowTags,
		describe("Read CSV", "mdi:file-delimited-outline", "Reads the rows of a CSV file or text, as spreadsheets save it."))
}

func readCSV(ctx context.Context, in csvReadIn) (Table, error) {
	text, err := in.Source.read(ctx, nil)
	if err != nil {
		return Table{}, err
	}
	if start := fenceStart.FindString(text); start != "" { // Its line stays, for the numbers.
		text = "\n" + strings.TrimSuffix(strings.TrimSpace(text[len(start):]), "```")
	}
	file := formats.NewCSV(text, in.Delimiter, []string{"\t", ";", ",", "|"}, evenness)
	if in.Delimiter == "" && evenness(file) == 0 && !strings.HasPrefix(text, "sep=") {
		file.Delimiter = "," // It has one column.
	}
	g, next, afterGap := &grid{commaLikely: file.Delimiter == ";"}, 1, false
	for record, err := range file.Records() {
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return Table{}, unreadable(`Row %d has a quote that is not closed, or is inside a cell. A cell with quotes is written "5"" disk".`, fault.StartLine)
		} else if err != nil {
			return Table{}, node.Invalid("%q cannot be a delimiter.", file.Delimiter)
		} else if len(record.Cells) > mostCells {
			return Table{}, tooManyCells(mostCells)
		}
		afterGap, next = afterGap || record.Line > next, record.Line+1
		cells := make([]any, len(record.Cells))
		for i, cell := range record.Cells {
			cells[i], next = speltOrEmpty(cell), next+strings.Count(cell, "\n")
		}
		if err := g.add(record.Line, cells, afterGap); err != nil {
			return Table{}, err
		}
		afterGap = record.Blank()
	}
	return in.Layout.read(ctx, g)
}

// evenness is highest for the delimiter that gives most of the first rows the same
// number of cells. Decimal commas part the data evenly too, but not the header.
func evenness(file formats.CSV) (score int) {
	file.Text = file.Text[:min(len(file.Text), 1<<20)]
	byWidth, seen := map[int]int{}, 0
	for record, err := range file.Records() {
		if err != nil || seen == sampleRows {
			break
		} else if record.Blank() {
			continue
		}
		seen++
		byWidth[len(record.Cells)]++
	}
	for width, count := range byWidth {
		if width > 1 && (count > 1 || count*2 >= seen) {
			score = max(score, count)
		}
	}
	return score
}
