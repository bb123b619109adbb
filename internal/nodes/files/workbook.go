package files

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"io"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"

	"github.com/weirflow/weir/internal/nodes/size"
)

// The limits of a workbook, whose sheet is held whole while it is read.
const (
	mostUnpacked   = 128 << 20
	mostSheetCells = 1_000_000
	mostParts      = 10_000
	mostElements   = 6_000_000
	// mostMerged is low, since the library compares each area with every other.
	mostMerged = 20_000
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
	var count census
	for _, part := range archive.File {
		content, err := part.Open()
		if err != nil {
			return unreadable("The workbook is damaged: %v.", err)
		} else if err := cmp.Or(count.add(content), content.Close(), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// census counts what the library would make of a workbook's parts.
type census struct{ elements int }

// add counts a sheet's empty cells too, up to each row's last. It skips what is not XML.
func (c *census) add(part io.Reader) error {
	decoder := xml.NewDecoder(part)
	decoder.CharsetReader = charset.NewReaderLabel
	var root string
	var cells, inRow, merged int
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return nil
		}
		element, isElement := token.(xml.StartElement)
		if !isElement {
			continue
		}
		c.elements++
		switch root = cmp.Or(root, element.Name.Local); root + "/" + element.Name.Local {
		case "worksheet/row":
			if number, _ := strconv.Atoi(placeOf(element)); number > excelize.TotalRows {
				cells = number
			}
			inRow = 0
		case "worksheet/c":
			column, _, _ := excelize.CellNameToCoordinates(placeOf(element)) // Without a place, it is the next.
			column = max(column, inRow+1)
			cells, inRow = cells+column-inRow, column
		case "worksheet/mergeCell":
			merged++
		}
		if cells > mostSheetCells {
			return tooManyCells(mostSheetCells)
		} else if merged > mostMerged || c.elements > mostElements {
			return size.TooLarge("The workbook has more than the limit of %d XML elements, or a sheet has more than %d merged areas.", mostElements, mostMerged)
		}
	}
}

func placeOf(element xml.StartElement) string {
	if i := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "r" }); i >= 0 {
		return element.Attr[i].Value
	}
	return ""
}
