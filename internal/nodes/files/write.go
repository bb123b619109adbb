package files

import (
	"context"
	"slices"

	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Rows is what the writers of spreadsheets take.
type Rows struct {
	Rows    []any    `json:"rows" node:"required" doc:"An object for each row."`
	Columns []string `json:"columns" node:"hidden" default:"[]" doc:"The keys to write, in order. With none, every key that any row has."`
}

// each calls write with the header, and then with each row. It must not keep the cells.
func (r Rows) each(ctx context.Context, limit int, write func(number int, cells []any) error) error {
	keys := &value.Object{}
	for i, item := range r.Rows {
		row, isObject := item.(*value.Object)
		if !isObject {
			return node.Invalid("Each row must be an object, and row %d is %.60s.", i+1, value.JSON(item))
		}
		for key := range row.All() {
			keys.Set(key, nil)
		}
	}
	columns := r.Columns
	if len(columns) == 0 {
		columns = keys.Keys()
	} else if i := slices.IndexFunc(columns, func(name string) bool { return !keys.Has(name) }); i >= 0 && len(r.Rows) > 0 {
		warn(ctx, "No row has the key %.80q, so its column is empty.", columns[i])
	}
	if len(columns) == 0 {
		return nil
	} else if len(columns)*(len(r.Rows)+1) > limit {
		return size.TooLarge("The table would have more than the limit of %d cells.", limit)
	} else if err := size.Check(r.Rows); err != nil {
		return err
	}
	cells := make([]any, len(columns))
	for i, name := range columns {
		cells[i] = name
	}
	err := write(1, cells)
	for n := 0; err == nil && n < len(r.Rows); n++ {
		for i, name := range columns {
			cells[i] = r.Rows[n].(*value.Object).Get(name)
		}
		err = write(n+2, cells)
	}
	return err
}
