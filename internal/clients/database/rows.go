package database

import (
	"context"
	"database/sql"
	"encoding/base64"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const mostBytes = 32 << 20

// table gathers rows within a statement's limits.
type table struct {
	columns  []string
	rows     []any
	most     int
	bytesNow int
}

func newTable(columns []string, most int) (*table, error) {
	for i, name := range columns {
		if slices.Contains(columns[:i], name) {
			return nil, &node.Error{Code: "sql_failed", Message: fmt.Sprintf("Two columns are called %q. Give one another name, with AS.", name)}
		}
	}
	return &table{columns: columns, rows: []any{}, most: most}, nil
}

func (t *table) add(cell func(column int) any) error {
	row := value.NewObject(len(t.columns))
	for i, name := range t.columns {
		row.Set(name, cell(i))
	}
	if t.bytesNow += len(value.AppendJSON(nil, row)); len(t.rows) == t.most || t.bytesNow > mostBytes {
		return &node.Error{Code: "too_many_rows", Message: fmt.Sprintf(
			"The statement gives more than %d rows, or more than %d MiB. Add a LIMIT, or raise max_rows.", t.most, mostBytes>>20)}
	}
	t.rows = append(t.rows, row)
	return nil
}

func queryRows(ctx context.Context, tx *sql.Tx, s Statement) ([]any, error) {
	arguments := slices.Clone(s.Parameters)
	for i, v := range arguments {
		if kind := value.TypeOf(v); kind == "array" || kind == "object" {
			arguments[i] = value.JSON(v)
		}
	}
	rows, err := tx.QueryContext(ctx, s.SQL, arguments...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	names, cells, targets := make([]string, len(types)), make([]any, len(types)), make([]any, len(types))
	for i, column := range types {
		names[i], targets[i] = column.Name(), &cells[i]
	}
	t, err := newTable(names, s.MostRows)
	for err == nil && rows.Next() {
		if err = rows.Scan(targets...); err == nil {
			err = t.add(func(i int) any { return cellOf(cells[i], types[i].DatabaseTypeName()) })
		}
	}
	if err != nil {
		return nil, err
	}
	return t.rows, rows.Err()
}

func cellOf(cell any, kind string) any {
	switch cell := cell.(type) {
	case time.Time:
		if kind == "DATE" {
			return cell.Format(time.DateOnly)
		}
		return cell.Format(time.RFC3339Nano)
	case uint64, float32:
		return number(fmt.Sprint(cell))
	case float64:
		if math.IsInf(cell, 0) {
			return fmt.Sprint(cell)
		}
	case string:
		if !utf8.ValidString(cell) {
			return cellOf([]byte(cell), kind)
		}
	case []byte:
		switch {
		case kind == "" || strings.Contains(kind, "BLOB") || strings.Contains(kind, "BINARY") || kind == "BIT" || !utf8.Valid(cell):
			return base64.StdEncoding.EncodeToString(cell)
		case kind == "DECIMAL" || kind == "UNSIGNED BIGINT":
			return number(string(cell))
		case kind == "JSON":
			return document(string(cell))
		}
		return string(cell)
	}
	return cell
}

// number stays text where a number would round it.
func number(text string) any {
	n, err := value.ParseJSON([]byte(text))
	written, _ := new(big.Rat).SetString(text)
	kept, _ := new(big.Rat).SetString(value.JSON(n))
	if err != nil || written == nil || kept == nil || written.Cmp(kept) != 0 {
		return text
	}
	return n
}

// document stays text where it cannot be read whole.
func document(text string) any {
	if parsed, err := value.ParseJSON([]byte(text)); err == nil {
		return parsed
	}
	return text
}
