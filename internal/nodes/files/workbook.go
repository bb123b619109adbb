package files

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/weirflow/weir/internal/nodes/size"
)

// The limits of a workbook, whose sheet is held whole while it is read.
const (
	mostUnpacked   = 128 << 20
	mostSheetCells = 1_000_000
	mostParts      = 10_000
)

func openWorkbook(ctx context.Context, data []byte) (*excelize.File, error) {
	if bytes.HasPrefix(data, oleMark) {
		return nil, unreadable("The file is an old .xls workbook, or has a password. Save it as .xlsx, with none.")
	} else if !bytes.HasPrefix(data, zipMark) {
		return nil, unreadable("The file is not an .xlsx workbook, whatever it is called. If it is CSV, the node csv_read reads it.")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, unreadable("The workbook is damaged, or cut short.")
	} else if err := checkArchive(ctx, archive); err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: mostUnpacked, UnzipXMLSizeLimit: mostUnpacked})
	if err != nil {
		return nil, unreadable("The workbook cannot be read: %v.", err)
	} else if len(book.GetSheetList()) == 0 {
		return nil, unreadable("The file has no sheets in the .xlsx format. Save an .ods, .xlsb or .numbers file as .xlsx.")
	}
	return book, nil
}

// checkArchive refuses what is small only while it is packed. Package zip holds each part to the size that it declares.
func checkArchive(ctx context.Context, archive *zip.Reader) error {
	var unpacked uint64
	for _, part := range archive.File {
		if unpacked += min(part.UncompressedSize64, mostUnpacked+1); unpacked > mostUnpacked || len(archive.File) > mostParts {
			return size.TooLarge("Unpacked, the workbook is larger than the limit of %d MiB and %d parts.", mostUnpacked>>20, mostParts)
		}
	}
	for _, part := range archive.File {
		content, err := part.Open()
		if err != nil {
			return unreadable("The workbook is damaged: %v.", err)
		}
		cells := countCells(content)
		if _ = content.Close(); cells > mostSheetCells { // It was only read.
			return tooManyCells(mostSheetCells)
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// countCells counts the empty ones before each row's last too, since the
// library makes them all. It is 0 for a part that is no sheet.
func countCells(part io.Reader) (cells int) {
	decoder, inRow, isSheet := xml.NewDecoder(part), 0, false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for cells <= mostSheetCells {
		token, err := decoder.RawToken()
		if err != nil {
			break
		}
		element, isElement := token.(xml.StartElement)
		switch name := element.Name.Local; {
		case !isElement:
		case !isSheet && name != "worksheet":
			return 0
		case !isSheet:
			isSheet = true
		case name == "row":
			if inRow = 0; placeOf(element) == "" {
				cells++
			} else if number, _ := strconv.Atoi(placeOf(element)); number > excelize.TotalRows {
				return number
			}
		case name == "c":
			column, _, _ := excelize.CellNameToCoordinates(placeOf(element)) // Without a place, it is the next.
			column = max(column, inRow+1)
			cells, inRow = cells+column-inRow, column
		}
	}
	return cells
}

func placeOf(element xml.StartElement) string {
	if i := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "r" }); i >= 0 {
		return element.Attr[i].Value
	}
	return ""
}
