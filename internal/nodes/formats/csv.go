// Package formats reads text, CSV and XML, for every node that takes one of them.
package formats

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/value"
)

// declaredDelimiter is the first line by which a file tells Excel its delimiter.
var declaredDelimiter = regexp.MustCompile(`^sep=(.)\n`)

// WithNewlines ends each line with \n alone.
var WithNewlines = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

// CSV is a text and the delimiter that parts its cells.
type CSV struct{ Text, Delimiter string }

// Record is a row of cells, and the line at which it starts.
type Record struct {
	Line  int
	Cells []string
}

// NewCSV takes the delimiter that is given, or else the one that the text
// declares, or else the first candidate with the highest score.
func NewCSV(text, delimiter string, candidates []string, score func(CSV) int) CSV {
	text = WithNewlines(text)
	if declared := declaredDelimiter.FindStringSubmatch(text); declared != nil {
		text, delimiter = text[len(declared[0])-1:], cmp.Or(delimiter, declared[1]) // The newline stays, for the line numbers.
	}
	if delimiter == "" {
		delimiter = slices.MaxFunc(candidates, func(a, b string) int { return score(CSV{text, a}) - score(CSV{text, b}) })
	}
	return CSV{text, delimiter}
}

// Records ends with its first error. A record that has one holds the cells before it.
func (c CSV) Records() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		reader := csv.NewReader(strings.NewReader(c.Text))
		reader.Comma, reader.FieldsPerRecord = []rune(c.Delimiter)[0], -1
		reader.TrimLeadingSpace = strings.TrimSpace(c.Delimiter) != ""
		for {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				yield(Record{Cells: cells}, err)
				return
			}
			if line, _ := reader.FieldPos(0); !yield(Record{line, cells}, nil) {
				return
			}
		}
	}
}

// Blank reports whether it is one of the empty rows that spreadsheets save.
func (r Record) Blank() bool {
	return !slices.ContainsFunc(r.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// ColumnNames reads a header. A column with no name is called by its number.
func ColumnNames(cells []string) ([]string, error) {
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
