package data

import (
	"fmt"

	"github.com/weirflow/weir/internal/nodes/formats"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/value"
)

// readCSV is FlowDrop's reading: the first line is the header, and every cell is text.
func readCSV(text, delimiter string) ([]any, error) {
	var header []string
	items := []any{}
	for record, err := range formats.NewCSV(text, delimiter, []string{",", ";", "\t"}, headerWidth).Records() {
		switch {
		case err != nil, record.Blank():
		case header == nil:
			header, err = formats.ColumnNames(record.Cells)
		case len(record.Cells) != len(header):
			err = fmt.Errorf("line %d has %d cells, and the first line has %d", record.Line, len(record.Cells), len(header))
		default:
			row := value.NewObject(len(header))
			for i, name := range header {
				row.Set(name, record.Cells[i])
			}
			items = append(items, row)
			err = size.CheckItems(len(items))
		}
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}

func headerWidth(c formats.CSV) int {
	for record := range c.Records() {
		return len(record.Cells)
	}
	return 0
}
