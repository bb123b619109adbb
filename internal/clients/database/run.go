package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
	lite "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

var errWeirs = &node.Error{Code: "database_refused", Message: "That database is Weir's own, and no workflow may reach into it."}

// DB is a few connections to one database.
type DB struct {
	dialect  dialect
	pool     *sql.DB
	readOnly bool
	vetted   atomic.Bool
}

func newDB(d dialect, pool *sql.DB, readOnly bool) *DB {
	pool.SetMaxOpenConns(mostConnections)
	return &DB{dialect: d, pool: pool, readOnly: readOnly}
}

// Close ends its connections.
func (db *DB) Close() error { return db.pool.Close() }

// Statement is SQL with the values of its placeholders.
type Statement struct {
	SQL        string
	Parameters []any
	MostRows   int
}

// Result is what a statement gave. Changed and InsertID are for one that writes.
type Result struct {
	Rows              []any
	Changed, InsertID int64
}

// Run has a transaction to itself, so a failure changes nothing. Its errors are each a [*node.Error].
func (db *DB) Run(ctx context.Context, s Statement) (result Result, err error) {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return result, explain(ctx, err, "connection_failed")
	}
	defer conn.Close()
	if err := db.prepare(ctx, conn); err != nil {
		return result, explain(ctx, err, "connection_failed")
	}
	tx, err := conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: db.readOnly})
	if err != nil {
		return result, explain(ctx, err, "connection_failed")
	}
	defer func() { _ = tx.Rollback() }() // It fails only after a commit, or with the connection.
	if result, err = db.query(ctx, conn, tx, s); err != nil || db.readOnly {
		return result, explain(ctx, err, "sql_failed")
	} else if err = tx.Commit(); err != nil && !answered(err) {
		return result, &node.Error{Code: "outcome_unknown", Message: "The connection was lost during the commit. The statement may or may not have taken effect."}
	}
	return result, explain(ctx, err, "sql_failed")
}

// weirsTables counts tables that together are only in a database of Weir's, under whatever address.
var weirsTables = map[dialect]string{
	postgres: `SELECT count(DISTINCT relname) FROM pg_catalog.pg_class WHERE relname IN ('schema_versions', 'definitions', 'journal', 'approvers')`,
	sqlite:   `SELECT count(*) FROM sqlite_master WHERE name IN ('schema_versions', 'definitions', 'journal', 'approvers')`,
}

func (db *DB) prepare(ctx context.Context, conn *sql.Conn) (err error) {
	if query := weirsTables[db.dialect]; query != "" && !db.vetted.Load() {
		var found int
		if err := conn.QueryRowContext(ctx, query).Scan(&found); err != nil {
			return err
		} else if found == 4 {
			return errWeirs
		}
		db.vetted.Store(true)
	}
	if db.dialect == maria && db.readOnly { // DROP TABLE would end a transaction that is read-only, and go ahead.
		if _, err := conn.ExecContext(ctx, "SET SESSION TRANSACTION READ ONLY"); err != nil {
			return err
		}
	}
	switch deadline, limited := ctx.Deadline(); {
	case db.dialect == sqlite: // ATTACH and VACUUM INTO would reach other files.
		_, err = lite.Limit(conn, sqlite3.SQLITE_LIMIT_ATTACHED, 0)
	case db.dialect == maria && limited: // Hanging up does not stop the server. Each comment is for one of the two.
		ms := time.Until(deadline).Milliseconds() + 500
		_, _ = conn.ExecContext(ctx, fmt.Sprintf("SET @weir = 1 /*M! , max_statement_time = %.3f */ /*!50708 , max_execution_time = %d */", float64(ms)/1000, ms))
	}
	return err
}

func (db *DB) query(ctx context.Context, conn *sql.Conn, tx *sql.Tx, s Statement) (result Result, err error) {
	if db.dialect == postgres {
		return queryPostgres(ctx, conn, s)
	}
	var before int64
	if db.dialect == sqlite {
		err = tx.QueryRowContext(ctx, "SELECT total_changes()").Scan(&before)
	}
	if err == nil {
		result.Rows, err = queryRows(ctx, tx, s)
	}
	switch {
	case err != nil || db.readOnly:
	case db.dialect == sqlite:
		err = tx.QueryRowContext(ctx, "SELECT iif(total_changes() > ?, changes(), 0), last_insert_rowid()", before).Scan(&result.Changed, &result.InsertID)
	default:
		if err = tx.QueryRowContext(ctx, "SELECT ROW_COUNT(), LAST_INSERT_ID()").Scan(&result.Changed, &result.InsertID); result.Changed < 0 {
			result.Changed = int64(len(result.Rows))
		}
	}
	return result, err
}

// answered reports whether the database itself has said no.
func answered(err error) bool {
	_, byPostgres := errors.AsType[*pgconn.PgError](err)
	_, byMaria := errors.AsType[*mysql.MySQLError](err)
	_, bySQLite := errors.AsType[*lite.Error](err)
	return byPostgres || byMaria || bySQLite
}

// explain lets a failure be retried if nothing was wrong with the statement, since it has been rolled back.
func explain(ctx context.Context, err error, code string) error {
	if err == nil {
		return nil
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if refusal, ok := errors.AsType[*node.Error](err); ok {
		return refusal
	}
	failure := &node.Error{Code: code, Retryable: code == "connection_failed" && !answered(err)}
	if pg, ok := errors.AsType[*pgconn.PgError](err); ok {
		err, failure.Details = pg, value.ObjectOf("sqlstate", pg.Code)
	} else if my, ok := errors.AsType[*mysql.MySQLError](err); ok {
		failure.Details = value.ObjectOf("sqlstate", string(my.SQLState[:]))
	} else if file, ok := errors.AsType[*lite.Error](err); ok {
		failure.Retryable = file.Code()&0xff == sqlite3.SQLITE_BUSY
	}
	state := failure.Details.Text("sqlstate")
	failure.Retryable = failure.Retryable || state == "40001" || state == "40P01" // It lost to another transaction.
	if failure.Message = fmt.Sprintf("The statement failed: %v", err); code == "connection_failed" {
		failure.Message = fmt.Sprintf("The database cannot be reached: %v", err)
	}
	return failure
}
