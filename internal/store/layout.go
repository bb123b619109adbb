package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
)

// table is one that Weir's migrations make.
type table struct {
	name           string
	columns, types []string
	// serial names the column that numbers its rows, if one does.
	serial string
}

type column struct {
	table, name, declared string
	isSerial              bool
}

// These list the columns that hold data of their own: neither a generated one
// nor the full-text index does, and both fill again as rows are added.
const (
	sqliteColumns = `SELECT t.name, c.name, c.type, c.pk > 0 AND s.sql LIKE '%AUTOINCREMENT%'
		FROM pragma_table_list t JOIN sqlite_schema s ON s.name = t.name JOIN pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite\_%' ESCAPE '\' AND t.name <> '` + versionTable + `' ORDER BY t.name, c.cid`
	postgresColumns = `SELECT table_name, column_name, data_type, is_identity = 'YES'
		FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
		WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND is_generated = 'NEVER' AND table_name <> '` + versionTable + `'
		ORDER BY table_name, ordinal_position`
)

func scanColumn(scan scanner) (c column, err error) {
	err = scan(&c.table, &c.name, &c.declared, &c.isSerial)
	return c, err
}

// layoutAt finds the tables of a schema by making it in memory. So no list of
// them can fall behind, and others' tables in the same database are told apart.
func layoutAt(ctx context.Context, schema int64) (tables []*table, err error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	if err := migrateWithin(ctx, tx, goose.DialectSQLite3, 0, schema); err != nil {
		return nil, err
	}
	columns, err := all(ctx, Queries{sql: tx}, scanColumn, sqliteColumns)
	for i, c := range columns {
		if i == 0 || c.table != columns[i-1].table {
			tables = append(tables, &table{name: c.table})
		}
		t := tables[len(tables)-1]
		if t.columns, t.types = append(t.columns, c.name), append(t.types, c.declared); c.isSerial {
			t.serial = c.name
		}
	}
	return tables, err
}

// storedSchema is 0 for a database that is not Weir's.
func storedSchema(ctx context.Context, on statements, dialect goose.Dialect) (int64, error) {
	q, exists := Queries{sql: on}, `SELECT count(*) FROM sqlite_schema WHERE name = $1`
	if dialect == goose.DialectPostgres {
		exists = `SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1`
	}
	if found, err := one(ctx, q, scanInt, exists, versionTable); found == 0 {
		return 0, err
	}
	return one(ctx, q, scanInt, `SELECT coalesce(max(version_id), 0) FROM `+versionTable)
}

func quoted(names ...string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = fmt.Sprintf(`"%s"`, strings.ReplaceAll(name, `"`, `""`))
	}
	return strings.Join(list, ", ")
}
