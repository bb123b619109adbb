package files_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	cleanCSV  = "item,price,day\nKäse,1234.5,2024-01-02\nTea,-2,2024-03-15\n"
	cleanRows = `[{"item":"Käse","price":1234.5,"day":"2024-01-02"},{"item":"Tea","price":-2,"day":"2024-03-15"}]`
)

func TestCSVAsPeopleSaveItGivesTheCleanRows(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(cleanCSV, ",", "\t"))
	must(t, err)
	cases := []reading{
		{name: "clean", file: cleanCSV},
		{name: "German Excel", file: "\ufeffitem;price;day\r\nKäse;1.234,50;02.01.2024\r\nTea;-2;15.03.2024\r\n"},
		{name: "French Excel", file: "item;price;day\nKäse;1\u202f234,5;02/01/2024\nTea;-2,00;15/03/2024"},
		{name: "American accounts", file: "item,price,day\nKäse,\"1,234.50\",1/2/2024\nTea,(2.00),3/15/2024"},
		{name: "Unicode text", file: utf16},
		{name: "Windows", config: "encoding: windows-1252", file: strings.Replace(cleanCSV, "ä", "\xe4", 1)},
		{name: "declared delimiter", file: "sep=^\n" + strings.ReplaceAll(cleanCSV, ",", "^")},
		{name: "empty rows and columns", file: ",,,,\n\n,item, price ,day,\n,Käse ,1234.5,2024-01-02,\n,,,,\n,Tea,-2,2024-03-15,\n,,,,\n"},
		{name: "a model's answer", file: "```csv\n" + cleanCSV + "```\n"},
		{name: "a title", file: "Prices, by item\n\n" + cleanCSV, says: "taken to be row 3"},
		{name: "a padded title", file: "Prices,,\nExported:,today,\n" + cleanCSV, says: "taken to be row 3"},
		{name: "a header row that is given", config: "header_row: 2", file: "a,b,c\n" + cleanCSV},
		{name: "a total", file: cleanCSV + "Total,1232.5,\n", says: "left out as a total"},
		{name: "a note", file: cleanCSV + "\nAll prices in euros\n", says: "left out as a note"},
		{name: "two files joined", file: strings.Replace(cleanCSV, "Tea", "item,price,day\nTea", 1), says: "repeats the header"},
	}
	for i := range cases {
		cases[i].rows = cleanRows
	}
	check(t, "csv_read", cases...)
}

func TestCSVKeepsWhatIsNoNumberAndNamesWhatIsInDoubt(t *testing.T) {
	check(t, "csv_read",
		reading{"codes", "", "zip,phone,id,ip\n01067,+49301,123456789012345678901,192.168.100.200\n10115,030 123 456,1,10.100.100.100",
			`[{"zip":"01067","phone":"+49301","id":"123456789012345678901","ip":"192.168.100.200"},{"zip":"10115","phone":"030 123 456","id":"1","ip":"10.100.100.100"}]`, ""},
		reading{"long ids", "", "id\n9007199254740993\n9007199254740995.0", `[{"id":9007199254740993},{"id":9007199254740995}]`, ""},
		reading{"an id that Excel has rounded", "", "id\n1.23457E+18", `[{"id":"1.23457E+18"}]`, "dropped its last digits"},
		reading{"empty cells", "", "a,b\n1,\n,x", `[{"a":1,"b":""},{"a":null,"b":"x"}]`, ""},
		reading{"text columns", "text_columns: [v]", "v,n\n1.10,1.10", `[{"v":"1.10","n":1.1}]`, ""},
		reading{"all text", "numbers: text, dates: text", "n;d\n1,5;1.2.2024", `[{"n":"1,5","d":"1.2.2024"}]`, ""},
		reading{"a misspelt text column", "text_columns: [w]", "v\n1", "", `the columns are "v"`},
		reading{"a word among numbers", "", "n\n1\nn/a", `[{"n":"1"},{"n":"n/a"}]`, `row 3 has "n/a"`},
		reading{"a currency", "", "n\n$1.50", `[{"n":"$1.50"}]`, "not read as numbers"},
		reading{"decimals or thousands", "", "a;n\nx;1.234", "", `Row 2 has "1.234" in the column "n"`},
		reading{"the same with a comma", "", "a,n\nx,\"1,234\"", "", `Set "numbers"`},
		reading{"the setting decides", "numbers: comma", "a;n\nx;1.234", `[{"a":"x","n":1234}]`, ""},
		reading{"another column decides", "", "a;n\n0,5;1.234", `[{"a":0.5,"n":1234}]`, ""},
		reading{"three decimals in a plain file", "", "a,n\nx,1.234", `[{"a":"x","n":1.234}]`, ""},
		reading{"day or month", "", "d\n01/02/2024", `[{"d":"01/02/2024"}]`, `Set "dates"`},
		reading{"day first", "dates: day_first", "d\n01/02/2024 9:30", `[{"d":"2024-02-01T09:30:00"}]`, ""},
		reading{"no header", "has_header: false", "a,1\nb,2", `[{"column_1":"a","column_2":1},{"column_1":"b","column_2":2}]`, ""},
		reading{"a header that may be data", "", "a,1\nb,2", `[{"a":"b","1":2}]`, `turn "has_header" off`},
		reading{"an index column", "", ",n\n0,x", `[{"column_1":0,"n":"x"}]`, "has no name"},
		reading{"a short row", "", "a,b\nx,y\nz", `[{"a":"x","b":"y"},{"a":"z","b":""}]`, "Row 3 has 1 cells"},
		reading{"a long row", "", "a,b,c\nx,1,5,y", "", "Row 2 has 4 cells, and the header in row 1 has 3"},
		reading{"two of a name", "", "a,a\n1,2", "", `two columns are called "a"`},
		reading{"an open quote", "", "a,b\n1,2\n\"3,4", "", "Row 3 has a quote"},
		reading{"an undeclared encoding", "", "a\nb\nK\xe4se", "", "Line 3 is not UTF-8 text"},
		reading{"a workbook", "", "PK\x03\x04", "", "xlsx_read"},
		reading{"nothing", "", "", `[]`, "is empty"},
		reading{"too wide and long", "", "a" + strings.Repeat(",", 3000) + "b\n" + strings.Repeat(strings.Repeat(",", 3000)+"x\n", 700), "", "limit of 2000000 cells"},
	)
}

func TestAReaderTakesAFileOrText(t *testing.T) {
	app := open(t)
	for port, given := range map[string]any{"text": "\ufeff" + cleanCSV, "file": store(t, app, "text/csv; charset=iso-8859-15", []byte(strings.Replace(cleanCSV, "ä", "\xe4", 1)))} {
		if rows, said := call(t, app, "csv_read", "", port, given, "rows"); value.JSON(rows) != cleanRows {
			t.Errorf("its %s gives %v: %s", port, rows, said)
		}
	}
	for says, file := range map[string]node.File{"is not kept here": {ID: "../../etc/hosts"}, "larger than the 64 MiB": {ID: "any", Size: 1 << 30}} {
		if _, said := call(t, app, "csv_read", "", "file", file, "rows"); !strings.Contains(said, says) {
			t.Errorf("it says %q, want %q", said, says)
		}
	}
}

func TestCSVIsWrittenSoThatNothingRuns(t *testing.T) {
	app := open(t)
	rows := parse(t, `[{"=name":"=1+1","n":-1.5},{"n":9007199254740993,"more":["a",{"b":1}],"=name":"x;\"y\""}]`)
	file, said := call(t, app, "csv_write", `delimiter: ";", decimal_mark: comma, name: Report 1.2`, "rows", rows, "file")
	const want = "\ufeff'=name;n;more\n'=1+1;-1,5;\n\"x;\"\"y\"\"\";9007199254740993;\"[\"\"a\"\",{\"\"b\"\":1}]\"\n"
	if got := contentOf(t, app, file); got != want || !strings.Contains(said, "apostrophe") || file.(*value.Object).Text("name") != "Report 1.2.csv" {
		t.Errorf("it wrote %q as %v, and said %q", got, file, said)
	}
	file, _ = call(t, app, "csv_write", `columns: [b, a], byte_order_mark: false`, "rows", []any{}, "file")
	if got := contentOf(t, app, file); got != "b,a\n" {
		t.Errorf("no rows give %q", got)
	}
	if _, said := call(t, app, "csv_write", "", "rows", []any{1}, "file"); !strings.Contains(said, "row 1 is 1") {
		t.Errorf("a row that is no object: %q", said)
	}
}
