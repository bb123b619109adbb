package files

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"strings"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/node"
)

type csvWriteIn struct {
	Rows
	Name      string `json:"name" default:"rows.csv" doc:"The file's name."`
	Delimiter string `json:"delimiter" node:"hidden" default:"," min:"1" max:"1" doc:"What parts the cells."`
	Decimal   string `json:"decimal_mark" node:"hidden" default:"point" enum:"point,comma" doc:"Excel in much of Europe expects a comma, with semicolons between the cells."`
	Mark      bool   `json:"byte_order_mark" node:"hidden" default:"true" doc:"Without one, Excel does not read UTF-8. Some other programs take it for a letter."`
}

func csvWrite() *node.Processor {
	return node.New("weir:csv_write", writeCSV, node.ResolvesFlowTags,
		describe("Write CSV", "mdi:file-delimited", "Makes a CSV file of rows. No text in it runs as a formula."))
}

func writeCSV(ctx context.Context, in csvWriteIn) (written, error) {
	var data bytes.Buffer
	if in.Mark {
		data.WriteString(byteOrderMark)
	}
	file := csv.NewWriter(&data)
	file.Comma = []rune(cmp.Or(in.Delimiter, ","))[0]
	var texts []string
	err := in.each(ctx, mostCells, func(_ int, cells []any) error {
		texts = texts[:0]
		for _, cell := range cells {
			text := forms.Cell(rows.Plain(cell))
			if _, isFraction := cell.(float64); isFraction && in.Decimal == "comma" {
				text = strings.Replace(text, ".", ",", 1)
			} else if given, isText := cell.(string); isText && text != given {
				node.Warn(ctx, "Text that a spreadsheet would run as a formula has an apostrophe before it. The node xlsx_write needs none.")
			}
			texts = append(texts, text)
		}
		if file.Write(texts) != nil {
			return node.Invalid("%q cannot be a delimiter.", in.Delimiter)
		}
		return nil
	})
	if file.Flush(); err != nil {
		return written{}, err
	}
	return create(ctx, in.Name, ".csv", "text/csv; charset=utf-8", &data)
}
