package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/weirflow/weir/internal/backup"
	"github.com/weirflow/weir/internal/buildinfo"
)

// Copied says what a backup or a restore did.
type Copied struct {
	Rows int64
	// LeftOut names the tables and columns in the database that are not Weir's.
	LeftOut []string
	// KeyFault says why the key at hand would not open the backup.
	KeyFault error
	// OldKeyFile, unless empty, now holds a key that was replaced.
	OldKeyFile string
}

// Backup writes the database as it is at one moment. It changes nothing, and a server may be using it.
func Backup(ctx context.Context, config Config, out io.Writer, withKey bool) (copied Copied, err error) {
	db, err := config.connect(databaseFile, "ro")
	if err != nil {
		return copied, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return copied, err
	}
	defer func() { _ = tx.Rollback() }()

	q, header := Queries{sql: tx}, &backup.Header{Version: buildinfo.Version(), TakenAt: time.Now().UTC()}
	if header.Schema, err = config.usableSchema(ctx, tx); err != nil {
		return copied, err
	} else if header.DataKey, err = q.wrappedKey(ctx); err != nil {
		return copied, fmt.Errorf("reading the data key: %w", err)
	}
	key, _, err := config.findKey(header.DataKey)
	if copied.KeyFault = err; withKey {
		if header.Key = key; err != nil {
			return copied, config.keyFault(err)
		}
	}
	tables, err := layoutAt(ctx, header.Schema)
	if err != nil {
		return copied, err
	} else if copied.LeftOut, err = q.others(ctx, config.dialect(), tables); err != nil {
		return copied, err
	}
	for _, t := range tables {
		last, err := q.lastSerial(ctx, config.dialect(), t)
		if err != nil {
			return copied, err
		}
		header.Tables = append(header.Tables, backup.Table{Name: t.name, Columns: t.columns, LastSerial: last})
	}
	w, err := backup.NewWriter(out, header)
	if err != nil {
		return copied, err
	}
	for _, t := range tables {
		rows, err := t.copyTo(ctx, tx, w)
		if copied.Rows += rows; err != nil {
			return copied, fmt.Errorf("copying the table %s: %w", t.name, err)
		}
	}
	return copied, w.Close()
}

func (q Queries) others(ctx context.Context, dialect goose.Dialect, ours []*table) (names []string, err error) {
	query := sqliteColumns
	if dialect == goose.DialectPostgres {
		query = postgresColumns
	}
	columns, err := all(ctx, q, scanColumn, query)
	for _, c := range columns {
		if i := slices.IndexFunc(ours, func(t *table) bool { return t.name == c.table }); i < 0 {
			names = append(names, c.table)
		} else if !slices.Contains(ours[i].columns, c.name) {
			names = append(names, c.table+"."+c.name)
		}
	}
	return slices.Compact(names), err
}

func (q Queries) lastSerial(ctx context.Context, dialect goose.Dialect, t *table) (int64, error) {
	switch {
	case t.serial == "":
		return 0, nil
	case dialect == goose.DialectPostgres:
		return one(ctx, q, scanInt, `SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence($1, $2)), 0)`, t.name, t.serial)
	}
	return one(ctx, q, scanInt, `SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = $1`, t.name)
}

// copyTo reads each cell as its column is declared, since SQLite keeps a boolean as a number, and takes text for bytes.
func (t *table) copyTo(ctx context.Context, tx *sql.Tx, w *backup.Writer) (count int64, err error) {
	cells, row := make([]any, len(t.columns)), make([]any, len(t.columns))
	for i, declared := range t.types {
		switch declared {
		case "BOOLEAN":
			cells[i] = &sql.NullBool{}
		case "BIGINT", "INTEGER":
			cells[i] = &sql.NullInt64{}
		case "TEXT":
			cells[i] = &sql.NullString{}
		case "BLOB":
			cells[i] = &sql.Null[[]byte]{}
		default:
			return 0, fmt.Errorf("a backup cannot hold the %s of %s", declared, t.columns[i])
		}
	}
	rows, err := tx.QueryContext(ctx, `SELECT `+quoted(t.columns...)+` FROM `+quoted(t.name)) //nolint:gosec // The names are the migrations'.
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for ; rows.Next(); count++ {
		if err := rows.Scan(cells...); err != nil {
			return count, err
		}
		for i, cell := range cells {
			row[i], _ = cell.(driver.Valuer).Value() // These never fail.
		}
		if err := w.Row(row); err != nil {
			return count, err
		}
	}
	if err := rows.Err(); err != nil {
		return count, err
	}
	return count, w.EndTable()
}
