package data

import (
	"slices"

	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// frame is a table. As a value it is an object of "data", "columns" and "index".
type frame struct {
	rows    []*value.Object
	columns []string
	// index labels the rows, or is empty.
	index []any
}

func frameOf(items []any) (frame, error) {
	rows, err := objects(items)
	return frame{rows: rows, columns: fieldsOf(rows)}, err
}

// readFrame takes a dataframe in any orient.
func readFrame(dataframe *value.Object) (f frame, err error) {
	var columns []string
	for _, name := range dataframe.List("columns") {
		columns = append(columns, value.Text(name))
	}
	items, isList := dataframe.Get("data").([]any)
	switch inner := dataframe.Object("data"); {
	case isList:
	case inner != nil && slices.Equal(inner.Keys(), columns):
		if items, err = rowsOfColumns(inner); err != nil {
			return f, err
		}
	case inner.Has("data") && inner.Has("columns"):
		return readFrame(inner)
	default:
		return f, node.Invalid(`The dataframe has no rows under "data". Make one with Data to Dataframe.`)
	}
	if f, err = frameOf(items); columns != nil {
		f.columns = columns
	}
	if index := dataframe.List("index"); len(index) == len(items) {
		f.index = index
	}
	return f, err
}

func rowsOfColumns(columns *value.Object) (items []any, err error) {
	for name, column := range columns.All() {
		cells, ok := column.([]any)
		if !ok {
			return nil, node.Invalid("The column %.80q must be a list.", name)
		}
		for i, cell := range cells {
			if i == len(items) {
				items = append(items, &value.Object{})
			}
			items[i].(*value.Object).Set(name, cell)
		}
	}
	return items, nil
}

func (f frame) items() []any {
	items := make([]any, len(f.rows))
	for i, row := range f.rows {
		items[i] = row
	}
	return items
}

func (f frame) column(name string) []any {
	cells := make([]any, len(f.rows))
	for i, row := range f.rows {
		cells[i] = row.Get(name)
	}
	return cells
}

func (f frame) byColumn() (*value.Object, error) {
	var tally size.Tally
	columns := value.NewObject(len(f.columns))
	for _, name := range f.columns {
		columns.Set(name, f.column(name))
		if err := tally.Add(columns.Get(name)); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// places lists the rows' positions, for [frame.take].
func (f frame) places() []any {
	places := make([]any, len(f.rows))
	for i := range places {
		places[i] = int64(i)
	}
	return places
}

// take keeps the rows in these places, with their labels.
func (f frame) take(places []any) frame {
	taken := frame{columns: f.columns}
	for _, place := range places {
		taken.rows = append(taken.rows, f.rows[place.(int64)])
		if len(f.index) > 0 {
			taken.index = append(taken.index, f.index[place.(int64)])
		}
	}
	return taken
}

// holding writes the frame as a value, with data in the place of its rows.
func (f frame) holding(data any) *value.Object {
	return value.ObjectOf("data", data, "columns", f.columns, "index", append([]any{}, f.index...))
}
