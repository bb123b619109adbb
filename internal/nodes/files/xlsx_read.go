package files

import (
	"context"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/weirflow/weir/node"
)

type xlsxReadIn struct {
	File  node.File `json:"file" node:"port,required" doc:"The workbook, of 64 MiB at most."`
	Sheet string    `json:"sheet" node:"hidden" doc:"The sheet's name. Without one, it is the first that is visible and not empty."`
	Layout
}

type xlsxReadOut struct {
	Table
	Sheets []string `json:"sheets" node:"hidden" doc:"The names of all the sheets."`
}

func xlsxRead() *node.Processor {
	return node.New("weir:xlsx_read", readXLSX, node.ResolvesFlowTags,
		describe("Read Excel", "mdi:file-excel-outline", "Reads the rows of one sheet of an .xlsx file."))
}

func readXLSX(ctx context.Context, in xlsxReadIn) (out xlsxReadOut, err error) {
	data, err := readWhole(ctx, in.File)
	if err != nil {
		return out, err
	}
	book, err := openWorkbook(ctx, data)
	if err != nil {
		return out, err
	}
	defer book.Close()
	out.Sheets = book.GetSheetList()
	names, err := in.candidates(book)
	if err != nil {
		return out, err
	}
	g := &grid{}
	for i := 0; i < len(names) && len(g.lines) == 0; i++ {
		if g, err = readSheet(ctx, book, names[i]); err != nil {
			return out, err
		}
		if len(g.lines) > 0 && i < len(names)-1 {
			warn(ctx, `The sheet %q was read, and not %.200q. Choose one with "sheet".`, names[i], strings.Join(names[i+1:], ", "))
		}
	}
	out.Table, err = in.read(ctx, g)
	return out, err
}

func (in xlsxReadIn) candidates(book *excelize.File) ([]string, error) {
	names := book.GetSheetList()
	if in.Sheet == "" {
		return slices.DeleteFunc(names, func(name string) bool {
			visible, _ := book.GetSheetVisible(name) // The name is the book's own.
			return !visible
		}), nil
	}
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(in.Sheet)) })
	if i < 0 {
		return nil, node.Invalid("The workbook has no sheet %.60q. It has %.300q.", in.Sheet, strings.Join(names, ", "))
	}
	return names[i : i+1], nil
}
