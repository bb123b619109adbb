package files

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
)

type xlsxWriteIn struct {
	Rows
	Name  string `json:"name" default:"rows.xlsx" doc:"The file's name."`
	Sheet string `json:"sheet" node:"hidden" default:"Sheet1" doc:"The sheet's name."`
}

const (
	xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	// textFormat keeps a cell text, also after somebody has edited it.
	textFormat = 49
	// wholeFormat shows every digit, where the general one shows 1.23457E+11.
	wholeFormat  = 1
	largestExact = 1e15 - 1
)

func xlsxWrite() *node.Processor {
	return node.New("weir:xlsx_write", writeXLSX, node.ResolvesFlowTags,
		describe("Write Excel", "mdi:file-excel", "Makes an .xlsx file of rows. No text in it runs as a formula."))
}

func writeXLSX(ctx context.Context, in xlsxWriteIn) (written, error) {
	book := excelize.NewFile()
	defer book.Close()
	if err := book.SetSheetName(book.GetSheetName(0), in.Sheet); err != nil {
		return written{}, node.Invalid("%.60q cannot be a sheet's name: %v.", in.Sheet, err)
	}
	header, headerErr := book.NewStyle(&excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true}})
	text, textErr := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	whole, wholeErr := book.NewStyle(&excelize.Style{NumFmt: wholeFormat})
	sheet, err := book.NewStreamWriter(in.Sheet)
	if err = cmp.Or(headerErr, textErr, wholeErr, err); err != nil {
		return written{}, err
	}
	err = in.each(ctx, mostSheetCells, func(number int, cells []any) error {
		if len(cells) > excelize.MaxColumns {
			return size.TooLarge("A sheet has at most %d columns.", excelize.MaxColumns)
		}
		style := text
		if number == 1 {
			style = header
			if err := sheet.SetColWidth(1, len(cells), 20); err != nil {
				return err
			}
		}
		for i, cell := range cells {
			if n, isWhole := cell.(int64); isWhole && -largestExact <= n && n <= largestExact {
				cells[i] = excelize.Cell{StyleID: whole, Value: n}
				continue
			}
			switch cell.(type) {
			case nil, bool, float64:
				continue
			}
			content := forms.Text(cell)
			if len(content) > excelize.TotalCellChars && len(utf16.Encode([]rune(content))) > excelize.TotalCellChars {
				return size.TooLarge("Row %d has more than the %d characters that a cell holds, in column %d.", number, excelize.TotalCellChars, i+1)
			}
			if strings.ContainsFunc(content, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }) {
				node.Warn(ctx, "A sheet cannot hold control characters, so they were replaced with \uFFFD.")
			}
			cells[i] = excelize.Cell{StyleID: style, Value: content}
		}
		return sheet.SetRow(cellName(0, number), cells)
	})
	if err = cmp.Or(err, sheet.Flush()); err != nil {
		return written{}, err
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		return written{}, err
	}
	return create(ctx, in.Name, ".xlsx", xlsxType, data)
}

// cellName takes a column from 0, and a row from 1.
func cellName(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row) // The callers stay inside a sheet.
	return name
}
