package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // The driver.
)

var sqliteWords = strings.NewReplacer(
	"{id}", "TEXT", "{bytes}", "BLOB", "{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT",
	"{now}", "CAST(unixepoch('subsec') * 1000000 AS INTEGER)",
	"{bytewise}", "", "{on sqlite}", "", "{on postgres}", "--",
	"{for update}", "", "{skip locked}", "", // There is one writer.
)

const databaseFile = "weir.db"

// lockFolder makes the folder if need be.
func lockFolder(dir string) (unlock func() error, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "weir.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("another Weir is using %s; stop it, or use Postgres to share the data", dir)
	}
	return lock.Unlock, nil
}

// sqliteAddress takes an absolute path.
func sqliteAddress(path string, query url.Values) string {
	query.Add("_pragma", "busy_timeout(10000)")
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	return address.String()
}

func (s *Store) openSQLite(ctx context.Context, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	unlock, err := lockFolder(dir)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, unlock)
	path := filepath.Join(dir, databaseFile)

	open := func(connections int, pragmas ...string) (*sql.DB, error) {
		db, err := sql.Open("sqlite", sqliteAddress(path, url.Values{"_pragma": pragmas}))
		if err == nil {
			db.SetMaxOpenConns(connections)
			db.SetMaxIdleConns(connections)
			s.closers = append(s.closers, db.Close)
		}
		return db, err
	}
	pragmas := []string{"journal_mode(WAL)", "synchronous(FULL)", "temp_store(MEMORY)", "journal_size_limit(67108864)"}
	if _, err := os.Stat(path); err != nil { // It writes to the file, which may be a newer Weir's.
		pragmas = slices.Insert(pragmas, 0, "auto_vacuum(incremental)")
	}
	writing, err := open(1, pragmas...)
	if err != nil {
		return err
	}
	if err := migrate(ctx, writing, goose.DialectSQLite3, sqliteWords); err != nil {
		return fmt.Errorf("opening %s: %w", path, err)
	}
	if s.db, err = open(max(4, runtime.GOMAXPROCS(0)), "query_only(true)"); err != nil {
		return err
	}
	s.Queries = Queries{s, &prepared{on: s.db}}
	conn, err := writing.Conn(ctx)
	if err != nil {
		return err
	}
	s.writer = startWriter(s, conn)
	s.closers = append(s.closers, s.writer.stop)
	return nil
}

// prepared keeps each statement, since SQLite takes longer to parse a small
// one than to run it.
type prepared struct {
	on interface {
		PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	}
	statements sync.Map
}

func (p *prepared) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	if known, ok := p.statements.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	statement, err := p.on.PrepareContext(ctx, sqliteWords.Replace(query))
	if err == nil {
		p.statements.Store(query, statement)
	}
	return statement, err
}

func (p *prepared) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := p.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (p *prepared) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := p.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (p *prepared) close() {
	p.statements.Range(func(_, statement any) bool {
		statement.(*sql.Stmt).Close()
		return true
	})
}
