package files_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/weirflow/weir/value"
)

// shown is a cell with a number format.
type shown struct {
	value  any
	format string
}

func workbook(t testing.TB, edit func(*excelize.File) error, rows ...[]any) string {
	book := excelize.NewFile()
	for r, row := range rows {
		for c, cell := range row {
			place, _ := excelize.CoordinatesToCellName(c+1, r+1)
			if s, ok := cell.(shown); ok {
				style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &s.format})
				must(t, err)
				must(t, book.SetCellStyle("Sheet1", place, place, style))
				cell = s.value
			}
			must(t, book.SetCellValue("Sheet1", place, cell))
		}
	}
	if edit != nil {
		must(t, edit(book))
	}
	data, err := book.WriteToBuffer()
	must(t, err)
	return data.String()
}

// withSheet is a workbook whose sheet has this XML.
func withSheet(t testing.TB, sheet io.Reader) string {
	plain := workbook(t, nil)
	source, err := zip.NewReader(strings.NewReader(plain), int64(len(plain)))
	must(t, err)
	var data bytes.Buffer
	target := zip.NewWriter(&data)
	for _, part := range source.File {
		if !strings.HasSuffix(part.Name, "sheet1.xml") {
			must(t, target.Copy(part))
			continue
		}
		content, err := target.Create(part.Name)
		must(t, err)
		_, err = io.Copy(content, io.MultiReader(strings.NewReader(`<worksheet xmlns="`+excelize.NameSpaceSpreadSheet.Value+`"><sheetData>`), sheet, strings.NewReader("</sheetData></worksheet>")))
		must(t, err)
	}
	must(t, target.Close())
	return data.String()
}

func TestASheetGivesWhatItsCellsHold(t *testing.T) {
	header, day := []any{"item", "price", "day"}, time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC)
	cheese, tea := []any{"Käse", shown{1234.5, `#,##0.00 "days"`}, day}, []any{"Tea", shown{-2, "0;[Red]0"}, shown{45366, "[$-407]d. mmmm yyyy"}}
	one := func(cell any) string { return workbook(t, nil, []any{"v"}, []any{cell}) }
	cover := workbook(t, func(book *excelize.File) error {
		_, _ = book.NewSheet("Data")
		return book.SetSheetCol("Data", "A1", &[]any{"v", 2})
	}, []any{"v"}, []any{1})
	check(t, "xlsx_read",
		reading{"clean", "", workbook(t, nil, header, cheese, tea), cleanRows, ""},
		reading{"a merged title", "", workbook(t, func(book *excelize.File) error { return book.MergeCell("Sheet1", "A1", "C1") }, []any{"Prices"}, nil, header, cheese, nil, tea), cleanRows, "taken to be row 3"},
		reading{"typed as text", "", workbook(t, nil, header, []any{"Käse ", "1.234,5", "2.1.2024"}, tea), cleanRows, ""},
		reading{"dates from 1904", "", workbook(t, func(book *excelize.File) error {
			return book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
		}, []any{"v"}, []any{shown{43831, "yyyy-mm-dd"}}), `[{"v":"2024-01-02"}]`, ""},
		reading{"merged downwards", "", workbook(t, func(book *excelize.File) error { return book.MergeCell("Sheet1", "A2", "A3") }, []any{"g", "n"}, []any{"x", 1}, []any{nil, 2}),
			`[{"g":"x","n":1},{"g":"x","n":2}]`, ""},
		reading{"a moment", "", one(day.Add(9*time.Hour + time.Minute)), `[{"v":"2024-01-02T09:01:00"}]`, ""},
		reading{"a duration", "", one(shown{1.5, "[h]:mm"}), `[{"v":"36:00:00"}]`, ""},
		reading{"a percentage", "", one(shown{0.07, "0%"}), `[{"v":0.07}]`, ""},
		reading{"a sum", "", one(0.30000000000000004), `[{"v":0.3}]`, ""},
		reading{"a boolean", "", one(true), `[{"v":true}]`, ""},
		reading{"a postcode", "", one(shown{1067, "00000"}), `[{"v":"01067"}]`, ""},
		reading{"formatted as text", "", one(shown{"12", "@"}), `[{"v":"12"}]`, ""},
		reading{"an id with all its digits", "", one(int64(9007199254740993)), `[{"v":9007199254740993}]`, ""},
		reading{"an id that Excel has rounded", "", withSheet(t, strings.NewReader(`<row r="1"><c r="A1" t="str"><v>v</v></c></row><row r="2"><c r="A2"><v>1.2345678901234501E+18</v></c></row>`)),
			`[{"v":1234567890123450000}]`, "A2 has more than the 15 digits"},
		reading{"a formula with no result", "", withSheet(t, strings.NewReader(`<row r="1"><c r="A1" t="str"><v>v</v></c></row><row r="2"><c r="A2"><f>1+1</f></c></row>`)), `[]`, "A2 has no saved result"},
		reading{"the first sheet", "", cover, `[{"v":1}]`, `and not "Data"`},
		reading{"a chosen sheet", "sheet: data", cover, `[{"v":2}]`, ""},
		reading{"no such sheet", "sheet: Other", cover, "", `It has "Sheet1, Data"`},
		reading{"CSV by another name", "", cleanCSV, "", "csv_read"},
		reading{"an old workbook", "", "\xD0\xCF\x11\xE0", "", "old .xls"},
		reading{"cut short", "", cover[:500], "", "cut short"},
	)
}

func TestAWorkbookThatIsOnlySmallWhilePackedIsRefused(t *testing.T) {
	var far strings.Builder
	for row := 1; row <= 5000; row++ {
		fmt.Fprintf(&far, `<row r="%d"><c r="XFD%[1]d"/></row>`, row)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/sharedStrings.xml", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	must(t, err)
	must(t, archive.Close())
	check(t, "xlsx_read",
		reading{"a terabyte", "", packed.String(), "", "larger than the limit of 128 MiB"},
		reading{"cells at the far edge", "", withSheet(t, strings.NewReader(far.String())), "", "limit of 1000000 cells"},
		reading{"many merged areas", "", withSheet(t, strings.NewReader(strings.Repeat(`<mergeCell ref="A1:B1"/>`, 20_001))), "", "20000 merged areas"},
		reading{"a row past the last", "", withSheet(t, strings.NewReader(`<row r="2000000000"/>`)), "", "limit of 1000000 cells"},
	)
}

func TestWhatIsWrittenToASheetStaysText(t *testing.T) {
	app := open(t)
	const rows = `[{"text":"=1+1","n":1.5,"is":true},{"text":"12","n":null,"is":false},{"text":" <a&b>\n_x0041_ ","n":-3,"is":true},{"text":"1.2.2024","n":0,"is":true}]`
	file, _ := call(t, app, "xlsx_write", "sheet: Größe", "rows", parse(t, rows), "file")
	if back, said := call(t, app, "xlsx_read", "sheet: Größe", "file", file, "rows"); value.JSON(back) != rows {
		t.Errorf("it comes back as %s: %s", value.JSON(back), said)
	}
	file, _ = call(t, app, "xlsx_write", "", "rows", parse(t, `[{"id":9007199254740993,"f":"=1+1"}]`), "file")
	book, err := excelize.OpenReader(strings.NewReader(contentOf(t, app, file)))
	must(t, err)
	for _, place := range []string{"A2", "B2"} {
		kind, _ := book.GetCellType("Sheet1", place)
		if formula, _ := book.GetCellFormula("Sheet1", place); kind != excelize.CellTypeInlineString || formula != "" {
			t.Errorf("%s has the type %d and the formula %q", place, kind, formula)
		}
	}
	if _, said := call(t, app, "xlsx_write", "", "rows", parse(t, `[{"a":"\u0001"}]`), "file"); !strings.Contains(said, "control characters") {
		t.Errorf("a control character: %q", said)
	}
	if _, said := call(t, app, "xlsx_write", "", "rows", []any{map[string]any{"a": strings.Repeat("x", 32768)}}, "file"); !strings.Contains(said, "Row 2 has more than the 32767") {
		t.Errorf("a long text: %q", said)
	}
}
