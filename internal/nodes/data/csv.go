package data

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/value"
)

// declaredDelimiter is the first line by which a file tells Excel its delimiter.
var declaredDelimiter = regexp.MustCompile(`^sep=(.)\n`)

func readCSV(text, delimiter string) ([]any, error) {
	if declared := declaredDelimiter.FindStringSubmatch(text); declared != nil {
		text, delimiter = text[len(declared[0])-1:], cmp.Or(delimiter, declared[1]) // The newline stays, for the line numbers.
	}
	if delimiter == "" {
		delimiter = slices.MaxFunc([]string{",", ";", "\t"}, func(a, b string) int { return headerWidth(text, a) - headerWidth(text, b) })
	}
	reader := csvReader(text, delimiter)
	var header []string
	items := []any{}
	for {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return items, nil
		case err != nil:
			return nil, err
		case strings.TrimSpace(strings.Join(cells, "")) == "": // Spreadsheets save empty rows.
		case header == nil:
			header, err = columnNames(cells)
		case len(cells) != len(header):
			line, _ := reader.FieldPos(0)
			err = fmt.Errorf("line %d has %d cells, and the first line has %d", line, len(cells), len(header))
		default:
			row := value.NewObject(len(header))
			for i, name := range header {
				row.Set(name, cells[i])
			}
			items = append(items, row)
			err = size.CheckItems(len(items))
		}
		if err != nil {
			return nil, err
		}
	}
}

func csvReader(text, delimiter string) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = []rune(delimiter)[0], -1
	reader.TrimLeadingSpace = strings.TrimSpace(delimiter) != ""
	return reader
}

func headerWidth(text, delimiter string) int {
	cells, _ := csvReader(text, delimiter).Read()
	return len(cells)
}

func columnNames(cells []string) ([]string, error) {
	names := &value.Object{}
	for i, cell := range cells {
		name := cmp.Or(strings.TrimSpace(cell), "column_"+strconv.Itoa(i+1))
		if names.Has(name) {
			return nil, fmt.Errorf("two columns are called %.80q", name)
		}
		names.Set(name, nil)
	}
	return names.Keys(), nil
}
