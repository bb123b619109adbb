package store

import (
	"context"
	"database/sql"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

type statements interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Queries reads the database, or a transaction's view of it.
type Queries struct {
	store *Store
	sql   statements
}

// Tx is one all-or-nothing change. It is also the context for its own reads,
// since the caller's must not interrupt a transaction that others share.
type Tx struct {
	Queries
	context.Context
	shared bool
	after  []func()
	wakes  bool
	// gaveNotice says that it holds [touchLock].
	gaveNotice bool
}

// Write makes a change, which has reached the disk when it returns. The function
// may be called more than once, and holds up other writes: it must be quick, use
// the database only through its Tx, and return any error that it meets.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	return s.write(ctx, nil, change)
}

// write takes a [request]'s refusal.
func (s *Store) write(ctx context.Context, refusal error, change func(*Tx) error) (err error) {
	var tx *Tx
	began := time.Now()
	if s.Shared() {
		tx, err = s.transact(ctx, change)
	} else {
		tx, err = s.writer.write(ctx, refusal, change)
	}
	if s.observer != nil {
		s.observer.Wrote(time.Since(began), err)
	}
	if err != nil {
		return err
	}
	for _, do := range tx.after {
		do()
	}
	return nil
}

func (tx *Tx) run(change func(*Tx) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a write panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	return change(tx)
}

// After calls a function once the change is committed.
func (tx *Tx) After(do func()) { tx.after = append(tx.after, do) }

// lockKey makes an advisory lock's key of a statement's first argument.
const lockKey = `hashtextextended($1, 0)`

// Lock makes all transactions that lock this name take turns (DUR-2).
func (tx *Tx) Lock(name string) (err error) {
	if tx.shared {
		_, err = tx.exec(`SELECT pg_advisory_xact_lock(`+lockKey+`)`, name)
	}
	return err
}

func failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

func checkText(args []any) error {
	for _, arg := range args {
		if text, ok := arg.(string); ok && (strings.ContainsRune(text, 0) || !utf8.ValidString(text)) {
			return ErrBadText
		}
	}
	return nil
}

// exec returns the number of rows changed.
func (tx *Tx) exec(query string, args ...any) (int64, error) {
	if err := checkText(args); err != nil {
		return 0, err
	}
	result, err := tx.sql.ExecContext(tx.Context, query, args...)
	if err != nil {
		return 0, failure(err)
	}
	changed, err := result.RowsAffected()
	return changed, failure(err)
}

// put is exec for a statement whose count is not needed. Its failure may show only at a later one, or at the commit.
func (tx *Tx) put(query string, args ...any) (err error) {
	if p, pipelined := tx.sql.(*pipeline); !pipelined {
		_, err = tx.exec(query, args...)
	} else if err = checkText(args); err == nil {
		p.queue(query, args...)
	}
	return err
}

// change is exec for a statement that must change a row, or else return this error.
func (tx *Tx) change(otherwise error, query string, args ...any) error {
	changed, err := tx.exec(query, args...)
	if err == nil && changed == 0 {
		return otherwise
	}
	return err
}

// scanner reads one row into the variables that it is given.
type scanner func(targets ...any) error

func all[T any](ctx context.Context, q Queries, read func(scanner) (T, error), query string, args ...any) ([]T, error) {
	if err := checkText(args); err != nil {
		return nil, err
	}
	rows, err := q.sql.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, failure(err)
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		row, err := read(rows.Scan)
		if err != nil {
			return nil, err
		}
		found = append(found, row)
	}
	return found, failure(rows.Err())
}

func one[T any](ctx context.Context, q Queries, read func(scanner) (T, error), query string, args ...any) (row T, err error) {
	found, err := all(ctx, q, read, query, args...)
	if err != nil {
		return row, err
	} else if len(found) == 0 {
		return row, ErrNotFound
	}
	return found[0], nil
}

func scanInt(scan scanner) (int64, error)    { return scanOne[int64](scan) }
func scanText(scan scanner) (string, error)  { return scanOne[string](scan) }
func scanBytes(scan scanner) ([]byte, error) { return scanOne[[]byte](scan) }

func scanOne[T any](scan scanner) (v T, err error) {
	err = scan(&v)
	return v, err
}

// conditions builds a WHERE clause. Each "?" stands for the next argument.
type conditions struct {
	clauses []string
	args    []any
}

func (c *conditions) add(clause string, args ...any) {
	for _, arg := range args {
		clause = strings.Replace(clause, "?", c.bind(arg), 1)
	}
	c.clauses = append(c.clauses, clause)
}

// addText adds a clause unless its argument is empty.
func (c *conditions) addText(clause, arg string) {
	if arg != "" {
		c.add(clause, arg)
	}
}

func (c *conditions) bind(arg any) string {
	c.args = append(c.args, arg)
	return "$" + strconv.Itoa(len(c.args))
}

func (c *conditions) where() string {
	if len(c.clauses) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.clauses, " AND ")
}

// containing makes a pattern for `LIKE ? ESCAPE '\'` over a column in lower case.
func containing(term string) string {
	return "%" + likeLiteral.Replace(strings.ToLower(term)) + "%"
}

var likeLiteral = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)
